// Dispatches of any size. One past the limit of a dimension silently does nothing, so it is folded
// into two.

const WORKGROUP = 64u;
// A row has at most two to this power of workgroups.
override ROW_LIMIT_BITS = 15u;

struct Thread {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) local: u32,
}

// Rows interleave, and there is a power of two of them, so no invocation has to divide.
fn row_bits(threads: u32) -> u32 {
    return 32u - countLeadingZeros((threads / WORKGROUP) >> ROW_LIMIT_BITS);
}

fn grid(threads: u32) -> vec3u {
    let bits = row_bits(threads);
    return vec3u(((threads + (WORKGROUP << bits) - 1u) / WORKGROUP) >> bits, 1u << bits, 1u);
}

// The number of an invocation in a dispatch of `grid(threads)`. It may pass the last thread.
fn thread_index(thread: Thread, threads: u32) -> u32 {
    return ((thread.workgroup.x << row_bits(threads)) + thread.workgroup.y) * WORKGROUP + thread.local;
}
