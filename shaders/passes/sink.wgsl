// Where the primitives of slice and project go.

#import shared/{projection, raster, records, view}
#import passes/{primitives, probe, segments, work}

const TO_VERTICES = 0u;
const TO_STROKES = 1u;
const TO_LINE_LIST = 2u;
const TO_RASTER = 3u;
const TO_PROBE = 4u;
override SINK = TO_VERTICES;

// Rows of whichever record the sink writes.
@group(3) @binding(0) var<storage, read_write> records: array<vec4u>;

// Writes one of the `corners` vertices of a primitive, unless that would pass the buffer's end.
fn store_vertex(record: u32, corners: u32, corner: u32, vertex: SectionVertex) {
    let index = record + job.accumulate * queue.frame.emitted;
    if index < job.capacity {
        let row = 2u * (index * corners + corner);
        records[row] = bitcast<vec4u>(vec4f(vertex.position, vertex.value));
        records[row + 1u] = vec4u(vertex.normal, vertex.color, vertex.instance, vertex.source);
    }
}

// With one corner, its first end alone.
fn store_segment(record: u32, corners: u32, segment: Segment) {
    let origin = segment.origin;
    let a = SectionVertex(segment.a.xyz, segment.values.x, 0u, origin.tint, origin.instance, origin.source);
    let b = SectionVertex(segment.b.xyz, segment.values.y, 0u, origin.tint, origin.instance, origin.source);
    store_vertex(record, corners, 0u, a);
    if corners == 2u {
        store_vertex(record, corners, 1u, b);
    }
}

fn emit_triangle(record: u32, triangle: Triangle) {
    if SINK == TO_PROBE {
        probe_triangle(triangle);
    } else {
        store_vertex(record, 3u, 0u, triangle.a);
        store_vertex(record, 3u, 1u, triangle.b);
        store_vertex(record, 3u, 2u, triangle.c);
    }
}

// A stroke takes three rows, and so do the two ends of a line.
fn append_rows(first: vec4u, second: vec4u, third: vec4u) {
    let record = atomicAdd(&queue.counters.records, 1u);
    if record < job.capacity {
        records[3u * record] = first;
        records[3u * record + 1u] = second;
        records[3u * record + 2u] = third;
    } else if record > 0x80000000u {
        // The count must not wrap.
        atomicStore(&queue.counters.records, job.capacity + 1u);
    }
}

fn append_line(stroke: Stroke) {
    let run = run_of(stroke);
    if !COUNT && is_hidden_sample(run) {
        return;
    }
    let a = line_end(stroke, run, false);
    let b = line_end(stroke, run, true);
    append_rows(
        bitcast<vec4u>(vec4f(a.place, a.value)),
        vec4u(a.tint, a.packed, bitcast<vec2u>(b.place.xy)),
        vec4u(bitcast<vec2u>(vec2f(b.place.z, b.value)), b.tint, b.packed),
    );
}

// As 3D geometry, with its w for a value.
fn append_projected(piece: Segment) {
    let a = frame_and_bend(to_space(piece.a));
    let b = frame_and_bend(to_space(piece.b));
    let projected = Segment(a / a.w, b / b.w, vec2f(piece.a.w, piece.b.w), piece.origin, piece.direction);
    store_segment(atomicAdd(&queue.counters.records, 1u), 2u, projected);
}

fn emit_piece(piece: Segment) {
    if SINK == TO_VERTICES {
        append_projected(piece);
        return;
    }
    let clipped = clip_piece(piece);
    let stroke = clipped.stroke;
    if !clipped.shows {
        return;
    }
    if SINK == TO_RASTER {
        raster_stroke(stroke);
    } else if SINK == TO_PROBE {
        probe_stroke(stroke, clipped.segment, clipped.divisors);
    } else if SINK == TO_LINE_LIST {
        append_line(stroke);
    } else {
        append_rows(bitcast<vec4u>(stroke.a), bitcast<vec4u>(stroke.b), vec4u(bitcast<vec2u>(stroke.values), stroke.tint, 0u));
    }
}

fn project_segment(segment: Segment) {
    if !CURVED && SINK != TO_VERTICES {
        emit_piece(segment);
        return;
    }
    let curve = curve_of(segment);
    if curve.pieces > atomicLoad(&queue.counters.pieces) {
        atomicMax(&queue.counters.pieces, curve.pieces);
    }
    for (var index = 0u; index < curve.pieces; index += 1u) {
        let piece = piece_of(curve, index);
        if piece.exists {
            emit_piece(piece.segment);
        }
    }
}
