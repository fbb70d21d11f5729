// The cull pass: boxes of groups, then of their clusters, against the hyperplane, the frustum, or the
// extremes measured so far. What survives is the list of live clusters that later passes work on.

override BY_HYPERPLANE = false;
override BY_FRUSTUM = false;

// Invocations that share a group's clusters.
const CULL_LANES = 8u;

fn meets_hyperplane(pose: Pose, box: Box) -> bool {
    let reach = dot(abs(pose.rows[3]), box.extent) + pose.band + lens.slab;
    return abs(dot(pose.rows[3], box.center) - pose.level) <= reach;
}

// Whether all of a box in space is on the negative side of a plane.
fn outside(plane: vec4f, center: vec3f, extent: vec3f) -> bool {
    return dot(plane.xyz, center) + dot(abs(plane.xyz), extent) + plane.w < 0.0;
}

fn meets_frustum(view: Box) -> bool {
    if lens.stereographic != 0u {
        return true;
    }
    let span = settle_span(space_span(view));
    let center = 0.5 * (span.low + span.high);
    let extent = 0.5005 * (span.high - span.low);
    let clip = transpose(lens.clip_from_space);
    let window = window_ndc();
    return view.center.w - view.extent.w <= lens.w_limit
        && !outside(clip[0] - window.x * clip[3], center, extent)
        && !outside(clip[1] - window.y * clip[3], center, extent)
        && !outside(window.z * clip[3] - clip[0], center, extent)
        && !outside(window.w * clip[3] - clip[1], center, extent)
        && !outside(clip[2], center, extent)
        && !outside(clip[3] - clip[2], center, extent);
}

// `sample` is a cluster inside the box.
fn survives(pose: Pose, box: Box, sample: Cluster) -> bool {
    if MEASURE != NOTHING {
        note_extremes(extremes_of(to_view(pose, position_of(sample, 0u))));
        return could_pass_extremes(box_to_view(pose, box));
    }
    let cut = !BY_HYPERPLANE || meets_hyperplane(pose, box);
    return cut && (!BY_FRUSTUM || meets_frustum(box_to_view(pose, box)));
}

@compute @workgroup_size(WORKGROUP)
fn cull_groups(thread: Thread) {
    let index = thread_index(thread, arrayLength(&items));
    if index >= arrayLength(&items) {
        return;
    }
    let item = items[index];
    if survives(poses[item.x], box_at(item.y), cluster_of(item.y, 0u)) {
        hits[atomicAdd(&queue.counters.groups, 1u)] = index;
    }
}

@compute @workgroup_size(WORKGROUP)
fn cull_clusters(thread: Thread) {
    let threads = atomicLoad(&queue.counters.groups) * CULL_LANES;
    let index = thread_index(thread, threads);
    if index >= threads {
        return;
    }
    let item = items[hits[index / CULL_LANES]];
    let pose = poses[item.x];
    let count = cluster_count(item.y);

    // A lane takes neighbouring clusters and appends them at once, which keeps them together.
    let share = (count + CULL_LANES - 1u) / CULL_LANES;
    let first = (index % CULL_LANES) * share;
    var kept = 0u;
    var k = 0u;
    loop {
        let cluster = min(first + k, count - 1u);
        let keep = survives(pose, box_at(header_row(item.y, cluster)), cluster_of(item.y, cluster));
        kept |= u32(keep && cluster == first + k) << k;
        continuing {
            k += 1u;
            break if k == share;
        }
    }
    if kept == 0u {
        return;
    }
    var slot = atomicAdd(&queue.counters.clusters, countOneBits(kept));
    loop {
        let cluster = cluster_of(item.y, first + firstTrailingBit(kept));
        queue.live[slot] = vec4u(item.x, cluster.row, cluster.contents, 0u);
        continuing {
            slot += 1u;
            kept &= kept - 1u;
            break if kept == 0u;
        }
    }
}
