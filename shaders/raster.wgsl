// The raster stage: thin strokes straight into atomic buffers, a sample for each step along the longer
// axis. The draw route covers the same samples by way of `run_of`.

// 24 bits of depth above 8 of depth in W, so the greatest word is the nearest. Zero is empty.
@group(0) @binding(4) var<storage, read_write> words: array<atomic<u32>>;
// Density counts, or else the colours of the words.
@group(0) @binding(5) var<storage, read_write> marks: array<atomic<u32>>;

override KEEP_NEAREST = true;
override COUNT = false;
// Run twice, this leaves the colour of the nearest stroke: in the second run no other matches.
override PAINT = false;

// What a stroke adds to the count for each sample of its length.
const DENSITY_UNIT = 16.0;

// The samples of a stroke. Each point is its place along the longer axis, its place across it,
// depth, and depth in W.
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
// stroke that passes none still marks the sample that it lies in.
fn run_of(stroke: Stroke) -> Run {
    let span = abs(stroke.b.xy - stroke.a.xy);
    let steep = span.y > span.x;
    let a = select(stroke.a, stroke.a.yxzw, steep);
    let b = select(stroke.b, stroke.b.yxzw, steep);
    let backward = b.x < a.x;
    let start = select(a, b, backward);
    let end = select(b, a, backward);
    let values = select(stroke.values, stroke.values.yx, backward);

    let limit = select(lens.canvas.x, lens.canvas.y, steep);
    let column = max(floor(start.x + 0.5), 0.0);
    let count = min(floor(end.x + 0.5), limit) - column;
    let short = count < 1.0;
    let per_step = 1.0 / max(end.x - start.x, 1e-6);
    let step = (end - start) * per_step;
    let t = select((column + 0.5 - start.x) * per_step, 0.5, short);
    let first = mix(start, end, t);
    let weight = select(DENSITY_UNIT * sqrt(1.0 + step.y * step.y), select(1.0, DENSITY_UNIT, end.x == start.x), short);
    return Run(
        steep,
        vec4f(clamp(floor(first.x), 0.0, limit - 1.0) + 0.5, first.yzw),
        select(step, vec4f(1.0, 0.0, 0.0, 0.0), short),
        vec2f(mix(values.x, values.y, t), select((values.y - values.x) * per_step, 0.0, short)),
        max(count, 1.0),
        weight,
    );
}

fn plot(sample: u32, depth: f32, tone: f32, value: f32, tint: u32, weight: f32) {
    if COUNT {
        atomicAdd(&marks[sample], u32(i32(max(weight * fade_of(tone) + 0.5, 1.0))));
    }
    if KEEP_NEAREST {
        let word = pack_word(depth + lift(depth, stage.brush.lift), tone);
        // Most samples are hidden, and a load costs far less than an atomic.
        let nearest = atomicLoad(&words[sample]);
        if word > nearest {
            atomicMax(&words[sample], word);
        }
        if PAINT && word >= nearest {
            atomicStore(&marks[sample], pack4x8unorm(stroke_color(tone, depth, value, tint)));
        }
    }
}

fn raster_stroke(stroke: Stroke) {
    let run = run_of(stroke);
    let strides = select(vec2f(1.0, lens.canvas.x), vec2f(lens.canvas.x, 1.0), run.steep);
    let last_across = select(lens.canvas.y, lens.canvas.x, run.steep) - 1.0;
    var k = 0.0;
    loop {
        let point = run.first + k * run.step;
        let place = vec2i(vec2f(point.x, clamp(point.y, 0.0, last_across))) * vec2i(strides);
        plot(u32(place.x + place.y), point.z, point.w, run.values.x + k * run.values.y, stroke.tint, run.weight);
        continuing {
            k += 1.0;
            break if k >= run.count;
        }
    }
}

// Whether rasterised strokes, which the depth buffer does not hold, hide a translucent fragment.
override BEHIND_WORDS = false;

fn hidden_by_words(point: vec2f, depth: f32) -> bool {
    return BEHIND_WORDS && word_depth(atomicLoad(&words[u32(point.y) * u32(lens.canvas.x) + u32(point.x)])) > depth;
}
