// What rays can hit, apart from the floor: an instance of a mesh, or an exact hypersphere.
//
// Rays travel in view space, with w measured from the hyperplane. Its unit is the scene's size, so that
// no square leaves the range of an f32.
// A mesh is stored in box space, where its bounding box runs from -1 to 1 on every axis.

struct MaterialRecord {
    mirror: f32,
    transparency: f32,
    index: f32,
    // sRGB. Zero leaves the choice to the mesh.
    color: u32,
}

const SPHERE = 0xffffffffu;

// `body_at` reads it row by row.
struct Body {
    // `place_bodies` fills these two in for an instance.
    box_from_view: mat4x4f,
    center: vec4f,
    half_extent: vec4f,
    material: MaterialRecord,
    // The instance's number, or `SPHERE`.
    instance: u32,
    radius: f32,
    // The scene's size.
    unit_length: f32,
    // Where the mesh starts among those of all meshes. `first_value` is zero if it has no values.
    first_node: u32,
    first_tetrahedron: u32,
    first_vertex: u32,
    first_color: u32,
    first_value: u32,
    // A stored value v lies at x * v + y on the colour map.
    @size(16) value_place: vec2f,
}
