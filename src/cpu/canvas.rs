//! What the CPU path draws into, and the twin of `composite.wgsl`.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;
use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::measure;
use super::raster::{RasterTarget, Rasteriser};
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::plan::{DrawMode, Plan, Ramp, Step};

/// Depth above colour in one word, so that the nearest wins whichever thread comes first.
#[derive(Default)]
pub(super) struct Framebuffer(Vec<AtomicU64>);

impl Framebuffer {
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
        for (run, words) in self.0.get(span.clone()).unwrap_or_default().chunks(8).enumerate() {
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

#[derive(Default)]
pub(super) struct Canvas {
    pub framebuffer: Framebuffer,
    /// Density counts, a copy for each task: atomic additions would cost several times as much.
    pub counts: Vec<Vec<u32>>,
}

impl Canvas {
    /// The most bytes for copies of the counts beyond the first.
    const COPIES_BYTES: usize = 1 << 28;

    /// Fails if the canvas must grow and memory is short.
    pub fn clear(&mut self, plan: &Plan) -> Result<()> {
        let samples = plan.canvas.element_product() as usize;
        let counting = plan.steps.iter().filter(|step| step.mode == DrawMode::Density).count();
        let words = if counting < plan.steps.len() { samples } else { 0 };
        let copies = counting * rayon::current_num_threads().min(1 + Self::COPIES_BYTES / (4 * samples));
        let held = |copy: usize| self.counts.get(copy).map_or(0, Vec::capacity);
        let growth = bytes_of::<AtomicU64>(words.saturating_sub(self.framebuffer.0.capacity()))
            + (0..copies).map(|copy| bytes_of::<u32>(samples.saturating_sub(held(copy)))).sum::<f64>();
        if growth > 0.0 {
            // The pixels are held twice while they are written.
            let size = plan.canvas / plan.samples;
            let pixels = bytes_of::<[Color; 2]>(size.element_product() as usize);
            ensure_room(growth + pixels, format_args!("a picture of {}x{}", size.x, size.y))?;
        }

        self.framebuffer.0.clear();
        self.framebuffer.0.reserve_exact(words);
        self.framebuffer
            .0
            .par_extend((0..words).into_par_iter().with_min_len(1 << 16).map(|_| AtomicU64::new(0)));
        self.counts.resize_with(copies, Vec::new);
        self.counts.par_iter_mut().for_each(|counts| {
            counts.clear();
            counts.resize(samples, 0);
        });
        Ok(())
    }

    /// One for each task that may draw a step's thin strokes.
    pub fn rasterisers<'a>(
        &'a mut self,
        level: Level,
        plan: &'a Plan,
        step: &'a Step,
    ) -> Vec<Rasteriser<'a>> {
        let new = |plot| Rasteriser::new(level, plan.canvas, Shader { view: &plan.view, step }, plot);
        match step.mode {
            DrawMode::Density => {
                self.counts.iter_mut().map(|counts| new(RasterTarget::Counts(counts))).collect()
            }
            _ => (0..rayon::current_num_threads())
                .map(|_| new(RasterTarget::Lines(&self.framebuffer)))
                .collect(),
        }
    }

    /// Premultiplied pixels, over a premultiplied background.
    pub fn composite(&mut self, plan: &Plan, background: Vec4) -> Vec<Color> {
        if let Some((sum, copies)) = self.counts.split_first_mut() {
            sum.par_chunks_mut(1 << 14).enumerate().for_each(|(run, sum)| {
                for copy in copies.iter() {
                    sum.iter_mut()
                        .zip(&copy[run << 14..])
                        .for_each(|(sum, count)| *sum = sum.saturating_add(*count));
                }
            });
        }
        let counts = self.counts.first().map_or(&[][..], Vec::as_slice);
        let density = measure::density(counts);
        let params = plan
            .steps
            .iter()
            .find(|step| step.mode == DrawMode::Density)
            .map(|step| step.params)
            .unwrap_or_default();
        let cloud = |count: u32| {
            let place = density.y * (1.0 + density.x * count as f32).log2();
            Ramp::Density.at(if params.invert_ramp != 0 { 0.9 - place } else { place }).to_vec4()
                * params.opacity
        };
        let over = |front: Vec4, back: Vec4| front + back * (1.0 - front.w);

        let (samples, UVec2 { x: width, y: height }) = (plan.samples as usize, plan.canvas / plan.samples);
        let empty = Color::from_vec4(background);
        let mut pixels = vec![empty; width as usize * height as usize];
        pixels.par_chunks_mut(width as usize).enumerate().for_each_init(Vec::new, |sums, (y, row)| {
            sums.clear();
            sums.resize(row.len(), Vec4::ZERO);
            for line in y * samples..(y + 1) * samples {
                let span = line * plan.canvas.x as usize..(line + 1) * plan.canvas.x as usize;
                let (framebuffer, counts) = (
                    self.framebuffer.0.get(span.clone()).unwrap_or_default(),
                    counts.get(span).unwrap_or_default(),
                );
                for x in 0..plan.canvas.x as usize {
                    let color = framebuffer.get(x).map_or(0, |word| word.load(Ordering::Relaxed) as u32);
                    let count = counts.get(x).copied().unwrap_or(0);
                    if color | count != 0 {
                        sums[x / samples] += over(
                            Color(color.to_le_bytes()).to_vec4(),
                            if count == 0 { Vec4::ZERO } else { cloud(count) },
                        );
                    }
                }
            }
            for (pixel, &sum) in row.iter_mut().zip(sums.iter()).filter(|(_, sum)| sum.w > 0.0) {
                *pixel = Color::from_vec4(over(sum / (samples * samples) as f32, background));
            }
        });
        pixels
    }
}
