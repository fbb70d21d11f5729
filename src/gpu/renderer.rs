//! The renderer that a host embeds, and what every kind of frame starts with. `picture.rs` and
//! `geometry.rs` hold the frames themselves.

use std::fmt;

use super::context::Gpu;
use super::errors::Errors;
use super::job::Job;
use super::overrides::Sink;
use super::passes::Passes;
use super::recorder::Recorder;
use super::refit::DynamicVertices;
use super::store::Store;
use super::uniforms::UniformBuffers;
use super::workspace::{BufferSizes, POSE_BYTES, Workspace};
use crate::error::{Error, Result, ensure};
use crate::plan::{Plan, Step};
use crate::scene::{Frame, MeshId, Scene, Shelf};
use crate::serial::next_serial;

/// Draws scenes on a host's device, as wgpu middleware: the host owns the encoder and the pass, and
/// nothing here submits, polls or waits.
///
/// A renderer keeps the GPU's copy of one scene at a time, so use one renderer for each scene; only
/// the shots of a `Stage` keep theirs while it draws another. Changes
/// reach the GPU through the queue, ahead of the host's next submission: every view in one submission
/// sees the scene as the last `prepare` did.
pub struct Renderer {
    pub(super) serial: u64,
    pub(super) gpu: Gpu,
    pub(super) store: Store,
    shelf: Shelf<Store>,
    workspace: Option<Workspace>,
}

impl Renderer {
    /// Fails if the device lacks compute shaders, or has limits below what the passes need. wgpu's
    /// default limits are enough, and no optional feature is used.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let errors = Errors::new(device);
        let gpu = errors.catch(|| Gpu::new(device, queue, errors.clone()))?;
        Ok(Self { serial: next_serial(), gpu, store: Store::new(), shelf: Shelf::default(), workspace: None })
    }

    /// Takes a mesh's vertices from the host's own storage buffer, a `vec4<f32>` each. The next `prepare`
    /// reads it, after whatever the host has recorded by then, and refits all bounds on the GPU. Call
    /// this again whenever the contents change.
    pub fn set_vertex_buffer(&mut self, scene: &Scene, mesh: MeshId, positions: &wgpu::Buffer) -> Result<()> {
        let moving = DynamicVertices::from_host(&self.gpu, scene.entry(mesh)?, positions)?;
        self.allocating(|renderer| renderer.sync_store(scene))?;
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

    pub(crate) fn upload_for(&mut self, scene: &Scene, plan: &Plan, budget_bytes: u64) -> Result<bool> {
        self.allocating(|renderer| {
            renderer.sync(scene, plan)?;
            renderer.store.flush_clusters(&renderer.gpu, budget_bytes)
        })
    }

    /// Waits for the device's word on every call so far, and returns the first error. On the web that word
    /// comes late, and otherwise fails whichever call is made next; a native back end has always given it.
    pub async fn settle(&mut self) -> Result<()> {
        let pipelines = self.gpu.pipelines.settle().await;
        let result = std::future::poll_fn(|context| self.gpu.errors.poll(context)).await;
        pipelines.and(self.restart_after(result))
    }

    /// For a host's own work on the renderer's behalf.
    pub(crate) fn errors(&self) -> Errors {
        self.gpu.errors.clone()
    }

    /// The bytes that this renderer has sent to the GPU so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.gpu.uploaded()
    }

    /// The GPU memory that this renderer holds for meshes, instances and scratch, not counting its views.
    pub fn allocated_bytes(&self) -> u64 {
        self.store.bytes() + self.workspace.as_ref().map_or(0, Workspace::bytes)
    }

    /// Frees the large ones now, whoever still refers to them. Nothing can be drawn afterwards.
    pub(crate) fn destroy_buffers(&self) {
        let scratch = self.workspace.iter().flat_map(Workspace::buffers);
        self.store.pages().chain(scratch).for_each(wgpu::Buffer::destroy);
    }

    #[cfg(test)]
    pub(crate) fn set_tuning(&mut self, tuning: super::Tuning) {
        self.gpu.tuning = tuning;
    }

    pub(super) fn check_owner(&self, owner: u64, kind: &str) -> Result<()> {
        ensure!(owner == self.serial, Handle, "that {kind} belongs to another renderer");
        Ok(())
    }

    /// Everything is allocated and checked before anything is recorded, so that a failure leaves the
    /// host's encoder valid. After one, the scene's copy is uploaded again.
    pub(super) fn allocating<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.gpu.pipelines.recover();
        let result = self.errors().catch(|| work(self));
        self.gpu.pipelines.check().and(self.restart_after(result))
    }

    fn restart_after<T>(&mut self, result: Result<T>) -> Result<T> {
        if let Err(Error::Device(_)) = result {
            self.store.restart();
            self.shelf.clear();
            self.workspace = None;
        }
        result
    }

    fn sync_store(&mut self, scene: &Scene) -> Result<()> {
        self.shelf.fetch(scene.family(), &mut self.store, Store::new);
        self.store.sync(&self.gpu, scene)
    }

    pub(super) fn sync(&mut self, scene: &Scene, plan: &Plan) -> Result<()> {
        self.sync_store(scene)?;
        plan.steps.iter().try_for_each(|step| self.store.sync_layer(&self.gpu, scene, step.layer))
    }

    /// The step's layer must have been synced.
    pub(super) fn job(&self, scene: &Scene, plan: &Plan, step: Step, sink: Sink) -> Job {
        Job::new(&self.gpu, plan, scene.summary(), self.store.list(step.layer), step, sink)
    }

    /// Readies every buffer that the jobs use.
    pub(super) fn reserve(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        jobs: &mut [Job],
        uniforms: &mut UniformBuffers,
    ) -> Result<()> {
        let (gpu, instances) = (&self.gpu, u64::from(self.store.instance_count()));
        let most = gpu.binding_limit / POSE_BYTES;
        ensure!(instances <= most, TooLarge, "there are {instances} instances; this device holds {most}");
        self.store.flush(gpu, scene)?;

        let needs = jobs
            .iter()
            .fold(BufferSizes { poses: instances * POSE_BYTES, ..BufferSizes::default() }, |needs, job| {
                needs.max(job.needs)
            });
        self.workspace =
            Some(Workspace::fit(gpu, self.workspace.take(), needs, std::mem::take(&mut self.store.shrank)));
        uniforms.write(gpu, &plan.view, jobs)
    }

    /// Records what every frame starts with.
    pub(super) fn begin<'a>(
        &'a mut self,
        recorder: &mut Recorder,
        plan: &'a Plan,
        uniforms: &'a UniformBuffers,
    ) -> Result<Passes<'a>> {
        self.store.begin(&self.gpu, recorder);
        let workspace =
            self.workspace.as_ref().ok_or_else(|| Error::Device("the frame has no workspace".into()))?;
        let passes = Passes {
            gpu: &self.gpu,
            store: &self.store,
            workspace,
            uniforms,
            plan,
            output: &workspace.output_group,
        };
        passes.pose(recorder);
        Ok(passes)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Renderer")
            .field("uploaded_bytes", &self.uploaded_bytes())
            .field("allocated_bytes", &self.allocated_bytes())
            .finish_non_exhaustive()
    }
}
