//! Estimates of how much there is to draw.

use std::ops::Add;

/// How much there is to draw: a number of primitives, and the sum of their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PrimitiveStats {
    pub count: f64,
    pub length: f64,
    /// The same, or more for a mesh that is thin along an axis, across which a hyperplane cuts more.
    pub depth: f64,
}

impl PrimitiveStats {
    pub fn times(self, factor: f64) -> Self {
        Self { count: self.count * factor, ..self.scaled(factor) }
    }

    /// As many primitives, each longer by a factor.
    pub fn scaled(self, factor: f64) -> Self {
        Self { count: self.count, length: self.length * factor, depth: self.depth * factor }
    }
}

impl Add for PrimitiveStats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            length: self.length + other.length,
            depth: self.depth + other.depth,
        }
    }
}
