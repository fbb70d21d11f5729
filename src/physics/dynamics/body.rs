//! A rigid body as its user describes it.

use glam::DVec4;

use crate::error::{Result, ensure};
use crate::math::{MAX_COORDINATE, Transform4, check_vector};
use crate::physics::bivector::Bivector;
use crate::physics::mass::MassProperties;
use crate::physics::shape::{Shape, check_positive, uniform_scale};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Gravity and its contacts.
    Dynamic,
    /// Nothing.
    Fixed,
    /// Its own velocities alone. It pushes dynamic bodies, and turns about its pose's origin.
    Kinematic,
}

/// A rigid body, to [add](super::World::add) to a world or as it is there now.
#[derive(Clone, Debug)]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// In object coordinates.
    pub shape: Shape,
    /// From object to world coordinates. Unless the body is fixed, the scale is the same size on every axis.
    pub pose: Transform4,
    /// Of its centre of mass.
    pub velocity: DVec4,
    /// In the world's planes.
    pub angular_velocity: Bivector,
    /// Its mass for each unit of 4-volume.
    pub density: f64,
    /// In object coordinates, where they are not the shape's own: for a mesh that collides as its hull.
    pub mass_properties: Option<MassProperties>,
    /// Coulomb's coefficient. A contact has the geometric mean of its bodies', or the only one that is given, or 0.5.
    pub friction: Option<f64>,
    /// The share of an impact's speed that comes back, from 0 to 1. A contact has the greater of its bodies'.
    pub restitution: f64,
}

impl Body {
    /// At rest, with a density of 1 and no bounce.
    pub fn dynamic(shape: Shape, pose: Transform4) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            shape,
            pose,
            velocity: DVec4::ZERO,
            angular_velocity: Bivector::ZERO,
            density: 1.0,
            mass_properties: None,
            friction: None,
            restitution: 0.0,
        }
    }

    /// A body that never moves.
    pub fn fixed(shape: Shape, pose: Transform4) -> Self {
        Self { kind: BodyKind::Fixed, ..Self::dynamic(shape, pose) }
    }

    /// A body that keeps the velocities that it is given, at first none.
    pub fn kinematic(shape: Shape, pose: Transform4) -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::dynamic(shape, pose) }
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.check_velocities(self.velocity, self.angular_velocity)?;
        check_positive("a body's density", self.density)?;
        let (friction, restitution) = (self.friction.unwrap_or_default(), self.restitution);
        ensure!(
            (0.0..=MAX_COORDINATE).contains(&friction),
            Invalid,
            "a body's friction is {friction:?}; it must be finite and not negative"
        );
        ensure!(
            (0.0..=1.0).contains(&restitution),
            Invalid,
            "a body's restitution is {restitution:?}; it must be from 0 to 1"
        );
        ensure!(
            self.mass_properties.is_none_or(|mass| mass.is_physical()),
            Invalid,
            "a body's volume and second moments must be positive"
        );
        ensure!(
            self.kind == BodyKind::Fixed || uniform_scale(&self.pose).is_some(),
            Invalid,
            "a scale of {:?} acts along the world's axes, and would bend a body as it turns; stretch its mesh instead",
            self.pose.scale.to_array()
        );
        Ok(())
    }

    pub(super) fn check_velocities(&self, velocity: DVec4, angular: Bivector) -> Result<()> {
        check_vector("a body's velocity", velocity)?;
        ensure!(
            angular.length() <= MAX_COORDINATE,
            Invalid,
            "a body's angular velocity is {:?}; it must be finite and within ±{MAX_COORDINATE:e}",
            angular.0
        );
        ensure!(
            self.kind != BodyKind::Fixed || (velocity == DVec4::ZERO && angular == Bivector::ZERO),
            Invalid,
            "a fixed body cannot move or turn; a kinematic one can"
        );
        Ok(())
    }
}
