// The transform stage: vertices of live clusters into view space. It shares a dispatch with the slice
// or project pass that consumes them, so transformed vertices never travel through memory.

fn to_view(pose: Pose, position: vec4f) -> vec4f {
    return position * pose.rows + pose.offset;
}

fn box_to_view(pose: Pose, box: Box) -> Box {
    let spread = mat4x4f(abs(pose.rows[0]), abs(pose.rows[1]), abs(pose.rows[2]), abs(pose.rows[3]));
    return Box(to_view(pose, box.center), box.extent * spread);
}

// Invocations that share a cluster while it is tested against the hyperplane.
const SLICE_LANES = 8u;

// Bit k says whether vertex `lane + 8k` is above the hyperplane. This is the only place where a side
// is decided, so neighbouring primitives cannot disagree.
fn sides_of_lane(live: Live, lane: u32) -> u32 {
    let normal = poses[live.instance].rows[3];
    let level = poses[live.instance].level;
    let rounds = vertex_count(live.cluster) / SLICE_LANES;
    var sides = 0u;
    var k = 0u;
    loop {
        sides |= u32(dot(normal, position_of(live.cluster, lane + SLICE_LANES * k)) > level) << k;
        continuing {
            k += 1u;
            break if k >= rounds;
        }
    }
    return sides;
}
