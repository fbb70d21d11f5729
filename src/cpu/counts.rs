//! Density counts, and the queue of additions to them.
//!
//! Counts lie in strips of four rows, column by column. A cache line then holds a square of 4×4 samples, so a
//! stroke touches few lines whichever way it runs.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};
use glam::UVec2;

use super::hues::HueAdder;

pub(super) const STRIP_ROWS: usize = 4;
/// The queue stays in the first-level cache.
const QUEUED: usize = 1024;

/// The counts in a strip. It has an odd number of cache lines, so that strips do not compete for the same sets.
pub(super) fn strip_len(canvas: UVec2) -> usize {
    16 * ((canvas.x as usize).div_ceil(4) | 1)
}

/// The same counts row by row.
pub(super) fn in_rows(counts: &[u32], canvas: UVec2) -> Vec<u32> {
    let mut rows = Vec::with_capacity(canvas.element_product() as usize);
    for y in 0..canvas.y as usize {
        let strip = counts[y / STRIP_ROWS * strip_len(canvas)..].as_chunks::<STRIP_ROWS>().0;
        rows.extend(strip[..canvas.x as usize].iter().map(|column| column[y % STRIP_ROWS]));
    }
    rows
}

/// Adds to one task's counts. Additions wait in a queue, so that they are made in a loop with no branch to miss.
pub(super) struct Counter<'a> {
    counts: &'a mut [u32],
    hues: Option<HueAdder<'a>>,
    strip_len: i32,
    samples: [i32; QUEUED + 8],
    weights: [i32; QUEUED + 8],
    queued: usize,
}

impl<'a> Counter<'a> {
    pub fn new(counts: &'a mut [u32], hues: Option<HueAdder<'a>>, canvas: UVec2) -> Self {
        let (samples, weights) = ([0; QUEUED + 8], [0; QUEUED + 8]);
        Self { counts, hues, strip_len: strip_len(canvas) as i32, samples, weights, queued: 0 }
    }

    pub fn keeps_values(&self) -> bool {
        self.hues.is_some()
    }

    /// Makes `steps` additions for each lane. `next` gives the column, the row and the weight of each, and
    /// which lanes count.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, steps: i32, mut next: impl FnMut() -> ([i32x8<S>; 3], mask32x8<S>)) {
        let (mut queued, strip_step) = (self.queued, self.strip_len - STRIP_ROWS as i32);
        for _ in 0..steps {
            if queued > QUEUED {
                self.apply(std::mem::take(&mut queued));
            }
            let ([x, y, weight], live) = next();
            let sample = (y >> 2) * strip_step + y + (x << 2);
            sample.compress(live).store_slice(&mut self.samples[queued..queued + 8]);
            weight.compress(live).store_slice(&mut self.weights[queued..queued + 8]);
            queued += live.to_bitmask().count_ones() as usize;
        }
        self.queued = queued;
    }

    pub fn flush(&mut self) {
        let queued = std::mem::take(&mut self.queued);
        self.apply(queued);
    }

    #[inline(never)]
    fn apply(&mut self, queued: usize) {
        let counts = &mut *self.counts;
        if let Some(hues) = &mut self.hues {
            return hues.add(counts, &self.samples[..queued], &self.weights[..queued]);
        }
        let mut add = |(&sample, &weight): (&i32, &i32)| {
            let count = &mut counts[sample as u32 as usize];
            *count = count.saturating_add(weight as u32);
        };
        let ((samples, last_samples), (weights, last_weights)) =
            (self.samples[..queued].as_chunks::<8>(), self.weights[..queued].as_chunks::<8>());
        for (samples, weights) in samples.iter().zip(weights) {
            samples.iter().zip(weights).for_each(&mut add);
        }
        last_samples.iter().zip(last_weights).for_each(add);
    }
}
