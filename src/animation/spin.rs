//! Steady turning in any planes, in any order.

use glam::{DMat4, DVec4};

use crate::error::Result;
use crate::math::{Euler4, Plane, Transform4};

/// The angle in each plane is its phase plus its rate times the time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spin {
    /// The angles at time zero.
    pub phase: Euler4,
    /// In degrees a second.
    pub rate: Euler4,
    /// The planes whose turns act first, in this order. The others follow as they do in [`Euler4`].
    pub order: Vec<Plane>,
    /// What the turns go about, if not the object's origin.
    pub anchor: Option<Anchor>,
}

/// A point of an object that stays in place as the object turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// The point, in the object's coordinates.
    pub pivot: DVec4,
    /// The translation that the object has when it is not turned.
    pub translation: DVec4,
}

impl Spin {
    /// The rotation at a time. Fails where an angle is not finite.
    pub fn rotation(&self, seconds: f64) -> Result<Euler4> {
        let mut angles = self.phase;
        for plane in Plane::ALL {
            angles[plane] += self.rate[plane] * seconds % 360.0;
        }
        if self.order.is_empty() {
            return Ok(angles);
        }
        let turn = |so_far, plane: Plane| plane.rotation(angles[plane]) * so_far;
        Euler4::from_matrix(self.planes().fold(DMat4::IDENTITY, turn))
    }

    /// A transform with the rotation of a time and, if there is an anchor, the translation that goes with it.
    pub fn pose(&self, seconds: f64, transform: Transform4) -> Result<Transform4> {
        let rotation = self.rotation(seconds)?;
        let held = |Anchor { pivot, translation }| {
            translation + transform.scale * (pivot - rotation.to_matrix() * pivot)
        };
        Ok(Transform4 { rotation, translation: self.anchor.map_or(transform.translation, held), ..transform })
    }

    /// Whether the rotation changes as time passes.
    pub fn turns(&self) -> bool {
        self.rate != Euler4::IDENTITY
    }

    /// Each plane once, in the order in which the turns act.
    pub(super) fn planes(&self) -> impl DoubleEndedIterator<Item = Plane> {
        let mut planes = Plane::ALL;
        planes.reverse();
        planes.sort_by_key(|plane| self.order.iter().position(|first| first == plane).unwrap_or(usize::MAX));
        planes.into_iter()
    }
}
