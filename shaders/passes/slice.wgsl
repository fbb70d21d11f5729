// The slice pass. `find_hits` tests every primitive of the live clusters with a few bit operations and
// appends those that are cut. `cut_hits` then does the arithmetic with every invocation busy. If the hits
// outgrow their list, `cut_candidates` runs in its place, with an invocation for every hit that there could be.

#import shared/{clusters, grid, math, records, view}
#import passes/{cut, lanes, primitives, sink, transform, work}

var<workgroup> lane_sides: array<vec4u, WORKGROUP>;
var<workgroup> workgroup_hits: atomic<u32>;
var<workgroup> first_hit: u32;

// Bit v of the 128 says whether vertex v is above the hyperplane, for this lane's share of the vertices.
fn sides_of_lane(pose: Pose, cluster: Cluster, lane: u32) -> vec4u {
    var sides = vec4u();
    var vertex = lane;
    loop {
        let above = side_of(pose, position_of(cluster, vertex));
        sides |= select(vec4u(), vec4u(above << (vertex & 31u)), vec4u(vertex >> 5u) == vec4u(0u, 1u, 2u, 3u));
        continuing {
            vertex += LANES;
            break if vertex >= vertex_count(cluster);
        }
    }
    return sides;
}

// For four primitives, 1 where the corner in the low byte is above the hyperplane.
fn corner_sides(sides: vec4u, corners: vec4u) -> vec4u {
    let odd_word = (corners & vec4u(32u)) != vec4u();
    let low = select(sides.xxxx, sides.yyyy, odd_word);
    let high = select(sides.zzzz, sides.wwww, odd_word);
    return (select(low, high, (corners & vec4u(64u)) != vec4u()) >> (corners & vec4u(31u))) & vec4u(1u);
}

// For four primitives, a bit for each corner that is above.
fn cases_of(sides: vec4u, corners: vec4u) -> vec4u {
    var cases = corner_sides(sides, corners) | (corner_sides(sides, corners >> vec4u(8u)) << vec4u(1u));
    if CORNERS > 2u {
        cases |= corner_sides(sides, corners >> vec4u(16u)) << vec4u(2u);
    }
    if CORNERS > 3u {
        cases |= corner_sides(sides, corners >> vec4u(24u)) << vec4u(3u);
    }
    return cases;
}

// Returns the index of an invocation's first hit. A workgroup adds to the shared counter only once.
fn reserve_hits(count: u32, local: u32) -> u32 {
    let before = atomicAdd(&workgroup_hits, count);
    workgroupBarrier();
    if local == 0u {
        first_hit = atomicAdd(&queue.counters.hits, atomicLoad(&workgroup_hits));
    }
    workgroupBarrier();
    return first_hit + before;
}

@compute @workgroup_size(WORKGROUP)
fn find_hits(thread: Thread) {
    let share = share_of(thread, queue.counters.live);
    let live = live_at(share.slot);
    var sides = sides_of_lane(pose_of(live.instance), live.cluster, share.lane);
    lane_sides[thread.local] = sides;
    if thread.local == 0u {
        atomicStore(&workgroup_hits, 0u);
    }
    workgroupBarrier();
    for (var other = 1u; other < LANES; other += 1u) {
        sides |= lane_sides[thread.local ^ other];
    }

    // A bit for each primitive that is cut. Those that pad a cluster have equal corners, and never are.
    var cut = vec2u();
    var count = 0u;
    var row = share.lane;
    loop {
        let made = hits_of(cases_of(sides, page[live.cluster.row + row]));
        let bits = bits_of(made != vec4u()) << (4u * (row & 7u));
        cut |= select(vec2u(bits, 0u), vec2u(0u, bits), row >= 8u);
        count += made.x + made.y + made.z + made.w;
        continuing {
            row += LANES;
            break if 4u * row >= primitive_count(live.cluster);
        }
    }
    count *= u32(share.busy);
    var next = reserve_hits(count, thread.local);
    if count == 0u || next + count > job.hit_capacity {
        return;
    }
    loop {
        let primitive = select(firstTrailingBit(cut.x), 32u + firstTrailingBit(cut.y), cut.x == 0u);
        let cases = cases_of(sides, vec4u(word_at(live.cluster.row, primitive)));
        let hit = pack_hit(share.slot, primitive, cases.x);
        hits[next] = hit;
        if CORNERS == 4u && hits_of(cases).x == 2u {
            hits[next + 1u] = hit | SECOND_HALF;
        }
        next += hits_of(cases).x;
        continuing {
            cut &= cut - select(vec2u(1u, 0u), vec2u(0u, 1u), cut.x == 0u);
            break if all(cut == vec2u());
        }
    }
}

// `record` is its place among vertices, where each hit makes one primitive.
fn emit_hit(pose: Pose, live: Live, hit: u32, record: u32) {
    if CORNERS == 4u {
        emit_triangle(record, cut_triangle(pose, live, hit));
    } else if SINK == TO_VERTICES {
        store_segment(record, CORNERS - 1u, cut_segment(pose, live, hit));
    } else {
        project_segment(cut_segment(pose, live, hit));
    }
}

@compute @workgroup_size(WORKGROUP)
fn cut_hits(thread: Thread) {
    let count = atomicLoad(&queue.counters.hits);
    let index = thread_index(thread, count);
    let hit = hits[min(index, count - 1u)];
    let live = live_at(slot_of(hit));
    let pose = pose_of(live.instance);
    if index < count {
        emit_hit(pose, live, hit, index);
    }
}

@compute @workgroup_size(WORKGROUP)
fn cut_candidates(thread: Thread) {
    let count = queue.counters.live * job.slots;
    let candidate = thread_index(thread, count);
    let live = live_at(slot_of_candidate(min(candidate, count - 1u)));
    let pose = pose_of(live.instance);
    let hit = test_candidate(pose, live.cluster, candidate);
    if candidate < count && hit != NO_HIT {
        var record = 0u;
        if SINK == TO_VERTICES {
            record = atomicAdd(&queue.counters.records, 1u);
        }
        emit_hit(pose, live, hit, record);
    }
}
