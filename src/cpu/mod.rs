//! The CPU path: the twin of each pass, under the same name and on the same clusters.
//!
//! Groups of clusters are shared out among rayon's threads, and the inner loops are compiled for each
//! SIMD level and chosen at run time. That takes `#[inline(always)]` all the way down from a `dispatch!`.

mod band;
mod bins;
mod canvas;
pub(crate) mod clip;
mod composite;
mod counts;
mod cull;
mod curves;
mod density;
mod edges;
mod faces;
mod framebuffer;
mod hues;
mod lanes;
mod measure;
mod normals;
mod occlude;
mod pose;
mod project;
mod raster;
mod renderer;
mod runs;
mod slice;
mod smooth;
mod stopwatch;
mod store;
mod strokes;
pub(crate) mod subdivide;
mod surfaces;
mod transform;
mod triangles;
mod work;

pub(crate) use curves::CurveProjector;
pub(crate) use measure::density_spread;
pub(crate) use renderer::CpuRenderer;
