// The palette, the colours of values, and sRGB.
//
// In the passes a quantity is a share from 0 to 1, which is interpolated before it is placed on a colour map.
// A class has a slot in the palette, and no data has slot 0. Its value names two slots: the whole part of
// value * PAIRS is first * slots + second, and the fraction says which of them holds. Along a stroke only that
// fraction changes, so no interpolation or clipping can make a third class.

#import shared/math

@group(0) @binding(3) var palette: texture_2d<f32>;

// A missing value. WGSL may assume that there is no NaN, so this is a number that swamps any blend with it.
const NO_DATA = 1e20;
// A stored value is missing if it is above this.
const MOST_STORED = 1e33;
const PAIRS = 65536.0;

// A row of the palette has 256 colours, and then that for no data.
const DEPTH_RAMP = 0u;
const NO_DATA_COLUMN = 256u;

// From a frame's values, or else its density counts, to colours.
struct ColorMapping {
    // The place of v on the ramp is x * v + y if z is zero, and otherwise y + z * log2(x * v).
    place: vec3f,
    ramp: u32,
    // Zero unless values name slots.
    class_slots: u32,
    // Whether the values are classes, so that a cut takes that of the nearer end.
    discrete: u32,
    // Whether counts have a range of their own, and go by `place`.
    fixed_counts: u32,
    // What a value's excess over the frame's least is multiplied by.
    value_scale: f32,
}

fn is_no_data(value: f32) -> bool {
    return abs(value) > 1e3;
}

// A vertex's value in the passes, from its excess over the frame's least.
fn encode_value(colors: ColorMapping, excess: f32) -> f32 {
    let missing = excess > MOST_STORED || (colors.place.z != 0.0 && excess <= 0.0);
    if colors.class_slots != 0u {
        let slot = select(u32(excess + 0.5) % 255u + 1u, 0u, missing);
        return (f32(slot * (colors.class_slots + 1u)) + 0.5) / PAIRS;
    }
    return select(saturate(excess * colors.value_scale), NO_DATA, missing);
}

// The values at the ends of a stroke, from those of its two vertices. It changes class halfway.
fn stroke_values(colors: ColorMapping, ends: vec2f) -> vec2f {
    let slots = f32(colors.class_slots);
    let paired = (slots * ends.x + ends.y) / (slots + 1.0) + vec2f(-0.25, 0.25) / PAIRS;
    return select(ends, paired, colors.class_slots != 0u);
}

fn slot_of_class(colors: ColorMapping, value: f32) -> u32 {
    let code = max(value, 0.0) * PAIRS;
    let first = floor((floor(code) + 0.5) / f32(colors.class_slots));
    return u32(select(floor(code) - first * f32(colors.class_slots), first, fract(code) < 0.5));
}

// Of the corners of a simplex, the class whose weights have the greatest sum.
fn heaviest(classes: vec4f, weights: vec4f) -> f32 {
    let sums = weights * mat4x4f(
        vec4f(classes == classes.xxxx),
        vec4f(classes == classes.yyyy),
        vec4f(classes == classes.zzzz),
        vec4f(classes == classes.wwww),
    );
    return max4(select(vec4f(), classes, sums == vec4f(max4(sums))));
}

fn place_of(colors: ColorMapping, value: f32) -> f32 {
    let place = colors.place;
    return place.y + select(place.z * log2(max(place.x * value, 1.0 / HUGE)), place.x * value, place.z == 0.0);
}

fn palette_color(row: u32, column: u32) -> vec3f {
    return textureLoad(palette, vec2u(column, row), 0).rgb;
}

fn column_at(place: f32) -> u32 {
    return u32(i32(saturate(place) * 255.0 + 0.5));
}

fn column_of_value(colors: ColorMapping, value: f32) -> u32 {
    if colors.class_slots != 0u {
        return slot_of_class(colors, value);
    }
    return select(column_at(place_of(colors, value)), NO_DATA_COLUMN, is_no_data(value));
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
