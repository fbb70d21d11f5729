//! The twin of `run_of` and `walk_of` in `raster.wgsl`: the samples of thin strokes, sixteen strokes at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use glam::Vec2;

use crate::plan::DENSITY_UNIT;

/// The bits of a place that lie below a whole sample.
pub(super) const FRACTION: u32 = 16;
const ONE: f32 = (1 << FRACTION) as f32;

/// A run has a sample for each step along its stroke's longer axis.
pub(super) struct Runs<S: Simd> {
    pub count: i32x16<S>,
    /// x and y of the first sample, in fixed point. Both ends are clamped, so no step needs to be.
    pub first: [i32x16<S>; 2],
    pub step: [i32x16<S>; 2],
    pub weight: f32x16<S>,
    /// Whether a run starts at its stroke's second end.
    backward: mask32x16<S>,
    /// The share of a stroke that comes before its first sample, and that of each step.
    shares: [f32x16<S>; 2],
}

impl<S: Simd> Runs<S> {
    /// Takes the samples whose centres a stroke passes, or else the one that it lies in.
    #[inline(always)]
    pub fn of(simd: S, [ax, ay, bx, by]: [f32x16<S>; 4], canvas: Vec2) -> Self {
        let (one, width, height) =
            (f32x16::splat(simd, 1.0), f32x16::splat(simd, canvas.x), f32x16::splat(simd, canvas.y));
        let steep = (by - ay).abs().simd_gt((bx - ax).abs());
        let along = [steep.select(ay, ax), steep.select(by, bx)];
        let across = [steep.select(ax, ay), steep.select(bx, by)];
        let (columns, rows) = (steep.select(height, width), steep.select(width, height));

        let backward = along[1].simd_lt(along[0]);
        let (start, end) = (along[0].min(along[1]), along[0].max(along[1]));
        let column = (start + 0.5).floor().max(0.0);
        let count = (end + 0.5).floor().min(columns) - column;
        let is_long = count.simd_ge(1.0);
        let per_step = one / (end - start).max(1e-6);
        let shares = [is_long.select((column + 0.5 - start) * per_step, one * 0.5), per_step];

        let (count, [row, row_step]) = (is_long.select(count, one), slope(across, backward, shares));
        let most = (rows - 0.01) * ONE;
        let first_row = (row * ONE).max_precise(0.0).min(most);
        let last_row = (first_row + row_step * ONE * (count - 1.0)).max_precise(0.0).min(most);
        let middle = ((start + end) * 0.5).floor().max_precise(0.0).min(columns - 1.0);
        let first_column = is_long.select(column, middle) * ONE;
        // A little short, so that rounding cannot carry the last sample past its limit.
        let steps = [one * ONE, (last_row - first_row) * (one * 0.999999 / (count - 1.0).max(1.0))];
        let short_weight = end.simd_eq(start).select(one * DENSITY_UNIT, one);
        Self {
            count: count.to_int(),
            first: to_xy([first_column, first_row], steep),
            step: to_xy(steps, steep),
            weight: is_long.select((row_step * row_step + 1.0).sqrt() * DENSITY_UNIT, short_weight),
            backward,
            shares,
        }
    }

    /// Of a quantity at each stroke's ends: what it is at the first sample, and its step.
    #[inline(always)]
    pub fn slope(&self, ends: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
        slope(ends, self.backward, self.shares)
    }
}

#[inline(always)]
fn slope<S: Simd>([a, b]: [f32x16<S>; 2], backward: mask32x16<S>, shares: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    let (start, end) = (backward.select(b, a), backward.select(a, b));
    [start + (end - start) * shares[0], (end - start) * shares[1]]
}

#[inline(always)]
fn to_xy<S: Simd>([along, across]: [f32x16<S>; 2], steep: mask32x16<S>) -> [i32x16<S>; 2] {
    [steep.select(across, along).to_int(), steep.select(along, across).to_int()]
}
