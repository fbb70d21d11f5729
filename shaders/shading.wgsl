// Colours. All are sRGB-encoded with premultiplied alpha; only the composite knows the host's format.

// Rows of the palette.
const DEPTH_RAMP = 0u;
const VALUE_RAMP = 1u;
const DENSITY_RAMP = 2u;

const OUTLINE_INK = vec3f(0.97, 0.97, 1.0);
// A tube of this radius, in samples, cannot slip between them.
const THINNEST = 0.71;
const DEPTH_STEPS = 16777215.0;

fn ramp(row: u32, place: f32) -> vec3f {
    return textureLoad(palette, vec2i(i32(saturate(place) * 255.0 + 0.5), i32(row)), 0).rgb;
}

// The colour of a tetrahedron that has none. Those that lie in one hyperplane share it.
fn color_of_normal(object_normal: vec4f) -> u32 {
    let n = unit(object_normal);
    return pack4x8unorm(vec4f(vec3f(0.66, 0.7, 0.76) + 0.26 * n.xyz + vec3f(0.2, -0.04, -0.2) * n.w, 1.0));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn pack_word(depth: f32, tone: f32) -> u32 {
    return (u32(clamp(depth * DEPTH_STEPS, 1.0, DEPTH_STEPS)) << 8u) | u32(saturate(tone) * 255.0 + 0.5);
}

fn word_depth(word: u32) -> f32 {
    return f32(word >> 8u) / DEPTH_STEPS;
}

fn word_tone(word: u32) -> f32 {
    return f32(word & 0xffu) / 255.0;
}

// The change of depth over a distance, in samples, toward the camera.
fn lift(depth: f32, samples: f32) -> f32 {
    return (lens.sample_depth.x * depth + lens.sample_depth.y) * samples;
}

// Where cells coincide, as in star polytopes, one colour must win everywhere and on every path. So each
// moves back by a share of one sample that follows from its colour, or else from its cell.
fn set_back(clip: vec4f, color: u32, source: u32) -> vec4f {
    let share = f32((select(color, source, color == 0u) * 0x9e3779b1u) >> 16u) / 65536.0;
    return vec4f(clip.xy, clip.z - share * dot(lens.sample_depth, clip.zw), clip.w);
}

// A thick slice fades from its middle to nothing.
fn fade_of(tone: f32) -> f32 {
    return select(1.0, 1.0 - abs(2.0 * tone - 1.0), stage.brush.role == SLAB);
}

fn radius_of(tone: f32) -> f32 {
    let hierarchy = select(0.4 + 0.6 * fade_of(tone), mix(0.58, 1.42, tone), stage.brush.role == WIRE);
    return max(stage.brush.radius * hierarchy, THINNEST);
}

fn nearness_at(depth: f32) -> f32 {
    return saturate(dot(select(lens.nearness, measured.nearness, lens.adrift != 0u), vec2f(depth, 1.0)));
}

fn stroke_color(tone: f32, depth: f32, value: f32, tint: u32) -> vec4f {
    let nearness = nearness_at(depth);
    let role = stage.brush.role;
    // A section has no depth in W. It goes by nearness, of which it spans only the middle.
    let rank = select(saturate(1.6 * nearness - 0.15), tone, role == WIRE);
    let by_value = value >= 0.0 && tint == 0u && stage.brush.inked == 0u;

    var color = ramp(select(DEPTH_RAMP, VALUE_RAMP, by_value), select(rank, value, by_value));
    color = select(color, unpack4x8unorm(tint).rgb, tint != 0u);
    color = select(color, OUTLINE_INK, stage.brush.inked != 0u);
    // Brightness is a share of linear light. Values keep the colours of their bar.
    let brightness = select(0.26 + 0.52 * rank + 0.22 * nearness, 1.0, by_value);
    // A ghost is dimmed rather than translucent, or it would cut through the section behind it.
    return vec4f(color * pow(brightness, 1.0 / 2.2) * stage.brush.opacity, 1.0) * fade_of(tone);
}

// Light on a tube, given its normal on the canvas.
fn tube_light(color: vec4f, normal: vec3f) -> vec4f {
    let facing = max(dot(normal, vec3f(-0.36, -0.48, 0.8)), 0.0);
    let fourth = facing * facing * facing * facing;
    let gloss = 0.22 * fourth * fourth * fourth * fourth;
    return vec4f(min(color.rgb * (0.5 + 0.56 * facing) + gloss * color.a, color.aaa), color.a);
}

// Light on either side of a surface.
fn surface_light(normal: vec3f) -> f32 {
    let head_on = dot(normal, lens.toward_eye);
    let key = dot(normal, lens.key_light) * select(1.0, -1.0, head_on < 0.0);
    return 0.4 + 0.2 * abs(head_on) + 0.44 * max(key, 0.0);
}

// Translucent layers add up as optical depth, so their order does not matter.
fn glass(color: vec3f, opacity: f32) -> vec4f {
    return vec4f(color, 1.0) * -log(1.0 - min(opacity, 0.999));
}

fn resolve_glass(sum: vec4f) -> vec4f {
    return vec4f(saturate(sum.rgb / max(sum.a, 1e-6)), 1.0) * (1.0 - exp(-sum.a));
}
