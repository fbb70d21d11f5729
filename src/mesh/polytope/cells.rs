//! Cells and loose tetrahedra alike, as lists of faces.

use std::ops::Deref;

use glam::DVec4;

use crate::mesh::Mesh4;
use crate::mesh::corners::triangles_of;

/// The vertices round a face of a cell.
pub(super) enum Ring<'a> {
    Listed(&'a [u32]),
    Loose([u32; 3]),
}

impl Deref for Ring<'_> {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        match self {
            Self::Listed(corners) => corners,
            Self::Loose(corners) => corners,
        }
    }
}

impl Mesh4 {
    pub(super) fn rings_of(&self, cell: usize) -> impl Iterator<Item = Ring<'_>> + Clone {
        let data = self.data();
        let (listed, loose) = match cell.checked_sub(data.cells.len()) {
            None => (&data.cells[cell], None),
            Some(loose) => (&[][..], Some(triangles_of(data.tetrahedra[loose]))),
        };
        let listed = listed.iter().map(|&face| Ring::Listed(&data.faces[face as usize]));
        listed.chain(loose.into_iter().flatten().map(Ring::Loose))
    }

    /// In ascending order.
    pub(in crate::mesh) fn corners_of(&self, cell: usize) -> Vec<u32> {
        let mut corners = Vec::new();
        self.rings_of(cell).for_each(|ring| corners.extend_from_slice(&ring));
        corners.sort_unstable();
        corners.dedup();
        corners
    }
}

/// Of some of the positions. It is summed from the first, so that a time stamp costs no digits.
pub(super) fn mean(positions: &[DVec4], chosen: &[u32]) -> DVec4 {
    let Some(&first) = chosen.first() else { return DVec4::ZERO };
    let first = positions[first as usize];
    first
        + chosen.iter().map(|&vertex| positions[vertex as usize] - first).sum::<DVec4>() / chosen.len() as f64
}
