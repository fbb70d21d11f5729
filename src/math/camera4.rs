//! The camera that takes 4D down to 3D.

use glam::{DMat4, DVec3, DVec4};

use super::{Affine4, MAX_COORDINATE, cross, in_range, ndim};
use crate::error::{Error, Result, ensure};

/// Perspective ends this share of the eye's distance short of the eye.
const EYE_MARGIN: f64 = 1e-3;
/// Stereographic projection ends this close to its pole, as a cosine.
pub(crate) const POLE: f64 = 0.999;

/// How view coordinates lose their w.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    /// Drops w.
    Parallel,
    /// Multiplies x, y and z by d / (d − w), where d is the eye's distance from the centre.
    #[default]
    Perspective,
    /// Moves each point along its ray from the centre onto the unit 3-sphere, and projects that from its
    /// pole at +w. Edges become arcs of circles.
    Stereographic,
}

choices!(Projection { Parallel: "parallel", Perspective: "perspective", Stereographic: "stereographic" });

/// A model-view basis and a projection. View coordinates have their origin at the centre and +w
/// toward the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera4 {
    basis: DMat4,
    center: DVec4,
    distance: f64,
    projection: Projection,
}

impl Camera4 {
    /// A perspective camera. View w points from `center` to `eye`, y is `up` made orthogonal to w, z is
    /// `over` made orthogonal to both, and x completes a right-handed basis.
    ///
    /// Fails where those directions are not independent.
    pub fn look_at(eye: DVec4, center: DVec4, up: DVec4, over: DVec4) -> Result<Self> {
        for (name, vector) in [("eye", eye), ("center", center), ("up", up), ("over", over)] {
            ensure!(
                in_range(vector),
                Invalid,
                "the 4D camera's {name} {:?} must be finite and within ±{MAX_COORDINATE:e}",
                vector.to_array()
            );
        }
        let w = orthonormal(eye - center, &[], "eye and center are the same point")?;
        let y = orthonormal(up, &[w], "up is zero or lies along the line of sight; give another up")?;
        let z = orthonormal(
            over,
            &[w, y],
            "over is zero or lies in the plane of up and the line of sight; give another over",
        )?;
        let basis = DMat4::from_cols(-cross(y, z, w), y, z, w).transpose();
        Ok(Self { basis, center, distance: eye.distance(center), projection: Projection::Perspective })
    }

    /// The same camera with another projection.
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// The same basis and projection, about another centre and from another distance.
    pub fn moved_to(self, center: DVec4, distance: f64) -> Result<Self> {
        ensure!(
            in_range(center) && distance > 0.0 && distance.is_finite(),
            Invalid,
            "a 4D camera needs a finite centre and a positive distance, not {:?} and {distance}",
            center.to_array()
        );
        Ok(Self { center, distance, ..self })
    }

    /// The rotation from world to view directions: its rows are the view's x, y, z and w.
    pub fn basis(&self) -> DMat4 {
        self.basis
    }

    /// The origin of view coordinates.
    pub fn center(&self) -> DVec4 {
        self.center
    }

    /// From the centre to the eye.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// How view coordinates lose their w.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// Where a point in view coordinates lands in 3D, or `None` if it is at or behind the eye.
    #[inline]
    pub fn project(&self, view: DVec4) -> Option<DVec3> {
        match self.projection {
            Projection::Parallel => Some(view.truncate()),
            Projection::Perspective => (view.w <= self.w_limit())
                .then(|| view.truncate() * (self.distance / (self.distance - view.w))),
            Projection::Stereographic => {
                let on_sphere = view.normalize_or_zero();
                (on_sphere.w <= POLE).then(|| on_sphere.truncate() / (1.0 - on_sphere.w))
            }
        }
    }

    /// The centre and radius of a 3D ball about the projection of a 4D ball in the world, leaving out
    /// what is magnified more than `most` times.
    pub(crate) fn project_sphere(&self, center: DVec4, radius: f64, most: f64) -> (DVec3, f64) {
        let view = self.basis * (center - self.center);
        match self.projection {
            Projection::Parallel => (view.truncate(), radius),
            Projection::Perspective => {
                let ahead = (self.distance - view.w).max(self.distance / most);
                let tangent = (ahead * ahead - radius * radius).max(0.0).sqrt().max(self.distance / most);
                (view.truncate() * (self.distance / ahead), radius * (self.distance / tangent))
            }
            Projection::Stereographic => (DVec3::ZERO, (2.0 * most - 1.0).sqrt()),
        }
    }

    /// The view w at which primitives are clipped: just short of the eye, or infinite.
    pub(crate) fn w_limit(&self) -> f64 {
        match self.projection {
            Projection::Perspective => self.distance * (1.0 - EYE_MARGIN),
            Projection::Parallel | Projection::Stereographic => f64::INFINITY,
        }
    }

    /// The map from world to view coordinates.
    pub fn view_from_world(&self) -> Affine4 {
        Affine4 { matrix: self.basis, offset: -(self.basis * self.center) }
    }
}

/// The identity basis, with the eye at w = 3.
impl Default for Camera4 {
    fn default() -> Self {
        Self {
            basis: DMat4::IDENTITY,
            center: DVec4::ZERO,
            distance: 3.0,
            projection: Projection::Perspective,
        }
    }
}

fn orthonormal(vector: DVec4, axes: &[DVec4], fault: &str) -> Result<DVec4> {
    let axes: Vec<Vec<f64>> = axes.iter().map(|axis| axis.to_array().into()).collect();
    let rest = ndim::orthonormal(&vector.to_array(), &axes);
    let degenerate = || Error::Invalid(message!("the 4D camera's basis is degenerate: {fault}"));
    rest.map(|rest| DVec4::from_slice(&rest)).ok_or_else(degenerate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_is_looking_down_w() {
        let camera = Camera4::look_at(3.0 * DVec4::W, DVec4::ZERO, DVec4::Y, DVec4::Z).unwrap();
        assert_eq!(camera, Camera4::default());
    }

    #[test]
    fn the_basis_is_a_rotation_that_puts_the_eye_on_w() {
        let (eye, center) = (DVec4::new(1.0, 2.0, 3.0, -4.0), DVec4::ONE);
        let camera = Camera4::look_at(eye, center, DVec4::Y, DVec4::Z).unwrap();
        assert!((camera.basis().determinant() - 1.0).abs() < 1e-12);
        assert!(camera.view_from_world().transform_point(eye).abs_diff_eq(DVec4::W * 30f64.sqrt(), 1e-12));
    }

    #[test]
    fn a_degenerate_basis_names_its_vector() {
        let fault = |eye, up, over| Camera4::look_at(eye, DVec4::ZERO, up, over).unwrap_err().to_string();
        assert!(fault(DVec4::ZERO, DVec4::Y, DVec4::Z).contains("eye and center"));
        assert!(fault(DVec4::Y, DVec4::Y, DVec4::Z).contains("up is"));
        assert!(fault(DVec4::W, DVec4::Y, DVec4::Y + DVec4::W).contains("over is"));
        assert!(fault(DVec4::NAN, DVec4::Y, DVec4::Z).contains("finite"));
    }
}
