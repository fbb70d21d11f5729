// The transform stage: vertices of live clusters into view space. It shares a dispatch with the slice
// or project pass that consumes them, so transformed vertices never travel through memory.

#import shared/{math, records}

fn to_view(pose: Pose, position: vec4f) -> vec4f {
    return position * pose.rows + pose.offset;
}

fn box_to_view(pose: Pose, box: Box) -> Box {
    let spread = mat4x4f(abs(pose.rows[0]), abs(pose.rows[1]), abs(pose.rows[2]), abs(pose.rows[3]));
    return Box(to_view(pose, box.center), box.extent * spread);
}

// 1 above the hyperplane, else 0. This is the only place where a side is decided, so neighbouring
// primitives cannot disagree.
fn side_of(pose: Pose, position: vec4f) -> u32 {
    return u32(dot(pose.rows[3], position) > pose.level);
}
