// From view space to clip space, for wires, sections and the probe alike.

#import shared/{math, view}

// Whether straight lines curve, through bending or stereographic projection.
override CURVED = false;
// Whether steady framing is on.
override STEADY = false;

// Stereographic projection stops this close to its pole, as a cosine.
const POLE = 0.999;

// The 4D projection. The result is homogeneous, so that straight lines interpolate correctly.
fn to_space(point: vec4f) -> vec4f {
    if CURVED && view.stereographic != 0u {
        let on_sphere = unit(point);
        return vec4f(on_sphere.xyz, 1.0 - min(on_sphere.w, POLE));
    }
    return vec4f(view.zoom * (point.xyz + view.shear * point.w), 1.0 - view.recede * point.w);
}

// The w of a triangle's corner. Those of faces have it for a value, and a section's lie in the hyperplane.
fn corner_w(value: f32) -> f32 {
    return select(view.at, value, job.params.layer == FACES || job.params.layer == CELLS);
}

// Whether a point is past the 4D eye, or at the pole of a stereographic projection.
fn is_beyond(point: vec4f) -> bool {
    return point.w > view.w_limit || (CURVED && view.stereographic != 0u && unit(point).w > POLE);
}

// Steady framing, and then bending.
fn frame_and_bend(projected: vec4f) -> vec4f {
    var space = projected;
    if STEADY {
        space = vec4f((space.xyz - measured.center * space.w) * measured.scale, space.w);
    }
    if CURVED {
        let place = space.xyz / space.w;
        let away = place.xz - view.eye.xz;
        space = vec4f(place.x, place.y - dot(view.bend * away, away), place.z, 1.0);
    }
    return space;
}

fn to_clip(point: vec4f) -> vec4f {
    return view.clip_from_space * frame_and_bend(to_space(point));
}

// A box in 3D.
struct Span {
    low: vec3f,
    high: vec3f,
}

// Bounds `to_space` of every point of a box that is not beyond the eye. Not for stereographic projection.
fn space_span(box: Box) -> Span {
    let center = to_space(box.center);
    let extent = view.zoom * (box.extent.xyz + abs(view.shear) * box.extent.w);
    let least = 1.0 - view.recede * view.w_limit;
    let divisors = max(center.ww + vec2f(-1.0, 1.0) * view.recede * box.extent.w, vec2f(least));
    let low = center.xyz - extent;
    let high = center.xyz + extent;
    return Span(min(low / divisors.x, low / divisors.y), max(high / divisors.x, high / divisors.y));
}

// Bounds `frame_and_bend` of every point of a box.
fn frame_and_bend_span(projected: Span) -> Span {
    var span = projected;
    if STEADY {
        span = Span((span.low - measured.center) * measured.scale, (span.high - measured.center) * measured.scale);
    }
    if CURVED {
        let nearest = clamp(view.eye.xz, span.low.xz, span.high.xz) - view.eye.xz;
        let farthest = max(abs(span.low.xz - view.eye.xz), abs(span.high.xz - view.eye.xz));
        let drops = vec2f(dot(view.bend * nearest, nearest), dot(view.bend * farthest, farthest));
        span.low.y -= max(drops.x, drops.y);
        span.high.y -= min(drops.x, drops.y);
    }
    return span;
}

// x and y in samples from the top left, and depth.
fn to_canvas(clip: vec4f) -> vec3f {
    let ndc = clip.xyz * (1.0 / clip.w);
    return vec3f((ndc.xy * vec2f(0.5, -0.5) + 0.5) * view.canvas, ndc.z);
}

fn canvas_to_ndc(place: vec2f) -> vec2f {
    return (place / view.canvas - 0.5) * vec2f(2.0, -2.0);
}

// The job's window: least x and y, then greatest.
fn window_ndc() -> vec4f {
    return vec4f(canvas_to_ndc(job.window.xw), canvas_to_ndc(job.window.zy));
}

// Corner `corner` of piece `piece` of a triangle cut into n * n, as weights of its own corners.
// Pieces are numbered as an n by n square whose far half is folded back over the near one.
fn piece_corner(n: u32, piece: u32, corner: u32) -> vec3f {
    let cell = vec2u(piece % n, piece / n);
    let near = cell + vec2u(u32(corner == 1u), u32(corner == 2u));
    let steps = select(near, n - near, cell.x + cell.y >= n);
    return vec3f(vec3u(n - steps.x - steps.y, steps)) / f32(n);
}
