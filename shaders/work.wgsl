// The buffers that the geometry passes share, and the choices that specialise their pipelines.

// Corners of the primitives at hand: 2, 3 or 4.
override CORNERS = 2u;
// Whether any mesh has values.
override VALUES = false;

// Invocations that share a cluster, as a power of two. A GPU wants many. A software adapter pays for
// every load of the cluster's header and pose, and waits out each cache miss, so it wants few.
override LANE_BITS = 3u;
override LANES = 1u << LANE_BITS;
override PREFETCH = false;
// Whether the scene has one instance, whose pose every invocation can then share.
override ONE_INSTANCE = false;

// Where finished primitives go.
const TO_GEOMETRY = 0u;
const TO_STROKES = 1u;
const TO_RASTER = 2u;
const TO_PROBE = 3u;
override SINK = TO_GEOMETRY;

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
    // The live clusters of the batch at hand.
    first: u32,
    count: u32,
    third_gap: array<u32, 14>,
}

// What the probe found.
struct Finding {
    point: vec4f,
    direction: vec4f,
    instance: u32,
    source: u32,
    role: u32,
    value: f32,
    space: vec3f,
    tone: f32,
}

// Reset for each frame.
struct Tally {
    measured: Measured,
    finding: Finding,
    // Of the probe: the best stroke and the nearest surface, and whether the finding is written.
    best_stroke: atomic<u32>,
    best_surface: atomic<u32>,
    claimed: atomic<u32>,
    // Records of the batches so far.
    emitted: u32,
    // The band of depth at hand.
    band: u32,
    // Greatest x, y, z and w; the same of their negatives; the greatest distance from the centre.
    extremes: array<atomic<u32>, 9>,
    // Of the density counts: the greatest, how many are not zero, and the sum of their logarithms.
    densest: atomic<u32>,
    covered: atomic<u32>,
    log_sum: atomic<u32>,
    padding: array<u32, 3>,
}

struct Live {
    instance: u32,
    cluster: Cluster,
}

struct Queue {
    counters: Counters,
    tally: Tally,
    // A `Live` each, as a vector so that it is one load.
    live: array<vec4u>,
}

@group(0) @binding(0) var<uniform> lens_uniform: Lens;
@group(0) @binding(1) var<uniform> measured_uniform: Measured;
@group(0) @binding(2) var<uniform> stage_uniform: Stage;

var<private> lens: Lens;
var<private> measured: Measured;
var<private> stage: Stage;

// Every entry point starts with this. A GPU's compiler sees through the copies; Mesa's software adapter
// would otherwise fetch a uniform once for each invocation wherever it is read inside a branch or loop.
fn load_uniforms() {
    lens = lens_uniform;
    measured = measured_uniform;
    stage = stage_uniform;
}

@group(1) @binding(0) var<storage, read_write> poses: array<Pose>;
@group(1) @binding(1) var<storage, read_write> queue: Queue;
// The items that survive culling; later, the primitives that the hyperplane cuts.
@group(1) @binding(2) var<storage, read_write> hits: array<u32>;

// Rows of whichever record the sink writes.
@group(3) @binding(0) var<storage, read_write> records: array<vec4u>;

@group(2) @binding(0) var<storage, read> page: array<vec4u>;
// An instance, and the first row of one of its mesh's groups.
@group(2) @binding(1) var<storage, read> items: array<vec2u>;

fn pose_of(instance: u32) -> Pose {
    return poses[select(instance, 0u, ONE_INSTANCE)];
}

// An invocation's part in the batch at hand.
struct Share {
    slot: u32,
    lane: u32,
    // Invocations past the end are idle. They name the last cluster, and so need not branch early.
    busy: bool,
}

fn share_of(thread: Thread) -> Share {
    let count = queue.counters.count;
    let index = thread_index(thread, count << LANE_BITS);
    return Share(min(index >> LANE_BITS, count - 1u), index & (LANES - 1u), (index >> LANE_BITS) < count);
}

fn live_in_batch(slot: u32) -> Live {
    let entry = queue.live[queue.counters.first + slot].xyz;
    return Live(entry.x, Cluster(entry.y, entry.z));
}

// Touches each cache line of a cluster's block before row `end`, four at a time, so that a software
// adapter's misses overlap. The result is zero, but the compiler cannot know, so the loads stay.
fn prefetch(cluster: Cluster, end: u32, lane: u32) -> u32 {
    var seen = 0u;
    if PREFETCH {
        let stride = 4u * LANES;
        let last = end - 1u;
        var rows = cluster.row + 4u * lane + stride * vec4u(0u, 1u, 2u, 3u);
        loop {
            let near = min(rows, vec4u(last));
            seen |= page[near.x].x | page[near.y].x | page[near.z].x | page[near.w].x;
            continuing {
                rows += 4u * stride;
                break if rows.x > last;
            }
        }
    }
    return seen & (cluster.contents >> 31u);
}

// From 0 to 1 across the scene.
fn value_of(pose: Pose, cluster: Cluster, vertex: u32) -> f32 {
    if !VALUES || (cluster.contents & HAS_VALUES) == 0u {
        return NO_VALUE;
    }
    return saturate((bitcast<f32>(word_at(values_row(cluster), vertex)) + pose.value_offset) * lens.value_scale);
}

// Writes one of the `corners` vertices of a primitive, unless that would pass the buffer's end.
fn store_vertex(primitive: u32, corners: u32, corner: u32, vertex: SectionVertex) {
    let index = primitive + stage.accumulate * queue.tally.emitted;
    if index < stage.capacity {
        let row = 2u * (index * corners + corner);
        records[row] = bitcast<vec4u>(vec4f(vertex.position, vertex.value));
        records[row + 1u] = vec4u(vertex.normal, vertex.color, vertex.instance, vertex.source);
    }
}
