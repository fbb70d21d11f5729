// How the invocations of a dispatch divide up a list of groups or of live clusters.

#import shared/{grid, records}
#import passes/{primitives, work}

// Invocations that share an entry of the list, as a power of two.
override LANE_BITS = 3u;
override LANES = 1u << LANE_BITS;
// Whether the scene has one instance, whose pose every invocation can then share.
override ONE_INSTANCE = false;

// An instance, and the first row of one of its mesh's groups.
@group(2) @binding(1) var<storage, read> items: array<vec2u>;

fn pose_of(instance: u32) -> Pose {
    return poses[select(instance, 0u, ONE_INSTANCE)];
}

// The entry that an invocation works on, and its lane in that entry.
struct Share {
    slot: u32,
    lane: u32,
    // Invocations past the end are idle. They name the last entry, and so need not branch early.
    busy: bool,
}

fn share_of(thread: Thread, entries: u32) -> Share {
    let index = thread_index(thread, entries << LANE_BITS);
    return Share(min(index >> LANE_BITS, entries - 1u), index & (LANES - 1u), (index >> LANE_BITS) < entries);
}

fn live_at(slot: u32) -> Live {
    return unpack_live(queue.live[slot]);
}
