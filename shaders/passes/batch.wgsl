// How the invocations of a dispatch divide up a batch of live clusters.

#import shared/{clusters, grid}
#import passes/work

// Invocations that share a cluster, as a power of two. A GPU is faster with many. A software adapter is
// faster with few, because each repeats the loads of the cluster's header and pose and stalls on cache misses.
override LANE_BITS = 3u;
override LANES = 1u << LANE_BITS;
override PREFETCH = false;
// Whether the scene has one instance, whose pose every invocation can then share.
override ONE_INSTANCE = false;

// A cluster that survived culling.
struct Live {
    instance: u32,
    cluster: Cluster,
}

@group(2) @binding(0) var<storage, read> page: array<vec4u>;
// An instance, and the first row of one of its mesh's groups.
@group(2) @binding(1) var<storage, read> items: array<vec2u>;

fn pose_of(instance: u32) -> Pose {
    return poses[select(instance, 0u, ONE_INSTANCE)];
}

// The cluster that an invocation works on, by its slot in the batch, and its lane in that cluster.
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
