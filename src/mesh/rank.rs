//! The kinds of simplex that a mesh is drawn and cut as.

use super::{Filling, Mesh4};
use crate::error::Result;

/// The kinds of primitive that a mesh offers to the passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rank {
    /// A mesh of vertices alone has an edge of no length at each.
    Edges,
    /// The edges again, numbered and directed along the light trail.
    Circuit,
    /// Of the faces.
    Triangles,
    /// Of the cells.
    Tetrahedra,
}

impl Rank {
    pub const COUNT: usize = 4;

    pub fn corners(self) -> usize {
        match self {
            Self::Edges | Self::Circuit => 2,
            Self::Triangles => 3,
            Self::Tetrahedra => 4,
        }
    }
}

impl Mesh4 {
    /// The filling, if primitives of this rank come from one.
    pub(crate) fn filling_for(&self, rank: Rank) -> Result<Option<&Filling>> {
        (rank.corners() > 2 && !self.data().faces.is_empty()).then(|| self.filling()).transpose()
    }
}
