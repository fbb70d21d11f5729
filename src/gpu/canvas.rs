//! The layers that a view draws into, before the composite merges them.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::context::{Gpu, texture};
use super::recorder::Recorder;
use super::uniforms::UniformBuffers;
use crate::plan::{DrawMode, Plan};

pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const GLASS_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// Which layers a frame has. The others take no memory and no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layers {
    pub size: UVec2,
    /// For occlusion culling.
    pub tiles: u32,
    /// Colour and depth, from indirect draws.
    pub drawn: bool,
    /// Lines in the rasteriser's depth buffer, and their colours in its accumulation buffer.
    pub rastered: bool,
    pub raster_color: bool,
    /// Counts in the accumulation buffer.
    pub density: bool,
    pub glass: bool,
    /// Whether density and glass keep their nearest depth, for the host's depth test.
    pub host_depth: bool,
}

impl Layers {
    pub fn of(plan: &Plan, host_depth: bool) -> Self {
        let rastered = plan.steps.iter().any(|step| step.rastered && step.mode == DrawMode::Line);
        Self {
            size: plan.canvas,
            tiles: if rastered { plan.tile_counts().element_product() } else { 0 },
            drawn: plan.steps.iter().any(|step| !step.rastered),
            rastered,
            raster_color: rastered && plan.colored,
            density: plan.steps.iter().any(|step| step.mode == DrawMode::Density),
            glass: plan.steps.iter().any(|step| step.mode.is_translucent()),
            host_depth,
        }
    }
}

pub(super) struct Canvas {
    pub layers: Layers,
    pub uniforms: UniformBuffers,
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub glass: wgpu::TextureView,
    pub glass_depth: wgpu::TextureView,
    /// The depth buffer and the accumulation buffer.
    raster_buffers: [wgpu::Buffer; 2],
    pub composite_group: wgpu::BindGroup,
}

impl Canvas {
    pub fn new(gpu: &Gpu, layers: Layers) -> Self {
        let size = |used: bool| if used { layers.size } else { UVec2::ONE };
        let target = |label, used, format| {
            texture(&gpu.device, label, size(used).into(), format, TextureUsages::RENDER_ATTACHMENT)
        };
        let raster_buffer = |label, used, more: u32| {
            let bytes = 4 * u64::from(size(used).element_product() + more);
            gpu.buffer(label, bytes.min(gpu.binding_limit), BufferUsages::STORAGE)
        };
        let raster_buffers = [
            raster_buffer(
                "depth buffer",
                layers.rastered || (layers.density && layers.host_depth),
                layers.tiles,
            ),
            raster_buffer("accumulation buffer", layers.raster_color || layers.density, 0),
        ];
        let targets = [
            target("drawn colour", layers.drawn, COLOR_FORMAT),
            target("drawn depth", layers.drawn, DEPTH_FORMAT),
            target("glass", layers.glass, GLASS_FORMAT),
            target("glass depth", layers.glass && layers.host_depth, DEPTH_FORMAT),
        ];
        let uniforms = UniformBuffers::new(gpu, Some(raster_buffers.each_ref()));
        let resources = uniforms
            .bindings(gpu)
            .into_iter()
            .chain(raster_buffers.iter().map(wgpu::Buffer::as_entire_binding));
        let composite_group = gpu
            .layouts
            .composite
            .bind(&gpu.device, resources.chain(targets.iter().map(BindingResource::TextureView)));
        let [color, depth, glass, glass_depth] = targets;
        Self { layers, uniforms, color, depth, glass, glass_depth, raster_buffers, composite_group }
    }

    pub fn clear(&self, recorder: &mut Recorder) {
        self.raster_buffers
            .iter()
            .for_each(|raster_buffer| recorder.encoder.clear_buffer(raster_buffer, 0, None));
        let (nothing, farthest) = (Some(wgpu::Color::TRANSPARENT), Some(0.0));
        if self.layers.drawn {
            recorder.render("clear", Some((&self.color, nothing)), Some((&self.depth, farthest)));
        }
        if self.layers.glass {
            recorder.render(
                "clear",
                Some((&self.glass, nothing)),
                self.layers.host_depth.then_some((&self.glass_depth, farthest)),
            );
        }
    }
}
