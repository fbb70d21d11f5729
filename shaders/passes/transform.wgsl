// The transform stage: vertices of live clusters into view space. It shares a dispatch with the slice
// or project pass that consumes them, so transformed vertices never travel through memory.

#import shared/{clusters, math}
#import passes/{batch, work}

fn to_view(pose: Pose, position: vec4f) -> vec4f {
    return position * pose.rows + pose.offset;
}

fn box_to_view(pose: Pose, box: Box) -> Box {
    let spread = mat4x4f(abs(pose.rows[0]), abs(pose.rows[1]), abs(pose.rows[2]), abs(pose.rows[3]));
    return Box(to_view(pose, box.center), box.extent * spread);
}

// Bit v of the 128 says whether vertex v is above the hyperplane, for this lane's share of the vertices.
// This is the only place where a side is decided, so neighbouring primitives cannot disagree.
fn sides_of_lane(pose: Pose, cluster: Cluster, lane: u32) -> vec4u {
    var sides = vec4u();
    var vertex = lane;
    loop {
        let above = u32(dot(pose.rows[3], position_of(cluster, vertex)) > pose.level);
        sides |= select(vec4u(), vec4u(above << (vertex & 31u)), vec4u(vertex >> 5u) == vec4u(0u, 1u, 2u, 3u));
        continuing {
            vertex += LANES;
            break if vertex >= vertex_count(cluster);
        }
    }
    return sides;
}
