// The finished view into the host's pass: its layers merged, its samples averaged, in the host's
// colour space and depth convention.

#import shared/{color, hues, records, shading, view}

@group(0) @binding(4) var<storage, read> depth_buffer: array<u32>;
@group(0) @binding(5) var<storage, read> accumulation: array<u32>;
@group(0) @binding(6) var drawn_color: texture_2d<f32>;
@group(0) @binding(7) var drawn_depth: texture_2d<f32>;
@group(0) @binding(8) var glass_sum: texture_2d<f32>;
@group(0) @binding(9) var glass_depth: texture_2d<f32>;

// Which layers the frame has.
override DRAWN = false;
override RASTER_DEPTH = false;
override RASTER_COLOR = false;
override DENSITY = false;
override GLASS = false;

// Samples along each side of a pixel.
override SAMPLES = 1;
override HOST_DEPTH = false;
override REVERSED_Z = false;
override LINEAR = false;

struct Screen {
    @builtin(position) position: vec4f,
    // Interpolated, so that it does not matter where the host's viewport lies.
    @location(0) share: vec2f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let share = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Screen(vec4f((share - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), share);
}

struct Layered {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

// Turns the sums of `glass` into one translucent layer.
fn resolve_glass(sum: vec4f) -> vec4f {
    return vec4f(saturate(sum.rgb / max(sum.a, 1e-6)), 1.0) * (1.0 - exp(-sum.a));
}

fn density_at(sample: u32, count: u32) -> vec4f {
    let measured_place = measured.density.y * log2(1.0 + measured.density.x * f32(count));
    if HUES {
        let first = first_hue_sum(sample);
        let sums = vec3u(accumulation[first], accumulation[first + 1u], accumulation[first + 2u]);
        let hue = hue_of(sums, accumulation[first + hue_sum_count()], max(count, 1u));
        return vec4f(hue, 1.0) * hue_opacity(measured_place);
    }
    let place = select(measured_place, place_of(view.colors, f32(count)), view.colors.fixed_counts != 0u);
    return vec4f(palette_color(view.colors.ramp, column_at(place)), 1.0);
}

fn sample_at(place: vec2i) -> Layered {
    let index = place.y * i32(view.canvas.x) + place.x;
    var color = vec4f();
    var depth = 0.0;
    if DRAWN {
        color = textureLoad(drawn_color, place, 0);
        if RASTER_DEPTH || HOST_DEPTH {
            depth = textureLoad(drawn_depth, place, 0).x;
        }
    }
    if RASTER_DEPTH {
        let packed = depth_buffer[index];
        var stroke = stroke_color(unpack_w_depth(packed), unpack_depth(packed), NO_VALUE, 0u);
        if RASTER_COLOR {
            stroke = unpack4x8unorm(accumulation[index]);
        }
        color = select(color, stroke, unpack_depth(packed) > depth);
        depth = max(depth, unpack_depth(packed));
    }
    // Density has no single depth, so it goes behind whatever else is drawn.
    if DENSITY {
        let count = accumulation[index];
        if HOST_DEPTH {
            depth = select(depth, unpack_depth(depth_buffer[index]), color.a == 0.0);
        }
        color = over(color, density_at(u32(index), count) * select(0.0, job.params.opacity, count != 0u));
    }
    if GLASS {
        if HOST_DEPTH {
            depth = select(depth, textureLoad(glass_depth, place, 0).x, color.a == 0.0);
        }
        color = over(resolve_glass(textureLoad(glass_sum, place, 0)), color);
    }
    return Layered(color, depth);
}

fn pixel_at(share: vec2f) -> Layered {
    let pixels = view.canvas / f32(SAMPLES);
    let first = vec2i(clamp(share * pixels, vec2f(), pixels - 1.0)) * SAMPLES;
    var pixel = sample_at(first);
    for (var k = 1; k < SAMPLES * SAMPLES; k += 1) {
        let next = sample_at(first + vec2i(k % SAMPLES, k / SAMPLES));
        pixel = Layered(pixel.color + next.color, max(pixel.depth, next.depth));
    }
    var color = pixel.color / f32(SAMPLES * SAMPLES);
    if color.a == 0.0 {
        discard;
    }
    if LINEAR {
        color = vec4f(decode_srgb(color.rgb / max(color.a, 1e-6)) * color.a, color.a);
    }
    return Layered(color, select(1.0 - pixel.depth, pixel.depth, REVERSED_Z));
}

@fragment
fn composite(screen: Screen) -> @location(0) vec4f {
    return pixel_at(screen.share).color;
}

@fragment
fn composite_with_depth(screen: Screen) -> Layered {
    return pixel_at(screen.share);
}


