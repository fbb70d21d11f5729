//! Ray-traced lighting. `docs/tracing.md` gives the method.

mod bodies;
mod film;
mod material;
mod rows;
mod solids;
mod world;

use std::fmt;

use encase::ShaderType;
use wgpu::{BindingResource, BufferUsages};

use self::bodies::Bodies;
use self::film::{Film, TILE};
use self::solids::Solids;
use self::world::RaySpace;
pub(super) use self::world::World;
use super::context::Gpu;
use super::keys::Kernel;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::uniforms::{UniformBuffers, encode};
use crate::error::{Result, ensure};
use crate::scene::{Frame, Layer, Lighting, Revision, Scene, TraceSpec};

#[cfg(test)]
pub(super) use self::{bodies::Body, material::MaterialRecord, world::Light};

/// One ray-traced picture, which gets better with each call of [`Renderer::trace`].
///
/// ```
/// use hyperslice::trace::{Lighting, Sight, TraceSpec};
/// use hyperslice::{Frame, ImageSpec, Renderer, Scene, Transform4, shapes};
///
/// let (device, queue) = hyperslice::request_device(true)?;
/// let (scene, _) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
/// let frame = Frame::default();
/// let lighting = Lighting::studio(&frame, Sight::Slice);
///
/// let mut renderer = Renderer::new(&device, &queue)?;
/// let mut tracer = renderer.create_tracer(TraceSpec::new([160, 90], ImageSpec::BACKGROUND));
/// while tracer.progress() < 1.0 {
///     let mut encoder = device.create_command_encoder(&Default::default());
///     renderer.trace(&mut encoder, &scene, &frame, &lighting, &mut tracer)?;
///     queue.submit([encoder.finish()]);
/// }
/// assert!(tracer.picture().is_some());
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub struct Tracer {
    /// May be changed before any call. More `samples` carry on; any other change starts again.
    pub spec: TraceSpec,
    /// About how many samples, of one pixel each, a call adds. It bounds the time that a submission takes.
    pub samples_per_call: u32,
    renderer: u64,
    uniforms: UniformBuffers,
    solids: Solids,
    film: Option<Film>,
    subject: Option<Subject>,
    /// Tiles that have been traced, counting each once for every sample.
    tiles_done: u64,
}

/// What the samples so far are of, and the bind groups that hold it.
struct Subject {
    revision: Revision,
    frame: Frame,
    lighting: Lighting,
    spec: TraceSpec,
    world_group: wgpu::BindGroup,
    solids_group: wgpu::BindGroup,
}

/// The uniform of the same name in `trace.wgsl`.
#[derive(ShaderType)]
pub(super) struct Batch {
    pub first_tile: u32,
    pub sample: u32,
}

impl Tracer {
    /// The picture so far: `Rgba8Unorm`, sRGB-encoded, with premultiplied alpha. It can be sampled and
    /// copied from. There is none before the first call, and a new one after a change of size.
    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.film.as_ref().map(|film| &film.picture)
    }

    /// How far the ray through the middle of each pixel goes to its first hit, as `R32Float`; 1e37 if
    /// it hits nothing. It is measured from the 3D eye for the slice. For a layer it is measured from the
    /// 4D eye, or under parallel projection from the view's w = 0, and may then be negative.
    pub fn distances(&self) -> Option<&wgpu::TextureView> {
        self.film.as_ref().map(|film| &film.distances)
    }

    /// The share of the samples that has been recorded, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.tiles_done as f64 / self.tiles_wanted().max(1) as f64).min(1.0)
    }

    /// Drops the samples so far. A host that discards an encoder without submitting it must call this.
    pub fn restart(&mut self) {
        (self.subject, self.tiles_done) = (None, 0);
    }

    /// The rays cast and the samples cut short since the last restart, as two `u32`s that wrap.
    pub(crate) fn counters(&self) -> Option<&wgpu::Buffer> {
        self.film.as_ref().map(|film| &film.counters)
    }

    pub(crate) fn hierarchies_built(&self) -> u64 {
        self.solids.built
    }

    fn tiles_wanted(&self) -> u64 {
        film::tile_count(self.spec.size).saturating_mul(self.spec.samples.into())
    }

    fn shows(&self, scene: &Scene, frame: &Frame, lighting: &Lighting) -> bool {
        self.subject.as_ref().is_some_and(|old| {
            let spec = TraceSpec { samples: self.spec.samples, ..old.spec };
            (old.revision, &old.frame, &old.lighting, spec) == (scene.revision(), frame, lighting, self.spec)
        })
    }

    /// Records the next tiles. A dispatch holds no tile twice, since each adds to what the last left.
    fn advance(&mut self, gpu: &Gpu, recorder: &mut Recorder) -> Result<()> {
        let (Some(film), Some(subject)) = (&self.film, &self.subject) else { return Ok(()) };
        let tiles = film::tile_count(self.spec.size);
        let share = u64::from(self.samples_per_call.div_ceil(TILE * TILE).max(1));
        let end = self.tiles_wanted().min(self.tiles_done + share);
        let mut pass = recorder.compute("trace");
        pass.set_pipeline(&gpu.pipelines.compute(Kernel::Trace));
        pass.set_bind_group(0, &subject.world_group, &[]);
        pass.set_bind_group(1, &subject.solids_group, &[]);
        pass.set_bind_group(2, &film.bind_group, &[]);
        while self.tiles_done < end {
            let (sample, first_tile) = (self.tiles_done / tiles, self.tiles_done % tiles);
            let count = (end - self.tiles_done).min(tiles - first_tile).min(1 << gpu.row_limit_bits);
            let batch = Batch { first_tile: first_tile as u32, sample: sample as u32 };
            let batch = uniform(gpu, "batch", &encode(&batch))?;
            pass.set_bind_group(3, &gpu.layouts.batch.bind(&gpu.device, [batch.as_entire_binding()]), &[]);
            pass.dispatch([count as u32, 1]);
            self.tiles_done += count;
        }
        Ok(())
    }
}

impl Renderer {
    /// A tracer for this renderer. It takes memory from its first [`trace`](Self::trace) on.
    pub fn create_tracer(&self, spec: TraceSpec) -> Tracer {
        Tracer {
            spec,
            samples_per_call: 1 << 18,
            renderer: self.serial,
            uniforms: self.create_uniforms(),
            solids: Solids::default(),
            film: None,
            subject: None,
            tiles_done: 0,
        }
    }

    /// Records the next part of a ray-traced picture, or nothing once it has all its samples. It starts
    /// again if the scene, the frame or the lighting has changed. Submit between calls, so that no
    /// submission is long enough to trip a driver's watchdog.
    ///
    /// Rays meet the cells of every instance that shows its slice. Of the frame's `show` and `style`, only the
    /// colouring plays a part.
    pub fn trace(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame,
        lighting: &Lighting,
        tracer: &mut Tracer,
    ) -> Result<()> {
        self.check_owner(tracer.renderer, "tracer")?;
        tracer.spec.validate()?;
        let recorder = &mut Recorder::new(encoder, None);
        if !tracer.shows(scene, frame, lighting) {
            tracer.restart();
            self.start_trace(recorder, scene, frame, lighting, tracer)?;
        }
        self.allocating(|renderer| tracer.advance(&renderer.gpu, recorder))
    }

    fn start_trace(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        frame: &Frame,
        lighting: &Lighting,
        tracer: &mut Tracer,
    ) -> Result<()> {
        let spec = tracer.spec;
        lighting.validate()?;
        let plan = world::plan(scene, frame, &spec, film::limits(&self.gpu))?;
        let space = RaySpace::new(scene, frame, lighting, &plan, spec.sight);

        let (mut solids, old_film) = (std::mem::take(&mut tracer.solids), tracer.film.take());
        let (film, bodies, subject) = self.allocating(|renderer| {
            renderer.sync(scene, &plan)?;
            ensure!(
                !renderer.store.hosted_meshes().any(|hosted| scene.meshes_in(Layer::Solids).any(|(id, _)| id == hosted)),
                Unsupported,
                "a mesh whose vertices are in a GPU buffer cannot be traced; move them with Scene::set_vertices"
            );
            renderer.reserve(scene, &plan, &mut [], &mut tracer.uniforms)?;
            let gpu = &renderer.gpu;
            let film = Film::fit(gpu, old_film, spec.size);
            solids.sync(gpu, scene)?;
            let bodies = Bodies::new(gpu, scene, lighting, &solids, plan.encoding.range[0], &space)?;

            let world = World::new(lighting, &spec, &plan, &space, [bodies.center, bodies.reach]);
            let world = uniform(gpu, "world", &encode(&world))?;
            let lights = uniform(gpu, "lights", &encode(&world::lights(lighting, &space)))?;
            let shared =
                [BindingResource::TextureView(&gpu.palette), world.as_entire_binding(), lights.as_entire_binding()];
            let geometry = [bodies.nodes.binding(), bodies.rows.binding()].into_iter().chain(solids.bindings());
            let subject = Subject {
                revision: scene.revision(),
                frame: frame.clone(),
                lighting: lighting.clone(),
                spec,
                world_group: gpu.layouts.world.bind(&gpu.device, shared),
                solids_group: gpu.layouts.solids.bind(&gpu.device, geometry),
            };
            Ok((film, bodies, subject))
        })?;

        recorder.encoder.clear_buffer(&film.counters, 0, None);
        bodies.place(self.begin(recorder, &plan, &tracer.uniforms)?, recorder);
        (tracer.solids, tracer.film, tracer.subject) = (solids, Some(film), Some(subject));
        Ok(())
    }
}

/// A fresh buffer each time, because commands that are recorded and not yet run may use the last.
fn uniform(gpu: &Gpu, label: &str, bytes: &[u8]) -> Result<wgpu::Buffer> {
    let buffer = gpu.buffer(label, bytes.len() as u64, BufferUsages::UNIFORM);
    gpu.write(&buffer, 0, &[bytes]).map(|()| buffer)
}

impl fmt::Debug for Tracer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Tracer")
            .field("spec", &self.spec)
            .field("samples_per_call", &self.samples_per_call)
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
