//! The line, plane or hyperplane that a set of points lies in.

use glam::{DVec2, DVec3, DVec4};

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
            let earlier = frame.axes;
            let reject = |v: DVec4| earlier[..axis].iter().fold(v, |rest, &a| rest - a * rest.dot(a));
            let (farthest, rest) = (points.iter().map(|&point| reject(point - origin)).enumerate())
                .max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
                .unwrap_or_default();
            // A second round removes what cancellation left behind.
            frame.axes[axis] = reject(rest.normalize_or_zero()).normalize_or_zero();
            (frame.farthest[axis], frame.extents[axis]) = (farthest, rest.length());
        }
        frame
    }

    /// Between half the points' diameter and all of it.
    pub fn size(&self) -> f64 {
        self.extents[0]
    }

    /// Lengths below this are rounding noise.
    pub fn noise(&self) -> f64 {
        1e-10 * self.size() + 4.0 * f64::EPSILON * self.origin.abs().max_element()
    }

    /// Whether the points have at least this many dimensions, from 1 to 4.
    pub fn spans(&self, dimensions: usize) -> bool {
        self.extents[dimensions - 1] > self.noise()
    }

    /// A point's first two coordinates, in units of [`size`](Self::size).
    pub fn in_plane(&self, point: DVec4) -> DVec2 {
        self.in_space(point).truncate()
    }

    /// A point's first three coordinates, in units of [`size`](Self::size).
    pub fn in_space(&self, point: DVec4) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| self.axes[axis].dot(point - self.origin))) / self.size()
    }
}
