//! The indirect draws of what the slice and project passes appended.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites, CompareFunction};

use super::canvas::{COLOR_FORMAT, Canvas, DEPTH_FORMAT, GLASS_FORMAT};
use super::job::{Job, projection_key};
use super::keys::Program;
use super::passes::Passes;
use super::pipelines::RenderKey;
use super::recorder::Recorder;
use super::workspace::DRAW_ARGUMENTS;
use crate::plan::DrawMode;

/// Draws each batch of one job.
pub(super) struct Draw<'a> {
    passes: Passes<'a>,
    job_offset: u32,
    /// A pipeline with its colour and depth attachments.
    draws: Vec<(wgpu::RenderPipeline, Option<&'a wgpu::TextureView>, &'a wgpu::TextureView)>,
}

impl<'a> Draw<'a> {
    pub fn new(passes: Passes<'a>, canvas: &'a Canvas, job: &Job) -> Self {
        let (mode, attachments) = (job.step.mode, canvas.attachments);
        let (projection, behind_raster) = (projection_key(passes.plan), attachments.raster_depth);
        let program = match mode {
            DrawMode::Line => Program::Lines,
            DrawMode::Density => Program::Density { keep_nearest: attachments.host_depth },
            DrawMode::Tube => Program::Tubes,
            DrawMode::Glow => Program::Glow { behind_raster },
            DrawMode::Surface | DrawMode::Geometry => Program::Surfaces(projection),
            DrawMode::Glass => Program::Glass { projection, behind_raster },
        };
        let add = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let (format, target) =
            if mode.is_translucent() { (GLASS_FORMAT, &canvas.glass) } else { (COLOR_FORMAT, &canvas.color) };
        let key = RenderKey {
            program,
            color: Some(wgpu::ColorTargetState {
                format,
                blend: mode.is_translucent().then_some(wgpu::BlendState { color: add, alpha: add }),
                write_mask: if mode == DrawMode::Density { ColorWrites::empty() } else { ColorWrites::ALL },
            }),
            depth: Some(match mode {
                DrawMode::Density => depth_state(DEPTH_FORMAT, CompareFunction::Always, false),
                _ => depth_state(DEPTH_FORMAT, CompareFunction::GreaterEqual, !mode.is_translucent()),
            }),
            samples: 1,
        };
        let mut draws = vec![(passes.gpu.pipelines.render(key.clone()), Some(target), &canvas.depth)];
        if mode.is_translucent() && attachments.host_depth {
            let nearest = RenderKey {
                color: None,
                depth: Some(depth_state(DEPTH_FORMAT, CompareFunction::GreaterEqual, true)),
                ..key
            };
            draws.push((passes.gpu.pipelines.render(nearest), None, &canvas.glass_depth));
        }
        Self { passes, job_offset: job.offset, draws }
    }

    pub fn record(&self, recorder: &mut Recorder) {
        for (pipeline, color, depth) in &self.draws {
            let mut pass = recorder.render("draw", color.map(|color| (color, None)), Some((depth, None)));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.passes.uniforms.bind_group, &[self.job_offset]);
            pass.set_bind_group(1, &self.passes.workspace.input_group, &[]);
            pass.draw_indirect(&self.passes.workspace.arguments, DRAW_ARGUMENTS);
        }
    }
}

pub(super) fn depth_state(
    format: wgpu::TextureFormat,
    compare: CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
