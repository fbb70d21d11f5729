//! The depth and colour of each sample, shared by all threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::mesh::Color;

/// Depth above colour in one word, so that the nearest wins whichever thread comes first.
#[derive(Default)]
pub(super) struct Framebuffer(Vec<AtomicU64>);

impl Framebuffer {
    pub fn clear(&mut self, samples: usize) {
        self.0.clear();
        self.0.reserve_exact(samples);
        self.0.par_extend((0..samples).into_par_iter().with_min_len(1 << 16).map(|_| AtomicU64::new(0)));
    }

    /// In samples.
    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// The packed depths and colours of a span. There are none in a frame that has only density.
    #[inline(always)]
    pub fn span(&self, span: Range<usize>) -> &[AtomicU64] {
        self.0.get(span).unwrap_or_default()
    }

    /// The colour is worked out only if the sample is not hidden.
    #[inline(always)]
    pub fn plot(&self, sample: usize, depth: f32, color: impl FnOnce() -> Color) {
        let (word, depth) = (&self.0[sample], u64::from(depth.max(f32::MIN_POSITIVE).to_bits()));
        if depth >= word.load(Ordering::Relaxed) >> 32 {
            word.fetch_max(depth << 32 | u64::from(color().to_bits()), Ordering::Relaxed);
        }
    }

    /// The least depth in a span of samples, which is zero if any is empty.
    #[inline(always)]
    pub fn farthest(&self, span: Range<usize>) -> f32 {
        let least = self.0[span].iter().fold(u64::MAX, |least, word| least.min(word.load(Ordering::Relaxed)));
        f32::from_bits((least >> 32) as u32)
    }

    /// Plots neighbouring samples, numbered from 0, whose depth starts at a value and changes by a
    /// step, within limits. Eight at a time are passed over if all are hidden.
    #[inline(always)]
    pub fn plot_span(
        &self,
        span: Range<usize>,
        [first, step]: [f32; 2],
        [least, most]: [f32; 2],
        color: impl Fn(f32) -> Color,
    ) {
        let depth_at = |k: usize| (first + step * k as f32).max(least).min(most);
        for (run, words) in self.span(span.clone()).chunks(8).enumerate() {
            let nearest = depth_at(8 * run + if step > 0.0 { 7 } else { 0 });
            let farthest_drawn =
                words.iter().fold(u64::MAX, |least, word| least.min(word.load(Ordering::Relaxed)));
            if u64::from(nearest.to_bits()) >= farthest_drawn >> 32 {
                (8 * run..8 * run + words.len())
                    .for_each(|k| self.plot(span.start + k, depth_at(k), || color(k as f32)));
            }
        }
    }
}
