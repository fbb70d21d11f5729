//! Faces and cells as triangles and tetrahedra.
//!
//! A face, or a connected piece of a cell, is solid where it winds round a point; a piece that cannot be
//! oriented is solid by the even-odd rule. Exact sections share the rule, the pieces and the filling of
//! outlines, but never the tetrahedra.

mod arrangement;
mod carve;
mod face;
mod frame;
mod hollow;
mod orient;
mod planar;
mod polyhedron;
mod rays;
mod shell;
mod simplex;
mod solid;
#[cfg(test)]
mod tests;

use glam::DVec4;
use rayon::prelude::*;

use self::face::FilledFace;
pub(super) use self::frame::Frame;
pub(super) use self::orient::{Contact, Sheets, outward_flips};
pub(super) use self::planar::Region;
pub(super) use self::shell::Shell;
pub(super) use self::simplex::Simplex;
use self::solid::Solid;
use super::Mesh4;
use crate::error::{Result, ensure, in_order};

/// Which winding numbers are solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    NonZero,
    EvenOdd,
}

impl Rule {
    fn fills(self, winding: i32) -> bool {
        match self {
            Self::NonZero => winding != 0,
            Self::EvenOdd => winding % 2 != 0,
        }
    }
}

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

enum FilledCell {
    Simplex(Simplex),
    Pieces(Box<[FilledPiece]>),
}

struct FilledPiece {
    /// As [`Shell::faces`].
    borders: Vec<(u32, bool)>,
    solid: Solid,
}

impl FilledCell {
    fn of(mesh: &Mesh4, cell: usize, faces: &[FilledFace]) -> Result<Self> {
        if let Some(simplex) = Simplex::of(mesh, cell) {
            return Ok(Self::Simplex(simplex));
        }
        let fill =
            |shell: Shell| Ok(FilledPiece { solid: Solid::of(mesh, &shell, faces)?, borders: shell.faces });
        Ok(Self::Pieces(in_order(Shell::of_cell(mesh, cell)?.into_par_iter().map(fill))?.into()))
    }
}

impl Filling {
    /// Fails where a cell is open or spans four dimensions, or an element crosses itself past all reason.
    pub fn of(mesh: &Mesh4) -> Result<Self> {
        let data = mesh.data();
        let faces = in_order((0..data.faces.len()).into_par_iter().map(|face| FilledFace::of(mesh, face)))?;
        let cells =
            in_order((0..data.cells.len()).into_par_iter().map(|cell| FilledCell::of(mesh, cell, &faces)))?;

        let mut filling = Self::default();
        for (number, face) in (0..).zip(faces) {
            let renumber = filling.adopt(mesh, face.added())?;
            filling.triangles.extend(face.triangles().iter().map(|triangle| triangle.map(&renumber)));
            filling.triangle_faces.resize(filling.triangles.len(), number);
        }

        // Each piece is a patch, which is turned outward as a whole.
        let (mut patches, mut owners, mut contacts) = (0, Vec::new(), Vec::new());
        for (number, cell) in (0..).zip(cells) {
            let mut add = |borders: &[(u32, bool)], tetrahedra: &[[u32; 4]], added: &[AddedVertex]| {
                let (renumber, patch) = (filling.adopt(mesh, added)?, patches as u32);
                filling.tetrahedra.extend(tetrahedra.iter().map(|corners| corners.map(&renumber)));
                filling.tetrahedron_cells.resize(filling.tetrahedra.len(), number);
                owners.resize(filling.tetrahedra.len(), patch);
                contacts.extend(borders.iter().map(|&(border, forward)| Contact { border, patch, forward }));
                patches += 1;
                Result::<()>::Ok(())
            };
            match cell {
                FilledCell::Simplex(Simplex { corners, forward }) => {
                    let faces = &data.cells[number as usize];
                    add(&[0, 1, 2, 3].map(|face| (faces[face], forward[face])), &[corners], &[])?
                }
                FilledCell::Pieces(pieces) => pieces
                    .iter()
                    .try_for_each(|piece| add(&piece.borders, &piece.solid.tetrahedra, &piece.solid.added))?,
            }
        }

        let middle = mesh.bounds().mean;
        let flips = outward_flips(patches, contacts, &owners, |tetrahedron| {
            filling.tetrahedra[tetrahedron].map(|corner| position(mesh, &filling.added, corner) - middle)
        });
        for (corners, owner) in filling.tetrahedra.iter_mut().zip(owners) {
            if flips[owner as usize] {
                corners.swap(2, 3);
            }
        }
        Ok(filling)
    }

    /// Takes over the vertices that one face or piece added, and tells their new numbers.
    fn adopt(&mut self, mesh: &Mesh4, added: &[AddedVertex]) -> Result<impl Fn(u32) -> u32 + use<>> {
        let (own, shift) = (mesh.vertices().len() as u32, self.added.len() as u32);
        self.added.extend(added);
        let most = Mesh4::MAX_ELEMENTS;
        ensure!(self.added.len() <= most, TooLarge, "filling the mesh needs more than {most} new vertices");
        Ok(move |corner| if corner < own { corner } else { corner + shift })
    }
}

/// Where a corner lies: at a vertex of the mesh, or past those at one of `added`.
fn position(mesh: &Mesh4, added: &[AddedVertex], corner: u32) -> DVec4 {
    let vertices = mesh.vertices();
    match (corner as usize).checked_sub(vertices.len()) {
        None => vertices[corner as usize],
        Some(number) => added[number].position(|vertex| vertices[vertex as usize]),
    }
}
