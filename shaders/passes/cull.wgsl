// The cull pass: bounds of groups, then of their clusters, against the hyperplane, the frustum, or the
// extremes measured so far. What survives is the list of live clusters that later passes work on.

#import shared/{clusters, grid, math, projection, view}
#import passes/{batch, extremes, occlude, transform, work}

override BY_HYPERPLANE = false;
override BY_FRUSTUM = false;

// The rounding of a box's heights, as a share of the greatest. It outgrows the tie band about an outlier.
const BOX_ROUNDING = 1e-6;

// How far a box may miss the hyperplane and still be kept.
fn cull_margin(pose: Pose, box: Box) -> f32 {
    return pose.band + view.slab + BOX_ROUNDING * dot(abs(pose.rows[3]), abs(box.center) + box.extent);
}

fn intersects_hyperplane(pose: Pose, box: Box) -> bool {
    let reach = dot(abs(pose.rows[3]), box.extent) + cull_margin(pose, box);
    return abs(dot(pose.rows[3], box.center) - pose.level) <= reach;
}

// Whether all of a box in space is on the negative side of a plane.
fn outside(plane: vec4f, center: vec3f, extent: vec3f) -> bool {
    return dot(plane.xyz, center) + dot(abs(plane.xyz), extent) + plane.w < 0.0;
}

fn intersects_frustum(box: Box) -> bool {
    if view.stereographic != 0u {
        return true;
    }
    let span = frame_and_bend_span(space_span(box));
    let center = 0.5 * (span.low + span.high);
    let extent = 0.5005 * (span.high - span.low);
    let clip = transpose(view.clip_from_space);
    let window = window_ndc();
    return box.center.w - box.extent.w <= view.w_limit
        && !outside(clip[0] - window.x * clip[3], center, extent)
        && !outside(clip[1] - window.y * clip[3], center, extent)
        && !outside(window.z * clip[3] - clip[0], center, extent)
        && !outside(window.w * clip[3] - clip[1], center, extent)
        && !outside(clip[2], center, extent)
        && !outside(clip[3] - clip[2], center, extent);
}

// `sample` is a cluster inside the box.
fn survives(pose: Pose, box: Box, sample: Cluster, is_group: bool) -> bool {
    if MEASURE != NOTHING {
        merge_extremes(extremes_of(to_view(pose, position_of(sample, 0u))));
        return may_exceed_extremes(box_to_view(pose, box));
    }
    let cut = !BY_HYPERPLANE || intersects_hyperplane(pose, box);
    let in_sight = !BY_FRUSTUM || intersects_frustum(box_to_view(pose, box));
    return cut && in_sight && (!BY_OCCLUSION || may_show(pose, box, is_group));
}

@compute @workgroup_size(WORKGROUP)
fn cull_groups(thread: Thread) {
    load_uniforms();
    let index = thread_index(thread, arrayLength(&items));
    let item = items[min(index, arrayLength(&items) - 1u)];
    // The pose pass has rejected most instances of a large scene.
    if BY_HYPERPLANE && !ONE_INSTANCE && poses[item.x].level == HUGE {
        return;
    }
    if survives(pose_of(item.x), box_at(item.y), cluster_of(item.y, 0u), true) && index < arrayLength(&items) {
        hits[atomicAdd(&queue.counters.groups, 1u)] = index;
    }
}

// A bit for each of some clusters of a group.
fn keep_by_boxes(pose: Pose, group: u32, count: u32, first: u32, own: u32) -> u32 {
    var kept = 0u;
    var k = 0u;
    loop {
        let cluster = min(first + k, count - 1u);
        kept |= u32(survives(pose, box_at(header_row(group, cluster)), cluster_of(group, cluster), false)) << k;
        continuing {
            k += 1u;
            break if k >= own;
        }
    }
    return kept;
}

// A normal is a sum of four directions: that of its largest component, that of its largest two, and so
// on. This is the one that ends with `axis`.
struct Term {
    along: u32,
    against: u32,
    // What a support byte of 255 adds to a cluster's reach, counted from the far side of the group's box.
    scale: f32,
}

fn term_of(normal: vec4f, axis: u32, group: u32, count: u32, box: Box) -> Term {
    let sizes = abs(normal);
    let size = vec4f(sizes[axis]);
    let smaller = (sizes < size) | ((sizes == size) & (vec4u(0u, 1u, 2u, 3u) > vec4u(axis)));
    let direction = select(sign(normal), vec4f(), smaller);
    let weight = size.x - max4(select(vec4f(), sizes, smaller));
    return Term(
        supports_row(group, count, direction),
        supports_row(group, count, -direction),
        2.0 * weight * dot(abs(direction), box.extent),
    );
}

fn reach_of(rows: vec4u, scales: vec4f, word: u32) -> vec4f {
    let words = vec4u(word_at(rows.x, word), word_at(rows.y, word), word_at(rows.z, word), word_at(rows.w, word));
    return mat4x4f(
        unpack4x8unorm(words.x),
        unpack4x8unorm(words.y),
        unpack4x8unorm(words.z),
        unpack4x8unorm(words.w),
    ) * scales;
}

// The same as `keep_by_boxes` for the hyperplane alone, with far tighter bounds.
fn keep_by_supports(pose: Pose, group: u32, count: u32, first: u32, own: u32) -> u32 {
    let box = box_at(group);
    let x = term_of(pose.rows[3], 0u, group, count, box);
    let y = term_of(pose.rows[3], 1u, group, count, box);
    let z = term_of(pose.rows[3], 2u, group, count, box);
    let w = term_of(pose.rows[3], 3u, group, count, box);
    let scales = vec4f(x.scale, y.scale, z.scale, w.scale);
    let height = dot(pose.rows[3], box.center) - pose.level;
    let needed = dot(abs(pose.rows[3]), box.extent) - cull_margin(pose, box);
    var kept = 0u;
    var k = 0u;
    loop {
        let up = reach_of(vec4u(x.along, y.along, z.along, w.along), scales, (first + k) / 4u) + height;
        let down = reach_of(vec4u(x.against, y.against, z.against, w.against), scales, (first + k) / 4u) - height;
        kept |= bits_of(min(up, down) >= vec4f(needed)) << k;
        continuing {
            k += 4u;
            break if k >= own;
        }
    }
    return kept;
}

@compute @workgroup_size(WORKGROUP)
fn cull_clusters(thread: Thread) {
    load_uniforms();
    let threads = atomicLoad(&queue.counters.groups) * CULL_LANES;
    let index = thread_index(thread, threads);
    let item = items[hits[min(index, threads - 1u) / CULL_LANES]];
    let pose = pose_of(item.x);
    let count = cluster_count(item.y);

    // A lane takes neighbouring clusters, a word of supports at least, and appends them at once.
    let share = 4u * ((count + 4u * CULL_LANES - 1u) / (4u * CULL_LANES));
    let first = (index % CULL_LANES) * share;
    let own = min(share, count - min(first, count));
    var kept = 0u;
    if BY_HYPERPLANE {
        kept = keep_by_supports(pose, item.y, count, first, own);
    } else {
        kept = keep_by_boxes(pose, item.y, count, first, own);
    }
    kept &= (1u << own) - 1u;
    if kept == 0u || index >= threads {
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
