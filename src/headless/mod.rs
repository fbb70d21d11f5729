//! Pictures and geometry with no window, from either path.

mod adapter;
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

pub use self::adapter::request_device;
pub use self::geometry::Geometry;
use self::host::GpuHost;
pub use self::paths::Backend;
use self::paths::{Path, Paths};
pub use self::pending::PendingImage;
pub use self::trace::Traced;
use crate::error::Result;
use crate::gpu::Probe;
use crate::image::{Image, ImageSpec};
use crate::math::{Camera4, Hyperplane};
use crate::message::Warning;
use crate::plan::{CanvasLimits, Plan, SectionKind};
use crate::scene::{Frame, Scene};

/// The CPU path draws arcs, but does not write them out.
const ARCS: &str = "stereographic projection as geometry";

/// Renders images and reads geometry back, waiting for each. It is a small host of [`Renderer`](crate::Renderer).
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
        pollster::block_on(Paths::open(backend)).map(|paths| Self { paths })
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
        self.start_render(scene, frame, spec)?.wait()
    }

    /// Starts drawing a picture. The scene may change, and the next picture start, while another thread
    /// waits for this one.
    pub fn start_render(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<PendingImage> {
        let frame = &mut frame.clone();
        frame.style.light_background |= spec.background.is_light();
        self.paths.run(frame.needs_gpu(), |path| match path {
            Path::Gpu(host) => host.render(scene, frame, spec).and_then(|()| host.read_image(spec)),
            Path::Cpu(cpu) => {
                let plan = Plan::picture(scene, frame, spec.size, false, CanvasLimits::LARGEST)?;
                Ok(PendingImage::ready(spec, cpu.render(scene, &plan, spec.background.premultiplied())?))
            }
        })
    }

    /// What the slice pass emits: unwelded, in f32, and in no particular order. For an exact section see
    /// [`Mesh4::section`](crate::Mesh4::section).
    pub fn slice(&mut self, scene: &Scene, hyperplane: &Hyperplane, kind: SectionKind) -> Result<Geometry> {
        let plan = Plan::section(scene, hyperplane, kind, None)?;
        Ok(Geometry { kind, origin: plan.anchor.space, vertices: self.read_geometry(scene, &plan, None)? })
    }

    /// What the project pass emits: each edge as a 3D segment, clipped short of the eye, or as many if
    /// it becomes an arc. A vertex's `value` is its view w, less that of the middle of the scene.
    pub fn project(&mut self, scene: &Scene, camera4: &Camera4) -> Result<Geometry> {
        let plan = Plan::geometry(scene, &Frame { camera4: *camera4, ..Frame::default() })?;
        Ok(Geometry {
            kind: SectionKind::Segments,
            origin: plan.anchor.space,
            vertices: self.read_geometry(scene, &plan, plan.curved().then_some(ARCS))?,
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
        self.paths.gpu_for("the probe")?.probe(scene, frame, size, point_px)
    }

    fn read_geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        needs_gpu: Option<&str>,
    ) -> Result<Vec<crate::SectionVertex>> {
        self.paths.run(needs_gpu, |path| {
            let mut vertices = Vec::new();
            match path {
                Path::Gpu(host) => host.read_geometry(scene, plan, &mut vertices)?,
                Path::Cpu(cpu) => {
                    for step in &plan.steps {
                        cpu.geometry(scene, plan, step)?.for_each(|part| vertices.extend_from_slice(part));
                    }
                }
            }
            Ok(vertices)
        })
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Headless").field(&self.describe()).finish()
    }
}
