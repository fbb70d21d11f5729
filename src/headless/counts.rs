//! The numbers behind a density picture.

use glam::UVec2;

use super::Headless;
use super::readback::{Readback, block_on};
use crate::cpu::density_spread;
use crate::error::Result;
use crate::gpu::{Renderer, View};
use crate::plan::{ColorScale, Plan};

/// What density counted at each pixel of a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Row by row from the top left: the number of points, or the length of line in pixels. In a thick slice
    /// each counts for less as it fades.
    pub values: Vec<f32>,
    /// The colours of those. Where density keeps values they are a grey, with the opacity that the hues have.
    pub scale: ColorScale,
}

impl Headless {
    /// The counts of the latest picture, which is not drawn again. `None` if it had no density.
    pub fn counts(&mut self) -> Result<Option<Counts>> {
        block_on(self.counts_async())
    }

    /// [`counts`](Self::counts), to be awaited.
    pub async fn counts_async(&mut self) -> Result<Option<Counts>> {
        match self.paths.gpu_in_use() {
            Some(host) => Counts::read((&host.device, &host.queue), &host.renderer, &host.view).await,
            None => Ok(self.paths.cpu.counts().and_then(|(plan, samples)| Counts::of(plan, samples))),
        }
    }
}

impl Counts {
    /// Those of a host's own view, once its frame has been submitted. `None` if that had no density.
    pub async fn read(
        gpu @ (device, _): (&wgpu::Device, &wgpu::Queue),
        renderer: &Renderer,
        view: &View,
    ) -> Result<Option<Self>> {
        let Some((plan, counts)) = view.counts() else { return Ok(None) };
        let size = 4 * u64::from(plan.canvas.element_product());
        let encoder = || device.create_command_encoder(&Default::default());
        let bytes = renderer.errors().catch(|| Ok(Readback::of_buffer(gpu, encoder(), (counts, 0), size)))?;
        Ok(Self::of(plan, bytemuck::pod_collect_to_vec(&bytes.await?)))
    }

    /// From the count of each sample, row by row.
    fn of(plan: &Plan, counts: Vec<u32>) -> Option<Self> {
        let (density, samples, size) = (plan.density?, plan.samples as usize, plan.canvas / plan.samples);
        let (unit, width) = (density.unit(plan.samples) as f32, plan.canvas.x as usize);
        let mut values = vec![0.0; size.element_product() as usize];
        for (pixels, rows) in values.chunks_mut(size.x as usize).zip(counts.chunks(samples * width)) {
            for row in rows.chunks(width) {
                for (pixel, own) in pixels.iter_mut().zip(row.chunks(samples)) {
                    *pixel += unit * own.iter().map(|&count| count as f32).sum::<f32>();
                }
            }
        }
        let (spread, densest) = density_spread(counts);
        Some(Self { size, values, scale: density.scale(plan.samples, spread, densest) })
    }
}
