// The uniforms of a frame.
// Each struct has a Rust twin of the same name, and a test compares their layouts.
//
// Spaces. Object: about the mesh's centre. View: the 4D camera's axes, about the anchor.
// Space: 3D, after the 4D projection, homogeneous. Clip: reversed Z, so greater is nearer.

#import shared/color

struct ViewUniforms {
    basis: mat4x4f,
    // An f64 world point as the sum of three f32s.
    anchor: array<vec4f, 3>,
    clip_from_space: mat4x4f,
    colors: ColorMapping,
    // The 4D perspective about the anchor: space = (zoom * (xyz + shear * w), 1 - recede * w).
    shear: vec3f,
    recede: f32,
    eye: vec3f,
    bend: f32,
    toward_eye: vec3f,
    zoom: f32,
    key_light: vec3f,
    // Primitives end here, just short of the 4D eye.
    w_limit: f32,
    canvas: vec2f,
    // The depth of one sample's width at depth z is x * z + y.
    sample_depth: vec2f,
    // Nearness to the 3D camera, from 0 to 1 across the scene, is x * z + y.
    nearness: vec2f,
    // The frame's least value, as the sum of two f32s.
    least_value: vec2f,
    at: f32,
    // Half the thickness of a thick slice.
    slab: f32,
    // An edge is left out of a section if this times its rise in w is negative.
    crossing: f32,
    // A range of W below this is rounding noise.
    flat_w: f32,
    // Zero unless the framing is steady.
    steady_radius: f32,
    stereographic: u32,
    // The greatest distance between a curve and its chord, in space.
    tolerance: f32,
    // Whether instances that the hyperplane misses are needed too.
    pose_all: u32,
    // Whether the scene's bounds are known only on the GPU, so that `Measured` has its nearness.
    gpu_bounds: u32,
}

// What reductions found earlier in the frame.
struct Measured {
    center: vec3f,
    scale: f32,
    // W depth, from 0 to 1, is x * w + y.
    w_depth: vec2f,
    // The place of a count on the density ramp is y * log2(1 + x * count).
    density: vec2f,
    // As in `ViewUniforms`.
    nearness: vec2f,
}

// The layers that shaders treat specially.
const WIRES = 0u;
const FACES = 1u;
const CELLS = 6u;
const TRAIL = 7u;
const SLAB = 8u;

// How one step of a frame is drawn.
struct DrawParams {
    layer: u32,
    // In samples.
    radius: f32,
    // How far toward the camera strokes move, in samples, to stay clear of what they lie on.
    depth_bias: f32,
    opacity: f32,
    // The share of the circuit behind the trail's head, and the length of its tail in edges.
    trail: vec2f,
    // Whether strokes have the one colour of outlines on a solid.
    on_solid: u32,
    // Zero means every face.
    face_count: u32,
    faces: array<vec4u, 16>,
}

// One step on its way to one sink.
struct JobUniforms {
    params: DrawParams,
    // The part of the canvas that matters, in samples: least x and y, then greatest.
    window: vec4f,
    // Invocations for each live cluster, and the most primitives or hits that one can have.
    lanes: u32,
    slots: u32,
    vertices_per_record: u32,
    // Along each side of a triangle that curves.
    subdivisions: u32,
    record_per_hit: u32,
    // Whether a run's records follow those of the last instead of replacing them.
    accumulate: u32,
    // The hits and the records that there is room for.
    hit_capacity: u32,
    capacity: u32,
    // The job takes one in `parts` of the clusters, which is a power of two.
    part: u32,
    parts: u32,
    // Of depth, for occlusion culling.
    bands: u32,
}

@group(0) @binding(0) var<uniform> view: ViewUniforms;
@group(0) @binding(1) var<uniform> measured: Measured;
@group(0) @binding(2) var<uniform> job: JobUniforms;
