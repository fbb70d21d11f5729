// Small pieces of 4D arithmetic.

const HUGE = 1e37;

struct Box {
    center: vec4f,
    extent: vec4f,
}

fn max4(v: vec4f) -> f32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// Bit k is component k.
fn bits_of(flags: vec4<bool>) -> u32 {
    return u32(flags.x) | (u32(flags.y) << 1u) | (u32(flags.z) << 2u) | (u32(flags.w) << 3u);
}

// Normalises without squaring the raw length, which could leave the range of an f32.
fn unit(v: vec4f) -> vec4f {
    let scaled = v / max(max4(abs(v)), 1.0 / HUGE);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 0.25));
}

fn magnitude(v: vec4f) -> f32 {
    return dot(v, unit(v));
}

// The vector n with dot(n, v) = det[a, b, c, v].
fn cross4(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    return vec4f(
        -dot(a.yzw, cross(b.yzw, c.yzw)),
        dot(a.xzw, cross(b.xzw, c.xzw)),
        -dot(a.xyw, cross(b.xyw, c.xyw)),
        dot(a.xyz, cross(b.xyz, c.xyz)),
    );
}

// The direction of cross4(b - a, c - a, d - a), whatever the units of the axes and with one corner far away.
fn tetrahedron_normal(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
    let base = select(a, d, max4(abs(d)) < max4(abs(a)));
    let edges = mat3x4f(b - base, c - base, d - a);
    let per_size = 1.0 / max(max(abs(edges[0]), abs(edges[1])), max(abs(edges[2]), vec4f(1.0 / HUGE)));
    return unit(per_size * unit(cross4(edges[0] * per_size, edges[1] * per_size, edges[2] * per_size)));
}

fn pack_bfloat16(v: vec4f) -> vec2u {
    let bits = bitcast<vec4u>(v) >> vec4u(16u);
    return bits.xy | (bits.zw << vec2u(16u));
}

fn unpack_bfloat16(packed: vec2u) -> vec4f {
    return bitcast<vec4f>(vec4u(packed << vec2u(16u), packed & vec2u(0xffff0000u)));
}
