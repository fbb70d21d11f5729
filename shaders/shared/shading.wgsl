// The look of strokes and surfaces. Colours are sRGB-encoded with premultiplied alpha;
// only the composite knows the host's format.

#import shared/{color, math, view}

const OUTLINE_COLOR = vec3f(0.97, 0.97, 1.0);
// A tube of this radius, in samples, always covers a sample.
const MIN_RADIUS = 0.71;
const DEPTH_STEPS = 16777215.0;

fn pack_depth(depth: f32, w_depth: f32) -> u32 {
    return (u32(clamp(depth * DEPTH_STEPS, 1.0, DEPTH_STEPS)) << 8u) | u32(saturate(w_depth) * 255.0 + 0.5);
}

fn unpack_depth(packed: u32) -> f32 {
    return f32(packed >> 8u) / DEPTH_STEPS;
}

fn unpack_w_depth(packed: u32) -> f32 {
    return f32(packed & 0xffu) / 255.0;
}

// The change of depth over a distance, in samples, toward the camera.
fn depth_offset(depth: f32, samples: f32) -> f32 {
    return (view.sample_depth.x * depth + view.sample_depth.y) * samples;
}

// Where cells coincide, as in star polytopes, one colour must win everywhere and on every path. So each
// moves back by a share of one sample that follows from its colour, or else from its cell.
fn set_back(clip: vec4f, color: u32, source: u32) -> vec4f {
    let share = f32((select(color, source, color == 0u) * 0x9e3779b1u) >> 16u) / 65536.0;
    return vec4f(clip.xy, clip.z - share * dot(view.sample_depth, clip.zw), clip.w);
}

// W depth from 0 to 1: across the scene, or across a thick slice.
fn w_depth_at(w: f32) -> f32 {
    let in_slab = vec2f(0.5, 0.5 * (view.slab - view.at)) / max(view.slab, 1.0 / HUGE);
    let w_depth = select(measured.w_depth, in_slab, job.params.layer == SLAB);
    return saturate(w_depth.x * w + w_depth.y);
}

// A thick slice fades from its middle to nothing.
fn fade_of(w_depth: f32) -> f32 {
    return select(1.0, 1.0 - abs(2.0 * w_depth - 1.0), job.params.layer == SLAB);
}

fn radius_of(w_depth: f32) -> f32 {
    let hierarchy = select(0.4 + 0.6 * fade_of(w_depth), mix(0.58, 1.42, w_depth), job.params.layer == WIRES);
    return max(job.params.radius * hierarchy, MIN_RADIUS);
}

fn nearness_at(depth: f32) -> f32 {
    return saturate(dot(select(view.nearness, measured.nearness, view.gpu_bounds != 0u), vec2f(depth, 1.0)));
}

fn stroke_color(w_depth: f32, depth: f32, value: f32, tint: u32) -> vec4f {
    let nearness = nearness_at(depth);
    let layer = job.params.layer;
    // A section has no W depth. It goes by nearness, of which it spans only the middle.
    let rank = select(saturate(1.6 * nearness - 0.15), w_depth, layer == WIRES);
    let by_value = value >= 0.0 && tint == 0u && job.params.on_solid == 0u;

    var column = column_at(rank);
    if by_value {
        column = column_of_value(view.colors, value);
    }
    var color = palette_color(select(DEPTH_RAMP, view.colors.ramp, by_value), column);
    color = select(color, unpack4x8unorm(tint).rgb, tint != 0u);
    color = select(color, OUTLINE_COLOR, job.params.on_solid != 0u);
    // Brightness is a share of linear light. Values keep the colours of their bar.
    let brightness = select(0.26 + 0.52 * rank + 0.22 * nearness, 1.0, by_value);
    // A wireframe over a section is dimmed rather than translucent, or it would cut through the section behind it.
    return vec4f(color * pow(brightness, 1.0 / 2.2) * job.params.opacity, 1.0) * fade_of(w_depth);
}

// Light on a tube, given its normal on the canvas.
fn tube_light(color: vec4f, normal: vec3f) -> vec4f {
    let facing = max(dot(normal, vec3f(-0.36, -0.48, 0.8)), 0.0);
    let fourth = facing * facing * facing * facing;
    let gloss = 0.22 * fourth * fourth * fourth * fourth;
    return vec4f(min(color.rgb * (0.5 + 0.56 * facing) + gloss * color.a, color.aaa), color.a);
}

// Light on either side of a surface. On a smooth one, whose normal has a w, the key light fades toward the
// silhouette, where the sides swap.
fn surface_light(normal: vec4f) -> f32 {
    let head_on = dot(normal.xyz, view.toward_eye);
    let side = select(select(1.0, -1.0, head_on < 0.0), head_on * inverseSqrt(head_on * head_on + 0.04), normal.w > 0.0);
    let key = dot(normal.xyz, view.key_light) * side;
    return 0.4 + 0.2 * abs(head_on) + 0.44 * max(key, 0.0);
}
