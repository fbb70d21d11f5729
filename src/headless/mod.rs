//! Pictures and geometry with no window, from either path.

mod adapter;
mod geometry;
mod host;
mod image;
mod readback;
#[cfg(test)]
mod tests;
mod timing;
mod trace;

use glam::{UVec2, Vec2};

pub use self::adapter::request_device;
pub use self::geometry::Geometry;
use self::host::GpuHost;
pub use self::image::{Image, ImageSpec, PendingImage};
pub use self::trace::Traced;
use crate::cpu::CpuRenderer;
use crate::error::{Error, Result};
use crate::gpu::Probe;
use crate::math::{Camera4, Hyperplane, Projection};
use crate::plan::{CanvasLimits, Plan, SectionKind};
use crate::scene::{Frame, Scene};

/// Which path does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// A hardware adapter if there is one. Otherwise the CPU path, which is faster than a software
    /// adapter; that is used only for what the CPU path cannot do.
    #[default]
    Auto,
    /// Any adapter, software too. wgpu's `WGPU_*` environment variables apply.
    Gpu,
    /// Threads and SIMD; it needs no graphics driver.
    Cpu,
}

choices!(Backend { Auto: "auto", Gpu: "gpu", Cpu: "cpu" });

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
    path: Path,
    /// Whether the CPU path was chosen for want of hardware, and may give way to a software adapter.
    may_switch: bool,
}

enum Path {
    Gpu(Box<GpuHost>),
    Cpu(Box<CpuRenderer>),
}

impl Headless {
    /// Only [`Backend::Gpu`] can fail.
    pub fn new(backend: Backend) -> Result<Self> {
        let gpu = |software_too| {
            request_device(software_too).and_then(|(device, queue)| Self::with_device(&device, &queue))
        };
        let cpu = |may_switch| Self { path: Path::Cpu(Box::new(CpuRenderer::new())), may_switch };
        match backend {
            Backend::Auto => Ok(gpu(false).unwrap_or_else(|_| cpu(true))),
            Backend::Gpu => gpu(true),
            Backend::Cpu => Ok(cpu(false)),
        }
    }

    /// The GPU path, on a device that the caller made.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Ok(Self { path: Path::Gpu(Box::new(GpuHost::new(device, queue)?)), may_switch: false })
    }

    /// The adapter in use, or `None` on the CPU path.
    pub fn adapter(&self) -> Option<wgpu::AdapterInfo> {
        if let Path::Gpu(host) = &self.path { Some(host.device.adapter_info()) } else { None }
    }

    /// Says which path is in use, and on what.
    pub fn describe(&self) -> String {
        match self.adapter() {
            Some(info) if info.device_type == wgpu::DeviceType::Cpu => {
                format!("GPU path on {}, a software adapter ({})", info.name, info.backend)
            }
            Some(info) => format!("GPU path on {} ({})", info.name, info.backend),
            None => {
                let why = if self.may_switch { "; no hardware GPU was found" } else { "" };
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
        match self.path_for(frame.needs_gpu())? {
            Path::Gpu(host) => host.render(scene, frame, spec).and_then(|()| host.read_image(spec)),
            Path::Cpu(cpu) => {
                let plan = Plan::picture(scene, frame, spec.size, false, CanvasLimits::LARGEST)?;
                Ok(PendingImage::ready(spec, cpu.render(scene, &plan, spec.background.premultiplied())?))
            }
        }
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
        let needs_gpu =
            (camera4.projection() == Projection::Stereographic).then_some("stereographic projection");
        Ok(Geometry {
            kind: SectionKind::Segments,
            origin: plan.anchor.space,
            vertices: self.read_geometry(scene, &plan, needs_gpu)?,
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
        self.gpu_for("the probe")?.probe(scene, frame, size, point_px)
    }

    fn read_geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        needs_gpu: Option<&str>,
    ) -> Result<Vec<crate::SectionVertex>> {
        let mut vertices = Vec::new();
        match self.path_for(needs_gpu)? {
            Path::Gpu(host) => host.read_geometry(scene, plan, &mut vertices)?,
            Path::Cpu(cpu) => {
                for step in &plan.steps {
                    cpu.geometry(scene, plan, step)?.for_each(|part| vertices.extend_from_slice(part));
                }
            }
        }
        Ok(vertices)
    }

    fn path_for(&mut self, needs_gpu: Option<&str>) -> Result<&mut Path> {
        if let Some(feature) = needs_gpu {
            self.gpu_for(feature)?;
        }
        Ok(&mut self.path)
    }

    fn gpu_for(&mut self, feature: &str) -> Result<&mut GpuHost> {
        if self.may_switch {
            *self = Self::new(Backend::Gpu)
                .map_err(|error| Error::Unsupported(message!("{feature} needs the GPU path, but {error}")))?;
        }
        match &mut self.path {
            Path::Gpu(host) => Ok(host),
            Path::Cpu(_) => {
                Err(Error::Unsupported(message!("{feature} needs the GPU path, not the CPU path")))
            }
        }
    }
}
