//! What filling finds out about a mesh, and the mesh keeps. `fill` has the methods.

use glam::DVec4;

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

    /// Where a corner lies: at one of the mesh's `own` vertices, or past those at one of `added`.
    #[inline]
    pub fn locate(added: &[Self], own: usize, corner: u32, position_of: impl Fn(u32) -> DVec4) -> DVec4 {
        match (corner as usize).checked_sub(own) {
            Some(number) => added[number].position(position_of),
            None => position_of(corner),
        }
    }
}

/// Which connected parts of a mesh can be the walls of cavities in others.
#[derive(Clone, Debug)]
pub(crate) struct Nesting {
    pub(super) part_of_vertex: Vec<u32>,
    pub(super) boxes: Vec<[DVec4; 2]>,
    /// The same number for parts that are pieces of one cell, which has already told its cavities.
    pub(super) compounds: Vec<u32>,
}

impl Nesting {
    /// Whether a shell from the part of one vertex is hollowed by a shell inside it from that of another.
    pub fn hollows(&self, vertices: [u32; 2]) -> bool {
        let [outer, inner] = vertices.map(|vertex| self.part_of_vertex[vertex as usize] as usize);
        let ([low, high], [min, max]) = (self.boxes[outer], self.boxes[inner]);
        let is_within = (low - min).max(max - high).cmple(1e-9 * (max - min)).all();
        outer == inner || (self.compounds[outer] != self.compounds[inner] && is_within)
    }
}
