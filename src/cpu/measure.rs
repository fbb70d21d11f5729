//! The twin of `measure.wgsl`: the range of W, steady framing, and the spread of density counts.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use glam::{DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::cull::live_clusters;
use super::work::Work;
use crate::accel::clusters::Box4;
use crate::math::POLE;
use crate::plan::ViewUniforms;

/// What is found out about a frame before it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measured {
    /// W depth is x * w + y.
    pub w_depth: Vec2,
    /// Steady framing: the point that goes to the origin, and the scale about it.
    pub center: DVec3,
    pub scale: f64,
}

impl Measured {
    /// The W depth of what has no extent in w.
    pub const FLAT: Vec2 = Vec2::new(0.0, 0.75);
    pub(super) const NONE: Self = Self { w_depth: Self::FLAT, center: DVec3::ZERO, scale: 1.0 };

    /// Steady framing, which is linear, as a step before the 3D camera.
    pub(super) fn steady_matrix(&self) -> Mat4 {
        Mat4::from_scale(Vec3::splat(self.scale as f32)) * Mat4::from_translation(-self.center.as_vec3())
    }
}

/// The 4D projection of a point about the anchor, unless it is past the eye or at the stereographic pole.
pub(super) fn to_space(view: &ViewUniforms, point: DVec4) -> Option<DVec3> {
    if view.stereographic != 0 {
        let on_sphere = point.normalize_or_zero();
        return (on_sphere.w <= POLE).then(|| on_sphere.xyz() / (1.0 - on_sphere.w));
    }
    let zoom = f64::from(view.zoom) / (1.0 - f64::from(view.recede) * point.w);
    (point.w <= view.w_limit.into()).then(|| (point.xyz() + view.shear.as_dvec3() * point.w) * zoom)
}

/// The middle of the projected vertices' box, and the scale that puts the farthest at the steady radius.
pub(super) fn steady(view: &ViewUniforms, layers: &[Work]) -> (DVec3, f64) {
    fn reduce<T: Copy + Send + Sync>(
        (view, layers): (&ViewUniforms, &[Work]),
        none: T,
        of: impl Fn(DVec3) -> T + Sync,
        join: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let mut found = vec![none; rayon::current_num_threads()];
        for work in layers {
            work.for_each(&mut found, |found, pose, group| {
                let positions = live_clusters(group, |_, _| true).flat_map(|cluster| cluster.positions());
                let points =
                    positions.filter_map(|&position| to_space(view, pose.to_view(position).as_dvec4()));
                *found = points.map(&of).fold(*found, &join);
            });
        }
        found.into_iter().fold(none, join)
    }
    let grow = |a: [DVec3; 2], b: [DVec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let [low, high] = reduce((view, layers), [DVec3::MAX, DVec3::MIN], |point| [point; 2], grow);
    let center = low.midpoint(high);
    let reach = reduce((view, layers), 0.0, |point| point.distance(center), f64::max);
    (center, if reach > 0.0 { f64::from(view.steady_radius) / reach } else { 1.0 })
}

/// W depth is x * w + y. Only clusters that could pass the extremes so far are scanned.
pub(super) fn w_depth(view: &ViewUniforms, work: &Work) -> Vec2 {
    // The greatest w, and the greatest of its negative.
    let mut found = vec![Vec2::MIN; rayon::current_num_threads()];
    work.for_each(&mut found, |found, pose, group| {
        let known = *found;
        let w = |position: Vec4| Vec2::new(1.0, -1.0) * (pose.normal.dot(position) + pose.offset.w);
        let could_pass =
            |bounds: Box4, _| (w(bounds.center) + pose.normal.abs().dot(bounds.extent)).cmpgt(known).any();
        let positions = live_clusters(group, could_pass).flat_map(|cluster| cluster.positions());
        *found = positions.fold(known, |found, &position| found.max(w(position)));
    });
    let [high, negated_low] = found.into_iter().fold(Vec2::MIN, Vec2::max).to_array();
    if high + negated_low > view.flat_w {
        Vec2::new(1.0, negated_low) / (high + negated_low)
    } else {
        Measured::FLAT
    }
}

/// Adds every copy of the counts to the first. Returns the greatest count, after the numbers x and y by which
/// the place of a count on the density ramp is y * log2(1 + x * count).
pub(super) fn density(level: Level, counts: &mut [Vec<u32>]) -> (Vec2, u32) {
    const RUN: usize = 1 << 12;
    let Some((sum, copies)) = counts.split_first_mut() else { return Default::default() };
    let of_run = |(run, sum): (usize, &mut [u32])| {
        dispatch!(level, simd => {
            for copy in copies.iter() {
                for (sum, more) in sum.chunks_exact_mut(8).zip(copy[run * RUN..].chunks_exact(8)) {
                    u32x8::from_slice(simd, sum).saturating_add(u32x8::from_slice(simd, more)).store_slice(sum);
                }
            }
            tally(simd, sum)
        })
    };
    let join = |a: [u64; 3], b: [u64; 3]| [a[0].max(b[0]), a[1] + b[1], a[2] + b[2]];
    let [densest, covered, log_sum] =
        sum.par_chunks_mut(RUN).enumerate().with_min_len(16).map(of_run).reduce(|| [0; 3], join);
    let typical = (log_sum as f32 / covered.max(1) as f32).exp2();
    let greatest = (densest as f32).clamp(typical, 24.0 * typical);
    (Vec2::new(typical.recip(), (1.0 + greatest / typical).log2().recip()), densest as u32)
}

/// The same for one list of counts, in any order.
pub(crate) fn density_spread(mut counts: Vec<u32>) -> (Vec2, u32) {
    counts.resize(counts.len().next_multiple_of(8), 0);
    density(Level::new(), &mut [counts])
}

/// The greatest count, how many are not zero, and the sum of their lengths in bits.
#[inline(always)]
fn tally<S: Simd>(simd: S, counts: &[u32]) -> [u64; 3] {
    let [mut densest, mut covered, mut lengths] = [u32x8::splat(simd, 0); 3];
    for eight in counts.chunks_exact(8) {
        let counts = u32x8::from_slice(simd, eight);
        // A float's exponent gives the length, once the second bit is cleared so that rounding cannot carry.
        let leading: i32x8<S> = (counts & !(counts >> 1)).bitcast();
        let exponent = leading.to_float::<f32x8<S>>().abs().to_bits() >> 23;
        (densest, covered, lengths) =
            (densest.max(counts), covered + counts.min(1), lengths + exponent.max(126) - 126);
    }
    [densest.reduce_max(), covered.reduce_sum(), lengths.reduce_sum()].map(u64::from)
}
