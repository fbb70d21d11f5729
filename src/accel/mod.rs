//! Acceleration structures: what the passes read, apart from what a mesh is.

pub(crate) mod bvh;
pub(crate) mod clusters;
