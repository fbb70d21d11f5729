//! What collides.

use std::sync::Arc;

use glam::{DMat4, DVec4};

use super::convex::{Convex, Pose, Solid};
use super::mass::MassProperties;
use super::polytope::Polytope;
use crate::error::{Error, Result, ensure};
use crate::math::{Affine4, MAX_COORDINATE, Transform4, check_vector, unit};
use crate::mesh::Mesh4;

/// A convex polytope, a hypersphere, a half-space, or a compound of such *parts*, at some place. Clones and
/// moved copies share their polytopes.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) parts: Vec<(Solid, Pose)>,
}

impl Shape {
    /// The convex hull of a mesh's vertices, less any that its edges, faces and cells do not use. Fails if they do
    /// not span four dimensions.
    pub fn convex_hull(mesh: &Mesh4) -> Result<Self> {
        let (polytope, center) = Polytope::hull_of(mesh)?;
        Ok(Self { parts: vec![(Solid::Polytope(Arc::new(polytope)), Pose::at(center))] })
    }

    /// A solid hypersphere.
    pub fn sphere(center: DVec4, radius: f64) -> Result<Self> {
        check_vector("a sphere's centre", center)?;
        check_positive("a sphere's radius", radius)?;
        Ok(Self { parts: vec![(Solid::Sphere, Pose { scale: radius, ..Pose::at(center) })] })
    }

    /// All that lies behind the hyperplane through a point. The normal points out, and may have any length.
    pub fn half_space(point: DVec4, normal: DVec4) -> Result<Self> {
        check_vector("a half-space's point", point)?;
        Ok(Self { parts: vec![(Solid::HalfSpace(unit("a half-space's normal", normal)?), Pose::at(point))] })
    }

    /// Several shapes as one. Its parts are theirs, numbered from 0 in this order. Fails if there is none.
    pub fn compound(shapes: impl IntoIterator<Item = Self>) -> Result<Self> {
        let parts: Vec<_> = shapes.into_iter().flat_map(|shape| shape.parts).collect();
        ensure!(!parts.is_empty(), Invalid, "a compound needs at least one shape");
        Ok(Self { parts })
    }

    /// The shape at another place. That takes constant time for a part, unless the scale differs between axes: then
    /// a polytope is copied, and a hypersphere is an error.
    pub fn transformed(&self, transform: &Transform4) -> Result<Self> {
        transform.validate()?;
        let (map, scale) = (transform.to_affine(), uniform_scale(transform));
        let of_part = |(solid, pose): &(Solid, Pose)| {
            let (matrix, center) = (map.matrix * pose.rotation, map.transform_point(pose.center));
            let solid = match (solid, scale) {
                (_, Some(scale)) => {
                    let pose = Pose { rotation: matrix / scale, scale: pose.scale * scale, center };
                    return Ok((solid.clone(), pose));
                }
                (Solid::Polytope(own), _) => Solid::Polytope(Arc::new(own.mapped(matrix))),
                (Solid::HalfSpace(own), _) => {
                    Solid::HalfSpace((matrix.inverse().transpose() * *own).normalize())
                }
                (Solid::Sphere, _) => {
                    return Err(Error::Invalid("a sphere needs the same scale on every axis".into()));
                }
            };
            Ok((solid, Pose { rotation: DMat4::IDENTITY, scale: pose.scale, center }))
        };
        Ok(Self { parts: self.parts.iter().map(of_part).collect::<Result<_>>()? })
    }

    /// The sum over the parts, so where they overlap both count. Fails if one is a half-space.
    pub fn mass_properties(&self) -> Result<MassProperties> {
        let of_part = |(solid, pose): &(Solid, Pose)| {
            let own = match solid {
                Solid::Polytope(polytope) => polytope.mass,
                Solid::Sphere => MassProperties::of_unit_ball(),
                Solid::HalfSpace(_) => return None,
            };
            Some(own.transformed(Affine4 { matrix: pose.rotation * pose.scale, offset: pose.center }))
        };
        let whole = self.parts.iter().map(of_part).reduce(|a, b| Some(a?.join(b?))).flatten();
        whole.ok_or_else(|| Error::Invalid("a half-space has no finite mass".into()))
    }

    /// The width of the greatest ball about a part's centre that the part holds, for the thinnest part.
    pub fn thickness(&self) -> f64 {
        self.convex_parts().map(|part| 2.0 * part.inradius()).fold(f64::INFINITY, f64::min)
    }

    #[inline]
    pub(super) fn part(&self, part: usize) -> Convex<'_> {
        let (solid, pose) = &self.parts[part];
        Convex { solid, pose: *pose }
    }

    pub(super) fn convex_parts(&self) -> impl Iterator<Item = Convex<'_>> {
        (0..self.parts.len()).map(|part| self.part(part))
    }
}

/// The factor by which every length grows, if there is one.
pub(crate) fn uniform_scale(transform: &Transform4) -> Option<f64> {
    let size = transform.scale.abs();
    (size == DVec4::splat(size.x)).then_some(size.x)
}

pub(super) fn check_positive(name: &str, value: f64) -> Result<()> {
    let fits = (MAX_COORDINATE.recip()..=MAX_COORDINATE).contains(&value);
    ensure!(fits, Invalid, "{name} is {value:?}; it must be positive, from 1e-30 to {MAX_COORDINATE:e}");
    Ok(())
}
