//! A few rows of the canvas, which one task draws and composites while they are in its cache.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::framebuffer::Framebuffer;
use crate::mesh::Color;
use crate::plan::Plan;

/// Rows of pixels in a band.
pub(super) const BAND_PIXELS: u32 = 8;

/// The samples whose centres lie between two places, or all but do, so that neighbours leave no gap.
#[inline(always)]
pub(super) fn samples_between(low: f32, high: f32, within: Range<u32>) -> Range<u32> {
    ((low + 0.499) as u32).max(within.start)..((high + 0.501) as u32).min(within.end)
}

/// The start of [`samples_between`], for eight places.
#[inline(always)]
pub(super) fn first_sample<S: Simd>(low: f32x8<S>, within: Range<u32>) -> f32x8<S> {
    (low + 0.499).floor().max_precise(within.start as f32).min(within.end as f32)
}

#[inline(always)]
pub(super) fn past_last_sample<S: Simd>(high: f32x8<S>, within: Range<u32>) -> f32x8<S> {
    (high + 0.501).floor().max_precise(within.start as f32).min(within.end as f32)
}

/// The depth and the colour of each sample. The nearest wins, and among equals the greatest colour, so the
/// order of drawing plays no part.
pub(super) struct Band {
    pub rows: Range<u32>,
    pub width: u32,
    /// Outside these columns all is empty.
    pub touched: Range<u32>,
    /// Rows have room past their ends for a last group of lanes.
    pub pitch: usize,
    depths: Vec<f32>,
    colors: Vec<u32>,
}

impl Band {
    pub fn new(plan: &Plan) -> Self {
        let pitch = (plan.canvas.x + 8 * plan.samples).next_multiple_of(8) as usize;
        let samples = pitch * (BAND_PIXELS * plan.samples) as usize;
        let (depths, colors) = (vec![0.0; samples], vec![0; samples]);
        Self { rows: 0..0, width: plan.canvas.x, touched: 0..0, pitch, depths, colors }
    }

    /// Becomes an empty band of the canvas, counted from the top.
    pub fn start(&mut self, plan: &Plan, number: usize) {
        let touched = self.touched.start as usize..self.touched.end as usize;
        for (depths, colors) in self.depths.chunks_mut(self.pitch).zip(self.colors.chunks_mut(self.pitch)) {
            depths[touched.clone()].fill(0.0);
            colors[touched.clone()].fill(0);
        }
        let height = BAND_PIXELS * plan.samples;
        self.rows = number as u32 * height..plan.canvas.y.min((number as u32 + 1) * height);
        self.touched = 0..0;
    }

    /// Says that these columns may be drawn in.
    #[inline(always)]
    pub fn touch(&mut self, columns: Range<u32>) {
        if self.touched.is_empty() {
            self.touched = columns.start.min(columns.end)..columns.end;
        } else if !columns.is_empty() {
            self.touched = self.touched.start.min(columns.start)..self.touched.end.max(columns.end);
        }
    }

    /// The place of a sample of the canvas in the band.
    #[inline(always)]
    pub fn index(&self, x: u32, y: u32) -> usize {
        (y - self.rows.start) as usize * self.pitch + x as usize
    }

    /// Which of eight samples in a row are not hidden at these depths.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, index: usize, depth: f32x8<S>) -> mask32x8<S> {
        depth.max(f32::MIN_POSITIVE).simd_ge(f32x8::from_slice(depth.simd, &self.depths[index..index + 8]))
    }

    #[inline(always)]
    pub fn plot<S: Simd>(&mut self, index: usize, inside: mask32x8<S>, depth: f32x8<S>, color: u32x8<S>) {
        let (depths, colors) = (&mut self.depths[index..index + 8], &mut self.colors[index..index + 8]);
        let (old_depth, old_color) =
            (f32x8::from_slice(depth.simd, depths), u32x8::from_slice(depth.simd, colors));
        // A selection between the old and the new would become a masked store, which is slow on AMD's processors.
        let depth = inside.select(depth.max(f32::MIN_POSITIVE), f32x8::splat(depth.simd, -1.0));
        let (nearest, none) = (depth.max(old_depth), u32x8::splat(depth.simd, 0));
        let color = depth.simd_eq(nearest).select(color, none);
        nearest.store_slice(depths);
        color.max(old_depth.simd_eq(nearest).select(old_color, none)).store_slice(colors);
    }

    /// A row's colours, with the room past its end.
    #[inline(always)]
    pub fn colors(&self, y: u32) -> &[u32] {
        &self.colors[self.index(0, y)..][..self.pitch]
    }

    #[inline(always)]
    pub fn colors_mut(&mut self, y: u32) -> &mut [u32] {
        let start = self.index(0, y);
        &mut self.colors[start..][..self.pitch]
    }

    /// Takes the framebuffer's colours wherever it is nearer.
    pub fn merge_from(&mut self, framebuffer: &Framebuffer) {
        self.touch(0..self.width);
        for y in self.rows.clone() {
            let (start, first) = (self.index(0, y), y as usize * self.width as usize);
            let own = self.depths[start..].iter().zip(&mut self.colors[start..]);
            for ((depth, color), word) in own.zip(framebuffer.words(first..first + self.width as usize)) {
                *color = word.max(u64::from(depth.to_bits()) << 32 | u64::from(*color)) as u32;
            }
        }
    }

    /// Plots what has been drawn here in the framebuffer.
    pub fn merge_into(&self, framebuffer: &Framebuffer) {
        for (y, x) in self.rows.clone().flat_map(|y| self.touched.clone().map(move |x| (y, x))) {
            let (depth, color) = (self.depths[self.index(x, y)], self.colors[self.index(x, y)]);
            if depth > 0.0 {
                framebuffer.plot((y * self.width + x) as usize, depth, Color(color.to_le_bytes()));
            }
        }
    }
}
