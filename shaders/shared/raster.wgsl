// The raster stage: thin strokes straight into atomic buffers, a sample for each step along the longer
// axis. The draws cover the same samples by way of `run_of`.

#import shared/{hues, raster_buffers, records, shading, view}

// Whether strokes write their depth, and whether they add to the density counts.
override KEEP_NEAREST = true;
override COUNT = false;
// Run twice, this leaves the colour of the nearest stroke: in the second run no other matches.
override WRITE_COLOR = false;

// What a stroke adds to the count for each sample of its length.
const DENSITY_UNIT = 16.0;

// The samples of a stroke. Each point is its place along the longer axis, its place across it,
// depth, and W depth.
struct Run {
    steep: bool,
    first: vec4f,
    step: vec4f,
    // The value at the first sample, and its step.
    values: vec2f,
    count: f32,
    weight: f32,
}

// Takes the samples whose centres the stroke passes, so that a chain of strokes takes each once. A
// stroke that passes none still covers the sample that it lies in.
fn run_of(stroke: Stroke) -> Run {
    let span = abs(stroke.b.xy - stroke.a.xy);
    let steep = span.y > span.x;
    let a = select(stroke.a, stroke.a.yxzw, steep);
    let b = select(stroke.b, stroke.b.yxzw, steep);
    let backward = b.x < a.x;
    let start = select(a, b, backward);
    let end = select(b, a, backward);
    // Density keeps no instance's own colour.
    let shown = select(stroke.values, vec2f(NO_VALUE), COUNT && stroke.tint != 0u);
    let values = select(shown, shown.yx, backward);

    let limit = select(view.canvas.x, view.canvas.y, steep);
    let column = max(floor(start.x + 0.5), 0.0);
    let count = min(floor(end.x + 0.5), limit) - column;
    let short = !(count >= 1.0);
    let per_step = 1.0 / max(end.x - start.x, 1e-6);
    let step = (end - start) * per_step;
    let t = select((column + 0.5 - start.x) * per_step, 0.5, short);
    let first = mix(start, end, t);
    let weight =
        select(DENSITY_UNIT * sqrt(1.0 + step.y * step.y), select(1.0, DENSITY_UNIT, end.x == start.x), short);
    return Run(
        steep,
        vec4f(clamp(floor(first.x), 0.0, limit - 1.0) + 0.5, first.yzw),
        select(step, vec4f(1.0, 0.0, 0.0, 0.0), short),
        vec2f(mix(values.x, values.y, t), select(0.0, (values.y - values.x) * per_step, count > 1.0)),
        select(1.0, count, count > 1.0),
        weight,
    );
}

// At a number of steps from a run's first sample.
fn value_at(run: Run, steps: f32) -> f32 {
    return select(NO_VALUE, max(run.values.x + steps * run.values.y, 0.0), run.values.x > 0.5 * NO_VALUE);
}

// An end of a line primitive that covers a run, as a vertex buffer holds it.
struct LineEnd {
    // On the canvas, with its depth.
    @location(0) place: vec3f,
    @location(1) value: f32,
    // For density, the bits of the run's weight.
    @location(2) tint: u32,
    // The line's normal, scaled so that its larger coordinate is 1, as two snorm8s; then W depth in 16 bits.
    @location(3) packed: u32,
}

// The ends lie between samples, where every rule for lines takes the run's first and last, and no more.
fn line_end(stroke: Stroke, run: Run, is_last: bool) -> LineEnd {
    let k = select(0.0, run.count, is_last) - 0.25;
    // A lone sample is crossed through its middle, so that no rounding can miss it.
    let is_lone = run.count == 1.0;
    let first = select(run.first, vec4f(run.first.x, floor(run.first.y) + 0.5, run.first.zw), is_lone);
    let step = select(run.step, vec4f(1.0, 0.0, 0.0, 0.0), is_lone);
    let point = first + k * step;
    let normal = select(vec2f(-step.y, 1.0), vec2f(1.0, -step.y), run.steep);
    return LineEnd(
        vec3f(select(point.xy, point.yx, run.steep), point.z + depth_offset(point.z, job.params.depth_bias)),
        value_at(run, k),
        select(stroke.tint, bitcast<u32>(run.weight), COUNT),
        pack4x8snorm(vec4f(normal, 0.0, 0.0)) | pack2x16unorm(vec2f(0.0, point.w)),
    );
}

fn add_to_hue_sum(first: u32, sum: u32, term: u32) {
    if term != 0u && atomicAdd(&accumulation[first + sum], term) > ~term {
        atomicAdd(&accumulation[first + hue_sum_count()], 1u << (10u * sum));
    }
}

fn count_at(sample: u32, weight: f32, w_depth: f32, value: f32) {
    let amount = u32(i32(max(weight * fade_of(w_depth) + 0.5, 1.0)));
    atomicAdd(&accumulation[sample], amount);
    if HUES {
        let terms = amount * hue_terms(value);
        let first = first_hue_sum(sample);
        add_to_hue_sum(first, 0u, terms.x);
        add_to_hue_sum(first, 1u, terms.y);
        add_to_hue_sum(first, 2u, terms.z);
    }
}

// A run in fixed point: the index of its sample but for the row, the row (16.16), depth (24.8) and W
// depth (8.16). Both ends are clamped, so that no step needs to be.
struct Walk {
    first: vec4u,
    step: vec4u,
    row_stride: u32,
}

fn walk_of(run: Run) -> Walk {
    let scale = vec3f(65536.0, DEPTH_STEPS, 255.0 * 65536.0);
    let most = vec3f((select(view.canvas.y, view.canvas.x, run.steep) - 0.01) * scale.x, scale.yz);
    let lifted = vec3f(1.0, 1.0 + view.sample_depth.x * job.params.depth_bias, 1.0) * scale;
    let offset = vec3f(0.0, view.sample_depth.y * job.params.depth_bias * scale.y, 0.0);
    let first = clamp(run.first.yzw * lifted + offset, vec3f(0.0, 1.0, 0.0), most);
    let last = clamp(first + run.step.yzw * lifted * (run.count - 1.0), vec3f(0.0, 1.0, 0.0), most);
    // A little short, so that rounding cannot carry the last sample past its limit.
    let step = (last - first) * vec3f(1.0, 256.0, 1.0) * (0.999999 / max(run.count - 1.0, 1.0));
    let strides = select(vec2u(1u, u32(view.canvas.x)), vec2u(u32(view.canvas.x), 1u), run.steep);
    let start =
        vec4u(vec4i(vec4f(run.first.x, first))) * vec4u(strides.x, 1u, 256u, 1u) + vec4u(0u, 0u, 0u, 0x8000u);
    return Walk(start, vec4u(strides.x, bitcast<vec3u>(vec3i(step))), strides.y);
}

fn sample_of(walk: Walk, point: vec4u) -> u32 {
    return point.x + (point.y >> 16u) * walk.row_stride;
}

fn packed_depth_of(point: vec4u) -> u32 {
    return (point.z & 0xffffff00u) | (point.w >> 16u);
}

fn count_run(run: Run, walk: Walk) {
    var point = walk.first;
    var left = run.count;
    loop {
        let w_depth = f32(i32(point.w)) / (255.0 * 65536.0);
        count_at(sample_of(walk, point), run.weight, w_depth, value_at(run, run.count - left));
        continuing {
            point += walk.step;
            left -= 1.0;
            break if left <= 0.0;
        }
    }
}

// Most samples are hidden, and a load costs far less than an atomic. So 32 samples at a time are looked
// at first, with loads that do not wait for each other, and then those that show are written.
fn keep_nearest(run: Run, walk: Walk, tint: u32) {
    let count = u32(i32(run.count));
    var point = walk.first;
    var k = 0u;
    loop {
        let start = k;
        var showing = 0u;
        loop {
            let stored = atomicLoad(&depth_buffer[sample_of(walk, point)]);
            showing |= u32(packed_depth_of(point) + u32(WRITE_COLOR) > stored) << (k & 31u);
            continuing {
                point += walk.step;
                k += 1u;
                break if k == count || (k & 31u) == 0u;
            }
        }
        if showing != 0u {
            loop {
                let at = start + firstTrailingBit(showing);
                let shown = walk.first + at * walk.step;
                let packed = packed_depth_of(shown);
                atomicMax(&depth_buffer[sample_of(walk, shown)], packed);
                if WRITE_COLOR {
                    let color = stroke_color(
                        unpack_w_depth(packed),
                        unpack_depth(packed),
                        value_at(run, f32(at)),
                        tint,
                    );
                    atomicStore(&accumulation[sample_of(walk, shown)], pack4x8unorm(color));
                }
                continuing {
                    showing &= showing - 1u;
                    break if showing == 0u;
                }
            }
        }
        continuing {
            break if k == count;
        }
    }
}

// Whether a run of one sample lies behind another such run, which need then be the only one drawn.
fn is_hidden_sample(run: Run) -> bool {
    if run.count > 1.0 {
        return false;
    }
    let walk = walk_of(run);
    let sample = sample_of(walk, walk.first);
    let packed = packed_depth_of(walk.first);
    return packed <= atomicLoad(&depth_buffer[sample]) || packed <= atomicMax(&depth_buffer[sample], packed);
}

fn raster_stroke(stroke: Stroke) {
    let run = run_of(stroke);
    let walk = walk_of(run);
    if COUNT {
        count_run(run, walk);
    }
    if KEEP_NEAREST {
        keep_nearest(run, walk, stroke.tint);
    }
}
