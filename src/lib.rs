//! Transforms, slices and projects 4D geometry in WGSL compute passes.

mod error;
pub mod io;
mod math;
mod mesh;
pub mod shapes;

pub use error::{Error, Result};
pub use math::{Affine4, Camera4, Euler4, Hyperplane, Plane, Projection, Transform4};
pub use mesh::*;
pub use {glam, wgpu};
