//! The extent of a set of vertices.

use glam::DVec4;
use rayon::prelude::*;

use super::Bulk;

/// A box and a sphere around the vertices that a mesh uses. All zero for an empty mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least coordinate on each axis.
    pub min: DVec4,
    /// The greatest coordinate on each axis.
    pub max: DVec4,
    /// The mean of the vertices.
    pub mean: DVec4,
    /// From [`center`](Self::center) to the farthest vertex.
    pub radius: f64,
    pub(crate) bulk: Bulk,
}

/// Sums are taken over runs of a fixed length, so they do not depend on the number of threads.
const RUN: usize = 1 << 14;

impl Bounds {
    pub(crate) fn of(vertices: &[DVec4]) -> Self {
        let Some(&first) = vertices.first() else { return Self::default() };
        let (min, max) = vertices
            .par_chunks(RUN)
            .map(|run| run.iter().fold((first, first), |(min, max), &v| (min.min(v), max.max(v))))
            .reduce(|| (first, first), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let center = min.midpoint(max);
        let add = |(sum, reach): (DVec4, f64), (v, squared): (DVec4, f64)| {
            (sum + v, if squared > reach { squared } else { reach })
        };
        let runs: Vec<_> = vertices
            .par_chunks(RUN)
            .map(|run| {
                run.iter().map(|&v| (v - center, v.distance_squared(center))).fold(Default::default(), add)
            })
            .collect();
        let (sum, radius_squared) = runs.into_iter().fold(Default::default(), add);
        let (mean, bulk) = (center + sum / vertices.len() as f64, Bulk::of(vertices, min, max));
        Self { min, max, mean, radius: radius_squared.sqrt(), bulk }
    }

    /// Of vertices that are only known to lie in a ball, and within `reach` of their mean on each axis.
    pub(crate) fn of_ball(center: DVec4, radius: f64, mean: DVec4, reach: DVec4) -> Self {
        // The ellipsoid through the corners of a 4D box is twice as wide as the box.
        let semi_axes = (2.0 * (reach + (mean - center).abs())).min(DVec4::splat(radius));
        Self {
            min: center - radius,
            max: center + radius,
            mean,
            radius,
            bulk: Bulk::new(center, semi_axes, 1.0),
        }
    }

    /// No vertex is farther than this from the centre of the bulk.
    pub(crate) fn radius_about_bulk(&self) -> f64 {
        self.radius + self.center().distance(self.bulk.center)
    }

    /// The same for each axis.
    pub(crate) fn extent_about_bulk(&self) -> DVec4 {
        (self.max - self.bulk.center).max(self.bulk.center - self.min)
    }

    /// The middle of the box.
    pub fn center(&self) -> DVec4 {
        self.min.midpoint(self.max)
    }
}
