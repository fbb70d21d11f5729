//! Tubes and triangles on the canvas, listed under each band that they reach.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8};
use glam::{UVec2, Vec4Swizzles};

use super::band::{BAND_PIXELS, Band, first_sample, past_last_sample, samples_between};
use super::framebuffer::Framebuffer;
use super::lanes::Eight;
use super::project::Stroke;
use super::strokes::{TubeScratch, draw_tube, reach_of};
use super::surfaces::{Rows, draw_triangles};
use super::triangles::Triangle;
use crate::plan::Plan;
use crate::plan::shading::Shader;

/// What one task has projected. On a cache line of its own, because its lengths change with every primitive.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Bins {
    triangles: Binned<Triangle>,
    /// For each step of the plan.
    tubes: Vec<Binned<Stroke>>,
}

struct Binned<T> {
    primitives: Vec<T>,
    /// For each band, the numbers of its primitives.
    bands: Vec<Vec<u32>>,
    canvas: UVec2,
    bands_per_row: f32,
}

impl<T> Default for Binned<T> {
    fn default() -> Self {
        Self { primitives: Vec::new(), bands: Vec::new(), canvas: UVec2::ZERO, bands_per_row: 0.0 }
    }
}

impl<T> Binned<T> {
    fn clear(&mut self, plan: &Plan) {
        let height = BAND_PIXELS * plan.samples;
        self.primitives.clear();
        self.bands.resize_with(plan.canvas.y.div_ceil(height) as usize, Vec::new);
        self.bands.iter_mut().for_each(Vec::clear);
        (self.canvas, self.bands_per_row) = (plan.canvas, (height as f32).recip());
    }

    /// Lists a primitive under the first and the last band, and all between.
    #[inline(always)]
    fn push(&mut self, primitive: T, [first, last]: [usize; 2]) {
        let number = self.primitives.len() as u32;
        self.bands[first..last + 1].iter_mut().for_each(|band| band.push(number));
        self.primitives.push(primitive);
    }
}

impl Bins {
    pub fn clear(&mut self, plan: &Plan) {
        self.triangles.clear(plan);
        self.tubes.resize_with(plan.steps.len(), Binned::default);
        self.tubes.iter_mut().for_each(|tubes| tubes.clear(plan));
    }

    /// Keeps those of eight triangles that have a bit, and whose boxes hold the centre of a sample.
    #[inline(always)]
    pub fn push_triangles<S: Simd>(&mut self, eight: &[Triangle; 8], bounds: Eight<S>, wanted: u64) {
        let (bins, [left, top, right, bottom]) = (&mut self.triangles, bounds.0);
        let (left, right) = (first_sample(left, 0..bins.canvas.x), past_last_sample(right, 0..bins.canvas.x));
        let (top, bottom) = (first_sample(top, 0..bins.canvas.y), past_last_sample(bottom, 0..bins.canvas.y));
        let first: i32x8<S> = ((top + 0.5) * bins.bands_per_row).to_int();
        let last: i32x8<S> = ((bottom - 0.5) * bins.bands_per_row).to_int();
        let mut kept = wanted & (left.simd_lt(right) & top.simd_lt(bottom)).to_bitmask();
        while kept != 0 {
            let lane = kept.trailing_zeros() as usize % 8;
            bins.push(eight[lane], [first[lane] as usize, last[lane] as usize]);
            kept &= kept - 1;
        }
    }

    /// `step` is the number of the step that the tube belongs to.
    pub fn push_tube(&mut self, plan: &Plan, step: usize, stroke: Stroke) {
        let reach = reach_of(Shader { view: &plan.view, step: &plan.steps[step] }, &stroke);
        let [a, b] = stroke.ends.map(Vec4Swizzles::xy);
        let (bins, low, high) = (&mut self.tubes[step], a.min(b) - reach, a.max(b) + reach);
        let rows = samples_between(low.y, high.y, 0..bins.canvas.y);
        if !rows.is_empty() && !samples_between(low.x, high.x, 0..bins.canvas.x).is_empty() {
            bins.push(
                stroke,
                [rows.start, rows.end - 1].map(|row| (row / (BAND_PIXELS * plan.samples)) as usize),
            );
        }
    }

    pub fn tube_count(&self, step: usize) -> usize {
        self.tubes[step].primitives.len()
    }

    /// Draws what is listed under a band's number.
    pub fn draw(&self, level: Level, plan: &Plan, number: usize, band: &mut Band) {
        let (Binned { primitives, bands, .. }, mut rows) = (&self.triangles, Rows::default());
        dispatch!(level, simd => for numbers in bands[number].chunks(8) {
            let eight = std::array::from_fn(|lane| &primitives[numbers[lane.min(numbers.len() - 1)] as usize]);
            draw_triangles(simd, &plan.view.colors, band, &mut rows, eight, numbers.len());
        });
        dispatch!(level, simd => self.draw_tubes(simd, plan, number, band));
    }

    #[inline(always)]
    fn draw_tubes<S: Simd>(&self, simd: S, plan: &Plan, number: usize, band: &mut Band) {
        let mut scratch = TubeScratch::new();
        for (tubes, step) in self.tubes.iter().zip(&plan.steps) {
            for stroke in tubes.bands[number].iter().map(|&tube| &tubes.primitives[tube as usize]) {
                draw_tube(simd, band, &mut scratch, Shader { view: &plan.view, step }, stroke);
            }
        }
    }

    /// Draws everything into the framebuffer, to make room for more.
    pub fn spill(&mut self, level: Level, plan: &Plan, framebuffer: &Framebuffer) {
        let mut band = Band::new(plan);
        for number in 0..self.triangles.bands.len() {
            band.start(plan, number);
            self.draw(level, plan, number, &mut band);
            band.merge_into(framebuffer);
        }
        self.clear(plan);
    }
}
