//! One convex solid at one place.

use std::sync::Arc;

use glam::{DMat4, DVec4};

use super::polytope::Polytope;

/// A convex solid about the origin.
#[derive(Clone, Debug)]
pub(super) enum Solid {
    Polytope(Arc<Polytope>),
    /// Its radius is 1.
    Sphere,
    /// With its outward normal, of unit length.
    HalfSpace(DVec4),
}

/// A similarity: it keeps angles, but may mirror.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub rotation: DMat4,
    pub scale: f64,
    pub center: DVec4,
}

impl Pose {
    pub fn at(center: DVec4) -> Self {
        Self { rotation: DMat4::IDENTITY, scale: 1.0, center }
    }

    #[inline]
    pub fn world_point(&self, point: DVec4) -> DVec4 {
        self.rotation * point * self.scale + self.center
    }

    #[inline]
    pub fn local_point(&self, point: DVec4) -> DVec4 {
        self.unturned(point - self.center) / self.scale
    }

    #[inline]
    pub fn unturned(&self, direction: DVec4) -> DVec4 {
        self.rotation.transpose() * direction
    }
}

/// A posed solid. A hypersphere counts as one vertex with a rounding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convex<'a> {
    pub solid: &'a Solid,
    pub pose: Pose,
}

impl<'a> Convex<'a> {
    pub fn polytope(&self) -> Option<&'a Polytope> {
        if let Solid::Polytope(polytope) = self.solid { Some(polytope) } else { None }
    }

    /// The outward normal, if this is a half-space.
    pub fn boundary_normal(&self) -> Option<DVec4> {
        if let Solid::HalfSpace(normal) = self.solid { Some(self.pose.rotation * *normal) } else { None }
    }

    pub fn moved(mut self, shift: DVec4) -> Self {
        self.pose.center += shift;
        self
    }

    /// A polytope shrunk toward its centre, so that no point moves by more than `skin`.
    pub fn shrunk(mut self, skin: f64) -> Self {
        if let Some(polytope) = self.polytope() {
            self.pose.scale -= (skin / polytope.radius).min(0.5 * self.pose.scale);
        }
        self
    }

    #[inline]
    pub fn vertex(&self, vertex: u32) -> DVec4 {
        self.polytope().map_or(self.pose.center, |own| self.pose.world_point(own.vertices[vertex as usize]))
    }

    /// The vertex that is farthest along a direction. It is found soonest from one near it.
    #[inline]
    pub fn support(&self, direction: DVec4, from: u32) -> u32 {
        self.polytope().map_or(0, |own| own.support(self.pose.unturned(direction), from))
    }

    /// That vertex if the solid has it, and otherwise one that it has.
    pub fn vertex_or_any(&self, vertex: u32) -> u32 {
        self.polytope().map_or(0, |own| own.corner_or_any(vertex))
    }

    pub fn rounding(&self) -> f64 {
        if let Solid::Sphere = self.solid { self.pose.scale } else { 0.0 }
    }

    /// How far its vertices are from its centre.
    pub fn vertex_radius(&self) -> f64 {
        self.polytope().map_or(0.0, |own| own.radius * self.pose.scale)
    }

    /// Of the least ball about its centre that holds it.
    pub fn radius(&self) -> f64 {
        self.boundary_normal().map_or(self.vertex_radius() + self.rounding(), |_| f64::INFINITY)
    }

    /// Of the greatest ball about its centre that it holds.
    pub fn inradius(&self) -> f64 {
        self.polytope().map_or_else(|| self.radius(), |own| own.inradius * self.pose.scale)
    }

    /// No point is farther from its centre than this, axis by axis.
    pub fn reach(&self) -> DVec4 {
        let of_ball = DVec4::splat(self.radius());
        self.polytope()
            .map_or(of_ball, |own| of_ball.min(self.pose.rotation.abs() * own.reach * self.pose.scale))
    }
}
