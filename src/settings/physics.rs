//! The `[physics]` table, and the keys that make a body of an instance, a sphere or the floor.

use glam::DVec4;

use super::lighting::table;
use super::{InstanceSettings, SphereSettings};
use crate::error::{Result, ensure};
use crate::math::Euler4;

table! {
    /// The `[physics]` table.
    PhysicsSettings {
        /// An acceleration (default: 0,-9.81,0,0).
        gravity: DVec4,
        /// Steps a second (default: 60, or a multiple of it for bodies that are thin, or light beside others).
        rate: f64,
        /// The seconds of action that cameras are fitted to (default: the file's own film, and at least 8).
        duration: f64,
    }
}

/// What the key `body` can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// Gravity and contacts move it.
    Dynamic,
    /// It stands still.
    Fixed,
    /// It keeps its `velocity` and `spin`, whatever it meets.
    Kinematic,
}

choices!(Mobility { Dynamic: "dynamic", Fixed: "fixed", Kinematic: "kinematic" });

/// What a table says of its body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodyKeys {
    pub body: Option<Mobility>,
    pub velocity: Option<DVec4>,
    pub spin: Option<Euler4>,
    pub density: Option<f64>,
    pub friction: Option<f64>,
    pub restitution: Option<f64>,
}

impl BodyKeys {
    fn checked(self) -> Result<Self> {
        let keys = [
            ("velocity", self.velocity.is_some()),
            ("spin", self.spin.is_some()),
            ("density", self.density.is_some()),
            ("friction", self.friction.is_some()),
            ("restitution", self.restitution.is_some()),
        ];
        for (key, is_given) in keys {
            ensure!(
                self.body.is_some() || !is_given,
                Invalid,
                "`{key}` needs a body; add `body = \"dynamic\"`"
            );
        }
        Ok(self)
    }
}

impl InstanceSettings {
    pub(crate) fn body_keys(&self) -> Result<BodyKeys> {
        let Self { body, velocity, spin, density, friction, restitution, .. } = *self;
        BodyKeys { body, velocity, spin: body.and(spin), density, friction, restitution }.checked()
    }
}

impl SphereSettings {
    pub(crate) fn body_keys(&self) -> Result<BodyKeys> {
        let Self { body, velocity, spin, density, friction, restitution, .. } = *self;
        BodyKeys { body, velocity, spin, density, friction, restitution }.checked()
    }
}

#[cfg(feature = "physics")]
impl super::FloorSettings {
    pub(crate) fn body_keys(&self) -> BodyKeys {
        let Self { friction, restitution, .. } = *self;
        BodyKeys { body: Some(Mobility::Fixed), friction, restitution, ..BodyKeys::default() }
    }
}
