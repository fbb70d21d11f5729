//! Pictures and geometry with no window, from either path.

mod adapter;
mod counts;
mod geometry;
mod host;
mod paths;
mod pending;
mod readback;
#[cfg(test)]
mod tests;
mod timing;
mod trace;

use std::fmt;

use glam::{UVec2, Vec2};

pub use self::adapter::{request_device, request_device_async};
pub use self::counts::Counts;
pub use self::geometry::Geometry;
use self::host::GpuHost;
pub use self::paths::Backend;
use self::paths::{Path, Paths};
pub use self::pending::{Drawn, PendingImage};
pub(crate) use self::readback::block_on;
pub use self::trace::Traced;
use crate::cpu::CpuRenderer;
use crate::error::Result;
use crate::gpu::Probe;
use crate::image::{Image, ImageSpec};
use crate::math::{Camera4, Crossing, Hyperplane};
use crate::message::Warning;
use crate::plan::{CanvasLimits, Plan, SectionKind};
use crate::scene::{Frame, Scene};

/// The CPU path draws arcs, but does not write them out.
const ARCS: &str = "stereographic projection as geometry";

/// Renders images and reads geometry back, waiting for each. It is a small host of [`Renderer`](crate::Renderer).
///
/// On the web a call that would have to wait for the GPU fails; await its `_async` form there. On other
/// targets those forms block the thread that awaits them, since wgpu has no event loop.
///
/// ```
/// use hyperslice::{Backend, Frame, Headless, ImageSpec, Scene, Transform4, shapes};
///
/// let (scene, _) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
/// let image = Headless::new(Backend::Auto)?.render(&scene, &Frame::default(), ImageSpec::new(320, 240))?;
/// assert_eq!(image.pixels.len(), 320 * 240);
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub struct Headless {
    paths: Paths,
}

impl Headless {
    /// Only [`Backend::Gpu`] can fail.
    pub fn new(backend: Backend) -> Result<Self> {
        block_on(Self::new_async(backend))
    }

    /// [`new`](Self::new), to be awaited.
    pub async fn new_async(backend: Backend) -> Result<Self> {
        Paths::open(backend).await.map(|paths| Self { paths })
    }

    /// The GPU path, on a device that the caller made.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Ok(Self { paths: Paths::new(Backend::Gpu, Some(GpuHost::new(device, queue)?)) })
    }

    /// The adapter that did the latest work, or `None` if the CPU path did. Before any work, the one that will.
    pub fn adapter(&self) -> Option<wgpu::AdapterInfo> {
        self.paths.gpu_in_use().map(|host| host.device.adapter_info())
    }

    /// Why adapters were passed over or given up, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.paths.warnings)
    }

    /// Says which path is in use, and on what.
    pub fn describe(&self) -> String {
        match self.adapter() {
            Some(info) if info.device_type == wgpu::DeviceType::Cpu => {
                format!("GPU path on {}, a software adapter ({})", info.name, info.backend)
            }
            Some(info) => format!("GPU path on {} ({})", info.name, info.backend),
            None => {
                let why = if self.paths.lacks_hardware() { "; no hardware GPU was found" } else { "" };
                format!("CPU path on {} threads{why}", rayon::current_num_threads())
            }
        }
    }

    /// Draws a picture.
    pub fn render(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<Image> {
        block_on(self.render_async(scene, frame, spec))
    }

    /// [`render`](Self::render), to be awaited.
    pub async fn render_async(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<Image> {
        self.start(scene, frame, spec, true).await?.await
    }

    /// Starts drawing a picture. The scene may change, and the next picture start, while another thread
    /// waits for this one.
    pub fn start_render(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<PendingImage> {
        block_on(self.start(scene, frame, spec, false))
    }

    /// Draws a picture for a screen: it waits until the device has finished, and reads nothing back from a card.
    pub async fn draw_async(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<Drawn> {
        let frame = &on_background(frame, spec);
        let draw = async |path: Path<'_>| match path {
            Path::Gpu(host) => {
                host.run_frame(scene, frame, spec).await?;
                // A software adapter's pixels are in memory already, and a browser may have no way to show its textures.
                match host.device.adapter_info().device_type {
                    wgpu::DeviceType::Cpu => host.read_image(spec)?.await.map(Drawn::Image),
                    _ => host.picture().cloned().map(Drawn::Texture),
                }
            }
            Path::Cpu(cpu) => render_on_cpu(cpu, scene, frame, spec)?.await.map(Drawn::Image),
        };
        self.paths.run(frame.needs_gpu_for(scene), draw).await
    }

    /// With `settle` it waits for errors that the device gives late.
    async fn start(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        spec: ImageSpec,
        settle: bool,
    ) -> Result<PendingImage> {
        let frame = &on_background(frame, spec);
        let start = async |path: Path<'_>| match path {
            Path::Gpu(host) => {
                let pending = host.render(scene, frame, spec).and_then(|_| host.read_image(spec))?;
                if settle {
                    host.renderer.settle().await?;
                }
                Ok(pending)
            }
            Path::Cpu(cpu) => render_on_cpu(cpu, scene, frame, spec),
        };
        self.paths.run(frame.needs_gpu_for(scene), start).await
    }

    /// What the slice pass emits: unwelded, in f32, and in no particular order. For an exact section see
    /// [`Mesh4::section`](crate::Mesh4::section).
    pub fn slice(&mut self, scene: &Scene, hyperplane: &Hyperplane, kind: SectionKind) -> Result<Geometry> {
        block_on(self.slice_async(scene, hyperplane, kind))
    }

    /// [`slice`](Self::slice), to be awaited.
    pub async fn slice_async(
        &mut self,
        scene: &Scene,
        hyperplane: &Hyperplane,
        kind: SectionKind,
    ) -> Result<Geometry> {
        self.slice_edges(scene, hyperplane, kind, Crossing::Both).await
    }

    /// The same, with only the points of edges that cross in one way.
    pub(crate) async fn slice_edges(
        &mut self,
        scene: &Scene,
        hyperplane: &Hyperplane,
        kind: SectionKind,
        kept: Crossing,
    ) -> Result<Geometry> {
        let mut plan = Plan::section(scene, hyperplane, kind, None)?;
        plan.view.crossing = kept.sign().into();
        Ok(Geometry {
            kind,
            origin: plan.anchor.space,
            vertices: self.read_geometry(scene, &plan, None).await?,
        })
    }

    /// What the project pass emits: each edge as a 3D segment, clipped short of the eye, or as many if
    /// it becomes an arc. A vertex's `value` is its view w, less that of the middle of the scene.
    pub fn project(&mut self, scene: &Scene, camera4: &Camera4) -> Result<Geometry> {
        block_on(self.project_async(scene, camera4))
    }

    /// [`project`](Self::project), to be awaited.
    pub async fn project_async(&mut self, scene: &Scene, camera4: &Camera4) -> Result<Geometry> {
        let plan = Plan::geometry(scene, &Frame { camera4: *camera4, ..Frame::default() })?;
        Ok(Geometry {
            kind: SectionKind::Segments,
            origin: plan.anchor.space,
            vertices: self.read_geometry(scene, &plan, plan.curved().then_some(ARCS)).await?,
        })
    }

    /// What lies at a point of a picture of this size, given in pixels from its top left corner.
    pub fn probe(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        size: UVec2,
        point_px: Vec2,
    ) -> Result<Option<Probe>> {
        block_on(self.probe_async(scene, frame, size, point_px))
    }

    /// [`probe`](Self::probe), to be awaited.
    pub async fn probe_async(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        size: UVec2,
        point_px: Vec2,
    ) -> Result<Option<Probe>> {
        // A range or a logarithm would keep some values from the passes.
        let mut frame = frame.clone();
        frame.style.coloring = Default::default();
        self.paths.gpu_for("the probe").await?.probe(scene, &frame, size, point_px).await
    }

    async fn read_geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        needs_gpu: Option<&str>,
    ) -> Result<Vec<crate::SectionVertex>> {
        let read = async |path: Path<'_>| {
            let mut vertices = Vec::new();
            match path {
                Path::Gpu(host) => _ = host.geometry(scene, plan, Some(&mut vertices)).await?,
                Path::Cpu(cpu) => {
                    for step in &plan.steps {
                        cpu.geometry(scene, plan, step)?.for_each(|part| vertices.extend_from_slice(part));
                    }
                }
            }
            Ok(vertices)
        };
        self.paths.run(needs_gpu, read).await
    }
}

fn on_background(frame: &Frame, spec: ImageSpec) -> Frame {
    let mut frame = frame.clone();
    frame.style.light_background |= spec.background.is_light();
    frame
}

fn render_on_cpu(
    cpu: &mut CpuRenderer,
    scene: &Scene,
    frame: &Frame,
    spec: ImageSpec,
) -> Result<PendingImage> {
    let plan = Plan::picture(scene, frame, spec.size, false, CanvasLimits::LARGEST)?;
    Ok(PendingImage::ready(spec, cpu.render(scene, &plan, spec.background.premultiplied())?))
}

impl fmt::Debug for Headless {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Headless").field(&self.describe()).finish()
    }
}
