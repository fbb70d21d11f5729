//! The CPU path: the twin of each pass, under the same name and on the same clusters.
//!
//! Groups of clusters are shared out among rayon's threads, and the inner loops are compiled for each
//! SIMD level and chosen at run time. That takes `#[inline(always)]` all the way down from a `dispatch!`.

mod canvas;
pub(crate) mod clip;
mod composite;
mod cull;
mod curves;
mod draw;
mod framebuffer;
mod measure;
mod occlude;
mod pose;
mod project;
mod raster;
mod renderer;
mod slice;
mod stopwatch;
mod transform;
mod work;

pub(crate) use curves::CurveProjector;
pub(crate) use renderer::CpuRenderer;
