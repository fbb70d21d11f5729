//! The map that takes each axis's range to −1..1.

use glam::{DVec4, Vec4};

/// The least and the greatest coordinate on each axis of the points that it has covered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch(pub Vec<[f64; 2]>);

impl Stretch {
    /// Of points that have `width` coordinates each.
    pub fn of(points: &[f64], width: usize) -> Self {
        let mut stretch = Self::default();
        stretch.cover(points, width, width);
        stretch
    }

    /// Takes in the first `axes` coordinates of points that have `width` each.
    pub fn cover(&mut self, points: &[f64], width: usize, axes: usize) {
        self.0.resize(self.0.len().max(axes), [f64::INFINITY, f64::NEG_INFINITY]);
        for point in points.chunks_exact(width) {
            for ([min, max], &coordinate) in self.0.iter_mut().zip(&point[..axes]) {
                (*min, *max) = (min.min(coordinate), max.max(coordinate));
            }
        }
    }

    /// Turns normals as [`apply`](Self::apply) on the first `axes` turns their surface.
    pub fn apply_to_normals(&self, normals: &mut [Vec4], axes: usize) {
        let half_side = |axis: usize| match self.0[..axes].get(axis) {
            Some([min, max]) if max > min => 0.5 * (max - min),
            _ => 1.0,
        };
        let halves = DVec4::from_array([0, 1, 2, 3].map(half_side));
        normals
            .iter_mut()
            .for_each(|normal| *normal = (normal.as_dvec4() * halves).normalize_or_zero().as_vec4());
    }

    /// The offset and the scale that take a coordinate on an axis back from where [`apply`](Self::apply) put it.
    pub fn undone(&self, axis: usize) -> (f64, f64) {
        match self.0.get(axis) {
            Some(&[min, max]) if max > min => (min.midpoint(max), 0.5 * (max - min)),
            Some(&[min, max]) if max == min => (min, 1.0),
            _ => (0.0, 1.0),
        }
    }

    /// Maps those coordinates onto −1 to 1, or onto 0 where an axis has one value only.
    pub fn apply(&self, points: &mut [f64], width: usize, axes: usize) {
        for point in points.chunks_exact_mut(width) {
            for (&[min, max], x) in self.0.iter().zip(&mut point[..axes]) {
                *x = if max > min { (*x - min) / (max - min) * 2.0 - 1.0 } else { *x - min };
            }
        }
    }
}
