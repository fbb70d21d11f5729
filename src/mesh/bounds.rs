//! The extent of a set of vertices.

use glam::DVec4;
use rayon::prelude::*;

/// A box and a sphere around a mesh's vertices. All zero for an empty mesh.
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
        let add = |(sum, reach): (DVec4, f64), (v, squared): (DVec4, f64)| (sum + v, reach.max(squared));
        let runs: Vec<_> = vertices
            .par_chunks(RUN)
            .map(|run| {
                run.iter().map(|&v| (v - center, v.distance_squared(center))).fold(Default::default(), add)
            })
            .collect();
        let (sum, radius_squared) = runs.into_iter().fold(Default::default(), add);
        Self { min, max, mean: center + sum / vertices.len() as f64, radius: radius_squared.sqrt() }
    }

    /// The middle of the box.
    pub fn center(&self) -> DVec4 {
        self.min.midpoint(self.max)
    }
}
