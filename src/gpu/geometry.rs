//! The order of a frame that ends in geometry: in a host's section buffer, or in parts that are read back.

use super::overrides::Sink;
use super::passes::Passes;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::section::SectionBuffer;
use super::uniforms::UniformBuffers;
use super::workspace::{DRAW, EMITTED};
use crate::error::Result;
use crate::math::Hyperplane;
use crate::plan::{Plan, SectionKind, Step};
use crate::scene::{Layer, Scene};

/// Some of a layer's clusters: those of one run or of all, and of them one in `count`, which is a power of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    run: Option<usize>,
    index: u32,
    count: u32,
}

impl Part {
    /// Into parts that each have about `capacity` of its primitives at most.
    fn split(self, primitives: u32, capacity: u32) -> Vec<Self> {
        let (Self { run, index, count }, ways) =
            (self, primitives.div_ceil(capacity.max(1)).next_power_of_two());
        (0..ways).map(|way| Self { run, index: index + way * count, count: count * ways }).collect()
    }
}

/// Where the vertices of a part will be.
pub(crate) struct Emitted {
    pub vertices: wgpu::Buffer,
    pub corners: u32,
    /// A buffer, and the offset in it of a `u32` that counts the part's primitives.
    pub count: (wgpu::Buffer, u64),
    part: Part,
    runs: usize,
    capacity: u32,
}

impl Emitted {
    /// The smaller parts to try instead, if this many primitives did not fit.
    pub fn retry(&self, primitives: u32) -> Option<Vec<Part>> {
        (primitives > self.capacity).then(|| match self.part.run {
            // However fine, a part of all runs may have a cluster of each.
            None if self.runs > 1 => (0..self.runs).map(|run| Part { run: Some(run), ..self.part }).collect(),
            _ => self.part.split(primitives, self.capacity),
        })
    }
}

impl Renderer {
    /// A buffer for a section's primitives. With no capacity it grows to the scene's worst case, or to all
    /// that the device can bind.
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
            (jobs[0].uniforms.capacity, jobs[0].needs.records) = (section.capacity(), 0);
            renderer.reserve(scene, &plan, &mut jobs, &mut section.uniforms).map(|()| jobs)
        })?;
        let recorder = &mut Recorder::new(encoder, None);
        let passes =
            Passes { output: &section.output_group, ..self.begin(recorder, &plan, &section.uniforms)? };
        passes.run_all(recorder, &jobs[0])?;
        passes.schedule_section(recorder, &jobs[0]);
        let (workspace, arguments) = (passes.workspace, section.arguments());
        encoder.copy_buffer_to_buffer(&workspace.arguments, DRAW, arguments, 0, 16);
        encoder.copy_buffer_to_buffer(&workspace.queue, EMITTED, arguments, SectionBuffer::NEEDED_OFFSET, 4);
        section.watch(&self.gpu, encoder);
        Ok(())
    }

    pub(crate) fn create_uniforms(&self) -> UniformBuffers {
        UniformBuffers::new(&self.gpu, None)
    }

    /// The parts to try first for a step that has been uploaded. Only the size of a cut is not known ahead.
    pub(crate) fn parts_of(&self, scene: &Scene, plan: &Plan, step: Step) -> Vec<Part> {
        let known = if step.layer.is_cut() { 0.0 } else { step.count };
        let capacity = self.job(scene, plan, step, Sink::Section).uniforms.capacity;
        Part { run: None, index: 0, count: 1 }.split(known as u32, capacity)
    }

    /// Records a part of one step of a plan of geometry alone.
    pub(crate) fn record_geometry(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        plan: &Plan,
        (step, part): (Step, Part),
        uniforms: &mut UniformBuffers,
    ) -> Result<Emitted> {
        let [job] = self.allocating(|renderer| {
            renderer.sync(scene, plan)?;
            let mut jobs = [renderer.job(scene, plan, step, Sink::Section).part(part.index, part.count)];
            renderer.reserve(scene, plan, &mut jobs, uniforms).map(|()| jobs)
        })?;
        let passes = self.begin(recorder, plan, uniforms)?;
        match part.run {
            Some(run) => passes.run(recorder, &job, &passes.runs(&job)[run])?,
            None => passes.run_all(recorder, &job)?,
        }
        Ok(Emitted {
            vertices: passes.workspace.records.clone(),
            corners: job.uniforms.vertices_per_record,
            count: (passes.workspace.queue.clone(), EMITTED),
            part,
            runs: passes.runs(&job).len(),
            capacity: job.uniforms.capacity,
        })
    }
}
