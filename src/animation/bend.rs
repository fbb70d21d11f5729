//! Presets of world bending, and the way from one to another.

/// A preset of [`Style::bend`](crate::Style::bend). Each is a parabolic look, not a metric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// Flat.
    #[default]
    Euclidean,
    /// The distance falls away.
    Elliptic,
    /// The distance rises.
    Hyperbolic,
}

choices!(Space { Euclidean: "euclidean", Elliptic: "elliptic", Hyperbolic: "hyperbolic" });

impl Space {
    /// 0, +0.01 or −0.01, times a multiplier.
    pub fn bend(self, multiplier: f64) -> f64 {
        [0.0, 0.01, -0.01][self as usize] * multiplier
    }
}

/// A number that halves the way to its target four times a second. It is a function of the time, so the
/// frame rate has no say in it.
///
/// ```
/// use hyperslice::animation::{Ease, Space};
///
/// let bend = Ease::constant(0.0).toward(Space::Elliptic.bend(2.0), 10.0);
/// assert_eq!((bend.value(10.0), bend.value(30.0)), (0.0, 0.02));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ease {
    /// The value until `start_s`.
    pub from: f64,
    /// The target.
    pub to: f64,
    /// When the change begins.
    pub start_s: f64,
}

impl Ease {
    /// What is left of the way halves in this time.
    const HALF_LIFE_S: f64 = 0.25;
    /// After so many halvings the value snaps to its target, so that a bend of zero is really off.
    const HALVINGS: f64 = 16.0;

    /// A value that stays as it is.
    pub fn constant(value: f64) -> Self {
        Self { from: value, to: value, start_s: 0.0 }
    }

    /// Sets out for a new target from wherever the value is at `now_s`.
    pub fn toward(self, to: f64, now_s: f64) -> Self {
        if to == self.to { self } else { Self { from: self.value(now_s), to, start_s: now_s } }
    }

    /// The value at a time.
    pub fn value(&self, seconds: f64) -> f64 {
        let halvings = ((seconds - self.start_s) / Self::HALF_LIFE_S).max(0.0);
        if halvings < Self::HALVINGS { self.to + (self.from - self.to) * (-halvings).exp2() } else { self.to }
    }
}
