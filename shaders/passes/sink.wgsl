// The primitives that slice and project make, and the choice of where they go.

#import shared/{clusters, color, records, view}
#import passes/{batch, work}

// Where finished primitives go.
const TO_VERTICES = 0u;
const TO_STROKES = 1u;
const TO_RASTER = 2u;
const TO_PROBE = 3u;
override SINK = TO_VERTICES;

// Whether any mesh has values.
override VALUES = false;

// Rows of whichever record the sink writes.
@group(3) @binding(0) var<storage, read_write> records: array<vec4u>;

struct Origin {
    instance: u32,
    source: u32,
    tint: u32,
}

// In view space.
struct Segment {
    a: vec4f,
    b: vec4f,
    values: vec2f,
    origin: Origin,
    // Of the source edge.
    direction: vec4f,
}

// A point in view space, with its value.
struct Corner {
    point: vec4f,
    value: f32,
}

// An instance's own colour, else none if values are shown, else the primitive's.
fn resolve_color(pose: Pose, value: f32, own: u32) -> u32 {
    return select(select(own, 0u, value >= 0.0), pose.tint, pose.tint != 0u);
}

// From 0 to 1 across the scene, or NO_DATA.
fn value_of(pose: Pose, cluster: Cluster, vertex: u32) -> f32 {
    if !VALUES || (cluster.contents & HAS_VALUES) == 0u {
        return NO_VALUE;
    }
    let stored = bitcast<f32>(word_at(values_row(cluster), vertex));
    return select(saturate((stored + pose.value_offset) * view.value_scale), NO_DATA, stored < 0.0);
}

// Writes one of the `corners` vertices of a primitive, unless that would pass the buffer's end.
fn store_vertex(primitive: u32, corners: u32, corner: u32, vertex: SectionVertex) {
    let index = primitive + job.accumulate * queue.frame.emitted;
    if index < job.capacity {
        let row = 2u * (index * corners + corner);
        records[row] = bitcast<vec4u>(vec4f(vertex.position, vertex.value));
        records[row + 1u] = vec4u(vertex.normal, vertex.color, vertex.instance, vertex.source);
    }
}
