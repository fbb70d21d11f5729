//! Where an object stands in the 4D world.

use std::ops::Mul;

use glam::{DMat4, DVec4};

use super::{Euler4, MAX_COORDINATE, in_range};
use crate::error::{Result, ensure};

/// Rotates, then scales along the world axes, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform4 {
    /// About the object's origin.
    pub rotation: Euler4,
    /// A negative factor mirrors, and sections still face outward. Zero is an error.
    pub scale: DVec4,
    /// Where the object's origin lands.
    pub translation: DVec4,
}

impl Transform4 {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self::from_rotation(Euler4::IDENTITY);

    /// A rotation alone.
    pub const fn from_rotation(rotation: Euler4) -> Self {
        Self { rotation, scale: DVec4::ONE, translation: DVec4::ZERO }
    }

    /// A translation alone.
    pub const fn from_translation(translation: DVec4) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// The map from object to world coordinates.
    pub fn to_affine(&self) -> Affine4 {
        Affine4 {
            matrix: DMat4::from_diagonal(self.scale) * self.rotation.to_matrix(),
            offset: self.translation,
        }
    }

    /// The map from world to object coordinates. Fails where a scale is zero or a number is not finite.
    pub fn inverse(&self) -> Result<Affine4> {
        self.validate()?;
        let matrix = self.rotation.to_matrix().transpose() * DMat4::from_diagonal(self.scale.recip());
        Ok(Affine4 { matrix, offset: -(matrix * self.translation) })
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { rotation, scale, translation } = *self;
        let angles = rotation.to_array();
        ensure!(
            angles.iter().all(|angle| angle.is_finite()),
            Invalid,
            "the angles {angles:?} are not finite"
        );
        ensure!(
            in_range(scale) && in_range(scale.recip()),
            Invalid,
            "the scale {:?} must not be zero, and between 1e-30 and {MAX_COORDINATE:e} in size, on every axis",
            scale.to_array()
        );
        ensure!(
            in_range(translation),
            Invalid,
            "the translation {:?} must be finite and within ±{MAX_COORDINATE:e}",
            translation.to_array()
        );
        Ok(())
    }

    /// The map of normals from object to world coordinates, up to their length.
    pub(crate) fn normal_matrix(&self) -> DMat4 {
        DMat4::from_diagonal(self.scale.abs().min_element() / self.scale) * self.rotation.to_matrix()
    }

    /// The most by which any length grows.
    pub(crate) fn max_scale(&self) -> f64 {
        self.scale.abs().max_element()
    }

    /// Whether the transform turns a solid inside out.
    pub(crate) fn mirrors(&self) -> bool {
        self.scale.signum().element_product() < 0.0
    }
}

impl Default for Transform4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A linear map followed by an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine4 {
    /// The linear part, on column vectors.
    pub matrix: DMat4,
    /// The image of the origin.
    pub offset: DVec4,
}

impl Affine4 {
    /// The image of a point.
    #[inline]
    pub fn transform_point(&self, point: DVec4) -> DVec4 {
        self.matrix * point + self.offset
    }
}

/// Composes: the right-hand map acts first.
impl Mul for Affine4 {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self { matrix: self.matrix * first.matrix, offset: self.transform_point(first.offset) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotates_then_scales_then_translates_and_goes_back() {
        let transform = Transform4 {
            rotation: Euler4 { xw: 90.0, ..Euler4::IDENTITY },
            scale: DVec4::new(2.0, 1.0, 1.0, -3.0),
            translation: DVec4::Y,
        };
        let moved = transform.to_affine().transform_point(DVec4::X);
        assert_eq!(moved, DVec4::new(0.0, 1.0, 0.0, -3.0));
        assert_eq!(transform.inverse().unwrap().transform_point(moved), DVec4::X);
    }

    #[test]
    fn a_zero_scale_has_no_inverse() {
        let flat = Transform4 { scale: DVec4::new(1.0, 0.0, 1.0, 1.0), ..Transform4::IDENTITY };
        assert!(flat.inverse().unwrap_err().to_string().contains("scale"));
    }
}
