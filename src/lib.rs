//! Transforms, slices and projects 4D geometry in WGSL compute passes.
//!
//! A [`Shot`] is the short way: from a mesh and [`settings`] to a picture, a section, an SVG or a film.
//!
//! Beneath it, a [`Scene`] holds [`Mesh4`]s and their [`Instance`]s. A [`Frame`] says how to look at it: a
//! [`Camera4`], a hyperplane, a [`Camera3`] and a [`Style`]. Then one of three things does the work:
//!
//! - [`Headless`] gives an [`Image`], or sliced or projected [`Geometry`], from the GPU or the CPU;
//! - [`Renderer`] draws inside another wgpu application, on its device and in its pass;
//! - [`Mesh4::section`] gives an exact, welded section in f64.
//!
//! Meshes come from [`shapes`], from files through [`io`], from a [`Grid4`], or from [`MeshData`].
//! [`animation`] moves them, [`trace`] lights them, and [`ndim`] brings them down from more dimensions.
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

// What only a feature uses is left out by the compiler, and not item by item.
#![cfg_attr(not(feature = "export"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(target_family = "wasm")]
extern crate self as rayon;

#[macro_use]
mod message;
#[macro_use]
mod choice;

mod accel;
pub mod animation;
mod contour;
#[cfg(feature = "headless")]
mod cpu;
mod error;
#[cfg(feature = "shot")]
mod figure;
mod gpu;
#[cfg(feature = "headless")]
mod headless;
mod image;
#[cfg(feature = "io")]
pub mod io;
mod math;
mod memory;
mod mesh;
#[cfg(target_family = "wasm")]
mod one_thread;
#[cfg(feature = "physics")]
pub mod physics;
mod plan;
mod progress;
mod scene;
mod serial;
#[cfg(feature = "shot")]
pub mod settings;
pub mod shapes;
#[cfg(feature = "shot")]
mod shot;

pub use contour::{Contours, CutPlane, Grid4, Layout, Sample};
pub use error::{Error, Result};
#[cfg(feature = "shot")]
pub use figure::Annotation;
pub use gpu::{Probe, Renderer, SectionBuffer, Target, View};
#[cfg(feature = "headless")]
pub use headless::{
    Backend, Counts, Drawn, Geometry, Headless, PendingImage, request_device, request_device_async,
};
pub use image::{Image, ImageSpec};
pub use math::{Affine4, Camera3, Camera4, Crossing, Euler4, Hyperplane, Plane, Projection, Transform4};
pub use mesh::{Bounds, Color, Element, Field, IndexLists, Mesh3, Mesh4, MeshData, Topology, Volume3};
pub use mesh::{CellKind, CellKinds, ColorBy, First};
pub use message::{Message, Warning, WarningKind};
pub use plan::{ColorScale, SectionKind, SectionVertex};
pub use progress::{Activity, Progress};
pub use scene::{
    Coloring, Colormap, EdgeStyle, Frame, Glass, Gradient, Instance, InstanceId, MeshId, Raster, Scene, Show,
    Style, Trail,
};
#[cfg(feature = "export")]
pub use shot::Export;
#[cfg(feature = "shot")]
pub use shot::{Explorer, Gesture, Live, LiveFrame, Orbit, Shot, Source, Stage};
pub use {glam, wgpu};

#[cfg(target_family = "wasm")]
use self::one_thread::{current_num_threads, iter, join, prelude};

/// Meshes of more than four dimensions, and their way down to four. Axes are numbered from 0.
pub mod ndim {
    pub use crate::math::ndim::{CameraN, Descent, MAX_DIMENSION, TransformN, Turn};
    pub use crate::mesh::MeshN;
}

/// Light, shadow and glass in four dimensions, for [`Headless::trace`] and [`Renderer::trace`].
pub mod trace {
    pub use crate::gpu::Tracer;
    #[cfg(feature = "headless")]
    pub use crate::headless::Traced;
    pub use crate::scene::{Floor, Lamp, Light, Lighting, Material, Sight, Sphere, TraceSpec};
    #[cfg(feature = "export")]
    pub use crate::shot::TraceEffort;
    #[cfg(feature = "shot")]
    pub use crate::shot::TraceSetup;
}

/// The pages of the manual that have Rust in them.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/fields.md")]
#[doc = include_str!("../docs/formats.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/physics.md")]
#[doc = include_str!("../docs/sections.md")]
#[doc = include_str!("../docs/tracing.md")]
struct Manual;
