//! The layers that a view draws into, before the composite merges them.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::context::{Gpu, texture};
use super::recorder::Recorder;
use super::uniforms::Uniforms;
use crate::plan::{Pen, Plan};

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
    /// Lines in the rasteriser's words, and their colours in its marks.
    pub rastered: bool,
    pub painted: bool,
    /// Counts in the rasteriser's marks.
    pub density: bool,
    pub glass: bool,
    /// Whether density and glass keep their nearest depth, for the host's depth test.
    pub host_depth: bool,
}

impl Layers {
    pub fn of(plan: &Plan, host_depth: bool) -> Self {
        let rastered = plan.steps.iter().any(|step| step.rastered && step.pen == Pen::Line);
        Self {
            size: plan.canvas,
            tiles: if rastered { plan.tile_counts().element_product() } else { 0 },
            drawn: plan.steps.iter().any(|step| !step.rastered),
            rastered,
            painted: rastered && plan.colored,
            density: plan.steps.iter().any(|step| step.pen == Pen::Density),
            glass: plan.steps.iter().any(|step| step.pen.is_translucent()),
            host_depth,
        }
    }
}

pub(super) struct Canvas {
    pub layers: Layers,
    pub uniforms: Uniforms,
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub glass: wgpu::TextureView,
    pub glass_depth: wgpu::TextureView,
    /// Words and marks.
    plots: [wgpu::Buffer; 2],
    pub composite_group: wgpu::BindGroup,
}

impl Canvas {
    pub fn new(gpu: &Gpu, layers: Layers) -> Self {
        let size = |used: bool| if used { layers.size } else { UVec2::ONE };
        let target = |label, used, format| {
            texture(&gpu.device, label, size(used).into(), format, TextureUsages::RENDER_ATTACHMENT)
        };
        let plot = |label, used, more: u32| {
            let bytes = 4 * u64::from(size(used).element_product() + more);
            gpu.buffer(label, bytes.min(gpu.binding_limit), BufferUsages::STORAGE)
        };
        let plots = [
            plot("words", layers.rastered || (layers.density && layers.host_depth), layers.tiles),
            plot("marks", layers.painted || layers.density, 0),
        ];
        let targets = [
            target("drawn colour", layers.drawn, COLOR_FORMAT),
            target("drawn depth", layers.drawn, DEPTH_FORMAT),
            target("glass", layers.glass, GLASS_FORMAT),
            target("glass depth", layers.glass && layers.host_depth, DEPTH_FORMAT),
        ];
        let uniforms = Uniforms::new(gpu, Some(plots.each_ref()));
        let resources =
            uniforms.bindings(gpu).into_iter().chain(plots.iter().map(wgpu::Buffer::as_entire_binding));
        let composite_group = gpu
            .layouts
            .composite
            .bind(&gpu.device, resources.chain(targets.iter().map(BindingResource::TextureView)));
        let [color, depth, glass, glass_depth] = targets;
        Self { layers, uniforms, color, depth, glass, glass_depth, plots, composite_group }
    }

    pub fn clear(&self, recorder: &mut Recorder) {
        self.plots.iter().for_each(|plot| recorder.encoder.clear_buffer(plot, 0, None));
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
