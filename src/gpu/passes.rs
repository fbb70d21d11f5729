//! Records the compute passes: pose, cull, measure, slice and project. The transform and raster stages
//! run inside the last two.

use encase::ShaderType;

use super::context::Gpu;
use super::job::{Job, projection_key};
use super::keys::Kernel;
use super::overrides::{BatchKey, Sink, SinkKey};
use super::recorder::Recorder;
use super::store::Store;
use super::uniforms::UniformBuffers;
use super::worklist::Run;
use super::workspace::{COUNTERS_BYTES, FRAME_STATE, LIVE, Workspace};
use crate::error::Result;
use crate::plan::{Measured, Plan};
use crate::scene::Layer;

/// Samples that one invocation of `measure_density` reads.
pub(super) const DENSITY_RUN: u32 = 64;

/// What the passes of one frame share.
#[derive(Clone, Copy)]
pub(super) struct Passes<'a> {
    pub gpu: &'a Gpu,
    pub store: &'a Store,
    pub workspace: &'a Workspace,
    pub uniforms: &'a UniformBuffers,
    pub plan: &'a Plan,
    /// Where records go.
    pub output: &'a wgpu::BindGroup,
}

impl Passes<'_> {
    /// Starts a frame.
    pub fn pose(&self, recorder: &mut Recorder) {
        recorder.encoder.clear_buffer(&self.workspace.queue, 0, Some(LIVE));
        let mut pass = self.begin(recorder, "pose", 0);
        let [x, y] = self.gpu.grid(self.store.instance_count());
        pass.set_pipeline(&self.gpu.pipelines.compute(Kernel::SelectInstances));
        pass.set_bind_group(2, self.store.bind_group(), &[]);
        pass.dispatch_workgroups(x, y, 1);
        self.schedule(&mut pass, Kernel::ScheduleHits);
        pass.set_pipeline(&self.gpu.pipelines.compute(Kernel::Pose));
        pass.set_bind_group(2, self.store.bind_group(), &[]);
        pass.dispatch_workgroups_indirect(&self.workspace.arguments, 0);
    }

    /// Takes a layer through the passes. After each batch its records and draw arguments are ready.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        job: &Job,
        mut after_batch: impl FnMut(&mut Recorder) -> Result<()>,
    ) -> Result<()> {
        let (pipelines, one_instance) = (&self.gpu.pipelines, self.store.instance_count() == 1);
        let (label, first, second) = self.kernels(job, one_instance);
        let (first, second) = (pipelines.compute(first), second.map(|kernel| pipelines.compute(kernel)));
        let culls = [
            Kernel::CullGroups { test: job.cull_test(self.plan, true), one_instance },
            Kernel::CullClusters { test: job.cull_test(self.plan, false), one_instance },
        ];
        let culls = culls.map(|kernel| pipelines.compute(kernel));

        pipelines.check()?;
        for run in &self.store.list(job.step.layer).runs {
            self.cull(recorder, job, run, &culls);
            for _ in 0..run.clusters.div_ceil(job.uniforms.batch) {
                let mut pass = self.begin(recorder, label, job.offset);
                self.dispatch_live(&mut pass, run, &first);
                if let Some(on_hits) = &second {
                    self.schedule(&mut pass, Kernel::ScheduleHits);
                    self.dispatch_live(&mut pass, run, on_hits);
                }
                self.schedule(&mut pass, Kernel::ScheduleBatch);
                drop(pass);
                after_batch(recorder)?;
            }
        }
        Ok(())
    }

    /// The label of a job's pass, its kernel over live clusters, and any kernel over the hits of that.
    fn kernels(&self, job: &Job, one_instance: bool) -> (&'static str, Kernel, Option<Kernel>) {
        let (layer, lane_bits, projection) =
            (job.step.layer, job.uniforms.lanes.ilog2(), projection_key(self.plan));
        let prefetch = self.gpu.software && lane_bits < BatchKey::LANE_PER_PRIMITIVE;
        let batch = BatchKey { lane_bits, prefetch, one_instance };
        let sink = SinkKey { batch, sink: job.sink, projection, values: self.plan.has_values };
        let corners = layer.rank().corners() as u32;
        let edges = Kernel::ProjectEdges { sink, trailing: layer == Layer::Trail };
        match job.sink {
            Sink::Measure(measure) => {
                ("measure", Kernel::MeasureClusters { batch, measure, curved: projection.curved }, None)
            }
            _ if layer.is_cut() => {
                ("slice", Kernel::FindHits { batch, corners }, Some(Kernel::CutHits { sink, corners }))
            }
            _ if layer == Layer::Faces => ("project", Kernel::ProjectFaces { one_instance }, None),
            Sink::Raster(_) => ("project + raster", edges, None),
            _ => ("project", edges, None),
        }
    }

    /// Leaves the live clusters of a run listed, and the first batch of them scheduled.
    fn cull(
        &self,
        recorder: &mut Recorder,
        job: &Job,
        run: &Run,
        [groups, clusters]: &[wgpu::ComputePipeline; 2],
    ) {
        recorder.encoder.clear_buffer(&self.workspace.queue, 0, Some(COUNTERS_BYTES));
        let label = if let Sink::Measure(_) = job.sink { "measure" } else { "cull" };
        let mut pass = self.begin(recorder, label, job.offset);
        let [x, y] = self.gpu.grid(run.item_count());
        pass.set_pipeline(groups);
        pass.set_bind_group(2, run.bind_group(), &[]);
        pass.dispatch_workgroups(x, y, 1);
        self.schedule(&mut pass, Kernel::ScheduleGroups);
        self.dispatch_live(&mut pass, run, clusters);
        self.schedule(&mut pass, Kernel::ScheduleBatch);
    }

    /// Finds the typical and the greatest density count, for the composite.
    pub fn measure_density(&self, recorder: &mut Recorder) {
        let threads = self.plan.canvas.element_product().div_ceil(DENSITY_RUN);
        self.dispatch(&mut self.begin(recorder, "measure", 0), Kernel::MeasureDensity, threads);
    }

    /// Ends a band of depth, and stores the depth behind which each tile hides everything.
    pub fn update_tile_depths(&self, recorder: &mut Recorder) {
        let threads = self.plan.tile_counts().element_product();
        self.dispatch(&mut self.begin(recorder, "cull", 0), Kernel::UpdateTileDepths, threads);
    }

    /// Makes what has been measured so far a uniform for the passes that follow.
    pub fn publish_measures(&self, recorder: &mut Recorder) {
        self.schedule(&mut self.begin(recorder, "measure", 0), Kernel::PublishMeasures);
        recorder.encoder.copy_buffer_to_buffer(
            &self.workspace.queue,
            FRAME_STATE,
            &self.uniforms.measured,
            0,
            Measured::min_size().get(),
        );
    }

    /// Leaves draw arguments for all that a job accumulated.
    pub fn schedule_section(&self, recorder: &mut Recorder, job: &Job) {
        self.schedule(&mut self.begin(recorder, "slice", job.offset), Kernel::ScheduleSection);
    }

    pub fn begin<'e>(
        &self,
        recorder: &'e mut Recorder,
        label: &'static str,
        job_offset: u32,
    ) -> wgpu::ComputePass<'e> {
        let mut pass = recorder.compute(label);
        pass.set_bind_group(0, &self.uniforms.bind_group, &[job_offset]);
        pass.set_bind_group(1, &self.workspace.work_group, &[]);
        pass.set_bind_group(3, self.output, &[]);
        pass
    }

    fn schedule(&self, pass: &mut wgpu::ComputePass, kernel: Kernel) {
        self.dispatch(pass, kernel, 1);
    }

    /// Runs a kernel that reads no clusters.
    fn dispatch(&self, pass: &mut wgpu::ComputePass, kernel: Kernel, threads: u32) {
        let [x, y] = self.gpu.grid(threads);
        pass.set_pipeline(&self.gpu.pipelines.compute(kernel));
        pass.set_bind_group(2, &self.workspace.arguments_group, &[]);
        pass.dispatch_workgroups(x, y, 1);
    }

    fn dispatch_live(&self, pass: &mut wgpu::ComputePass, run: &Run, kernel: &wgpu::ComputePipeline) {
        pass.set_pipeline(kernel);
        pass.set_bind_group(2, run.bind_group(), &[]);
        pass.dispatch_workgroups_indirect(&self.workspace.arguments, 0);
    }
}
