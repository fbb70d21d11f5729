// Occlusion culling, for wireframes so dense that most of their lines are hidden.
//
// Clusters are drawn in bands of depth, the nearest first. After each band, every tile of the canvas
// stores its farthest sample, and a box that lies behind that in all its tiles is dropped. So the picture
// is just what drawing everything would give. The tiles lie after the samples in `depth_buffer`.

#import shared/{grid, math, projection, raster_buffers, records, shading, view}
#import passes/{transform, work}

override BY_OCCLUSION = false;
// Whether the lines are in the drawn depth, and not in the rasteriser's.
override DRAWN = false;

@group(2) @binding(6) var drawn_depth: texture_2d<f32>;

// Samples along each side of a tile.
const TILE = 16u;
// A box that spans more tiles than this along a side is drawn without a test.
const MAX_TESTED_TILES = 16u;

// Bounds on the canvas: x and y in samples, and depth.
struct Footprint {
    center: vec3f,
    extent: vec3f,
}

// A straight projection takes a box to a zonotope in clip space. One that reaches the eye has no bounds.
fn footprint_of(pose: Pose, box: Box) -> Footprint {
    let center = to_clip(to_view(pose, box.center));
    let middle = center.xyz / max(center.w, 1.0 / HUGE);
    let axes = transpose(pose.rows);
    let reach = reach_along(axes[0] * box.extent.x, middle) + reach_along(axes[1] * box.extent.y, middle)
        + reach_along(axes[2] * box.extent.z, middle) + reach_along(axes[3] * box.extent.w, middle);
    let least_w = center.w - 1.01 * reach.w;
    if !(least_w > 0.01 * abs(center.w)) {
        return Footprint(vec3f(0.0, 0.0, 1.0), vec3f(HUGE));
    }
    // With room for rounding, and for the samples that a run takes beside its stroke.
    let margin = vec3f(1.5, 1.5, 1e-5 * abs(middle.z) + 2.0 / DEPTH_STEPS);
    return Footprint(to_canvas(center), 1.01 * reach.xyz * vec3f(0.5 * view.canvas, 1.0) / least_w + margin);
}

// How far a step in view space leads from the line of sight through `middle`, and how it changes w.
fn reach_along(step: vec4f, middle: vec3f) -> vec4f {
    let clip = view.clip_from_space * frame_and_bend(to_space(step) - vec4f(0.0, 0.0, 0.0, 1.0));
    return abs(vec4f(clip.xyz - middle * clip.w, clip.w));
}

fn band_at(depth: f32) -> u32 {
    return min(u32((1.0 - nearness_at(saturate(depth))) * f32(job.bands)), job.bands - 1u);
}

fn tile_counts() -> vec2u {
    return (vec2u(view.canvas) + TILE - 1u) / TILE;
}

fn tile_index(tile: vec2u) -> u32 {
    return u32(view.canvas.x) * u32(view.canvas.y) + tile.y * tile_counts().x + tile.x;
}

// The least of a rectangle of packed depths. It stops after a row that brings that down to `enough`.
fn min_depth(first: u32, size: vec2u, stride: u32, enough: u32) -> u32 {
    var least = 0xffffffffu;
    var at = vec2u();
    loop {
        loop {
            least = min(least, atomicLoad(&depth_buffer[first + at.y * stride + at.x]));
            continuing {
                at.x += 1u;
                break if at.x >= size.x;
            }
        }
        continuing {
            at = vec2u(0u, at.y + 1u);
            break if at.y >= size.y || least <= enough;
        }
    }
    return least;
}

// Whether a box has a part in the current band that may show. A cluster belongs to the band of its
// centre, and a group to all that it reaches. After the last band, every box passes that test.
fn may_show(pose: Pose, box: Box, is_group: bool) -> bool {
    let seen = footprint_of(pose, box);
    let reach = select(0.0, seen.extent.z, is_group);
    let band = queue.frame.band;
    if band < job.bands && (band < band_at(seen.center.z + reach) || band > band_at(seen.center.z - reach)) {
        return false;
    }
    let low = vec2u(clamp(seen.center.xy - seen.extent.xy, vec2f(), view.canvas - 1.0)) / TILE;
    let size = vec2u(clamp(seen.center.xy + seen.extent.xy, vec2f(), view.canvas - 1.0)) / TILE + 1u - low;
    let nearest = pack_depth(min(seen.center.z + seen.extent.z, 1.0), 1.0);
    return any(size > vec2u(MAX_TESTED_TILES)) || min_depth(tile_index(low), size, tile_counts().x, nearest) <= nearest;
}

// The same as `min_depth`, for a rectangle of the drawn depth.
fn min_drawn_depth(corner: vec2u, size: vec2u) -> u32 {
    var least = 1.0;
    for (var y = 0u; y < size.y && least > 0.0; y += 1u) {
        for (var x = 0u; x < size.x; x += 1u) {
            least = min(least, textureLoad(drawn_depth, corner + vec2u(x, y), 0).x);
        }
    }
    return select(0u, pack_depth(least, 0.0), least > 0.0);
}

// Ends a band. An invocation for each tile.
@compute @workgroup_size(WORKGROUP)
fn update_tile_depths(thread: Thread) {
    let counts = tile_counts();
    let index = thread_index(thread, counts.x * counts.y);
    if index == 0u {
        queue.frame.band += 1u;
    }
    let tile = vec2u(index % counts.x, index / counts.x);
    // Once a tile is covered, later bands add little in front of it.
    if tile.y >= counts.y || atomicLoad(&depth_buffer[tile_index(tile)]) != 0u {
        return;
    }
    let canvas = vec2u(view.canvas);
    let corner = tile * TILE;
    let size = min(canvas - corner, vec2u(TILE));
    if DRAWN {
        atomicStore(&depth_buffer[tile_index(tile)], min_drawn_depth(corner, size));
    } else {
        atomicStore(&depth_buffer[tile_index(tile)], min_depth(corner.y * canvas.x + corner.x, size, canvas.x, 0u));
    }
}
