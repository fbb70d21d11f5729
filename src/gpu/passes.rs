//! Records the compute passes: pose, cull, measure, slice and project. The transform and raster stages
//! run inside the last two.

use encase::ShaderType;

use super::context::Gpu;
use super::job::{Job, Task};
use super::layouts::Layout;
use super::pipelines::Overrides;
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
    /// Whether the host tests what is drawn against a depth buffer.
    pub host_depth: bool,
}

impl Passes<'_> {
    /// Starts a frame.
    pub fn pose(&self, recorder: &mut Recorder) {
        recorder.encoder.clear_buffer(&self.workspace.queue, 0, Some(LIVE));
        let mut pass = self.begin(recorder, "pose", 0);
        let [x, y] = self.gpu.grid(self.store.instance_count());
        pass.set_pipeline(&self.gpu.compute_pipeline(Layout::Pose, "select_instances", Vec::new()));
        pass.set_bind_group(2, self.store.bind_group(), &[]);
        pass.dispatch_workgroups(x, y, 1);
        self.schedule(&mut pass, "schedule_hits");
        pass.set_pipeline(&self.gpu.compute_pipeline(Layout::Pose, "pose", Vec::new()));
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
        let kernel = |entry, mut overrides: Overrides| {
            overrides.extend([
                ("LANE_BITS", job.uniforms.lanes.ilog2()),
                ("PREFETCH", (self.gpu.software && job.uniforms.lanes < 64).into()),
                ("ONE_INSTANCE", (self.store.instance_count() == 1).into()),
            ]);
            self.gpu.compute_pipeline(Layout::Clusters, entry, overrides)
        };
        let sink = |entry| kernel(entry, job.sink_overrides(self.plan, self.host_depth));
        let (label, kernels) = match (job.task, job.step.layer) {
            (Task::Measure(_), _) => {
                ("measure", vec![kernel("measure_clusters", job.cull_overrides(self.plan, false))])
            }
            (_, layer) if layer.is_cut() => {
                let corners = vec![("CORNERS", job.step.layer.rank().corners() as u32)];
                ("slice", vec![kernel("find_hits", corners), sink("cut_hits")])
            }
            (_, Layer::Faces) => ("project", vec![sink("project_faces")]),
            (Task::Raster, _) => ("project + raster", vec![sink("project_edges")]),
            _ => ("project", vec![sink("project_edges")]),
        };
        let culls = [("cull_groups", true), ("cull_clusters", false)]
            .map(|(entry, groups)| kernel(entry, job.cull_overrides(self.plan, groups)));

        self.gpu.pipelines.check()?;
        for run in &self.store.list(job.step.layer).runs {
            self.cull(recorder, job, run, &culls);
            for _ in 0..run.clusters.div_ceil(job.uniforms.batch) {
                let mut pass = self.begin(recorder, label, job.offset);
                self.dispatch_live(&mut pass, run, &kernels[0]);
                if let Some(cut_hits) = kernels.get(1) {
                    self.schedule(&mut pass, "schedule_hits");
                    self.dispatch_live(&mut pass, run, cut_hits);
                }
                self.schedule(&mut pass, "schedule_batch");
                drop(pass);
                after_batch(recorder)?;
            }
        }
        Ok(())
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
        let mut pass = self.begin(
            recorder,
            if let Task::Measure(_) = job.task { "measure" } else { "cull" },
            job.offset,
        );
        let [x, y] = self.gpu.grid(run.item_count());
        pass.set_pipeline(groups);
        pass.set_bind_group(2, run.bind_group(), &[]);
        pass.dispatch_workgroups(x, y, 1);
        self.schedule(&mut pass, "schedule_groups");
        self.dispatch_live(&mut pass, run, clusters);
        self.schedule(&mut pass, "schedule_batch");
    }

    /// Finds the typical and the greatest density count, for the composite.
    pub fn measure_density(&self, recorder: &mut Recorder) {
        let threads = self.plan.canvas.element_product().div_ceil(DENSITY_RUN);
        self.dispatch(&mut self.begin(recorder, "measure", 0), "measure_density", threads);
    }

    /// Ends a band of depth, and notes what the lines so far hide.
    pub fn update_tile_depths(&self, recorder: &mut Recorder) {
        let threads = self.plan.tile_counts().element_product();
        self.dispatch(&mut self.begin(recorder, "cull", 0), "update_tile_depths", threads);
    }

    /// Makes what has been measured so far a uniform for the passes that follow.
    pub fn publish_measures(&self, recorder: &mut Recorder) {
        self.schedule(&mut self.begin(recorder, "measure", 0), "publish_measures");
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
        self.schedule(&mut self.begin(recorder, "slice", job.offset), "schedule_section");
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

    fn schedule(&self, pass: &mut wgpu::ComputePass, entry: &'static str) {
        self.dispatch(pass, entry, 1);
    }

    /// Runs a kernel that reads no clusters.
    fn dispatch(&self, pass: &mut wgpu::ComputePass, entry: &'static str, threads: u32) {
        let [x, y] = self.gpu.grid(threads);
        pass.set_pipeline(&self.gpu.compute_pipeline(Layout::Schedule, entry, Vec::new()));
        pass.set_bind_group(2, &self.workspace.arguments_group, &[]);
        pass.dispatch_workgroups(x, y, 1);
    }

    fn dispatch_live(&self, pass: &mut wgpu::ComputePass, run: &Run, kernel: &wgpu::ComputePipeline) {
        pass.set_pipeline(kernel);
        pass.set_bind_group(2, run.bind_group(), &[]);
        pass.dispatch_workgroups_indirect(&self.workspace.arguments, 0);
    }
}
