// Extremes are found by branch and bound: a box is skipped if nothing in it can exceed the extremes so far.
// So few clusters are left to scan, and the result is exact.

#import shared/{math, projection, view}
#import passes/work

// Bits of `MEASURE`. The first two may go together.
const W_RANGE = 1u;
// The box of the projection.
const SPACE_BOX = 2u;
// The distance from the middle of that box to the farthest vertex.
const SPACE_RADIUS = 4u;
override MEASURE = W_RANGE;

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
    let bits = atomicLoad(&queue.frame.extremes[slot]);
    return select(bitcast<f32>(select(~bits, bits & 0x7fffffffu, bits >= 0x80000000u)), -HUGE, bits == 0u);
}

fn raise(slot: u32, x: f32) {
    if x > extreme(slot) {
        atomicMax(&queue.frame.extremes[slot], ordered(x));
    }
}

fn known_extremes() -> Extremes {
    let high = vec4f(extreme(0u), extreme(1u), extreme(2u), extreme(3u));
    return Extremes(high, vec4f(extreme(4u), extreme(5u), extreme(6u), extreme(7u)));
}

fn extremes_of(point: vec4f) -> Extremes {
    let space = to_space(point);
    var place = space.xyz / space.w;
    if MEASURE == SPACE_RADIUS {
        place = vec3f(magnitude(vec4f(place - measured.center, 0.0)));
    }
    let counts = vec4(vec3(!is_beyond(point)), true);
    let quantities = vec4f(place, point.w);
    return Extremes(select(vec4f(-HUGE), quantities, counts), select(vec4f(-HUGE), -quantities, counts));
}

fn merge_extremes(found: Extremes) {
    if (MEASURE & W_RANGE) != 0u {
        raise(3u, found.high.w);
        raise(7u, found.negated_low.w);
    }
    if (MEASURE & SPACE_BOX) != 0u {
        for (var axis = 0u; axis < 3u; axis += 1u) {
            raise(axis, found.high[axis]);
            raise(axis + 4u, found.negated_low[axis]);
        }
    }
    if MEASURE == SPACE_RADIUS {
        raise(8u, found.high.x);
    }
}

fn may_exceed_extremes(box: Box) -> bool {
    let known = known_extremes();
    let in_w = box.center.w + box.extent.w > known.high.w || box.extent.w - box.center.w > known.negated_low.w;
    if MEASURE == W_RANGE {
        return in_w;
    }
    if view.stereographic != 0u {
        return true;
    }
    let span = space_span(box);
    if (MEASURE & SPACE_BOX) != 0u {
        let in_space = any(span.high > known.high.xyz) || any(-span.low > known.negated_low.xyz);
        return in_space || (in_w && (MEASURE & W_RANGE) != 0u);
    }
    return magnitude(vec4f(max(span.high - measured.center, measured.center - span.low), 0.0)) > extreme(8u);
}
