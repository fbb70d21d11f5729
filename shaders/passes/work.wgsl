// The scratch buffers that the geometry passes share.

#import shared/view

// Invocations that share a group's clusters.
const CULL_LANES = 8u;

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

fn pack_bfloat16(v: vec4f) -> vec2u {
    let bits = bitcast<vec4u>(v) >> vec4u(16u);
    return bits.xy | (bits.zw << vec2u(16u));
}

fn unpack_bfloat16(packed: vec2u) -> vec4f {
    return bitcast<vec4f>(vec4u(packed << vec2u(16u), packed & vec2u(0xffff0000u)));
}

// Reset for each run of items. A counter that many invocations add to shares no cache line with one that
// they read; the gaps are members because OpenGL has no `@size`.
struct Counters {
    groups: atomic<u32>,
    hits: atomic<u32>,
    first_gap: array<u32, 14>,
    clusters: atomic<u32>,
    records: atomic<u32>,
    second_gap: array<u32, 14>,
    // The live clusters of the current batch.
    first: u32,
    count: u32,
    third_gap: array<u32, 14>,
}

// The primitive that the probe found.
struct ProbeHit {
    point: vec4f,
    direction: vec4f,
    instance: u32,
    source: u32,
    layer: u32,
    value: f32,
    space: vec3f,
    w_depth: f32,
}

// Reset for each frame.
struct FrameState {
    measured: Measured,
    probe_hit: ProbeHit,
    // Of the probe: the best stroke and the nearest surface, and whether `probe_hit` is written.
    best_stroke: atomic<u32>,
    best_surface: atomic<u32>,
    claimed: atomic<u32>,
    // Records of the batches so far.
    emitted: u32,
    // The current band of depth.
    band: u32,
    // Greatest x, y, z and w; the same of their negatives; the greatest distance from the centre.
    extremes: array<atomic<u32>, 9>,
    // Of the density counts: the greatest, how many are not zero, and the sum of their logarithms.
    densest: atomic<u32>,
    covered: atomic<u32>,
    log_sum: atomic<u32>,
    padding: array<u32, 3>,
}

struct Queue {
    counters: Counters,
    frame: FrameState,
    // The live clusters: an instance, a row and contents each, as a vector so that it is one load.
    live: array<vec4u>,
}

@group(1) @binding(0) var<storage, read_write> poses: array<Pose>;
@group(1) @binding(1) var<storage, read_write> queue: Queue;
// The items that survive culling; later, the primitives that the hyperplane cuts.
@group(1) @binding(2) var<storage, read_write> hits: array<u32>;
