//! The one draw that goes into the host's pass.

use wgpu::{CompareFunction, TextureFormat};

use super::canvas::Canvas;
use super::context::Gpu;
use super::draw::depth_state;
use super::job::Job;
use super::keys::Program;
use super::pipelines::RenderKey;
use super::target::Target;
use crate::plan::{DrawMode, Plan};

pub(super) struct Composite {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    /// Of the job whose parameters colour the rasteriser's buffers.
    job_offset: u32,
}

impl Composite {
    pub fn new(gpu: &Gpu, target: &Target, canvas: &Canvas, plan: &Plan, jobs: &[Job]) -> Self {
        let is_float = matches!(
            target.format,
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat
        );
        let (reversed_z, linear) = (target.reversed_z, is_float || target.format.is_srgb());
        // Where the host's format cannot blend, pixels that are touched at all are replaced.
        let features = target.format.guaranteed_format_features(gpu.device.features());
        let blends = features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
        let compare = if reversed_z { CompareFunction::GreaterEqual } else { CompareFunction::LessEqual };
        let pipeline = gpu.pipelines.render(RenderKey {
            program: Program::Composite {
                attachments: canvas.attachments,
                samples: plan.samples,
                reversed_z,
                linear,
            },
            color: Some(wgpu::ColorTargetState {
                blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..target.format.into()
            }),
            depth: target.depth.map(|format| depth_state(format, compare, true)),
            samples: target.samples,
        });
        let rastered = jobs.iter().find(|job| job.step.rastered || job.step.mode == DrawMode::Density);
        Self {
            pipeline,
            bind_group: canvas.composite_group.clone(),
            job_offset: rastered.map_or(0, |job| job.offset),
        }
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[self.job_offset]);
        pass.draw(0..3, 0..1);
    }
}
