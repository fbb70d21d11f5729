//! Segments and polygons cut by planes, in whichever space their corners are.

use glam::DVec4;

use crate::math::polygon;

/// A point, with what is interpolated along with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    /// In view space; then in clip space; and last on a canvas, as x, y, depth and 1.
    pub place: DVec4,
    /// Depth in W, from 0 to 1.
    pub w_depth: f64,
    /// As the passes hold it, or negative for none.
    pub value: f64,
}

/// From one share of the way along a segment to another. It is empty if it starts after it ends.
pub(crate) type Span = [f64; 2];

impl Corner {
    /// Exact at both ends.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        let mix = |a: f64, b: f64| a * (1.0 - share) + b * share;
        Self {
            place: self.place.lerp(other.place, share),
            w_depth: mix(self.w_depth, other.w_depth),
            value: mix(self.value, other.value),
        }
    }

    pub fn mean(corners: &[Self]) -> Self {
        let with_next =
            |mean: Self, (count, &next): (usize, &Self)| mean.lerp(next, 1.0 / (count + 1) as f64);
        corners.iter().enumerate().fold(corners[0], with_next)
    }
}

/// Where none of some linear functions, each given by its values at a segment's ends, is negative.
pub(crate) fn span(margins: impl IntoIterator<Item = [f64; 2]>) -> Span {
    margins.into_iter().fold([0.0, 1.0], |[start, end], [a, b]| match (a >= 0.0, b >= 0.0) {
        (true, true) => [start, end],
        (true, false) => [start, end.min(a / (a - b))],
        (false, true) => [start.max(a / (a - b)), end],
        (false, false) => [2.0, end],
    })
}

pub(crate) fn part([a, b]: [Corner; 2], span: Span) -> Option<[Corner; 2]> {
    (span[0] <= span[1]).then(|| span.map(|share| a.lerp(b, share)))
}

/// The part of a polygon where a linear function is not negative.
pub(crate) fn polygon_part(corners: &[Corner], margin: impl Fn(&Corner) -> f64) -> Vec<Corner> {
    polygon::clip(corners, margin, Corner::lerp)
}
