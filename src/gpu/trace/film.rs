//! Where samples add up, and the textures that show them.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use crate::gpu::context::{Gpu, texture};
use crate::plan::CanvasLimits;

/// Pixels along each side of a workgroup, as in `trace.wgsl`.
pub(super) const TILE: u32 = 8;
const SUM_BYTES: u64 = 16;

pub(super) struct Film {
    size: UVec2,
    pub picture: wgpu::TextureView,
    pub distances: wgpu::TextureView,
    pub counters: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
}

impl Film {
    /// Keeps the old one if it has this size.
    pub fn fit(gpu: &Gpu, old: Option<Self>, size: UVec2) -> Self {
        old.filter(|old| old.size == size).unwrap_or_else(|| {
            let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
            let picture =
                texture(&gpu.device, "traced picture", size.into(), TextureFormat::Rgba8Unorm, usage);
            let distances =
                texture(&gpu.device, "traced distances", size.into(), TextureFormat::R32Float, usage);
            let sums =
                gpu.buffer("sums", SUM_BYTES * u64::from(size.element_product()), BufferUsages::STORAGE);
            let counters = gpu.buffer("counters", 8, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let buffers = [&sums, &counters].map(wgpu::Buffer::as_entire_binding);
            let textures = [&picture, &distances].map(BindingResource::TextureView);
            let bind_group = gpu.layouts.film.bind(&gpu.device, buffers.into_iter().chain(textures));
            Self { size, picture, distances, counters, bind_group }
        })
    }
}

pub(super) fn limits(gpu: &Gpu) -> CanvasLimits {
    CanvasLimits { samples: gpu.binding_limit / SUM_BYTES, ..gpu.canvas_limits }
}

pub(super) fn tile_count(size: UVec2) -> u64 {
    u64::from(size.x.div_ceil(TILE)) * u64::from(size.y.div_ceil(TILE))
}
