// From view space to clip space, for wires, sections and the probe alike.

// Whether straight lines curve, through bending or stereographic projection.
override CURVED = false;
override STEADY = false;

// Stereographic projection stops this close to its pole, as a cosine.
const POLE = 0.999;

// The 4D projection. The result is homogeneous, so that straight lines interpolate correctly.
fn to_space(view: vec4f) -> vec4f {
    if CURVED && lens.stereographic != 0u {
        let on_sphere = unit(view);
        return vec4f(on_sphere.xyz, 1.0 - min(on_sphere.w, POLE));
    }
    return vec4f(lens.zoom * (view.xyz + lens.shear * view.w), 1.0 - lens.recede * view.w);
}

// Whether the 4D projection has no place for a point.
fn is_beyond(view: vec4f) -> bool {
    return view.w > lens.w_limit || (CURVED && lens.stereographic != 0u && unit(view).w > POLE);
}

// Steady framing, and then bending.
fn settle(projected: vec4f) -> vec4f {
    var space = projected;
    if STEADY {
        space = vec4f((space.xyz - measured.center * space.w) * measured.scale, space.w);
    }
    if CURVED {
        let point = space.xyz / space.w;
        let away = point.xz - lens.eye.xz;
        space = vec4f(point.x, point.y - dot(lens.bend * away, away), point.z, 1.0);
    }
    return space;
}

fn to_clip(view: vec4f) -> vec4f {
    return lens.clip_from_space * settle(to_space(view));
}

// A box in 3D.
struct Span {
    low: vec3f,
    high: vec3f,
}

// Holds `to_space` of every point of a box that is not beyond the eye. Not for stereographic projection.
fn space_span(view: Box) -> Span {
    let center = to_space(view.center);
    let extent = lens.zoom * (view.extent.xyz + abs(lens.shear) * view.extent.w);
    let least = 1.0 - lens.recede * lens.w_limit;
    let divisors = max(center.ww + vec2f(-1.0, 1.0) * lens.recede * view.extent.w, vec2f(least));
    let low = center.xyz - extent;
    let high = center.xyz + extent;
    return Span(min(low / divisors.x, low / divisors.y), max(high / divisors.x, high / divisors.y));
}

// Holds `settle` of every point of a box.
fn settle_span(projected: Span) -> Span {
    var span = projected;
    if STEADY {
        span = Span((span.low - measured.center) * measured.scale, (span.high - measured.center) * measured.scale);
    }
    if CURVED {
        let nearest = clamp(lens.eye.xz, span.low.xz, span.high.xz) - lens.eye.xz;
        let farthest = max(abs(span.low.xz - lens.eye.xz), abs(span.high.xz - lens.eye.xz));
        let drops = vec2f(dot(lens.bend * nearest, nearest), dot(lens.bend * farthest, farthest));
        span.low.y -= max(drops.x, drops.y);
        span.high.y -= min(drops.x, drops.y);
    }
    return span;
}

// x and y in samples from the top left, and depth.
fn to_canvas(clip: vec4f) -> vec3f {
    let ndc = clip.xyz * (1.0 / clip.w);
    return vec3f((ndc.xy * vec2f(0.5, -0.5) + 0.5) * lens.canvas, ndc.z);
}

fn canvas_to_ndc(point: vec2f) -> vec2f {
    return (point / lens.canvas - 0.5) * vec2f(2.0, -2.0);
}

// The stage's window: least x and y, then greatest.
fn window_ndc() -> vec4f {
    return vec4f(canvas_to_ndc(stage.window.xw), canvas_to_ndc(stage.window.zy));
}

// Corner `corner` of piece `piece` of a triangle cut into n * n, as weights of its own corners.
// Pieces are numbered as an n by n square whose far half is folded back over the near one.
fn piece_corner(n: u32, piece: u32, corner: u32) -> vec3f {
    let cell = vec2u(piece % n, piece / n);
    let near = cell + vec2u(u32(corner == 1u), u32(corner == 2u));
    let steps = select(near, n - near, cell.x + cell.y >= n);
    return vec3f(vec3u(n - steps.x - steps.y, steps)) / f32(n);
}
