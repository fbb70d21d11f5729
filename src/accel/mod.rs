//! Acceleration structures: what the passes read, apart from what a mesh is.

pub(crate) mod bvh;
pub(crate) mod clusters;
mod normals;

pub(crate) use normals::PackedNormal;

/// A stored value is missing if it is above this, since shaders cannot rely on NaN.
pub(crate) const MOST_STORED: f32 = 1e33;

/// How a value's excess over its mesh's origin is stored. A positive one stays so, for its logarithm's sake.
pub(crate) fn stored_value(excess: f64) -> f32 {
    match excess {
        _ if excess.is_nan() => 10.0 * MOST_STORED,
        ..=0.0 => excess as f32,
        _ => (excess as f32).max(1e-37),
    }
}
