//! Which vertices an exact section takes to be on the hyperplane.
//!
//! Those within f64's rounding of it always are. Beyond that, a hyperplane moves onto a *level*, a set of
//! vertices at one height, if `at` is that height as someone would type it and no other level is near.

use glam::{DVec2, DVec4};
use rayon::prelude::*;

use crate::math::{Hyperplane, Transform4};
use crate::mesh::Bulk;

/// The rounding of a height, as a share of the lengths that are summed to give it.
const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// The same for coordinates that were rounded far from the origin.
const REMOTE_ROUNDING: f64 = 4.0 * f64::EPSILON;
/// Six digits of a height are off by less than this share of the mesh's reach.
const SIX_DIGITS: f64 = 5.1e-6;
/// An `at` with fewer digits, such as 0.7, stands for a level within this share: 0.7 as an f32, say.
const FEW_DIGITS: f64 = 5e-7;
/// A level that lies oblique to the axes is blurred by this share at least, as twelve digits would blur it.
const BLUR: f64 = 1e-10;
/// A level is isolated if the next are this many times farther than `at` may be off.
const ISOLATION: f64 = 1000.0;

/// Heights are measured from the hyperplane as it was given.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub height: f64,
    /// Vertices within this of that height are on the level.
    pub band: f64,
}

/// How far from a hyperplane the vertices that it is meant to pass through may lie.
pub(super) struct Doubt {
    /// From the arithmetic of a height.
    rounding: f64,
    /// From the distance to the origin.
    remote: f64,
    /// From the digits of `at`.
    typed: f64,
    /// The least blur of a level. `None` if heights come from one coordinate: rounding then shifts a level
    /// but cannot blur it, and two heights are two levels however close.
    blur: Option<f64>,
}

impl Doubt {
    /// `normal` is in the mesh's coordinates, and `center_height` is that of the bulk's centre.
    pub fn new(
        bulk: &Bulk,
        transform: &Transform4,
        hyperplane: &Hyperplane,
        normal: DVec4,
        center_height: f64,
    ) -> Self {
        let (reach, camera) = (bulk.reach(normal), &hyperplane.camera);
        let in_world = transform.translation.abs() + camera.center().abs();
        let remoteness = normal.abs().dot(bulk.center.abs())
            + camera.basis().row(3).abs().dot(in_world)
            + hyperplane.at.abs();
        let half_digit = half_of_last_digit(hyperplane.at);
        Self {
            rounding: ROUNDING * (reach + center_height.abs()),
            remote: REMOTE_ROUNDING * remoteness,
            typed: if half_digit <= SIX_DIGITS * reach { half_digit } else { FEW_DIGITS * reach },
            blur: (normal.cmpne(DVec4::ZERO).bitmask().count_ones() > 1).then_some(BLUR * reach),
        }
    }

    /// The hyperplane as it was given.
    pub fn unmoved(&self) -> Level {
        Level { height: 0.0, band: self.rounding }
    }

    /// The hyperplane moves to no vertex that is farther than this.
    pub fn widest(&self) -> f64 {
        self.rounding + self.remote + self.typed
    }

    /// The level that the hyperplane is meant to pass through, given the height of every used vertex.
    pub fn resolve(&self, heights: impl ParallelIterator<Item = f64> + Clone) -> Level {
        let nearness = |a: &f64, b: &f64| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b));
        let Some(height) = heights.clone().min_by(nearness).filter(|height| height.abs() <= self.widest())
        else {
            return self.unmoved();
        };
        // The level's band if its vertices may be off by so much, and the gaps below and above it.
        let blurred = |error: f64| {
            let band = self.rounding + self.blur.map_or(0.0, |blur| blur + 2.0 * error);
            let beyond = |gap: f64| if gap > band { gap } else { f64::INFINITY };
            let gaps =
                heights.clone().map(|other| DVec2::new(beyond(height - other), beyond(other - height)));
            (band, gaps.reduce(|| DVec2::INFINITY, DVec2::min))
        };

        let (band, gaps) = blurred(self.widest());
        // Past the end of the mesh no other level can be meant, as long as none rounds to `at` too.
        let is_past_end = if height > 0.0 { gaps.x } else { gaps.y }.is_infinite();
        if gaps.min_element() > self.widest() * if is_past_end { 4.0 } else { ISOLATION } {
            return Level { height, band };
        }
        let untyped = self.rounding + self.remote;
        let (band, gaps) = blurred(untyped);
        let is_meant = height.abs() <= untyped && gaps.min_element() > 8.0 * band.max(untyped);
        if is_meant { Level { height, band } } else { self.unmoved() }
    }
}

/// The most that a number lost in being rounded to the digits that it has. Zero for one that has too many
/// to have been typed, and infinite for zero.
fn half_of_last_digit(number: f64) -> f64 {
    const MOST_TYPED: usize = 13;
    // Two more digits than that hide what a change of unit adds to the last bits.
    let text = format!("{:.*e}", MOST_TYPED + 1, number.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    match mantissa.replace('.', "").trim_end_matches('0').len() {
        0 => f64::INFINITY,
        digits @ ..=MOST_TYPED => {
            5.0 * 10f64.powi(exponent.parse::<i32>().unwrap_or_default() - digits as i32)
        }
        _ => 0.0,
    }
}
