//! The line, plane or hyperplane that a set of points lies in.

use glam::{DVec2, DVec3, DVec4};

use crate::math::next_axis;

/// However thin a figure is, no more than this share of its thickness is taken for noise, rounding aside.
const MOST_NOISE: f64 = 1e-6;

/// Orthonormal axes from a first point, each toward the point farthest from the span of the earlier
/// ones. Unlike a sum of normals, this does not cancel on figures that cross themselves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    origin: DVec4,
    axes: [DVec4; 4],
    /// The point that each axis was aimed at.
    pub farthest: [usize; 4],
    /// How far that point lies off the earlier axes: `extents[2]` is a polygon's warp.
    pub extents: [f64; 4],
}

impl Frame {
    pub fn of(points: &[DVec4]) -> Self {
        let Some(&origin) = points.first() else { return Self::default() };
        let mut frame = Self { origin, ..Self::default() };
        for axis in 0..4 {
            (frame.axes[axis], frame.farthest[axis], frame.extents[axis]) =
                next_axis(points.iter().map(|&point| point - origin), &frame.axes[..axis]);
        }
        frame
    }

    /// Between half the points' diameter and all of it.
    pub fn size(&self) -> f64 {
        self.extents[0]
    }

    /// Lengths below this are rounding noise.
    pub fn noise(&self) -> f64 {
        1e-10 * self.size() + self.rounding()
    }

    /// Whether the points have at least this many dimensions, from 1 to 4.
    pub fn spans(&self, dimensions: usize) -> bool {
        self.extents[dimensions - 1] > self.noise()
    }

    /// A point's first two coordinates, each in units of its extent.
    pub fn in_plane(&self, point: DVec4) -> DVec2 {
        DVec2::from_array([0, 1].map(|axis| self.coordinate(point, axis)))
    }

    /// A point's first three coordinates, each in units of its extent, so that a thin figure is as good as any.
    pub fn in_space(&self, point: DVec4) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| self.coordinate(point, axis)))
    }

    /// The [`noise`](Self::noise) in the first 2 or 3 of those coordinates.
    pub fn noise_in(&self, dimensions: usize) -> f64 {
        let thinnest = self.extents[dimensions - 1];
        (self.noise() / thinnest).min(MOST_NOISE + self.rounding() / thinnest)
    }

    fn coordinate(&self, point: DVec4, axis: usize) -> f64 {
        self.axes[axis].dot(point - self.origin) / self.extents[axis]
    }

    fn rounding(&self) -> f64 {
        4.0 * f64::EPSILON * (self.size() + self.origin.abs().max_element())
    }
}
