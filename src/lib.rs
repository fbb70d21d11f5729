//! Transforms, slices and projects 4D geometry in WGSL compute passes.
//!
//! A [`Scene`] holds [`Mesh4`]s and their [`Instance`]s. A [`Frame`] says how to look at it: a
//! [`Camera4`], a hyperplane, a [`Camera3`] and a [`Style`]. Then one of three things does the work:
//!
//! - [`Headless`] gives an [`Image`], or sliced or projected [`Geometry`], from the GPU or the CPU;
//! - [`Renderer`] draws inside another wgpu application, on its device and in its pass;
//! - [`Mesh4::section`] gives an exact, welded section in f64.
//!
//! Meshes come from [`shapes`], from files through [`io`], or from [`MeshData`].
//!
//! ```
//! use hyperslice::{Backend, Frame, Headless, ImageSpec, Scene, Show, Transform4, io, shapes};
//!
//! let pose = Transform4::from_rotation("xw=20,yw=35".parse()?);
//! let (scene, _) = Scene::single(shapes::tesseract(), pose)?;
//!
//! let spec = ImageSpec::new(640, 480);
//! let mut frame = Frame { show: Show::Both, at: 0.1, ..Frame::default() };
//! frame.fit_camera3(&scene, spec.aspect());
//!
//! let image = Headless::new(Backend::Auto)?.render(&scene, &frame, spec)?;
//! io::write_png(Vec::new(), &image)?;
//! # Ok::<(), hyperslice::Error>(())
//! ```

mod animation;
mod cpu;
mod error;
mod gpu;
mod headless;
pub mod io;
mod math;
mod mesh;
mod plan;
mod scene;
pub mod shapes;

pub use animation::{Animation, Ease, Harmonic, Rhythm, Space, Spin, SpinN, Sweep, Tour};
pub use error::{Error, Result};
pub use gpu::{Element, Probe, Renderer, SectionBuffer, Target, Tracer, View};
pub use headless::{Backend, Geometry, Headless, Image, ImageSpec, PendingImage, Traced, request_device};
pub use math::ndim::{CameraN, Descent, MAX_DIMENSION, TransformN, Turn};
pub use math::{Affine4, Camera3, Camera4, Euler4, Hyperplane, Plane, Projection, Transform4};
pub use mesh::{Bounds, Color, IndexLists, Mesh3, Mesh4, MeshData, MeshN, Topology, Volume3};
pub use plan::{SectionKind, SectionVertex, value_color};
pub use scene::{EdgeStyle, Frame, Glass, Instance, InstanceId, MeshId, Raster, Scene, Show, Style, Trail};
pub use scene::{Floor, Lamp, Light, Lighting, Material, Sight, Sphere, TraceSpec};
pub use {glam, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
