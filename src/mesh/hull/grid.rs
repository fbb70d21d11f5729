//! Points on an integer grid, where every question about sides has an exact answer.
//!
//! Each axis is stretched so that the bulk of the points spans ±2⁴⁰, which changes no hull and makes the
//! units and the place of the input irrelevant. All lengths in this module's siblings are in steps of that
//! grid. An outlier lies beyond that span, and what it may be off by grows with its *remoteness*.

use std::ops::{Add, Mul, Neg, Sub};

use glam::DVec4;
use num_bigint::{BigInt, Sign};
use num_traits::{FromPrimitive, ToPrimitive};
use rayon::prelude::*;

use crate::mesh::Bounds;
use crate::mesh::fill::Frame;
use crate::mesh::rounding::{decimals_of, is_single};

/// The largest coordinate but an outlier's. A 3 × 3 determinant of differences then fits in an `i128`.
pub(super) const REACH: f64 = (1u64 << 40) as f64;
/// Outliers are held to this, so that the square of such a determinant fits in an f64.
const FARTHEST: f64 = 1e50;

pub(super) struct Grid {
    /// Whole numbers.
    pub points: Vec<DVec4>,
    /// How far off a hyperplane a point may be although the input is as exact as f64 allows.
    pub least_error: f64,
    /// How far off it may be if the input was rounded: to six digits, or as coarsely as it looks.
    pub most_error: f64,
    has_outliers: bool,
}

impl Grid {
    /// Of all the vertices, fitted to those that the hull is to enclose.
    pub fn new(vertices: &[DVec4], enclosed: &[DVec4]) -> Self {
        let bounds = Bounds::of(enclosed);
        let center = bounds.bulk.center;
        let half = bounds.bulk.half.max((bounds.max - bounds.min) * (REACH / FARTHEST));
        let magnitude = center.abs() + half;
        // Stretching an axis that holds nothing but rounding would pass a flat set off as solid.
        let noise = (16.0 * f64::EPSILON * magnitude).max(DVec4::splat(f64::MIN_POSITIVE));
        let half = DVec4::select(half.cmpgt(noise), half, DVec4::INFINITY);
        // The margin keeps rounding from making outliers of the bulk's own extremes.
        let steps = (1.0 - 4.0 * f64::EPSILON * magnitude / half) * REACH;
        let snap = |&vertex: &DVec4| ((vertex - center) / half * steps).round();

        let offset = (magnitude / half).max_element();
        let rounding = (written_step(enclosed, magnitude) / half).max_element();
        Self {
            points: vertices.par_iter().map(snap).collect(),
            least_error: (4.0 * f64::EPSILON * offset * REACH).max(4.0),
            most_error: (2.0 * rounding).clamp(3e-5, 3e-3) * REACH,
            has_outliers: snap(&bounds.min).abs().max(snap(&bounds.max).abs()).max_element() > REACH,
        }
    }

    /// How many times [`REACH`] an outlier lies from the middle, and 1 for any other point.
    #[inline]
    pub fn remoteness(&self, vertex: u32) -> f64 {
        if self.has_outliers { (self.point(vertex).abs().max_element() / REACH).max(1.0) } else { 1.0 }
    }

    /// The place in a list of the first of its least remote vertices, which is the best to measure from.
    #[inline]
    pub fn anchor(&self, vertices: &[u32]) -> usize {
        if !self.has_outliers {
            return 0;
        }
        let remoteness = |place: usize| self.remoteness(vertices[place]);
        (0..vertices.len()).min_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(0)
    }

    #[inline]
    pub fn any_outlier(&self, vertices: &[u32]) -> bool {
        self.has_outliers && vertices.iter().any(|&vertex| self.remoteness(vertex) > 1.0)
    }

    #[inline]
    pub fn point(&self, vertex: u32) -> DVec4 {
        self.points[vertex as usize]
    }

    /// Five of some vertices, and how far each of the last four lies off the span of those before it.
    pub fn simplex_of(&self, vertices: &[u32]) -> ([u32; 5], [f64; 4]) {
        let mut vertices = vertices.to_vec();
        let anchor = self.anchor(&vertices);
        vertices[..=anchor].rotate_right(1);
        let frame = Frame::of(&vertices.iter().map(|&vertex| self.point(vertex)).collect::<Vec<_>>());
        let [a, b, c, d] = frame.farthest;
        ([0, a, b, c, d].map(|place| vertices[place]), frame.extents)
    }

    /// What [`crate::math::cross`] gives for a tetrahedron's edges, but accurate for a sliver too.
    pub fn normal(&self, corners: [u32; 4]) -> DVec4 {
        DVec4::from(match self.any_outlier(&corners) {
            true => self.wide_normal(corners).map(|component| component.to_f64().unwrap_or_default()),
            false => self.exact_normal(corners).map(|component| component as f64),
        })
    }

    /// Whether a vertex is strictly on the side of a tetrahedron that its normal points to.
    pub fn is_above(&self, corners: [u32; 4], vertex: u32) -> bool {
        if self.any_outlier(&corners) || self.any_outlier(&[vertex]) {
            let terms = self.wide_normal(corners).into_iter().zip(self.wide_offset(corners[0], vertex));
            return terms.map(|(normal, offset)| normal * offset).sum::<BigInt>().sign() == Sign::Plus;
        }
        // The products need 168 bits, so the normal's halves are multiplied apart.
        let (mut high, mut low) = (0, 0);
        for (normal, offset) in self.exact_normal(corners).into_iter().zip(self.offset(corners[0], vertex)) {
            high += (normal >> 64) * offset;
            low += i128::from(normal as u64) * offset;
        }
        (high + (low >> 64), low as u64) > (0, 0)
    }

    fn exact_normal(&self, [origin, others @ ..]: [u32; 4]) -> [i128; 4] {
        integer_cross(others.map(|corner| self.offset(origin, corner)))
    }

    #[inline]
    fn offset(&self, from: u32, to: u32) -> [i128; 4] {
        (self.point(to) - self.point(from)).to_array().map(|steps| i128::from(steps as i64))
    }

    #[cold]
    fn wide_normal(&self, [origin, others @ ..]: [u32; 4]) -> [BigInt; 4] {
        integer_cross(others.map(|corner| self.wide_offset(origin, corner)))
    }

    #[cold]
    fn wide_offset(&self, from: u32, to: u32) -> [BigInt; 4] {
        let whole = |vertex, axis: usize| BigInt::from_f64(self.point(vertex)[axis]).unwrap_or_default();
        [0, 1, 2, 3].map(|axis| whole(to, axis) - whole(from, axis))
    }
}

#[inline]
fn integer_cross<T>([a, b, c]: [[T; 4]; 3]) -> [T; 4]
where
    T: Clone + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Neg<Output = T>,
{
    let minor = |i: usize, j: usize| b[i].clone() * c[j].clone() - b[j].clone() * c[i].clone();
    let term = |i: usize, j, k| a[i].clone() * minor(j, k);
    let determinant = |i, j, k| term(i, j, k) - term(j, i, k) + term(k, i, j);
    [-determinant(1, 2, 3), determinant(0, 2, 3), -determinant(0, 1, 3), determinant(0, 1, 2)]
}

/// The step to which all coordinates were rounded, if that was to a few decimals or to f32.
fn written_step(vertices: &[DVec4], magnitude: DVec4) -> DVec4 {
    // Fewer decimals than three are more likely exact than rounded.
    match decimals_of(vertices) {
        Some(places @ 3..) => DVec4::splat(10f64.powi(-places)),
        _ if is_single(vertices) => f64::from(f32::EPSILON) * magnitude,
        _ => DVec4::ZERO,
    }
}
