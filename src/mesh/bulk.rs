//! Where most of a mesh is, and how large it is along each axis.
//!
//! Tolerances and f32 coordinates are measured against this and never against a 4D radius, which mixes
//! the units of all axes and follows one far vertex. Stretching an axis stretches the bulk alike.

use glam::{DMat4, DVec4};
use rayon::prelude::*;

/// A coordinate is an outlier beyond this many times the distance from the median that 7 in 8 stay within.
const FENCE: f64 = 32.0;
/// Coordinates that differ by this share of the numbers they came from differ by rounding alone.
const NOISE: f64 = 16.0 * f64::EPSILON;
const SAMPLES: usize = 255;
const RUN: usize = 1 << 14;

/// An ellipsoid, along the mesh's axes, that holds every vertex but the outliers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bulk {
    /// The middle of their box.
    pub center: DVec4,
    /// Half the sides of that box.
    pub half: DVec4,
    /// In proportion to `half`. A flat axis takes the shortest of the others, so all are positive unless
    /// the mesh is one point.
    pub semi_axes: DVec4,
}

impl Bulk {
    /// About a box, with semi-axes that are `growth` times half its sides.
    pub fn new(center: DVec4, half: DVec4, growth: f64) -> Self {
        let is_flat = half.cmplt(DVec4::splat(f64::MIN_POSITIVE));
        let shortest = DVec4::select(is_flat, DVec4::splat(half.max_element()), half).min_element();
        Self { center, half, semi_axes: growth * half.max(DVec4::splat(shortest)) }
    }

    /// Of at least one vertex, in a box from `min` to `max`.
    pub fn of(vertices: &[DVec4], min: DVec4, max: DVec4) -> Self {
        let (median, fence) = fence(vertices, max - min);
        let or_inlier =
            |vertex: DVec4, instead| DVec4::select((vertex - median).abs().cmple(fence), vertex, instead);
        let (mut min, mut max) = (min, max);
        let has_outliers = (or_inlier(min, median), or_inlier(max, median)) != (min, max);
        if has_outliers {
            let join = |a: (DVec4, DVec4), b: (DVec4, DVec4)| (a.0.min(b.0), a.1.max(b.1));
            let inliers = vertices.par_iter().with_min_len(RUN).map(|&vertex| or_inlier(vertex, median));
            (min, max) = inliers.map(|inlier| (inlier, inlier)).reduce(|| (median, median), join);
        }

        let (center, half) = (min.midpoint(max), 0.5 * (max - min));
        let per_half = half.max(DVec4::splat(f64::MIN_POSITIVE)).recip();
        let farthest = |run: &[DVec4]| {
            let inliers =
                run.iter().map(|&vertex| if has_outliers { or_inlier(vertex, center) } else { vertex });
            let squares = inliers.map(|inlier| ((inlier - center) * per_half).length_squared());
            squares.fold(1.0, |most, square| if square > most { square } else { most })
        };
        Self::new(center, half, vertices.par_chunks(RUN).map(farthest).reduce(|| 1.0, f64::max).sqrt())
    }

    /// A point in *bulk space*, where the ellipsoid is the unit ball.
    pub fn normalize(&self, point: DVec4) -> DVec4 {
        (point - self.center) / self.semi_axes.max(DVec4::splat(f64::MIN_POSITIVE))
    }

    /// The most that a dot product with `direction` gains between the centre and the surface.
    pub fn reach(&self, direction: DVec4) -> f64 {
        (direction * self.semi_axes).length()
    }

    /// Half the sides of a box about the ellipsoid's image.
    pub fn reaches(&self, matrix: DMat4) -> DVec4 {
        DVec4::from_array([0, 1, 2, 3].map(|axis| self.reach(matrix.row(axis))))
    }
}

/// The median of each axis, and how far from it a coordinate may lie. Both come from a sample.
fn fence(vertices: &[DVec4], extent: DVec4) -> (DVec4, DVec4) {
    let count = vertices.len() as u64;
    // A large prime stride falls in step with no regular mesh.
    let sample: Vec<DVec4> = (0..count.min(SAMPLES as u64))
        .map(|pick| vertices[(pick * 2_654_435_761 % count) as usize])
        .collect();
    let median = ranked(|count| count / 2, |axis| sample.iter().map(|vertex| vertex[axis]).collect());
    // Most vertices of a cone have one w, or would but for rounding. That does not make its apex an outlier.
    let typical = |noise: DVec4| {
        ranked(
            |count| count.div_ceil(8),
            |axis| {
                let deviations = sample.iter().map(|vertex| (vertex[axis] - median[axis]).abs());
                deviations.filter(|&deviation| deviation > noise[axis]).collect()
            },
        )
    };
    let widest = DVec4::splat(typical(DVec4::ZERO).max_element());
    let typical = typical(NOISE * median.abs().max(extent.min(widest)));
    (median, DVec4::select(typical.cmpgt(DVec4::ZERO), FENCE * typical, extent))
}

/// Of some numbers for each axis, the greatest once `skipped(count)` are left out: but the least if that is
/// all of them, and zero if there are none.
fn ranked(skipped: impl Fn(usize) -> usize, numbers_of: impl Fn(usize) -> Vec<f64>) -> DVec4 {
    DVec4::from_array([0, 1, 2, 3].map(|axis| {
        let mut numbers = numbers_of(axis);
        let rank = numbers.len().checked_sub(1).map(|last| last.saturating_sub(skipped(numbers.len())));
        rank.map_or(0.0, |rank| *numbers.select_nth_unstable_by(rank, f64::total_cmp).1)
    }))
}
