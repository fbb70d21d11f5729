// Indirect draws of the strokes that the project pass appended.

#import shared/{projection, raster, raster_buffers, records, shading, view}
#import draw/glass

@group(1) @binding(0) var<storage, read> strokes: array<Stroke>;

fn canvas_to_clip(point: vec3f) -> vec4f {
    return vec4f(canvas_to_ndc(point.xy), saturate(point.z), 1.0);
}

struct Line {
    @builtin(position) position: vec4f,
    @location(0) w_depth_and_value: vec2f,
    @location(1) @interpolate(flat, either) tint: u32,
    @location(2) @interpolate(flat, either) weight: f32,
    // Of the run: its first sample along and across the longer axis, its slope, and 1 if it is steep.
    @location(3) @interpolate(flat, either) course: vec4f,
}

// Two triangles make a quadrilateral: -1 or 1 along it, and across.
fn quad_corner(index: u32) -> vec2f {
    return vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0;
}

// A parallelogram around the stroke's run, because drivers differ in what a line primitive covers. They may
// also round its corners to a sixteenth of a sample, so it is that much too wide, and `is_on_run` trims it.
fn line_corner(stroke: Stroke, index: u32) -> Line {
    let run = run_of(stroke);
    let corner = quad_corner(index);
    let k = max(corner.x, 0.0) * run.count - 0.5;
    let point = run.first + k * run.step + vec4f(0.0, 0.57 * corner.y, 0.0, 0.0);
    let depth = point.z + depth_offset(point.z, job.params.depth_bias);
    return Line(
        canvas_to_clip(vec3f(select(point.xy, point.yx, run.steep), depth)),
        vec2f(point.w, value_at(run, k)),
        stroke.tint,
        run.weight,
        vec4f(run.first.xy, run.step.y, f32(run.steep)),
    );
}

@vertex
fn line_vertex(@builtin(vertex_index) index: u32) -> Line {
    return line_corner(strokes[index / 6u], index);
}

fn is_on_run(line: Line) -> bool {
    let sample = select(line.position.xy, line.position.yx, line.course.w != 0.0);
    return floor(line.course.y + (sample.x - line.course.x) * line.course.z) == floor(sample.y);
}

@fragment
fn line_fragment(line: Line) -> @location(0) vec4f {
    if !is_on_run(line) {
        discard;
    }
    return stroke_color(saturate(line.w_depth_and_value.x), line.position.z, line.w_depth_and_value.y, line.tint);
}

// Blending into a float target would stop counting at 2,048, so density adds to the rasteriser's buffer.
fn count_fragment(position: vec4f, weight: f32, w_depth_and_value: vec2f) {
    let sample = u32(position.y) * u32(view.canvas.x) + u32(position.x);
    count_at(sample, weight, saturate(w_depth_and_value.x), w_depth_and_value.y);
    if KEEP_NEAREST {
        atomicMax(&depth_buffer[sample], pack_depth(position.z, 0.0));
    }
}

@fragment
fn density_fragment(line: Line) -> @location(0) vec4f {
    if !is_on_run(line) {
        discard;
    }
    count_fragment(line.position, line.weight, line.w_depth_and_value);
    return vec4f();
}

struct Tube {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) a: vec4f,
    @location(1) @interpolate(flat, either) b: vec4f,
    @location(2) @interpolate(flat, either) values: vec2f,
    @location(3) @interpolate(flat, either) tint: u32,
}

// The head of a trail is this many times as wide as its tail.
const HEAD = 2.6;

fn glow_radius(value: f32) -> f32 {
    return job.params.radius * select(1.0, HEAD, value > 1.5);
}

// Two triangles around the stroke and its round ends.
fn tube_corner(stroke: Stroke, index: u32) -> Tube {
    let side = quad_corner(index);
    let span = stroke.b.xy - stroke.a.xy;
    let along = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-8);
    let widest = select(radius_of(max(stroke.a.w, stroke.b.w)), radius_of(0.5), job.params.layer == SLAB);
    let radius = select(widest, glow_radius(stroke.values.x), job.params.layer == TRAIL) + 0.5;
    let end = select(stroke.a.xyz, stroke.b.xyz, side.x > 0.0);
    let offset = radius * (side.x * along + side.y * vec2f(-along.y, along.x));
    return Tube(canvas_to_clip(end + vec3f(offset, 0.0)), stroke.a, stroke.b, stroke.values, stroke.tint);
}

@vertex
fn tube_vertex(@builtin(vertex_index) index: u32) -> Tube {
    return tube_corner(strokes[index / 6u], index);
}

// How far along the stroke a fragment is; beyond 0..1 it is in an end.
fn place_along(tube: Tube) -> f32 {
    let span = tube.b.xy - tube.a.xy;
    return dot(tube.position.xy - tube.a.xy, span) / max(dot(span, span), 1e-8);
}

struct Solid {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Each fragment has the depth of the tube's round surface, so tubes meet in clean joints.
@fragment
fn tube_fragment(tube: Tube) -> Solid {
    let place = place_along(tube);
    let closest = mix(tube.a, tube.b, saturate(place));
    let radius = radius_of(closest.w);
    if distance(tube.position.xy, closest.xy) > radius {
        discard;
    }
    // On a tube that slopes, the ball that comes nearest lies a little up the slope from the closest.
    let span = tube.b.xy - tube.a.xy;
    let rise = (tube.b.z - tube.a.z) / max(depth_offset(0.5 * (tube.a.z + tube.b.z), 1.0), 1e-12);
    let across = tube.position.xy - tube.a.xy - span * place;
    let height = sqrt(max(radius * radius - dot(across, across), 0.0));
    let uphill = height * rise / max(length(span) * length(vec3f(span, rise)), 1e-8);
    let t = saturate(place + uphill);
    let axis = mix(tube.a, tube.b, t);
    let aside = (tube.position.xy - axis.xy) / radius;
    let normal = vec3f(aside, sqrt(max(1.0 - dot(aside, aside), 0.0)));
    let color = stroke_color(axis.w, axis.z, mix(tube.values.x, tube.values.y, t), tube.tint);
    let depth = axis.z + depth_offset(axis.z, radius * normal.z + job.params.depth_bias);
    return Solid(tube_light(color, normal), saturate(depth));
}

// A trail is light: white at its core, warm around, and added to the glass.
@fragment
fn glow_fragment(tube: Tube) -> Solid {
    let place = place_along(tube);
    let t = saturate(place);
    let axis = mix(tube.a, tube.b, t);
    let strength = min(mix(tube.values.x, tube.values.y, t), 1.0);
    let aside = distance(tube.position.xy, axis.xy) / glow_radius(tube.values.x);
    let depth = axis.z + depth_offset(axis.z, job.params.depth_bias);
    if aside > 1.0 || place != t || hidden_by_raster(tube.position.xy, depth) {
        discard;
    }
    let core = 1.0 - smoothstep(0.16, 0.34, aside);
    let halo = (1.0 - aside) * (1.0 - aside);
    let color = mix(vec3f(1.0, 0.84, 0.6), vec3f(1.0), core);
    let light = glass(color, saturate(strength * core + 0.9 * halo * strength * strength));
    return Solid(light, saturate(depth));
}
