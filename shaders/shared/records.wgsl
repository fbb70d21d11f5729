// What the passes read of each mesh, and the primitives that they append for the draws.

struct MeshRecord {
    // Of the vertices, about the mesh's centre, which is that of its bulk; see src/mesh/bulk.rs.
    mean: vec4f,
    // Of the bulk.
    semi_axes: vec4f,
    // As the sum of two f32s.
    least_value: vec2f,
    radius: f32,
    edge_count: u32,
}

// A segment on the canvas. Each end is x and y in samples, depth, and W depth.
struct Stroke {
    a: vec4f,
    b: vec4f,
    values: vec2f,
    tint: u32,
}

struct SectionVertex {
    position: vec3f,
    value: f32,
    normal: u32,
    color: u32,
    instance: u32,
    source: u32,
}

const NO_VALUE = -1.0;
