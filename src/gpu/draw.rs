//! The indirect draws of what the slice and project passes appended.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites, CompareFunction};

use super::canvas::{COLOR_FORMAT, Canvas, DEPTH_FORMAT, GLASS_FORMAT};
use super::job::{Job, projection_key};
use super::keys::{Material, Program};
use super::overrides::{OverflowKey, Sink};
use super::passes::Passes;
use super::pipelines::RenderKey;
use super::recorder::Recorder;
use super::workspace::{DRAW, OVERFLOW_DRAW};
use crate::error::Result;
use crate::plan::DrawMode;
use crate::scene::Layer;

/// Draws each run of one job.
pub(super) struct Draw<'a> {
    passes: Passes<'a>,
    job: &'a Job,
    targets: Vec<Target<'a>>,
}

/// The attachments of one render pass, with the pipelines that draw into them.
struct Target<'a> {
    color: Option<&'a wgpu::TextureView>,
    depth: &'a wgpu::TextureView,
    records: wgpu::RenderPipeline,
    overflow: Option<wgpu::RenderPipeline>,
}

impl<'a> Draw<'a> {
    pub fn new(passes: Passes<'a>, canvas: &'a Canvas, job: &'a Job) -> Self {
        let (mode, layer, attachments) = (job.step.mode, job.step.layer, canvas.attachments);
        let (projection, behind_raster) = (projection_key(passes.plan), attachments.raster_depth);
        let listed = matches!(job.sink, Sink::LineList { .. });
        let classes = passes.plan.view.colors.class_slots != 0 && layer == Layer::Solids;
        let material = match mode {
            DrawMode::Line => Material::Lines { listed },
            DrawMode::Density => Material::Density {
                listed,
                keep_nearest: attachments.host_depth,
                hues: attachments.hue_words != 0,
            },
            DrawMode::Tube => Material::Tubes,
            DrawMode::Glow => Material::Glow { behind_raster },
            DrawMode::Surface | DrawMode::Geometry => Material::Surfaces { projection, classes },
            DrawMode::Glass => Material::Glass { projection, classes, behind_raster },
        };
        let overflow = job.records_may_overflow.then_some(OverflowKey {
            cut_corners: layer.is_cut().then_some(layer.rank().corners() as u32),
            trailing: layer == Layer::Trail,
            projection,
            values: passes.plan.has_values,
        });
        let add = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let (format, color) =
            if mode.is_translucent() { (GLASS_FORMAT, &canvas.glass) } else { (COLOR_FORMAT, &canvas.color) };
        let key = RenderKey {
            program: Program::Records(material),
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
        let pipelines = &passes.gpu.pipelines;
        let target = |key: RenderKey, color, depth| Target {
            color,
            depth,
            overflow: overflow.map(|overflow| {
                pipelines.render(RenderKey { program: Program::Overflow(material, overflow), ..key.clone() })
            }),
            records: pipelines.render(key),
        };
        let mut targets = vec![target(key.clone(), Some(color), &canvas.depth)];
        if mode.is_translucent() && attachments.host_depth {
            let depth = Some(depth_state(DEPTH_FORMAT, CompareFunction::GreaterEqual, true));
            targets.push(target(RenderKey { color: None, depth, ..key }, None, &canvas.glass_depth));
        }
        Self { passes, job, targets }
    }

    /// Takes each run through the compute passes, and draws it before the next reuses the append buffer.
    pub fn record(&self, recorder: &mut Recorder) -> Result<()> {
        let workspace = self.passes.workspace;
        for run in self.passes.runs(self.job) {
            self.passes.run(recorder, self.job, run)?;
            for Target { color, depth, records, overflow } in &self.targets {
                let mut pass = recorder.render("draw", color.map(|color| (color, None)), Some((depth, None)));
                pass.set_pipeline(records);
                pass.set_bind_group(0, &self.passes.uniforms.bind_group, &[self.job.offset]);
                pass.set_bind_group(1, &workspace.input_group, &[]);
                pass.set_vertex_buffer(0, workspace.records.slice(..));
                pass.draw_indirect(&workspace.arguments, DRAW);
                if let Some(overflow) = overflow {
                    pass.set_pipeline(overflow);
                    pass.set_bind_group(1, &workspace.overflow_group, &[]);
                    pass.set_bind_group(2, run.bind_group(), &[]);
                    pass.draw_indirect(&workspace.arguments, OVERFLOW_DRAW);
                }
            }
        }
        Ok(())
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
