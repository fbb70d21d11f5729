//! Points on an integer grid, where every question about sides has an exact answer.
//!
//! Each axis is stretched so that the points span ±2⁴⁰, which changes no hull and makes the units and
//! the place of the input irrelevant. All lengths in this module's siblings are in steps of that grid.

use glam::DVec4;
use rayon::prelude::*;

use crate::mesh::Bounds;
use crate::mesh::fill::Frame;

/// The largest coordinate. A 3 × 3 determinant of differences then fits in an `i128`.
pub(super) const REACH: f64 = (1u64 << 40) as f64;

pub(super) struct Grid {
    /// Whole numbers within ±[`REACH`].
    pub points: Vec<DVec4>,
    /// How far off a hyperplane a point may be although the input is as exact as f64 allows.
    pub least_error: f64,
    /// How far off it may be if the input was rounded: to six digits, or as coarsely as it looks.
    pub most_error: f64,
}

impl Grid {
    pub fn new(vertices: &[DVec4], bounds: Bounds) -> Self {
        let (center, half) = (bounds.center(), (bounds.max - bounds.min) / 2.0);
        let magnitude = bounds.min.abs().max(bounds.max.abs());
        // Stretching an axis that holds nothing but rounding would pass a flat set off as solid.
        let noise = (16.0 * f64::EPSILON * magnitude.max(DVec4::splat(half.max_element())))
            .max(DVec4::splat(f64::MIN_POSITIVE));
        let half = DVec4::select(half.cmpgt(noise), half, DVec4::INFINITY);
        let snap =
            |&vertex: &DVec4| (((vertex - center) / half).clamp(DVec4::NEG_ONE, DVec4::ONE) * REACH).round();

        let remoteness = (magnitude / half).max_element();
        let rounding = (written_step(vertices, magnitude) / half).max_element();
        Self {
            points: vertices.par_iter().map(snap).collect(),
            least_error: (4.0 * f64::EPSILON * remoteness * REACH).max(4.0),
            most_error: (2.0 * rounding).clamp(3e-5, 3e-3) * REACH,
        }
    }

    pub fn point(&self, vertex: u32) -> DVec4 {
        self.points[vertex as usize]
    }

    pub fn frame_of(&self, vertices: &[u32]) -> Frame {
        Frame::of(&vertices.iter().map(|&vertex| self.point(vertex)).collect::<Vec<_>>())
    }

    /// What [`crate::math::cross`] gives for a tetrahedron's edges, but accurate for a sliver too.
    pub fn normal(&self, corners: [u32; 4]) -> DVec4 {
        DVec4::from(self.exact_normal(corners).map(|component| component as f64))
    }

    /// Whether a vertex is strictly on the side of a tetrahedron that its normal points to.
    pub fn is_above(&self, corners: [u32; 4], vertex: u32) -> bool {
        // The products need 168 bits, so the normal's halves are multiplied apart.
        let (mut high, mut low) = (0, 0);
        for (normal, offset) in self.exact_normal(corners).into_iter().zip(self.offset(corners[0], vertex)) {
            high += (normal >> 64) * offset;
            low += i128::from(normal as u64) * offset;
        }
        (high + (low >> 64), low as u64) > (0, 0)
    }

    fn exact_normal(&self, [origin, others @ ..]: [u32; 4]) -> [i128; 4] {
        let [a, b, c] = others.map(|corner| self.offset(origin, corner));
        let minor = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
        let determinant = |i, j, k| a[i] * minor(j, k) - a[j] * minor(i, k) + a[k] * minor(i, j);
        [-determinant(1, 2, 3), determinant(0, 2, 3), -determinant(0, 1, 3), determinant(0, 1, 2)]
    }

    fn offset(&self, from: u32, to: u32) -> [i128; 4] {
        (self.point(to) - self.point(from)).to_array().map(|steps| i128::from(steps as i64))
    }
}

/// The step to which all coordinates were rounded, if that was to a few decimals or to f32.
fn written_step(vertices: &[DVec4], magnitude: DVec4) -> DVec4 {
    let all_survive = |round: &(dyn Fn(DVec4) -> DVec4 + Sync)| vertices.par_iter().all(|&v| round(v) == v);
    // Fewer decimals than three are more likely exact than rounded.
    match (0..=6).find(|&places| all_survive(&|v| (v * 10f64.powi(places)).round() / 10f64.powi(places))) {
        Some(places @ 3..) => DVec4::splat(10f64.powi(-places)),
        _ if all_survive(&|v| v.as_vec4().as_dvec4()) => f64::from(f32::EPSILON) * magnitude,
        _ => DVec4::ZERO,
    }
}
