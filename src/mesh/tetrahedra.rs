//! All of a mesh's tetrahedra under one numbering: those that fill its cells, and then the loose ones.

use super::{Color, Filling, Mesh4, Rank};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) struct Tetrahedra<'a> {
    mesh: &'a Mesh4,
    filled: &'a [[u32; 4]],
    filled_cells: &'a [u32],
}

impl<'a> Tetrahedra<'a> {
    /// Fails if the mesh's cells cannot be filled.
    pub fn of(mesh: &'a Mesh4) -> Result<Self> {
        let lists = |filling: &'a Filling| (&filling.tetrahedra[..], &filling.tetrahedron_cells[..]);
        let (filled, filled_cells) = mesh.filling_for(Rank::Tetrahedra)?.map(lists).unwrap_or_default();
        Ok(Self { mesh, filled, filled_cells })
    }

    pub fn count(&self) -> usize {
        self.filled.len() + self.mesh.data().tetrahedra.len()
    }

    #[inline]
    pub fn corners(&self, tetrahedron: u32) -> [u32; 4] {
        match (tetrahedron as usize).checked_sub(self.filled.len()) {
            Some(loose) => self.mesh.data().tetrahedra[loose],
            None => self.filled[tetrahedron as usize],
        }
    }

    /// The cell that a tetrahedron is part of.
    #[inline]
    pub fn cell(&self, tetrahedron: u32) -> u32 {
        match (tetrahedron as usize).checked_sub(self.filled.len()) {
            Some(loose) => (self.mesh.data().cells.len() + loose) as u32,
            None => self.filled_cells[tetrahedron as usize],
        }
    }

    /// No alpha means that the shader colours the cell by its normal.
    pub fn paint_of_cell(&self, cell: u32) -> Color {
        self.mesh.distinct_color(cell as usize).map(Color::opaque).unwrap_or_default()
    }
}
