//! The outermost vertices of a large mesh. Most searches for an extreme need look at no others.

use std::sync::OnceLock;

use glam::DVec4;
use rayon::prelude::*;

use super::{Mesh4, cached};

/// Fewer vertices than this are as quickly searched whole.
const LEAST_VERTICES: usize = 1 << 17;
/// About one vertex in this many is on the rim.
const RARITY: usize = 64;
const SAMPLES: usize = 1 << 14;

#[derive(Clone, Debug)]
pub(crate) struct Rim {
    pub vertices: Vec<DVec4>,
    /// Of an ellipsoid about the bulk's centre, along the mesh's axes, that holds all the other vertices.
    pub semi_axes: DVec4,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RimCache {
    was_asked: OnceLock<()>,
    rim: OnceLock<Option<Rim>>,
}

impl Mesh4 {
    /// Finding the rim costs as much as a search of every vertex, so the first call gives none.
    pub(crate) fn rim(&self) -> Option<&Rim> {
        if self.vertices().len() < LEAST_VERTICES || self.rim.was_asked.set(()).is_ok() {
            return None;
        }
        cached(&self.rim.rim, || self.find_rim()).as_ref()
    }

    fn find_rim(&self) -> Option<Rim> {
        let (used, bulk) = (self.used(self.vertices()), self.bounds().bulk);
        let square = |vertex: DVec4| bulk.normalize(vertex).length_squared();
        let mut samples: Vec<_> =
            used.iter().step_by((used.len() / SAMPLES) | 1).copied().map(square).collect();
        let inner = samples.len().checked_sub(1 + samples.len() / RARITY)?;
        let limit = *samples.select_nth_unstable_by(inner, f64::total_cmp).1;
        let vertices: Vec<_> = used.par_iter().copied().filter(|&vertex| square(vertex) > limit).collect();
        // A sample can be in step with a grid, and so miss its outside.
        (vertices.len() < used.len() / 8).then(|| Rim { vertices, semi_axes: bulk.semi_axes * limit.sqrt() })
    }
}
