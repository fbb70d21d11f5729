//! Rotations, placements and cameras, all in f64.

mod camera3;
mod camera4;
mod crossing;
mod euler4;
mod hyperplane;
pub(crate) mod ndim;
#[cfg(feature = "io")]
pub(crate) mod pca;
pub(crate) mod polygon;
mod span;
mod stretch;
mod transform4;

pub use camera3::Camera3;
pub(crate) use camera4::POLE;
pub use camera4::{Camera4, Projection};
pub use crossing::Crossing;
pub use euler4::{Euler4, Plane};
pub use hyperplane::Hyperplane;
pub(crate) use hyperplane::Ties;
pub(crate) use span::{next_axis, reject, span};
pub(crate) use stretch::Stretch;
pub use transform4::{Affine4, Transform4};

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use crate::error::{Error, Result, ensure};

/// The largest magnitude of a coordinate, which leaves the f32 passes room to work.
pub(crate) const MAX_COORDINATE: f64 = 1e30;

/// The vector `n` with `n · v = det[a, b, c, v]`: orthogonal to all three, and `cross(X, Y, Z) = W`.
pub(crate) fn cross(a: DVec4, b: DVec4, c: DVec4) -> DVec4 {
    DVec4::new(
        -a.yzw().dot(b.yzw().cross(c.yzw())),
        a.xzw().dot(b.xzw().cross(c.xzw())),
        -a.xyw().dot(b.xyw().cross(c.xyw())),
        a.xyz().dot(b.xyz().cross(c.xyz())),
    )
}

/// The matrix v vᵀ.
#[inline]
pub(crate) fn outer(v: DVec4) -> DMat4 {
    DMat4::from_cols(v * v.x, v * v.y, v * v.z, v * v.w)
}

/// The signed angle that a triangle subtends at the origin (Van Oosterom and Strackee).
#[inline]
pub(crate) fn solid_angle(corners: [DVec3; 3]) -> f64 {
    let [a, b, c] = corners.map(DVec3::normalize_or_zero);
    2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}

/// Whether every coordinate is a number within [`MAX_COORDINATE`].
pub(crate) fn in_range(point: DVec4) -> bool {
    point.abs().cmple(DVec4::splat(MAX_COORDINATE)).all()
}

/// Fails unless a vector is [`in_range`].
pub(crate) fn check_vector(name: &str, vector: DVec4) -> Result<()> {
    let shown = vector.to_array();
    ensure!(
        in_range(vector),
        Invalid,
        "{name} is {shown:?}; it must be finite and within ±{MAX_COORDINATE:e}"
    );
    Ok(())
}

/// The vector's direction, if it has one.
pub(crate) fn unit(name: &str, vector: DVec4) -> Result<DVec4> {
    let fault = || message!("{name} is {:?}; it must be finite and not zero", vector.to_array());
    vector.try_normalize().ok_or_else(|| Error::Invalid(fault()))
}

/// The same for points at the same place, to weld them by. Adding zero gives −0 the bits of 0.
#[inline]
pub(crate) fn place_key<const N: usize>(point: [f64; N]) -> [u64; N] {
    point.map(|coordinate| (coordinate + 0.0).to_bits())
}
