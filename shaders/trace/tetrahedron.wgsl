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

// A ray in bulk space, where its fastest coordinate is zero. That coordinate changes at a rate of ±1.
struct Line {
    origin: vec4f,
    direction: vec4f,
    fastest: u32,
}

// An integer as high * LIMB + low, with low within half a limb of zero.
struct Wide {
    high: vec4i,
    low: vec4i,
}

// An f32 has an integer's high bits, roughly, and i32 arithmetic that wraps has its low bits exactly.
fn widen(rough: vec4f, wrapped: vec4i) -> Wide {
    let high = vec4i(rough / LIMB);
    let rest = wrapped - (high << vec4u(LIMB_BITS));
    let carry = (rest + (1i << (LIMB_BITS - 1u))) >> vec4u(LIMB_BITS);
    return Wide(high + carry, rest - (carry << vec4u(LIMB_BITS)));
}

// In each lane, the 2x2 determinant of the two corners that are two and three lanes on.
fn minors(u: vec4f, v: vec4f) -> vec4f {
    return u.zwxy * v.wxyz - u.wxyz * v.zwxy;
}

fn exact_minors(u: vec4f, v: vec4f) -> Wide {
    return widen(minors(u, v), vec4i(u.zwxy) * vec4i(v.wxyz) - vec4i(u.wxyz) * vec4i(v.zwxy));
}

fn expand(x: vec4f, y: vec4f, z: vec4f, yz: vec4f, zx: vec4f, xy: vec4f) -> vec4f {
    return x.yzwx * yz + y.yzwx * zx + z.yzwx * xy;
}

fn exact_expand(x: vec4f, y: vec4f, z: vec4f, yz: vec4i, zx: vec4i, xy: vec4i) -> Wide {
    let wrapped = vec4i(x.yzwx) * yz + vec4i(y.yzwx) * zx + vec4i(z.yzwx) * xy;
    return widen(expand(x, y, z, vec4f(yz), vec4f(zx), vec4f(xy)), wrapped);
}

const ALTERNATING = vec4f(1.0, -1.0, 1.0, -1.0);

// Each corner's weight at the origin, up to a common factor. Every sign and every zero is exact.
fn exact_weights(x: vec4f, y: vec4f, z: vec4f) -> vec4f {
    let yz = exact_minors(y, z);
    let zx = exact_minors(z, x);
    let xy = exact_minors(x, y);
    let upper = exact_expand(x, y, z, yz.high, zx.high, xy.high);
    let lower = exact_expand(x, y, z, yz.low, zx.low, xy.low);
    let middle = upper.low + lower.high;
    let limbs = widen(vec4f(middle), middle);
    return ((vec4f(upper.high + limbs.high) * LIMB + vec4f(limbs.low)) * LIMB + vec4f(lower.low)) * ALTERNATING;
}

// Reorders the axes so that `axis` comes first.
fn leading(v: vec4f, axis: u32) -> vec4f {
    let paired = select(v, v.yxwz, (axis & 1u) != 0u);
    return select(paired, paired.zwxy, (axis & 2u) != 0u);
}

// The corners' weights at the point where the line meets a tetrahedron. They sum to 1, or are all zero.
fn intersect_tetrahedron(line: Line, corners: mat4x4f) -> vec4f {
    let k = line.fastest;
    let axes = transpose(mat4x4f(
        leading(corners[0], k),
        leading(corners[1], k),
        leading(corners[2], k),
        leading(corners[3], k),
    ));
    let origin = leading(line.origin, k);
    let slope = leading(line.direction, k) * leading(line.direction, k).x;
    let projected = mat3x4f(
        axes[1] - slope.y * axes[0] - origin.y,
        axes[2] - slope.z * axes[0] - origin.z,
        axes[3] - slope.w * axes[0] - origin.w,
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
