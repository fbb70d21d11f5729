// The palette and sRGB.

#import shared/math

@group(0) @binding(3) var palette: texture_2d<f32>;

// A missing value. WGSL may assume that there is no NaN, so this is a number that swamps any blend with it.
const NO_DATA = 1e20;
const NO_DATA_COLOR = vec3f(160.0 / 255.0);

fn is_no_data(value: f32) -> bool {
    return abs(value) > 1e3;
}

// Rows of the palette.
const DEPTH_RAMP = 0u;
const VALUE_RAMP = 1u;
const DENSITY_RAMP = 2u;

fn ramp(row: u32, place: f32) -> vec3f {
    let color = textureLoad(palette, vec2i(i32(saturate(place) * 255.0 + 0.5), i32(row)), 0).rgb;
    return select(color, NO_DATA_COLOR, row == VALUE_RAMP && is_no_data(place));
}

// The colour of a tetrahedron that has none. Those that lie in one hyperplane share it, whichever way
// they face. The normal is in the space where the mesh's bulk is a ball, so no unit changes the colour.
fn color_of_normal(bulk_normal: vec4f) -> u32 {
    let n = unit(bulk_normal);
    let tint = (0.26 * n.xyz + vec3f(0.2, -0.04, -0.2) * n.w) * dot(n, vec4f(0.9, -0.7, 0.7, 0.9));
    return pack4x8unorm(vec4f(vec3f(0.62, 0.74, 0.76) + tint, 1.0));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}
