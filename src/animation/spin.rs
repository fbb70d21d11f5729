//! Steady turning in any planes, in any order.

use glam::DMat4;

use crate::error::Result;
use crate::math::{Euler4, Plane};

/// The angle in each plane is its phase plus its rate times the time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spin {
    /// The angles at time zero.
    pub phase: Euler4,
    /// In degrees a second.
    pub rate: Euler4,
    /// The planes whose turns act first, in this order. The others follow as they do in [`Euler4`].
    pub order: Vec<Plane>,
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
