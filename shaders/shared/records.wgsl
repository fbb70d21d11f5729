// What the passes read of each mesh and instance, and the primitives that they append for the draws.

struct MeshRecord {
    // Of the vertices, about the mesh's centre, which is that of its bulk; see src/mesh/bulk.rs.
    mean: vec4f,
    // Of the bulk.
    semi_axes: vec4f,
    // What its stored values are measured from, as the sum of two f32s.
    value_origin: vec2f,
    radius: f32,
    edge_count: u32,
}

// Where an instance stands in view space.
struct Pose {
    // Transposed, so that the hyperplane's normal is one load: view = position * rows + offset.
    rows: mat4x4f,
    offset: vec4f,
    // A vertex is above the hyperplane if dot(rows[3], position) exceeds this.
    level: f32,
    band: f32,
    value_offset: f32,
    tint: u32,
    mirrored: u32,
    edge_count: u32,
    // Of the mesh's bulk, as four bfloat16s.
    semi_axes: vec2u,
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

struct Triangle {
    a: SectionVertex,
    b: SectionVertex,
    c: SectionVertex,
}

const NO_VALUE = -1.0;
