// From a segment in view space to strokes on the canvas: clipped, and in straight pieces where it curves.

#import shared/{color, math, projection, records, shading, view}
#import passes/primitives

const MAX_PIECES = 64u;

fn part_of(segment: Segment, range: vec2f) -> Segment {
    var part = segment;
    part.a = segment.a * (1.0 - range.x) + segment.b * range.x;
    part.b = segment.a * (1.0 - range.y) + segment.b * range.y;
    part.values = mix(segment.values.xx, segment.values.yy, range);
    return part;
}

// The part of a segment, as a range within 0..1, on which four linear functions with these values at
// its ends are not negative. It is empty if it starts after it ends.
fn inside_range(a: vec4f, b: vec4f) -> vec2f {
    let a_out = a < vec4f();
    let b_out = b < vec4f();
    let t = a / select(vec4f(1.0), a - b, a_out != b_out);
    let starts = select(vec4f(), select(t, vec4f(2.0), b_out), a_out);
    return vec2f(max4(starts), -max4(-select(vec4f(1.0), t, b_out & !a_out)));
}

fn window_margins(clip: vec4f) -> vec4f {
    let window = window_ndc() * clip.w;
    return vec4f(clip.xy - window.xy, window.zw - clip.xy);
}

// Inside the least and the greatest w that are drawn.
fn w_margins(w: f32) -> vec2f {
    let slab = select(vec2f(-HUGE, HUGE), view.at + vec2f(-view.slab, view.slab), job.params.layer == SLAB);
    return vec2f(w - slab.x, min(slab.y, view.w_limit) - w);
}

fn depth_margins(clip: vec4f, w: f32) -> vec4f {
    return vec4f(clip.z, clip.w - clip.z, select(w_margins(w), vec2f(1.0), CURVED));
}

// What shows of a piece that is straight on the canvas.
struct Clipped {
    shows: bool,
    stroke: Stroke,
    segment: Segment,
    // The clip-space w of the ends.
    divisors: vec2f,
}

// In clip space a straight segment is still straight in w, so this clips it there too.
fn clip_piece(piece: Segment) -> Clipped {
    let a = to_clip(piece.a);
    let b = to_clip(piece.b);
    let across = inside_range(window_margins(a), window_margins(b));
    let deep = inside_range(depth_margins(a, piece.a.w), depth_margins(b, piece.b.w));
    let range = vec2f(max(across.x, deep.x), min(across.y, deep.y));
    var seen = part_of(piece, range);
    if VALUES && is_no_data(max(piece.values.x, piece.values.y)) {
        seen.values = vec2f(NO_DATA);
    }
    let first = a * (1.0 - range.x) + b * range.x;
    let last = a * (1.0 - range.y) + b * range.y;
    let stroke = Stroke(
        vec4f(to_canvas(first), w_depth_at(seen.a.w)),
        vec4f(to_canvas(last), w_depth_at(seen.b.w)),
        seen.values,
        piece.origin.tint,
    );
    let is_kept = job.params.layer != SLAB || view.crossing * piece.direction.w >= 0.0;
    return Clipped(range.x <= range.y && is_kept, stroke, seen, vec2f(first.w, last.w));
}

// The radians of a great circle that one piece may span.
const ARC_STEP = 0.025;

// The part of a segment that is within the limits of w, and how it is cut into pieces.
struct Curve {
    segment: Segment,
    // None if nothing is left of it.
    pieces: u32,
    // Of the ends, such that equal steps are equal on the sphere, or else in space.
    weights: vec2f,
    angle: f32,
}

fn curve_of(whole: Segment) -> Curve {
    let range = inside_range(w_margins(whole.a.w).xyxy, w_margins(whole.b.w).xyxy);
    let segment = part_of(whole, range);
    let a = to_space(segment.a);
    let b = to_space(segment.b);

    // A parabola strays from its chord by a quarter of the bend times the length squared.
    let length = magnitude(vec4f(b.xz / b.w - a.xz / a.w, 0.0, 0.0)) * select(1.0, measured.scale, STEADY);
    var wanted = 0.5 * length * sqrt(abs(view.bend) / view.tolerance);
    var weights = vec2f(b.w, a.w);
    var angle = 0.0;
    if view.stereographic != 0u {
        angle = 2.0 * asin(min(0.5 * distance(unit(segment.a), unit(segment.b)), 0.9999));
        weights = vec2f(magnitude(segment.b), magnitude(segment.a));
        wanted = max(wanted, angle / ARC_STEP);
    }
    let pieces = select(1u, clamp(u32(ceil(min(wanted, f32(MAX_PIECES)))), 1u, MAX_PIECES), CURVED);
    return Curve(segment, select(0u, pieces, range.x <= range.y), weights, angle);
}

// How far along its segment a curve's piece starts.
fn start_of_piece(curve: Curve, piece: u32) -> f32 {
    let even = vec2f(vec2u(curve.pieces - piece, piece)) / f32(curve.pieces);
    let shares = curve.weights * select(even, sin(even * curve.angle), curve.angle > 0.5);
    return select(shares.y / max(shares.x + shares.y, 1.0 / HUGE), 1.0, piece == curve.pieces);
}

// A part of a segment, which may be left out.
struct Part {
    exists: bool,
    segment: Segment,
}

fn piece_of(curve: Curve, piece: u32) -> Part {
    if !CURVED {
        return Part(piece < curve.pieces, curve.segment);
    }
    let part = part_of(curve.segment, vec2f(start_of_piece(curve, piece), start_of_piece(curve, piece + 1u)));
    let at_pole = view.stereographic != 0u && (is_beyond(part.a) || is_beyond(part.b));
    return Part(piece < curve.pieces && !at_pole, part);
}

// Whether the edges are those of the light trail.
override TRAILING = false;

// The lit part of an edge of the circuit, whose source is its place in that circuit. Its values are
// how bright the trail is. The head is a point of its own with a value of 2.
fn trail_of(edge: Segment, edge_count: f32, is_head: bool) -> Part {
    let tail = min(job.params.trail.y, max(edge_count - 1.0, 0.5));
    let behind = job.params.trail.x * edge_count - f32(edge.origin.source);
    let age = select(behind, behind + edge_count, behind < 0.0);
    var lit = edge;
    lit.values = 1.0 - vec2f(age, age - 1.0) / tail + f32(is_head);
    let range = vec2f(max(age - tail, 0.0), min(age, 1.0));
    return Part(range.x <= range.y && (!is_head || age < 1.0), part_of(lit, select(range, range.yy, is_head)));
}
