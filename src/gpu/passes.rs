//! Records the compute passes: pose, measure, cull, slice and project. The transform and raster stages
//! run inside the last two.

use encase::ShaderType;

use super::context::{Gpu, WORKGROUP};
use super::job::{Job, projection_key};
use super::keys::Kernel;
use super::overrides::{LaneKey, Measure, Sink, SinkKey};
use super::recorder::{ComputePass, Recorder};
use super::store::Store;
use super::uniforms::UniformBuffers;
use super::worklist::Run;
use super::workspace::{DISPATCH, FRAME_STATE, LIVE, OVERFLOW_DISPATCH, Workspace};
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

impl<'a> Passes<'a> {
    /// Starts a frame.
    pub fn pose(&self, recorder: &mut Recorder) {
        recorder.encoder.clear_buffer(&self.workspace.queue, 0, Some(LIVE));
        let mut pass = self.begin(recorder, "pose", 0);
        pass.set_pipeline(&self.gpu.pipelines.compute(Kernel::Pose));
        pass.set_bind_group(2, self.store.bind_group(), &[]);
        pass.dispatch(self.gpu.grid(self.store.instance_count()));
    }

    pub fn runs(&self, job: &Job) -> &'a [Run] {
        &self.store.list(job.step.layer).runs
    }

    /// Takes every run of a job's layer to its sink.
    pub fn run_all(&self, recorder: &mut Recorder, job: &Job) -> Result<()> {
        match job.sink {
            Sink::Measure(measure) => self.measure(recorder, job, measure),
            _ => self.runs(job).iter().try_for_each(|run| self.run(recorder, job, run)),
        }
    }

    /// Culls one run, and slices or projects what is left. Any records and their draw arguments are then ready.
    pub fn run(&self, recorder: &mut Recorder, job: &Job, run: &Run) -> Result<()> {
        let (pipelines, lanes) = (&self.gpu.pipelines, self.lanes(self.gpu.tuning.group_lane_bits));
        let cull = pipelines.compute(Kernel::Cull { lanes, test: job.cull_test(self.plan) });
        let (label, kernels) = self.kernels(job);
        let [on_clusters, on_hits, on_candidates] = kernels.map(|kernel| Some(pipelines.compute(kernel?)));
        pipelines.check()?;

        let mut pass = self.begin(recorder, "cull", job.offset);
        pass.set_pipeline(&cull);
        pass.set_bind_group(2, run.bind_group(), &[]);
        pass.dispatch(self.gpu.grid(run.item_count() << lanes.bits));
        self.schedule(&mut pass, Kernel::ScheduleClusters);
        drop(pass);

        let mut pass = self.begin(recorder, label, job.offset);
        let dispatch = |pass: &mut ComputePass, pipeline: &Option<wgpu::ComputePipeline>, arguments| {
            if let Some(pipeline) = pipeline {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(2, run.bind_group(), &[]);
                pass.dispatch_indirect(&self.workspace.arguments, arguments);
            }
        };
        dispatch(&mut pass, &on_clusters, DISPATCH);
        if on_hits.is_some() {
            self.schedule(&mut pass, Kernel::ScheduleHits);
        }
        dispatch(&mut pass, &on_hits, DISPATCH);
        dispatch(&mut pass, &on_candidates, OVERFLOW_DISPATCH);
        if job.sink.is_drawn() || job.sink == Sink::Section {
            self.schedule(&mut pass, Kernel::ScheduleDraw);
        }
        Ok(())
    }

    /// The label of a job's pass, and its kernels: over live clusters, over the hits of that, and over every
    /// candidate for a hit.
    fn kernels(&self, job: &Job) -> (&'static str, [Option<Kernel>; 3]) {
        let (layer, lanes) = (job.step.layer, self.lanes(job.uniforms.lanes.ilog2()));
        let (projection, values) = (projection_key(self.plan), self.plan.has_values);
        let hues = matches!(job.sink, Sink::Raster(_)) && self.plan.hue_words() != 0;
        let sink = SinkKey { lanes, sink: job.sink, projection, values, hues };
        let corners = layer.rank().corners() as u32;
        let alone = |kernel| [Some(kernel), None, None];
        let edges = Kernel::ProjectEdges { sink, trailing: layer == Layer::Trail };
        match job.sink {
            _ if layer.is_cut() => {
                let candidates = job.hits_may_overflow.then_some(Kernel::CutCandidates { sink, corners });
                let hits = Kernel::CutHits { sink, corners };
                ("slice", [Some(Kernel::FindHits { lanes, corners }), Some(hits), candidates])
            }
            _ if matches!(layer, Layer::Faces | Layer::Cells) => {
                ("project", alone(Kernel::ProjectFaces { sink }))
            }
            Sink::Raster(_) => ("project + raster", alone(edges)),
            _ => ("project", alone(edges)),
        }
    }

    fn lanes(&self, bits: u32) -> LaneKey {
        LaneKey { bits, one_instance: self.store.instance_count() == 1 }
    }

    fn measure(&self, recorder: &mut Recorder, job: &Job, measure: Measure) -> Result<()> {
        let (lanes, curved) = (self.lanes(self.gpu.tuning.group_lane_bits), self.plan.curved());
        let pipeline = self.gpu.pipelines.compute(Kernel::MeasureGroups { lanes, measure, curved });
        self.gpu.pipelines.check()?;
        let mut pass = self.begin(recorder, "measure", job.offset);
        pass.set_pipeline(&pipeline);
        for run in self.runs(job) {
            pass.set_bind_group(2, run.bind_group(), &[]);
            pass.dispatch(self.gpu.grid(run.item_count().next_multiple_of(WORKGROUP) << lanes.bits));
        }
        Ok(())
    }

    /// Finds the typical and the greatest density count, for the composite.
    pub fn measure_density(&self, recorder: &mut Recorder) {
        let threads = self.plan.canvas.element_product().div_ceil(DENSITY_RUN);
        self.dispatch(&mut self.begin(recorder, "measure", 0), Kernel::MeasureDensity, threads);
    }

    /// Ends a band of depth, and stores the depth behind which each tile hides everything.
    pub fn update_tile_depths(&self, recorder: &mut Recorder, job: &Job, drawn_depth: &wgpu::BindGroup) {
        let mut pass = self.begin(recorder, "cull", 0);
        pass.set_pipeline(
            &self.gpu.pipelines.compute(Kernel::UpdateTileDepths { drawn: job.sink.is_drawn() }),
        );
        pass.set_bind_group(2, drawn_depth, &[]);
        pass.dispatch(self.gpu.grid(self.plan.tile_counts().element_product()));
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
    ) -> ComputePass<'e> {
        let mut pass = recorder.compute(label);
        pass.set_bind_group(0, &self.uniforms.bind_group, &[job_offset]);
        pass.set_bind_group(1, &self.workspace.work_group, &[]);
        pass.set_bind_group(3, self.output, &[]);
        pass
    }

    fn schedule(&self, pass: &mut ComputePass, kernel: Kernel) {
        self.dispatch(pass, kernel, 1);
    }

    /// Runs a kernel that reads no clusters.
    fn dispatch(&self, pass: &mut ComputePass, kernel: Kernel, threads: u32) {
        pass.set_pipeline(&self.gpu.pipelines.compute(kernel));
        pass.set_bind_group(2, &self.workspace.arguments_group, &[]);
        pass.dispatch(self.gpu.grid(threads));
    }
}
