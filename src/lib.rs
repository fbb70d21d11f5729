//! Transforms, slices and projects 4D geometry in WGSL compute passes.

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

pub use animation::{Animation, Ease, Harmonic, Rhythm, Space, Spin, Sweep};
pub use error::{Error, Result};
pub use gpu::{Element, Probe, Renderer, SectionBuffer, Target, View};
pub use headless::{Backend, Geometry, Headless, Image, ImageSpec, PendingImage, request_device};
pub use math::{Affine4, Camera3, Camera4, Euler4, Hyperplane, Plane, Projection, Transform4};
pub use mesh::*;
pub use plan::{SectionKind, SectionVertex, value_color};
pub use scene::{EdgeStyle, Frame, Glass, Instance, InstanceId, MeshId, Raster, Scene, Show, Style, Trail};
pub use {glam, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
