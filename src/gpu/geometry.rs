//! The order of a frame that ends in geometry: in a host's section buffer, or a batch at a time.

use super::overrides::Sink;
use super::passes::Passes;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::section::SectionBuffer;
use super::uniforms::UniformBuffers;
use super::workspace::{DRAW_ARGUMENTS, EMITTED};
use crate::error::Result;
use crate::math::Hyperplane;
use crate::plan::{Plan, SectionKind};
use crate::scene::{Layer, Scene};

impl Renderer {
    /// A buffer for a section's primitives. With no capacity it grows to the scene's worst case.
    pub fn create_section_buffer(&self, kind: SectionKind, capacity: Option<u32>) -> Result<SectionBuffer> {
        self.gpu.errors.catch(|| SectionBuffer::new(&self.gpu, self.serial, kind, capacity))
    }

    /// Uploads what has changed, and records the passes that fill a section buffer.
    pub fn prepare_section(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        hyperplane: &Hyperplane,
        section: &mut SectionBuffer,
    ) -> Result<()> {
        self.check_owner(section.renderer, "section buffer")?;
        let plan = Plan::section(scene, hyperplane, section.kind, Some(section.origin))?;
        let step = plan.steps[0];
        let jobs = self.allocating(|renderer| {
            renderer.sync(scene, &plan)?;
            let list = renderer.store.list(step.layer);
            let pieces = if step.layer == Layer::Solids { 2 } else { 1 };
            section.fit(&renderer.gpu, list.clusters() * u64::from(list.fullest) * pieces)?;
            let mut jobs = [renderer.job(scene, &plan, step, Sink::Section)];
            jobs[0].uniforms.capacity = section.capacity();
            renderer.reserve(scene, &plan, &mut jobs, &mut section.uniforms).map(|()| jobs)
        })?;
        let recorder = &mut Recorder { encoder, timer: None };
        let passes =
            Passes { output: &section.output_group, ..self.begin(recorder, &plan, &section.uniforms)? };
        passes.run(recorder, &jobs[0], |_| Ok(()))?;
        passes.schedule_section(recorder, &jobs[0]);
        let (workspace, arguments) = (passes.workspace, section.arguments());
        encoder.copy_buffer_to_buffer(&workspace.arguments, DRAW_ARGUMENTS, arguments, 0, 16);
        encoder.copy_buffer_to_buffer(&workspace.queue, EMITTED, arguments, SectionBuffer::NEEDED_OFFSET, 4);
        Ok(())
    }

    pub(crate) fn create_uniforms(&self) -> UniformBuffers {
        UniformBuffers::new(&self.gpu, None)
    }

    /// Records a plan of geometry alone. `after_batch` gets each batch's vertices, and a buffer and an
    /// offset at which a `u32` counts them. Returns the same for the count of all primitives.
    pub(crate) fn record_geometry(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        plan: &Plan,
        uniforms: &mut UniformBuffers,
        mut after_batch: impl FnMut(&mut Recorder, &wgpu::Buffer, (&wgpu::Buffer, u64)) -> Result<()>,
    ) -> Result<(wgpu::Buffer, u64)> {
        let jobs = self.allocating(|renderer| {
            renderer.sync(scene, plan)?;
            let job = |&step| renderer.job(scene, plan, step, Sink::Vertices);
            let mut jobs: Vec<_> = plan.steps.iter().map(job).collect();
            renderer.reserve(scene, plan, &mut jobs, uniforms).map(|()| jobs)
        })?;
        let passes = self.begin(recorder, plan, uniforms)?;
        let workspace = passes.workspace;
        for job in &jobs {
            passes.run(recorder, job, |recorder| {
                after_batch(recorder, &workspace.records, (&workspace.arguments, DRAW_ARGUMENTS))
            })?;
        }
        Ok((workspace.queue.clone(), EMITTED))
    }
}
