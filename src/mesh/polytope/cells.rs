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
    pub(super) fn corners_of(&self, cell: usize) -> Vec<u32> {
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

/// What is left of a vector without its parts along some orthonormal axes.
pub(super) fn reject(vector: DVec4, axes: &[DVec4]) -> DVec4 {
    axes.iter().fold(vector, |rest, &axis| rest - axis * axis.dot(rest))
}

/// Up to `most` orthonormal axes for what some vectors span, leaving out whatever is thinner than `noise`. Each
/// comes with the vector that lay farthest from the earlier ones.
pub(super) fn span(vectors: impl Iterator<Item = DVec4> + Clone, most: usize, noise: f64) -> [Vec<DVec4>; 2] {
    let (mut axes, mut farthest) = (Vec::new(), Vec::new());
    while axes.len() < most {
        let rests = vectors.clone().map(|vector| (reject(vector, &axes), vector));
        match rests.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared())) {
            Some((rest, vector)) if rest.length() > noise => {
                axes.push(reject(rest.normalize(), &axes).normalize());
                farthest.push(vector);
            }
            _ => break,
        }
    }
    [axes, farthest]
}
