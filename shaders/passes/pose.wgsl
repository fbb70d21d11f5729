// The pose pass: six angles, a scale, a position and the camera's basis become a matrix and an offset.

#import shared/{grid, math, records, view}
#import passes/work

struct InstanceRecord {
    // Where the mesh's centre lands in the world, as the sum of three f32s.
    center: array<vec4f, 3>,
    scale: vec4f,
    // Degrees in XY, YZ, XZ, XW, YW and ZW.
    angles: array<f32, 6>,
    mesh: u32,
    tint: u32,
}

@group(2) @binding(3) var<storage, read> instances: array<InstanceRecord>;
@group(2) @binding(4) var<storage, read> meshes: array<MeshRecord>;

const TIE_BAND = 4.0 / 8388608.0;

// The built-in sin and cos may be off by 2^-11, and would miss quarter turns.
fn sin_cos(angle_deg: f32) -> vec2f {
    let quarters = round(angle_deg / 90.0);
    let x = radians(angle_deg - 90.0 * quarters);
    let x2 = x * x;
    let s = x + x * x2 * (-1.0 / 6.0 + x2 * (1.0 / 120.0 + x2 * (-1.0 / 5040.0 + x2 / 362880.0)));
    let c = 1.0 + x2 * (-0.5 + x2 * (1.0 / 24.0 + x2 * (-1.0 / 720.0 + x2 * (1.0 / 40320.0 - x2 / 3628800.0))));
    let quarter = i32(quarters);
    let turned = select(vec2f(s, c), vec2f(c, -s), (quarter & 1) != 0);
    return select(turned, -turned, (quarter & 2) != 0);
}

// Multiplies from the right by the rotation that turns axis a toward axis b.
fn turn(matrix: ptr<function, mat4x4f>, a: u32, b: u32, angle_deg: f32) {
    let by = sin_cos(angle_deg);
    let first = (*matrix)[a];
    let second = (*matrix)[b];
    (*matrix)[a] = by.y * first + by.x * second;
    (*matrix)[b] = by.y * second - by.x * first;
}

fn view_from_object(instance: InstanceRecord) -> mat4x4f {
    let scale = instance.scale;
    var matrix =
        mat4x4f(view.basis[0] * scale.x, view.basis[1] * scale.y, view.basis[2] * scale.z, view.basis[3] * scale.w);
    turn(&matrix, 0u, 1u, instance.angles[0]);
    turn(&matrix, 1u, 2u, instance.angles[1]);
    turn(&matrix, 0u, 2u, instance.angles[2]);
    turn(&matrix, 0u, 3u, instance.angles[3]);
    turn(&matrix, 1u, 3u, instance.angles[4]);
    turn(&matrix, 2u, 3u, instance.angles[5]);
    return matrix;
}

// Corresponding parts of two large numbers cancel exactly. The clamp keeps a compiler from regrouping the sum
// of such differences, which would lose the small parts.
fn difference(a: vec4f, b: vec4f) -> vec4f {
    return clamp(a - b, vec4f(-HUGE), vec4f(HUGE));
}

// Whether the hyperplane comes near an instance's bounding sphere.
fn may_be_cut(index: u32) -> bool {
    let center = instances[index].center[0];
    let radius = meshes[instances[index].mesh].radius * max4(abs(instances[index].scale));
    let height = (view.basis * (center - view.anchor[0])).w - view.at;
    // The margin covers the low parts of the centre and the anchor, which are left out here.
    return abs(height) <= radius + view.slab + 1e-5 * (radius + max4(abs(center) + abs(view.anchor[0])));
}

@compute @workgroup_size(WORKGROUP)
fn pose(thread: Thread) {
    let index = thread_index(thread, arrayLength(&instances));
    if index >= arrayLength(&instances) {
        return;
    }
    if view.pose_all == 0u && !may_be_cut(index) {
        poses[index].level = HUGE;
        return;
    }
    let instance = instances[index];
    let mesh = meshes[instance.mesh];

    let center = instance.center;
    let anchor = view.anchor;
    let from_anchor =
        difference(center[0], anchor[0]) + difference(center[1], anchor[1]) + difference(center[2], anchor[2]);
    let offset = view.basis * from_anchor;
    let rows = transpose(view_from_object(instance));

    // The band is the rounding of a height, so only lengths along the normal count toward it. A vertex in
    // it counts as lying on the side away from the mean.
    let height = offset.w - view.at;
    let band = TIE_BAND * (magnitude(rows[3] * mesh.semi_axes) + abs(height));
    let threshold = select(-band, band, dot(rows[3], mesh.mean) + height > band);

    let excess = difference(mesh.value_origin.xyxy, view.least_value.xyxy);
    let signs = sign(instance.scale);
    let mirrored = signs.x * signs.y * signs.z * signs.w < 0.0;
    poses[index] = Pose(
        rows,
        offset,
        threshold - height,
        band,
        excess.x + excess.y,
        instance.tint,
        u32(mirrored),
        mesh.edge_count,
        pack_bfloat16(mesh.semi_axes),
    );
}
