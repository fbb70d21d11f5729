// What rays can hit, apart from the floor: an instance of a mesh, or an exact hypersphere.
//
// Rays travel in view space, with w measured from the hyperplane. Its unit is the scene's size, so that
// no square leaves the range of an f32.
// A mesh is stored in bulk space, where all of it but the outliers lies in the unit ball.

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
    // `place_bodies` fills these two in for an instance. The first starts as the map from object space.
    bulk_from_view: mat4x4f,
    center: vec4f,
    // Of the box that the mesh's hierarchy fills, in bulk space.
    half_extent: vec4f,
    material: MaterialRecord,
    // The instance's number, or `SPHERE`.
    instance: u32,
    // Of a sphere.
    radius: f32,
    // The scene's size.
    unit_length: f32,
    // Where the mesh starts among those of all meshes. `first_value` is zero if it has no values.
    first_node: u32,
    first_tetrahedron: u32,
    first_vertex: u32,
    first_color: u32,
    first_value: u32,
    // With this, a stored value is the excess over the frame's least.
    value_offset: f32,
    // `unit_length` for w.
    unit_w: f32,
    // Zero unless the mesh is smooth.
    @size(8) first_normal: u32,
}
