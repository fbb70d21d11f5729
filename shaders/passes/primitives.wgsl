// Primitives in view space, and how a live cluster's edges and faces become them. Nothing here writes, so
// compute passes and vertex shaders can both use it.

#import shared/{clusters, color, records, view}
#import passes/transform

// Whether any mesh has values.
override VALUES = false;

@group(2) @binding(0) var<storage, read> page: array<vec4u>;

// A cluster has at most two to this power of primitives.
const PRIMITIVE_BITS = 6u;

// A cluster that survived culling.
struct Live {
    instance: u32,
    cluster: Cluster,
}

fn unpack_live(entry: vec4u) -> Live {
    return Live(entry.x, Cluster(entry.y, entry.z));
}

struct Origin {
    instance: u32,
    source: u32,
    tint: u32,
}

struct Segment {
    a: vec4f,
    b: vec4f,
    values: vec2f,
    origin: Origin,
    // Of the source edge.
    direction: vec4f,
}

fn origin_of(pose: Pose, live: Live, primitive: u32) -> Origin {
    return Origin(live.instance, source_of(live.cluster, primitive), pose.tint);
}

// An instance's own colour, else none if values are shown, else the primitive's.
fn resolve_color(pose: Pose, value: f32, own: u32) -> u32 {
    return select(select(own, 0u, value >= 0.0), pose.tint, pose.tint != 0u);
}

fn value_of(pose: Pose, cluster: Cluster, vertex: u32) -> f32 {
    if !VALUES || (cluster.contents & HAS_VALUES) == 0u {
        return NO_VALUE;
    }
    let stored = bitcast<f32>(word_at(values_row(cluster), vertex));
    return encode_value(view.colors, stored + pose.value_offset);
}

fn segment_values(a: f32, b: f32) -> vec2f {
    return select(vec2f(NO_VALUE), stroke_values(view.colors, vec2f(a, b)), VALUES);
}

fn edge_of(pose: Pose, live: Live, edge: u32) -> Segment {
    let ends = corners_of(live.cluster, edge);
    let a = to_view(pose, position_of(live.cluster, ends.x));
    let b = to_view(pose, position_of(live.cluster, ends.y));
    let values = segment_values(value_of(pose, live.cluster, ends.x), value_of(pose, live.cluster, ends.y));
    return Segment(a, b, values, origin_of(pose, live, edge), b - a);
}

// Whether a cluster has this triangle, and it is part of a face that is glass.
fn is_glass(cluster: Cluster, triangle: u32) -> bool {
    let face = source_of(cluster, triangle);
    var chosen = job.params.face_count == 0u;
    for (var row = 0u; 4u * row < job.params.face_count; row += 1u) {
        chosen |= any(job.params.faces[row] == vec4u(face));
    }
    return chosen && triangle < primitive_count(cluster);
}

// Each corner has its w for a value.
fn face_of(pose: Pose, live: Live, triangle: u32) -> Triangle {
    let corners = corners_of(live.cluster, triangle);
    let a = to_view(pose, position_of(live.cluster, corners.x));
    let b = to_view(pose, position_of(live.cluster, corners.y));
    let c = to_view(pose, position_of(live.cluster, corners.z));
    let color = resolve_color(pose, NO_VALUE, color_of(live.cluster, triangle));
    let face = source_of(live.cluster, triangle);
    return Triangle(
        SectionVertex(a.xyz, a.w, 0u, color, live.instance, face),
        SectionVertex(b.xyz, b.w, 0u, color, live.instance, face),
        SectionVertex(c.xyz, c.w, 0u, color, live.instance, face),
    );
}
