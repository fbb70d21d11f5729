//! The renderer that a host embeds: the order of a frame.

use super::canvas::{Canvas, Layers};
use super::composite::Composite;
use super::context::{Gpu, catching};
use super::draw::Draw;
use super::job::{Job, Measure, Task};
use super::passes::Passes;
use super::probe::{Probe, Probes};
use super::recorder::Recorder;
use super::refit::Moving;
use super::section::SectionBuffer;
use super::store::Store;
use super::uniforms::Uniforms;
use super::view::{Target, View};
use super::workspace::{DRAW_ARGUMENTS, EMITTED, Needs, POSE_BYTES, Workspace};
use crate::error::{Error, Result, ensure};
use crate::math::Hyperplane;
use crate::plan::{Pen, Plan, Role, SectionKind, Step};
use crate::scene::{Frame, MeshId, Scene, next_serial};

/// Draws scenes on a host's device, as wgpu middleware: the host owns the encoder and the pass, and
/// nothing here submits, polls or waits.
///
/// A renderer keeps the GPU's copy of one scene at a time, so use one renderer for each scene. Changes
/// reach the GPU through the queue, ahead of the host's next submission: every view in one submission
/// sees the scene as the last `prepare` did.
pub struct Renderer {
    pub(super) serial: u64,
    pub(super) gpu: Gpu,
    pub(super) store: Store,
    workspace: Option<Workspace>,
}

impl Renderer {
    /// Fails if the device lacks compute shaders, or has limits below what the passes need. wgpu's
    /// default limits are enough, and no optional feature is used.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let gpu = catching(device, || Gpu::new(device, queue))?;
        Ok(Self { serial: next_serial(), gpu, store: Store::new(), workspace: None })
    }

    /// A view for this renderer. It takes memory from its first `prepare` on.
    pub fn create_view(&self, target: Target) -> View {
        View { target, renderer: self.serial, canvas: None, composite: None, probes: Probes::default() }
    }

    /// Uploads what has changed, and records every pass of a frame into the view's own colour and depth.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame,
        view: &mut View,
    ) -> Result<()> {
        self.record_frame(&mut Recorder { encoder, timer: None }, scene, frame, view)
    }

    /// Draws a prepared view over the pass's viewport, in one draw. Call it after the host's opaque
    /// geometry, since it blends. It replaces the pass's pipeline and first bind group.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) -> Result<()> {
        self.check_owner(view.renderer, "view")?;
        view.composite
            .as_ref()
            .ok_or_else(|| Error::Invalid("the view must be prepared before it is rendered".into()))?
            .record(pass);
        Ok(())
    }

    /// A buffer for a section's primitives. With no capacity it grows to the scene's worst case.
    pub fn create_section_buffer(&self, kind: SectionKind, capacity: Option<u32>) -> Result<SectionBuffer> {
        catching(&self.gpu.device, || SectionBuffer::new(&self.gpu, self.serial, kind, capacity))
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
            renderer.follow(scene, &plan)?;
            let list = renderer.store.list(step.layer);
            section.fit(
                &renderer.gpu,
                list.clusters() * u64::from(list.fullest) * if step.role == Role::Solid { 2 } else { 1 },
            )?;
            renderer.stage(
                scene,
                &plan,
                vec![(step, Task::Accumulate(section.capacity()))],
                &mut section.uniforms,
            )
        })?;
        let recorder = &mut Recorder { encoder, timer: None };
        let passes =
            Passes { output: &section.output_group, ..self.begin(recorder, &plan, &section.uniforms)? };
        passes.run(recorder, &jobs[0], |_| Ok(()))?;
        passes.schedule_section(recorder, &jobs[0]);
        encoder.copy_buffer_to_buffer(
            &passes.workspace.arguments,
            DRAW_ARGUMENTS,
            section.arguments(),
            0,
            16,
        );
        encoder.copy_buffer_to_buffer(
            &passes.workspace.queue,
            EMITTED,
            section.arguments(),
            SectionBuffer::NEEDED_OFFSET,
            4,
        );
        Ok(())
    }

    /// Takes a mesh's vertices from the host's own storage buffer, a `vec4<f32>` each. The next `prepare`
    /// reads it, after whatever the host has recorded by then, and refits all bounds on the GPU. Call
    /// this again whenever the contents change.
    pub fn set_vertex_buffer(&mut self, scene: &Scene, mesh: MeshId, positions: &wgpu::Buffer) -> Result<()> {
        let moving = Moving::from_host(&self.gpu, scene.entry(mesh)?, positions)?;
        self.allocating(|renderer| renderer.store.follow(&renderer.gpu, scene))?;
        self.store.set_moving(mesh, moving);
        Ok(())
    }

    /// Uploads about `budget_bytes` of the meshes that a frame needs, and says whether that was the last
    /// of them. `prepare` uploads all at once; calling this first, with a submission after each call,
    /// bounds the staging memory of a very large mesh.
    pub fn upload(&mut self, scene: &Scene, frame: &Frame, budget_bytes: u64) -> Result<bool> {
        self.upload_for(
            scene,
            &Plan::picture(scene, frame, glam::UVec2::ONE, false, self.gpu.canvas_limits)?,
            budget_bytes,
        )
    }

    /// The bytes that this renderer has sent to the GPU so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.gpu.uploaded()
    }

    /// The GPU memory that this renderer holds for meshes, instances and scratch, not counting its views.
    pub fn allocated_bytes(&self) -> u64 {
        self.store.bytes() + self.workspace.as_ref().map_or(0, Workspace::bytes)
    }

    pub(super) fn check_owner(&self, owner: u64, kind: &str) -> Result<()> {
        ensure!(owner == self.serial, Handle, "that {kind} belongs to another renderer");
        Ok(())
    }

    /// Everything is allocated and checked before anything is recorded, so that a failure leaves the
    /// host's encoder sound. After one, the scene's copy starts afresh.
    pub(super) fn allocating<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catching(&self.gpu.device.clone(), || work(self)).inspect_err(|error| {
            if matches!(error, Error::Device(_) | Error::TooLarge(_)) {
                (self.store, self.workspace) = (Store::new(), None);
                // wgpu hands out a pipeline even if making it failed.
                self.gpu.pipelines = Default::default();
            }
        })
    }

    pub(super) fn follow(&mut self, scene: &Scene, plan: &Plan) -> Result<()> {
        self.store.follow(&self.gpu, scene)?;
        plan.steps.iter().try_for_each(|step| self.store.follow_layer(&self.gpu, scene, step.layer))
    }

    /// Sizes the jobs, and readies every buffer that they use.
    pub(super) fn stage(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        tasks: Vec<(Step, Task)>,
        uniforms: &mut Uniforms,
    ) -> Result<Vec<Job>> {
        let (gpu, instances) = (&self.gpu, u64::from(self.store.instance_count()));
        let most = gpu.binding_limit / POSE_BYTES;
        ensure!(instances <= most, TooLarge, "there are {instances} instances; this device holds {most}");
        self.store.flush(gpu, scene)?;

        let job = |(step, task): (Step, Task)| {
            Job::new(gpu, plan, self.store.list(step.layer), step, task, scene.summary().max_scale)
        };
        let mut jobs: Vec<Job> = tasks.into_iter().map(job).collect();
        let needs = jobs.iter().fold(
            Needs { poses: instances * POSE_BYTES, hits: 4 * instances, ..Needs::default() },
            |needs, job| needs.max(job.needs),
        );
        self.workspace =
            Some(Workspace::fit(gpu, self.workspace.take(), needs, std::mem::take(&mut self.store.shrank)));
        uniforms.write(gpu, &plan.lens, &mut jobs)?;
        Ok(jobs)
    }

    /// Records what every frame starts with.
    pub(super) fn begin<'a>(
        &'a mut self,
        recorder: &mut Recorder,
        plan: &'a Plan,
        uniforms: &'a Uniforms,
    ) -> Result<Passes<'a>> {
        self.store.record_refits(&self.gpu, recorder);
        let workspace =
            self.workspace.as_ref().ok_or_else(|| Error::Device("the frame was not staged".into()))?;
        let passes = Passes {
            gpu: &self.gpu,
            store: &self.store,
            workspace,
            uniforms,
            plan,
            output: &workspace.output_group,
            host_depth: false,
        };
        passes.pose(recorder);
        Ok(passes)
    }
}

/// What `Headless` needs beyond a host's API: timing, and geometry past the size of any one buffer.
impl Renderer {
    pub(crate) fn record_frame(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        frame: &Frame,
        view: &mut View,
    ) -> Result<()> {
        self.check_owner(view.renderer, "view")?;
        view.composite = None;
        let plan = self.plan(scene, frame, &view.target)?;
        let layers = Layers::of(&plan, view.target.depth.is_some());
        // Outside the picture no job looks, so the answer is that nothing is there.
        let asked = view.probes.wanted.take();
        let probe = asked
            .filter(|point| point.min_element() >= 0.0 && point.cmple(view.target.size.as_vec2()).all())
            .map(|point| Task::Probe(point * plan.samples as f32, Probe::REACH_PX * plan.samples as f32));

        let old_canvas = view.canvas.take().filter(|canvas| canvas.layers == layers);
        let (canvas, jobs, composite) = self.allocating(|renderer| {
            renderer.follow(scene, &plan)?;
            let mut canvas = old_canvas.unwrap_or_else(|| Canvas::new(&renderer.gpu, layers));
            let jobs = renderer.stage(scene, &plan, tasks(&plan, probe), &mut canvas.uniforms)?;
            let composite = Composite::new(&renderer.gpu, &view.target, &canvas, &plan, &jobs);
            Ok((canvas, jobs, composite))
        })?;

        let passes =
            Passes { host_depth: layers.host_depth, ..self.begin(recorder, &plan, &canvas.uniforms)? };
        canvas.clear(recorder);
        let (pictured, probing) =
            jobs.split_at(jobs.partition_point(|job| !matches!(job.task, Task::Probe(..))));
        for alike in pictured.chunk_by(|a, b| a.task == b.task) {
            for job in alike {
                let draw = (job.task == Task::Append).then(|| Draw::new(passes, &canvas, job));
                for _ in 0..=usize::from(job.is_painted(&plan)) {
                    passes.run(recorder, job, |recorder| {
                        draw.iter().for_each(|draw| draw.record(recorder));
                        Ok(())
                    })?;
                }
            }
            if let Task::Measure(_) = alike[0].task {
                passes.publish_measures(recorder);
            }
        }
        if layers.density {
            passes.measure_density(recorder);
            passes.publish_measures(recorder);
        }
        if asked.is_some() {
            view.probes.record(passes, recorder, probing, scene, frame)?;
        }
        (view.canvas, view.composite) = (Some(canvas), Some(composite));
        Ok(())
    }

    pub(crate) fn plan(&self, scene: &Scene, frame: &Frame, target: &Target) -> Result<Plan> {
        Plan::picture(scene, frame, target.size, target.reversed_z, self.gpu.canvas_limits)
    }

    pub(crate) fn upload_for(&mut self, scene: &Scene, plan: &Plan, budget_bytes: u64) -> Result<bool> {
        self.allocating(|renderer| {
            renderer.follow(scene, plan)?;
            renderer.store.flush_clusters(&renderer.gpu, budget_bytes)
        })
    }

    pub(crate) fn create_uniforms(&self) -> Uniforms {
        Uniforms::new(&self.gpu, None)
    }

    /// Records a plan of geometry alone. `after_batch` gets each batch's vertices, and a buffer and an
    /// offset at which a `u32` counts them. Returns the same for the count of all primitives.
    pub(crate) fn record_geometry(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        plan: &Plan,
        uniforms: &mut Uniforms,
        mut after_batch: impl FnMut(&mut Recorder, &wgpu::Buffer, (&wgpu::Buffer, u64)) -> Result<()>,
    ) -> Result<(wgpu::Buffer, u64)> {
        let jobs = self.allocating(|renderer| {
            renderer.follow(scene, plan)?;
            renderer.stage(
                scene,
                plan,
                plan.steps.iter().map(|&step| (step, Task::Append)).collect(),
                uniforms,
            )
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

/// A picture's work in order: reductions, then each step, then the probe.
fn tasks(plan: &Plan, probe: Option<Task>) -> Vec<(Step, Task)> {
    let wire = plan.steps.iter().find(|step| step.role == Role::Wire);
    let measures: &[Measure] = match (plan.steady(), wire) {
        (true, _) => &[Measure::SpaceBox, Measure::SpaceRadius],
        (false, Some(wire)) if wire.pen != Pen::Density || plan.steps.len() > 1 || probe.is_some() => {
            &[Measure::WRange]
        }
        (false, _) => &[],
    };
    let measured = wire.map_or(&plan.steps[..], std::slice::from_ref);
    let reductions =
        measures.iter().flat_map(|&measure| measured.iter().map(move |&step| (step, Task::Measure(measure))));
    let drawing =
        plan.steps.iter().map(|&step| (step, if step.rastered { Task::Raster } else { Task::Append }));
    reductions
        .chain(drawing)
        .chain(probe.into_iter().flat_map(|probe| Probes::steps(plan).map(move |step| (step, probe))))
        .collect()
}
