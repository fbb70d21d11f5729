//! The attachments that a view draws into, before the composite merges them.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::context::{Gpu, texture};
use super::overrides::Attachments;
use super::recorder::Recorder;
use super::uniforms::UniformBuffers;
use crate::plan::{DrawMode, Plan};

pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const GLASS_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

impl Attachments {
    pub fn of(plan: &Plan, host_depth: bool) -> Self {
        let raster_depth = plan.steps.iter().any(|step| step.rastered && step.mode == DrawMode::Line);
        Self {
            drawn: plan.steps.iter().any(|step| !step.rastered),
            raster_depth,
            listed_lines: plan.steps.iter().any(|step| step.mode == DrawMode::Line && step.is_crowded())
                && plan.steps.iter().all(|step| !step.rastered && step.mode != DrawMode::Density),
            raster_color: raster_depth && plan.colored,
            density: plan.steps.iter().any(|step| step.mode == DrawMode::Density),
            hue_words: plan.hue_words(),
            glass: plan.steps.iter().any(|step| step.mode.is_translucent()),
            host_depth,
        }
    }
}

pub(super) struct Canvas {
    pub size: UVec2,
    pub attachments: Attachments,
    pub uniforms: UniformBuffers,
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub glass: wgpu::TextureView,
    pub glass_depth: wgpu::TextureView,
    /// The depth buffer and the accumulation buffer.
    raster_buffers: [wgpu::Buffer; 2],
    pub composite_group: wgpu::BindGroup,
    pub drawn_depth_group: wgpu::BindGroup,
}

impl Canvas {
    pub fn new(gpu: &Gpu, plan: &Plan, attachments: Attachments) -> Self {
        let culls_lines = attachments.raster_depth || attachments.listed_lines;
        let tiles = if culls_lines { plan.tile_counts().element_product() } else { 0 };
        let size = |used: bool| if used { plan.canvas } else { UVec2::ONE };
        let target = |label, used, format| {
            texture(&gpu.device, label, size(used).into(), format, TextureUsages::RENDER_ATTACHMENT)
        };
        let raster_buffer = |label, used, more: u32| {
            let bytes = 4 * u64::from(size(used).element_product() + more);
            gpu.buffer(label, bytes.min(gpu.binding_limit), BufferUsages::STORAGE | BufferUsages::COPY_SRC)
        };
        let raster_buffers = [
            raster_buffer(
                "depth buffer",
                culls_lines || (attachments.density && attachments.host_depth),
                tiles,
            ),
            raster_buffer(
                "accumulation buffer",
                attachments.raster_color || attachments.density,
                attachments.hue_words * plan.canvas.element_product(),
            ),
        ];
        let targets = [
            target("drawn colour", attachments.drawn, COLOR_FORMAT),
            target("drawn depth", attachments.drawn, DEPTH_FORMAT),
            target("glass", attachments.glass, GLASS_FORMAT),
            target("glass depth", attachments.glass && attachments.host_depth, DEPTH_FORMAT),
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
        Self {
            drawn_depth_group: gpu
                .layouts
                .drawn_depth
                .bind(&gpu.device, [BindingResource::TextureView(&depth)]),
            size: plan.canvas,
            attachments,
            uniforms,
            color,
            depth,
            glass,
            glass_depth,
            raster_buffers,
            composite_group,
        }
    }

    pub fn accumulation(&self) -> &wgpu::Buffer {
        &self.raster_buffers[1]
    }

    pub fn destroy(&self) {
        self.raster_buffers.iter().for_each(wgpu::Buffer::destroy);
        for attachment in [&self.color, &self.depth, &self.glass, &self.glass_depth] {
            attachment.texture().destroy();
        }
    }

    pub fn clear(&self, recorder: &mut Recorder) {
        self.raster_buffers.iter().for_each(|buffer| recorder.encoder.clear_buffer(buffer, 0, None));
        let (nothing, farthest) = (Some(wgpu::Color::TRANSPARENT), Some(0.0));
        if self.attachments.drawn {
            recorder.render("clear", Some((&self.color, nothing)), Some((&self.depth, farthest)));
        }
        if self.attachments.glass {
            recorder.render(
                "clear",
                Some((&self.glass, nothing)),
                self.attachments.host_depth.then_some((&self.glass_depth, farthest)),
            );
        }
    }
}
