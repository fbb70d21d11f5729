// The trace pass: one more sample for each pixel of some tiles, and those pixels of the picture so far.

#import shared/math
#import trace/{cast, light, world}

// A workgroup is a tile of this many pixels along each side.
const TILE = 8u;
// Light below this is shown as it is. Above it, it is compressed toward white.
const KNEE = 0.76;
// One sample counts for no more than this, so that the edge of a highlight is smoothed too.
const MAX_RADIANCE = 4.0;

// The part of the work that one dispatch does.
struct Batch {
    first_tile: u32,
    sample: u32,
}

// Running totals, which wrap.
struct RayCounters {
    rays: atomic<u32>,
    cut_short: atomic<u32>,
}

@group(2) @binding(0) var<storage, read_write> sums: array<vec4f>;
@group(2) @binding(1) var<storage, read_write> counters: RayCounters;
@group(2) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
@group(2) @binding(3) var distances: texture_storage_2d<r32float, write>;
@group(3) @binding(0) var<uniform> batch: Batch;

// A ray from the camera, and how far from the eye or the screen it starts.
struct CameraRay {
    ray: Ray,
    start: f32,
    valid: bool,
}

fn camera_ray_through(point_px: vec2f) -> CameraRay {
    let ndc = (point_px / vec2f(world.size) - 0.5) * vec2f(2.0, -2.0);
    let near = world.space_from_clip * vec4f(ndc, 1.0, 1.0);
    // Homogeneous, since the far plane may be at infinity.
    let far = world.space_from_clip * vec4f(ndc, 0.0, 1.0);
    let origin = near.xyz / near.w;
    let direction = unit(vec4f(far.xyz - origin * far.w, 0.0));
    if all(world.layer == vec4f()) {
        // A parallel camera's eye is at infinity, and its rays are measured from where they start.
        let eye = world.space_from_clip[2];
        let start = select(0.0, distance(origin, eye.xyz / eye.w), abs(eye.w) > 1e-6 * abs(near.w));
        return CameraRay(Ray(vec4f(origin, world.start_w), direction), start, true);
    }
    let approach = dot(world.layer, direction);
    let on_layer = origin - direction.xyz * dot(world.layer, vec4f(origin, 1.0)) / approach;
    let stride = vec4f(on_layer * world.spread + world.shear, -1.0);
    let ray = Ray(vec4f(on_layer / world.zoom, 0.0) - world.start_w * stride, unit(stride));
    return CameraRay(ray, (world.eye_w - world.start_w) * magnitude(stride), approach < 0.0);
}

// The first sample is in the middle of the pixel.
fn place_in_pixel(sample: u32) -> vec2f {
    return fraction(0x80000000u + sample * vec3u(0xc13fa9a9u, 0x91e10da6u, 0u)).xy;
}

// Keeps hue, and whitens what is far too bright.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max4(light.rgbb), KNEE);
    let room = 1.0 - KNEE;
    let shown = 1.0 - room * room / (peak - KNEE + room);
    return mix(vec3f(shown), light * (shown / peak), 1.0 / (1.0 + 0.3 * (peak - shown)));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// Mesa's software adapter lets every loop run just once after 65,535 iterations in all, and does not
// say so. This loop then falls short.
fn loops_still_run() -> bool {
    var count = 0u;
    while count < min(rays_cast + 2u, 3u) {
        count += 1u;
    }
    return count >= 2u;
}

@compute @workgroup_size(TILE, TILE)
fn trace(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let tile = batch.first_tile + workgroup.x;
    let sample = batch.sample;
    let tiles_across = (world.size.x + TILE - 1u) / TILE;
    let pixel = TILE * vec2u(tile % tiles_across, tile / tiles_across) + local.xy;
    if any(pixel >= world.size) {
        return;
    }
    let index = pixel.y * world.size.x + pixel.x;

    let camera_ray = camera_ray_through(vec2f(pixel) + place_in_pixel(sample));
    var result = PathResult(vec3f(), 0.0, HUGE);
    if camera_ray.valid {
        result = trace_path(camera_ray.ray, pixel, sample);
    }
    atomicAdd(&counters.rays, rays_cast);
    if steps >= MAX_STEPS || !loops_still_run() {
        atomicAdd(&counters.cut_short, 1u);
    }

    let light = min(result.light * world.exposure, vec3f(HUGE));
    var sum = vec4f(light * (MAX_RADIANCE / max(max4(light.rgbb), MAX_RADIANCE)), result.cover);
    if sample == 0u {
        let distance = select(HUGE, (camera_ray.start + result.distance) * world.unit_length, result.distance < HUGE);
        textureStore(distances, pixel, vec4f(distance));
    } else {
        sum += sums[index];
    }
    sums[index] = sum;

    let cover = sum.a / f32(sample + 1u);
    let color = encode_srgb(tone_map(sum.rgb / max(sum.a, 1e-9)));
    textureStore(picture, pixel, vec4f(color, 1.0) * cover + world.background * (1.0 - cover));
}
