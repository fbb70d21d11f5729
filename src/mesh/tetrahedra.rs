//! All of a mesh's tetrahedra under one numbering: those that fill its cells, and then the loose ones.

use glam::DVec4;

use super::corners::{sorted, triangles_of, turns_as_sorted};
use super::fill::{Contact, Joined};
use super::{AddedVertex, Color, Filling, Mesh4, Rank};
use crate::error::Result;
use crate::math::{cross, span};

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

impl Mesh4 {
    /// The loose tetrahedra, which may turn either way, with corners a, b, c, d such that
    /// `cross(b - a, c - a, d - a)` points out of the solid.
    pub(super) fn outward_loose_tetrahedra(&self) -> impl Iterator<Item = [u32; 4]> {
        let (loose, middle) = (&self.data().tetrahedra, self.bounds().mean);
        let contacts = (0..).zip(loose).flat_map(|(patch, &corners)| {
            triangles_of(corners).map(|side| Contact {
                border: sorted(side),
                patch,
                forward: turns_as_sorted(side),
            })
        });
        let flips = Joined::of(loose.len(), contacts.collect()).outward_flips(
            &Vec::from_iter(0..loose.len() as u32),
            |number| loose[number].map(|corner| self.vertices()[corner as usize] - middle),
            |patches| self.nesting().hollows(patches.map(|patch| loose[patch as usize][0])),
        );
        loose.iter().zip(flips).map(|(&[a, b, c, d], flip)| if flip { [b, a, c, d] } else { [a, b, c, d] })
    }

    /// For each cell, corners a, b, c and d such that `cross(b - a, c - a, d - a)` points out of the solid.
    pub(crate) fn outward_corners(&self) -> Result<Vec<[u32; 4]>> {
        let (data, vertices) = (self.data(), self.vertices());
        let normal = |[a, b, c, d]: [DVec4; 4]| cross(b - a, c - a, d - a);

        let (solid, mut normals) = (Tetrahedra::of(self)?, vec![DVec4::ZERO; data.cells.len()]);
        let added = self.filling_for(Rank::Tetrahedra)?.map_or(&[][..], |filling| &filling.added);
        let place = |corner| AddedVertex::locate(added, vertices.len(), corner, |own| vertices[own as usize]);
        for number in 0..(solid.count() - data.tetrahedra.len()) as u32 {
            normals[solid.cell(number) as usize] += normal(solid.corners(number).map(place));
        }
        let of_cell = |(cell, outward): (usize, DVec4)| {
            let corners = self.corners_of(cell);
            let a = corners.first().copied().unwrap_or_default();
            let (_, aims) = span(corners.iter().map(|&corner| place(corner) - place(a)), 3, 0.0);
            let [b, c, d] = [0, 1, 2].map(|axis| aims.get(axis).map_or(a, |&aim| corners[aim]));
            if normal([a, b, c, d].map(place)).dot(outward) < 0.0 { [b, a, c, d] } else { [a, b, c, d] }
        };

        Ok(normals.into_iter().enumerate().map(of_cell).chain(self.outward_loose_tetrahedra()).collect())
    }
}
