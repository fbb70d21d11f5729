//! What the CPU path draws into.

use fearless_simd::Level;
use rayon::prelude::*;

use super::framebuffer::Framebuffer;
use super::raster::{RasterTarget, Rasteriser};
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::plan::{DrawMode, Plan, Step};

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
        let drawn = if counting < plan.steps.len() { samples } else { 0 };
        let copies = counting * rayon::current_num_threads().min(1 + Self::COPIES_BYTES / (4 * samples));
        let held = |copy: usize| self.counts.get(copy).map_or(0, Vec::capacity);
        let growth = bytes_of::<u64>(drawn.saturating_sub(self.framebuffer.capacity()))
            + (0..copies).map(|copy| bytes_of::<u32>(samples.saturating_sub(held(copy)))).sum::<f64>();
        if growth > 0.0 {
            // The pixels are held twice while they are written.
            let size = plan.canvas / plan.samples;
            let pixels = bytes_of::<[Color; 2]>(size.element_product() as usize);
            ensure_room(growth + pixels, format_args!("a picture of {}x{}", size.x, size.y))?;
        }

        self.framebuffer.clear(drawn);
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
}
