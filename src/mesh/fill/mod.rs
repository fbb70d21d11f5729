//! Faces and cells as triangles and tetrahedra.

use glam::DVec4;

use super::Mesh4;
use crate::error::Result;

/// The simplices that cover a mesh's faces and cells, each point of them once.
///
/// Corners below the mesh's vertex count are its vertices; the rest number [`Self::added`].
/// Loose tetrahedra need no filling and are not repeated here.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filling {
    pub added: Vec<AddedVertex>,
    pub triangles: Vec<[u32; 3]>,
    /// The face that each triangle is part of.
    pub triangle_faces: Vec<u32>,
    /// With corners a, b, c, d, `cross(b - a, c - a, d - a)` points out of the solid.
    pub tetrahedra: Vec<[u32; 4]>,
    /// The cell that each tetrahedron is part of.
    pub tetrahedron_cells: Vec<u32>,
}

/// A point that filling needed, as a blend of the mesh's vertices so that it follows when they move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AddedVertex {
    pub vertices: [u32; 4],
    /// They sum to 1.
    pub weights: DVec4,
}

impl AddedVertex {
    /// Blends whatever positions the mesh's vertices have.
    pub fn position(&self, position_of: impl Fn(u32) -> DVec4) -> DVec4 {
        let [a, b, c, d] = self.vertices.map(position_of);
        a + (b - a) * self.weights.y + (c - a) * self.weights.z + (d - a) * self.weights.w
    }
}

impl Filling {
    pub fn of(mesh: &Mesh4) -> Result<Self> {
        todo!("{mesh:?}")
    }
}
