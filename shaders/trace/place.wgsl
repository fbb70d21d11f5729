// Turns what the pose pass found into the inverse maps that take rays to each mesh.

#import shared/{grid, math, view}
#import passes/work
#import trace/body

@group(2) @binding(5) var<storage, read_write> bodies: array<Body>;

@compute @workgroup_size(WORKGROUP)
fn place_bodies(thread: Thread) {
    let index = thread_index(thread, arrayLength(&bodies));
    if index >= arrayLength(&bodies) || bodies[index].instance == SPHERE {
        return;
    }
    let body = bodies[index];
    let pose = poses[body.instance];

    // By cofactors of unit rows, which keeps any scale in range.
    let rows = pose.rows;
    let a = unit(rows[0]);
    let b = unit(rows[1]);
    let c = unit(rows[2]);
    let d = unit(rows[3]);
    var inverse = mat4x4f(-cross4(b, c, d), cross4(a, c, d), -cross4(a, b, d), cross4(a, b, c));
    let units = vec4f(vec3f(body.unit_length), body.unit_w);
    for (var axis = 0u; axis < 4u; axis += 1u) {
        inverse[axis] = inverse[axis] / dot(inverse[axis], rows[axis]) * units[axis];
    }
    bodies[index].bulk_from_view = body.bulk_from_view * inverse;
    // The instance moves along W by its tie band, so that a ray in the hyperplane meets just the
    // tetrahedra that the slice pass cuts, even where whole cells lie in it.
    bodies[index].center = vec4f(pose.offset.xyz, -pose.level) / units;
}
