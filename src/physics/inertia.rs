//! The 6×6 inertia, and how a body turns when nothing acts on it.

use std::array::from_fn;
use std::ops::Mul;

use glam::DMat4;

use super::bivector::Bivector;
use crate::math::Plane;

const ITERATIONS: usize = 16;
/// A turn is halved at most this many times.
const HALVINGS: u32 = 10;

/// A symmetric map between bivectors: from angular velocity to angular momentum, or back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inertia(pub [Bivector; 6]);

impl Inertia {
    /// Of a mass whose integral of x xᵀ is `moments`.
    pub fn of(moments: DMat4) -> Self {
        let axes = Plane::ALL.map(Plane::axes);
        let moments = moments.to_cols_array_2d();
        let term = |is_shared: bool, i: usize, j: usize| if is_shared { moments[i][j] } else { 0.0 };
        Self(axes.map(|(a, b)| {
            Bivector(axes.map(|(c, d)| {
                term(b == d, a, c) + term(a == c, b, d) - term(a == d, b, c) - term(b == c, a, d)
            }))
        }))
    }

    /// By Gauss–Jordan elimination, which needs no pivoting for a positive definite matrix.
    pub fn inverse(self) -> Self {
        let mut rows = self.0;
        for k in 0..6 {
            let pivot = std::mem::replace(&mut rows[k].0[k], 1.0);
            let scaled = rows[k] * pivot.recip();
            for row in &mut rows {
                let factor = std::mem::take(&mut row.0[k]);
                *row -= scaled * factor;
            }
            rows[k] = scaled;
        }
        Self(rows)
    }

    /// The rotation of a free body with this inverse inertia and some angular momentum.
    ///
    /// The body turns at the mean of the angular velocities that it has before and after, in its own frame. That
    /// implicit rule holds the gyroscopic term, and keeps both the momentum and the energy at any step.
    pub fn free_turn(&self, momentum: Bivector, seconds: f64) -> DMat4 {
        self.turn_in_halves(momentum, seconds, HALVINGS)
    }

    fn turn_in_halves(&self, momentum: Bivector, seconds: f64, halvings: u32) -> DMat4 {
        let mut mean = self * momentum;
        for _ in 0..ITERATIONS {
            let turn = (mean * seconds).exp();
            let better = self * (momentum + momentum.rotated(turn.transpose())) * 0.5;
            if (better - mean).length() <= 1e-9 * mean.length() {
                return turn;
            }
            mean = better;
        }
        let Some(halvings) = halvings.checked_sub(1) else { return (self * momentum * seconds).exp() };
        let first = self.turn_in_halves(momentum, 0.5 * seconds, halvings);
        first * self.turn_in_halves(momentum.rotated(first.transpose()), 0.5 * seconds, halvings)
    }
}

impl Mul<Bivector> for &Inertia {
    type Output = Bivector;

    #[inline]
    fn mul(self, other: Bivector) -> Bivector {
        let [a, b, c, d, e, f] = from_fn(|plane| self.0[plane] * other.0[plane]);
        (a + b) + (c + d) + (e + f)
    }
}
