// Reductions whose results later passes read as uniforms.
//
// Extremes are found by branch and bound. While culling, each box offers one of its vertices and is
// dropped if it cannot beat the best so far, so few clusters are left to scan and the result is exact.

const NOTHING = 0u;
const W_RANGE = 1u;
// The box of the projection.
const SPACE_BOX = 2u;
// The distance from the middle of that box to the farthest vertex.
const SPACE_RADIUS = 3u;
override MEASURE = NOTHING;

// The greatest of four quantities, and the greatest of their negatives.
struct Extremes {
    high: vec4f,
    negated_low: vec4f,
}

// Bits that sort as the floats do, with zero below them all.
fn ordered(x: f32) -> u32 {
    let bits = bitcast<u32>(x);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn extreme(slot: u32) -> f32 {
    let bits = atomicLoad(&queue.tally.extremes[slot]);
    return select(bitcast<f32>(select(~bits, bits & 0x7fffffffu, bits >= 0x80000000u)), -HUGE, bits == 0u);
}

fn raise(slot: u32, x: f32) {
    if x > extreme(slot) {
        atomicMax(&queue.tally.extremes[slot], ordered(x));
    }
}

fn known_extremes() -> Extremes {
    let high = vec4f(extreme(0u), extreme(1u), extreme(2u), extreme(3u));
    return Extremes(high, vec4f(extreme(4u), extreme(5u), extreme(6u), extreme(7u)));
}

fn extremes_of(view: vec4f) -> Extremes {
    let space = to_space(view);
    var point = space.xyz / space.w;
    if MEASURE == SPACE_RADIUS {
        point = vec3f(magnitude(vec4f(point - measured.center, 0.0)));
    }
    let counts = vec4(vec3(!is_beyond(view)), true);
    let quantities = vec4f(point, view.w);
    return Extremes(select(vec4f(-HUGE), quantities, counts), select(vec4f(-HUGE), -quantities, counts));
}

fn note_extremes(found: Extremes) {
    if MEASURE == W_RANGE {
        raise(3u, found.high.w);
        raise(7u, found.negated_low.w);
    } else if MEASURE == SPACE_BOX {
        for (var axis = 0u; axis < 3u; axis += 1u) {
            raise(axis, found.high[axis]);
            raise(axis + 4u, found.negated_low[axis]);
        }
    } else {
        raise(8u, found.high.x);
    }
}

fn could_pass_extremes(view: Box) -> bool {
    let known = known_extremes();
    if MEASURE == W_RANGE {
        return view.center.w + view.extent.w > known.high.w || view.extent.w - view.center.w > known.negated_low.w;
    }
    if lens.stereographic != 0u {
        return true;
    }
    let span = space_span(view);
    if MEASURE == SPACE_BOX {
        return any(span.high > known.high.xyz) || any(-span.low > known.negated_low.xyz);
    }
    return magnitude(vec4f(max(span.high - measured.center, measured.center - span.low), 0.0)) > extreme(8u);
}

@compute @workgroup_size(WORKGROUP)
fn measure_clusters(thread: Thread) {
    load_uniforms();
    let share = share_of(thread);
    let live = live_in_batch(share.slot);
    let pose = pose_of(live.instance);
    var found = Extremes(vec4f(-HUGE), vec4f(-HUGE));
    for (var vertex = share.lane; vertex < vertex_count(live.cluster); vertex += LANES) {
        let next = extremes_of(to_view(pose, position_of(live.cluster, vertex)));
        found = Extremes(max(found.high, next.high), max(found.negated_low, next.negated_low));
    }
    note_extremes(found);
}

// Samples that one invocation of `measure_density` reads.
const DENSITY_RUN = 64u;

@compute @workgroup_size(WORKGROUP)
fn measure_density(thread: Thread) {
    load_uniforms();
    let samples = u32(lens.canvas.x) * u32(lens.canvas.y);
    let index = thread_index(thread, (samples + DENSITY_RUN - 1u) / DENSITY_RUN);
    let first = (index - thread.local) * DENSITY_RUN + thread.local;
    var densest = 0u;
    var covered = 0u;
    var log_sum = 0u;
    for (var k = 0u; k < DENSITY_RUN; k += 1u) {
        let sample = first + k * WORKGROUP;
        let count = select(0u, atomicLoad(&marks[min(sample, samples - 1u)]), sample < samples);
        densest = max(densest, count);
        covered += u32(count != 0u);
        log_sum += 32u - countLeadingZeros(count);
    }
    if covered != 0u {
        atomicMax(&queue.tally.densest, densest);
        atomicAdd(&queue.tally.covered, covered);
        atomicAdd(&queue.tally.log_sum, log_sum);
    }
}

fn depth_of(space: vec3f) -> f32 {
    let clip = lens.clip_from_space * vec4f(space, 1.0);
    return select(1.0, saturate(clip.z / clip.w), clip.w > 0.0);
}

// Puts what has been found so far into the form in which passes use it.
@compute @workgroup_size(1)
fn publish_measures() {
    load_uniforms();
    let known = known_extremes();
    let depth = known.high.w + known.negated_low.w;
    let tone = select(vec2f(0.0, 0.75), vec2f(1.0, known.negated_low.w) / depth, depth > lens.flat_w);
    let scale = select(1.0, lens.steady_radius / extreme(8u), extreme(8u) > 0.0);

    // The ramp is nearly linear below the typical count, and ends at the greatest or well above the typical.
    let typical = exp2(f32(atomicLoad(&queue.tally.log_sum)) / max(f32(atomicLoad(&queue.tally.covered)), 1.0));
    let greatest = clamp(f32(atomicLoad(&queue.tally.densest)), typical, 24.0 * typical);
    let density = vec2f(1.0 / typical, 1.0 / log2(1.0 + greatest / typical));
    let center = 0.5 * (known.high.xyz - known.negated_low.xyz);
    let toward_eye = lens.toward_eye * max(extreme(8u), 0.0);
    let ends = vec2f(depth_of(center - toward_eye), depth_of(center + toward_eye));
    let nearness = select(vec2f(0.0, 0.75), vec2f(1.0, -ends.x) / (ends.y - ends.x), ends.y - ends.x > 1e-7);
    queue.tally.measured = Measured(center, scale, tone, density, nearness);
}
