//! Acceleration structures: what the passes read, apart from what a mesh is.

pub(crate) mod bvh;
pub(crate) mod clusters;
mod normals;

pub(crate) use normals::PackedNormal;

/// How a value's excess over the least is stored: negative for no data, since shaders cannot rely on NaN.
fn stored_value(excess: f64) -> f32 {
    if excess.is_nan() { -1.0 } else { excess.max(0.0) as f32 }
}
