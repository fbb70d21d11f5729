//! Volume, centre of mass and inertia.

use std::f64::consts::PI;

use glam::{DMat4, DVec4};

use super::inertia::Inertia;
use crate::error::{Result, ensure};
use crate::math::{Affine4, cross, outer};
use crate::mesh::{Mesh4, outward_tetrahedra};

/// Of a solid whose density is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// The 4-volume.
    pub volume: f64,
    /// The centre of mass.
    pub center: DVec4,
    /// The integral of x xᵀ, with x measured from that centre.
    pub second_moments: DMat4,
}

impl MassProperties {
    /// Of what a closed mesh encloses, convex or not, and however its cells are turned. Cavities are empty.
    /// Fails for a mesh that has a rim, no two sides, or no volume.
    pub fn of_mesh(mesh: &Mesh4) -> Result<Self> {
        let apex = mesh.bounds().mean;
        let cones = outward_tetrahedra(mesh)?.into_iter().map(|corners| corners.map(|corner| corner - apex));
        let whole = Self::of_cones(apex, cones.map(|corners| (cone_volume(corners), corners)));
        let extent = mesh.bounds().max - mesh.bounds().min;
        let is_solid = whole.volume > f64::EPSILON * extent.element_product() && extent.min_element() > 0.0;
        ensure!(is_solid, Invalid, "the mesh is flat, and encloses no volume");
        Ok(whole)
    }

    /// The symmetric map from angular velocity to angular momentum about the centre of mass. Rows and columns are
    /// in the order of [`Plane::ALL`](crate::Plane::ALL).
    pub fn inertia(&self) -> [[f64; 6]; 6] {
        Inertia::of(self.second_moments).0.map(|row| row.0)
    }

    /// Of 4-simplices with one apex, each given as its signed volume and its other corners from there.
    pub(super) fn of_cones(apex: DVec4, cones: impl Iterator<Item = (f64, [DVec4; 4])>) -> Self {
        let (mut volume, mut first, mut second) = (0.0, DVec4::ZERO, DMat4::ZERO);
        for (own, corners) in cones {
            let sum: DVec4 = corners.iter().sum();
            volume += own;
            first += sum * (own / 5.0);
            second += (corners.into_iter().map(outer).sum::<DMat4>() + outer(sum)) * (own / 30.0);
        }
        let center = first / volume;
        Self { volume, center: apex + center, second_moments: second - outer(center) * volume }
    }

    pub(super) fn of_unit_ball() -> Self {
        let volume = 0.5 * PI * PI;
        Self { volume, center: DVec4::ZERO, second_moments: DMat4::IDENTITY * (volume / 6.0) }
    }

    pub(crate) fn transformed(&self, map: Affine4) -> Self {
        let growth = map.matrix.determinant().abs();
        Self {
            volume: self.volume * growth,
            center: map.transform_point(self.center),
            second_moments: map.matrix * self.second_moments * map.matrix.transpose() * growth,
        }
    }

    /// Of two solids as one.
    pub(super) fn join(self, other: Self) -> Self {
        let (volume, apart) = (self.volume + other.volume, other.center - self.center);
        let share = other.volume / volume;
        Self {
            volume,
            center: self.center + apart * share,
            second_moments: self.second_moments + other.second_moments + outer(apart) * (self.volume * share),
        }
    }

    /// Whether some solid has these properties: the volume and every leading minor are positive.
    pub(crate) fn is_physical(&self) -> bool {
        let spread = self.second_moments / self.volume;
        let (x, y) = (spread.x_axis, spread.y_axis);
        let minors =
            [x.x, x.x * y.y - x.y * y.x, glam::DMat3::from_mat4(spread).determinant(), spread.determinant()];
        self.volume > 0.0 && self.center.is_finite() && minors.iter().all(|&minor| minor > 0.0)
    }
}

/// Of the 4-simplex between the origin and a tetrahedron; positive if that faces away.
pub(super) fn cone_volume([a, b, c, d]: [DVec4; 4]) -> f64 {
    cross(b - a, c - a, d - a).dot(a) / 24.0
}
