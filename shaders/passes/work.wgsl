// The scratch buffers that the geometry passes share.

#import shared/{records, view}

// Of one run. A counter that many invocations add to shares no cache line with one that they read; the
// gaps are members because OpenGL has no `@size`.
struct Counters {
    // The clusters that culling has kept so far.
    kept: atomic<u32>,
    // Those of these two that pass the job's capacity are counted, but not stored.
    hits: atomic<u32>,
    first_gap: array<u32, 30>,
    records: atomic<u32>,
    // The most that any curve was cut into.
    pieces: atomic<u32>,
    second_gap: array<u32, 30>,
    // The live clusters, once culling is done.
    live: u32,
    third_gap: array<u32, 15>,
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
    // Records of the runs so far.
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
// The primitives that the hyperplane cuts.
@group(1) @binding(2) var<storage, read_write> hits: array<u32>;
