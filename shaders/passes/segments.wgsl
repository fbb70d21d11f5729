// Takes a segment from view space to the sink: clipped, and in straight pieces where it curves.

#import shared/{color, math, projection, raster, records, shading, view}
#import passes/{probe, sink, work}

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

// A piece that is straight on the canvas.
fn project_piece(piece: Segment) {
    let a = to_clip(piece.a);
    let b = to_clip(piece.b);
    let across = inside_range(window_margins(a), window_margins(b));
    let deep = inside_range(depth_margins(a, piece.a.w), depth_margins(b, piece.b.w));
    let range = vec2f(max(across.x, deep.x), min(across.y, deep.y));
    if range.x > range.y {
        return;
    }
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
    if SINK == TO_RASTER {
        raster_stroke(stroke);
    } else if SINK == TO_PROBE {
        probe_stroke(stroke, seen, vec2f(first.w, last.w));
    } else if SINK == TO_STROKES {
        let row = 3u * atomicAdd(&queue.counters.records, 1u);
        records[row] = bitcast<vec4u>(stroke.a);
        records[row + 1u] = bitcast<vec4u>(stroke.b);
        records[row + 2u] = vec4u(bitcast<vec2u>(stroke.values), stroke.tint, 0u);
    }
}

// Hands a piece to the sink: as 3D geometry with its w for a value, or by way of the canvas.
fn emit_piece(piece: Segment) {
    if SINK != TO_VERTICES {
        project_piece(piece);
        return;
    }
    let index = atomicAdd(&queue.counters.records, 1u);
    let a = frame_and_bend(to_space(piece.a));
    let b = frame_and_bend(to_space(piece.b));
    let origin = piece.origin;
    store_vertex(
        index,
        2u,
        0u,
        SectionVertex(a.xyz / a.w, piece.a.w, 0u, origin.tint, origin.instance, origin.source),
    );
    store_vertex(
        index,
        2u,
        1u,
        SectionVertex(b.xyz / b.w, piece.b.w, 0u, origin.tint, origin.instance, origin.source),
    );
}

// The radians of a great circle that one piece may span.
const ARC_STEP = 0.025;

fn project_curve(segment: Segment) {
    let a = to_space(segment.a);
    let b = to_space(segment.b);

    // A parabola strays from its chord by a quarter of the bend times the length squared.
    let length = magnitude(vec4f(b.xz / b.w - a.xz / a.w, 0.0, 0.0)) * select(1.0, measured.scale, STEADY);
    var wanted = 0.5 * length * sqrt(abs(view.bend) / view.tolerance);

    // Weights of the ends, such that equal steps are equal on the sphere, or else in space.
    var weights = vec2f(b.w, a.w);
    var angle = 0.0;
    if view.stereographic != 0u {
        angle = 2.0 * asin(min(0.5 * distance(unit(segment.a), unit(segment.b)), 0.9999));
        weights = vec2f(magnitude(segment.b), magnitude(segment.a));
        wanted = max(wanted, angle / ARC_STEP);
    }

    let pieces = clamp(ceil(wanted), 1.0, f32(MAX_PIECES));
    var start = 0.0;
    for (var piece = 1.0; piece <= pieces; piece += 1.0) {
        let even = vec2f(pieces - piece, piece) / pieces;
        let shares = weights * select(even, sin(even * angle), angle > 0.5);
        let end = select(shares.y / max(shares.x + shares.y, 1.0 / HUGE), 1.0, piece == pieces);
        let part = part_of(segment, vec2f(start, end));
        if view.stereographic == 0u || !(is_beyond(part.a) || is_beyond(part.b)) {
            emit_piece(part);
        }
        start = end;
    }
}

fn project_segment(segment: Segment) {
    // In clip space a straight segment is still straight in w, so there one clip serves for all.
    if !CURVED && SINK != TO_VERTICES {
        project_piece(segment);
        return;
    }
    let range = inside_range(w_margins(segment.a.w).xyxy, w_margins(segment.b.w).xyxy);
    if range.x > range.y {
        return;
    }
    if CURVED {
        project_curve(part_of(segment, range));
    } else {
        emit_piece(part_of(segment, range));
    }
}
