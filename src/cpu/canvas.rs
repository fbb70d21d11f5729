//! What the CPU path draws into.

use fearless_simd::Level;
use rayon::prelude::*;

use super::bins::Bins;
use super::counts::{Counter, STRIP_ROWS, strip_len};
use super::framebuffer::Framebuffer;
use super::hues::{HueAdder, HueSums};
use super::raster::{RasterTarget, Rasteriser};
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::plan::{DrawMode, Plan, Step};

/// A task with this many tubes in its bins spills them into the framebuffer.
pub(super) const MOST_BINNED_TUBES: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Canvas {
    /// For lines, and tubes that spill. It is empty in a frame that has neither.
    pub framebuffer: Framebuffer,
    /// Density counts, a copy for each task: atomic additions would cost several times as much.
    pub counts: Vec<Vec<u32>>,
    /// Beside each copy. They are empty unless density keeps values.
    pub hues: Vec<HueSums>,
    /// For each task. The composite draws them, so their samples never leave the cache.
    pub bins: Vec<Bins>,
}

impl Canvas {
    /// The most bytes for copies of the counts beyond the first.
    const COPIES_BYTES: usize = 1 << 28;

    /// Fails if memory is short.
    pub fn clear(&mut self, plan: &Plan) -> Result<()> {
        let needs_framebuffer = plan.steps.iter().any(|step| {
            step.mode == DrawMode::Line
                || (step.mode == DrawMode::Tube && step.count > MOST_BINNED_TUBES as f64)
        });
        let drawn = if needs_framebuffer { plan.canvas.element_product() as usize } else { 0 };
        let counted = strip_len(plan.canvas) * (plan.canvas.y as usize).div_ceil(STRIP_ROWS);
        let counting = plan.steps.iter().filter(|step| step.mode == DrawMode::Density).count();
        let copies = counting * rayon::current_num_threads().min(1 + Self::COPIES_BYTES / (4 * counted));
        let held = |copy: usize| self.counts.get(copy).map_or(0, Vec::capacity);
        let summed = if plan.hue_words() == 0 { 0 } else { counted };
        let new_sums = (copies * summed).saturating_sub(self.hues.iter().map(HueSums::len).sum());
        let growth = bytes_of::<u64>(drawn.saturating_sub(self.framebuffer.capacity()) + new_sums)
            + (0..copies).map(|copy| bytes_of::<u32>(counted.saturating_sub(held(copy)))).sum::<f64>();
        // The pixels are held twice while they are written.
        let size = plan.canvas / plan.samples;
        let pixels = bytes_of::<[Color; 2]>(size.element_product() as usize);
        ensure_room(growth + pixels, format_args!("a picture of {}x{}", size.x, size.y))?;

        self.framebuffer.clear(drawn);
        self.counts.resize_with(copies, Vec::new);
        self.hues.resize_with(copies, HueSums::default);
        self.counts.par_iter_mut().zip(&mut self.hues).for_each(|(counts, hues)| {
            hues.clear(counts, summed);
            counts.clear();
            counts.resize(counted, 0);
        });
        self.bins.resize_with(rayon::current_num_threads(), Bins::default);
        self.bins.iter_mut().for_each(|bins| bins.clear(plan));
        Ok(())
    }

    /// One for each task that may draw a step's thin strokes.
    pub fn rasterisers<'a>(
        &'a mut self,
        level: Level,
        plan: &'a Plan,
        step: &'a Step,
    ) -> Vec<Rasteriser<'a>> {
        let new = |target| Rasteriser::new(level, Shader { view: &plan.view, step }, target);
        match step.mode {
            DrawMode::Density => (self.counts.iter_mut().zip(&mut self.hues))
                .map(|(counts, sums)| {
                    let hues = (plan.hue_words() != 0).then(|| HueAdder::new(sums, &plan.view.colors));
                    new(RasterTarget::Counts(Counter::new(counts, hues, plan.canvas).into()))
                })
                .collect(),
            _ => (0..rayon::current_num_threads())
                .map(|_| new(RasterTarget::Lines(&self.framebuffer)))
                .collect(),
        }
    }
}
