// Whether a ray meets a tetrahedron, with no gap between neighbours.
//
// As in Woop, Benthin and Wald's "Watertight Ray/Triangle Intersection", the corners are projected
// along the ray, which leaves asking whether a 3D tetrahedron holds the origin. The signs of four
// determinants answer that, but rounding can flip them. So the projected corners are snapped to a grid,
// alike for every tetrahedron that shares them, and the determinants are found exactly in integers.
// Moving a corner along its line from the origin changes no sign, so each has a grid to suit its distance.
// Faces count as inside. A tetrahedron that lies along the ray has no volume and is never hit; its
// neighbours close over it.

#import shared/math

// A snapped corner's largest coordinate has this many bits.
const GRID_BITS = 23u;
// Corners nearer the ray than this share one grid.
const NEAREST = 1e-6;
const LIMB_BITS = 25u;
const LIMB = 33554432.0;

// A ray in bulk space, with the axes reordered so that its fastest comes first. The other three coordinates
// are `origin` where that one is zero, and change at these rates with it.
struct Line {
    origin: vec3f,
    slope: vec3f,
    fastest: u32,
}

// An integer as high * LIMB + low, with low within half a limb of zero.
struct Wide {
    high: vec3i,
    low: vec3i,
}

// An f32 has an integer's high bits, roughly, and i32 arithmetic that wraps has its low bits exactly.
fn widen(rough: vec3f, wrapped: vec3i) -> Wide {
    let high = vec3i(rough / LIMB);
    let rest = wrapped - (high << vec3u(LIMB_BITS));
    let carry = (rest + (1i << (LIMB_BITS - 1u))) >> vec3u(LIMB_BITS);
    return Wide(high + carry, rest - (carry << vec3u(LIMB_BITS)));
}

// In each lane, the 2x2 determinant of the two corners that are two and three lanes on.
fn minors(u: vec4f, v: vec4f) -> vec4f {
    return u.zwxy * v.wxyz - u.wxyz * v.zwxy;
}

fn expand(x: vec4f, y: vec4f, z: vec4f, yz: vec4f, zx: vec4f, xy: vec4f) -> vec4f {
    return x.yzwx * yz + y.yzwx * zx + z.yzwx * xy;
}

const ALTERNATING = vec4f(1.0, -1.0, 1.0, -1.0);

// Of three snapped corners. Its sign is exact, and so is a zero.
fn exact_determinant(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let minor = widen(cross(b, c), vec3i(b.yzx) * vec3i(c.zxy) - vec3i(b.zxy) * vec3i(c.yzx));
    // The sums with the minors' high limbs, and with their low ones.
    let sums = widen(
        vec3f(dot(a, vec3f(minor.high)), dot(a, vec3f(minor.low)), 0.0),
        vec3i(dot(vec3i(a), minor.high), dot(vec3i(a), minor.low), 0),
    );
    let middle = vec3i(sums.low.x + sums.high.y);
    let limbs = widen(vec3f(middle), middle);
    return (f32(sums.high.x + limbs.high.x) * LIMB + f32(limbs.low.x)) * LIMB + f32(sums.low.y);
}

// Each corner's weight at the origin, up to a common factor. They are found one at a time, since together they
// would need too many registers.
fn exact_weights(x: vec4f, y: vec4f, z: vec4f) -> vec4f {
    var corners = transpose(mat3x4f(x, y, z));
    var weights = vec4f();
    for (var corner = 0u; corner < 4u; corner += 1u) {
        weights = vec4f(weights.yzw, exact_determinant(corners[1], corners[2], corners[3]));
        corners = mat4x3f(corners[1], corners[2], corners[3], corners[0]);
    }
    return weights * ALTERNATING;
}

// Reorders the axes so that `axis` comes first.
fn leading(v: vec4f, axis: u32) -> vec4f {
    let paired = select(v, v.yxwz, (axis & 1u) != 0u);
    return select(paired, paired.zwxy, (axis & 2u) != 0u);
}

// The corners' coordinates along each of a line's axes.
fn along_axes(line: Line, corners: mat4x4f) -> mat4x4f {
    let k = line.fastest;
    return transpose(mat4x4f(
        leading(corners[0], k),
        leading(corners[1], k),
        leading(corners[2], k),
        leading(corners[3], k),
    ));
}

// The corners' weights at the point where the line meets a tetrahedron. They sum to 1, or are all zero.
fn intersect_tetrahedron(line: Line, axes: mat4x4f) -> vec4f {
    let projected = mat3x4f(
        axes[1] - line.slope.x * axes[0] - line.origin.x,
        axes[2] - line.slope.y * axes[0] - line.origin.y,
        axes[3] - line.slope.z * axes[0] - line.origin.z,
    );
    let sizes = max(max(abs(projected[0]), abs(projected[1])), max(abs(projected[2]), vec4f(NEAREST)));
    // A power of two for each corner, made from the exponent of its size.
    let grids = bitcast<vec4f>(vec4u((253u + GRID_BITS) << 23u) - (bitcast<vec4u>(sizes) & vec4u(0x7f800000u)));
    let x = round(projected[0] * grids);
    let y = round(projected[1] * grids);
    let z = round(projected[2] * grids);

    // Nearly every miss is plain in f32, by more than six rounded products could be off.
    let rough = expand(x, y, z, minors(y, z), minors(z, x), minors(x, y)) * ALTERNATING;
    let doubt = 4e-6 * max4(abs(x)) * max4(abs(y)) * max4(abs(z));
    if max4(rough) > doubt && max4(-rough) > doubt {
        return vec4f();
    }
    let weights = exact_weights(x, y, z) * grids;
    let inside = (max4(weights) > 0.0) != (max4(-weights) > 0.0);
    return select(vec4f(), weights / dot(weights, vec4f(1.0)), inside);
}
