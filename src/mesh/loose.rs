//! Edges that stand alone.

use rayon::prelude::*;

use super::Mesh4;
use super::corners::{distinct, edges_of, sorted};
use crate::math::polygon::sides;

impl Mesh4 {
    /// How many listed edges are on no face and no tetrahedron, in a mesh that has those.
    pub(crate) fn loose_edge_count(&self) -> usize {
        let data = self.data();
        if data.edges.is_empty() || self.is_wireframe() {
            return 0;
        }
        let sides = [
            distinct(data.faces.par_iter().map(sides)),
            distinct(data.tetrahedra.par_iter().copied().map(edges_of)),
        ];
        let is_loose =
            |edge: &&[u32; 2]| sides.iter().all(|sides| sides.binary_search(&sorted(**edge)).is_err());
        data.edges.par_iter().filter(is_loose).count()
    }
}
