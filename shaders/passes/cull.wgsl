// The cull pass: bounds of groups, then of their clusters, against the hyperplane, the frustum, or the
// lines in front. What survives is the list of live clusters that later passes work on.

#import shared/{clusters, grid, math, projection, records, view}
#import passes/{lanes, occlude, transform, work}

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

fn survives(pose: Pose, box: Box, is_group: bool) -> bool {
    let cut = !BY_HYPERPLANE || intersects_hyperplane(pose, box);
    let in_sight = !BY_FRUSTUM || intersects_frustum(box_to_view(pose, box));
    return cut && in_sight && (!BY_OCCLUSION || may_show(pose, box, is_group));
}

// A lane tests this many neighbouring clusters, and appends them at once.
const CHUNK = 8u;

// A bit for each cluster of a chunk.
fn keep_by_boxes(pose: Pose, group: u32, first: u32, own: u32) -> u32 {
    var kept = 0u;
    var k = 0u;
    loop {
        kept |= u32(survives(pose, box_at(header_row(group, first + k)), false)) << k;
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

// What the supports of a group's clusters are tested against.
struct SupportTest {
    along: vec4u,
    against: vec4u,
    scales: vec4f,
    height: f32,
    needed: f32,
}

fn support_test(pose: Pose, group: u32, count: u32, box: Box) -> SupportTest {
    let x = term_of(pose.rows[3], 0u, group, count, box);
    let y = term_of(pose.rows[3], 1u, group, count, box);
    let z = term_of(pose.rows[3], 2u, group, count, box);
    let w = term_of(pose.rows[3], 3u, group, count, box);
    return SupportTest(
        vec4u(x.along, y.along, z.along, w.along),
        vec4u(x.against, y.against, z.against, w.against),
        vec4f(x.scale, y.scale, z.scale, w.scale),
        dot(pose.rows[3], box.center) - pose.level,
        dot(abs(pose.rows[3]), box.extent) - cull_margin(pose, box),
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

// A bit for each of four clusters that the hyperplane may cut. These bounds are far tighter than boxes.
fn keep_by_supports(test: SupportTest, first: u32) -> u32 {
    let up = reach_of(test.along, test.scales, first / 4u) + test.height;
    let down = reach_of(test.against, test.scales, first / 4u) - test.height;
    return bits_of(min(up, down) >= vec4f(test.needed));
}

// A bit for each of four clusters that belongs to the job's part. No two clusters of a run have the same key.
fn keep_by_part(item: u32, first: u32) -> u32 {
    let keys = (first + vec4u(0u, 1u, 2u, 3u)) * arrayLength(&items) + item;
    return bits_of((keys & vec4u(job.parts - 1u)) == vec4u(job.part));
}

fn append_live(item: vec2u, first: u32, bits: u32) {
    var slot = atomicAdd(&queue.counters.kept, countOneBits(bits));
    var left = bits;
    loop {
        let cluster = cluster_of(item.y, first + firstTrailingBit(left));
        queue.live[slot] = vec4u(item.x, cluster.row, cluster.contents, 0u);
        continuing {
            slot += 1u;
            left &= left - 1u;
            break if left == 0u;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn cull(thread: Thread) {
    let share = share_of(thread, arrayLength(&items));
    let item = items[share.slot];
    // The pose pass has rejected most instances of a large scene.
    if BY_HYPERPLANE && !ONE_INSTANCE && poses[item.x].level == HUGE {
        return;
    }
    let pose = pose_of(item.x);
    let box = box_at(item.y);
    let count = cluster_count(item.y);
    var first = share.lane * CHUNK;
    if !share.busy || first >= count || !survives(pose, box, true) {
        return;
    }
    let test = support_test(pose, item.y, count, box);
    loop {
        let own = min(count - first, CHUNK);
        var kept = ((1u << own) - 1u) & (keep_by_part(share.slot, first) | (keep_by_part(share.slot, first + 4u) << 4u));
        // The hyperplane leaves so few of a group's clusters that a second test costs more than it saves.
        if BY_HYPERPLANE {
            kept &= keep_by_supports(test, first) | (keep_by_supports(test, first + 4u) << 4u);
        } else {
            kept &= keep_by_boxes(pose, item.y, first, own);
        }
        if kept != 0u {
            append_live(item, first, kept);
        }
        continuing {
            first += LANES * CHUNK;
            break if first >= count;
        }
    }
}
