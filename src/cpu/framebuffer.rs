//! The depth and colour of each sample of the whole canvas, shared by all threads.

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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The packed depths and colours of a span.
    #[inline(always)]
    pub fn words(&self, span: Range<usize>) -> impl Iterator<Item = u64> {
        self.0[span].iter().map(|word| word.load(Ordering::Relaxed))
    }

    /// Whether nothing that is drawn so far hides a sample at this depth.
    #[inline(always)]
    pub fn shows(&self, sample: usize, depth: f32) -> bool {
        depth >= f32::from_bits((self.0[sample].load(Ordering::Relaxed) >> 32) as u32)
    }

    /// The depth must be positive.
    #[inline(always)]
    pub fn plot(&self, sample: usize, depth: f32, color: Color) {
        self.0[sample]
            .fetch_max(u64::from(depth.to_bits()) << 32 | u64::from(color.to_bits()), Ordering::Relaxed);
    }

    /// The least depth in a span of samples, which is zero if any is empty.
    #[inline(always)]
    pub fn farthest(&self, span: Range<usize>) -> f32 {
        f32::from_bits((self.words(span).fold(u64::MAX, u64::min) >> 32) as u32)
    }
}
