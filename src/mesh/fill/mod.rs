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
mod solid;
#[cfg(test)]
mod tests;

use glam::DVec4;
use rayon::prelude::*;

use self::face::FilledFace;
pub(super) use self::frame::Frame;
pub(super) use self::orient::{Contact, Sheets, outward_flips};
pub(super) use self::planar::Region;
pub(crate) use self::planar::{fan, sides};
pub(super) use self::shell::Shell;
use self::solid::Solid;
use super::Mesh4;
use crate::error::{Result, ensure};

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

impl Filling {
    /// Fails where a cell is open or spans four dimensions, or an element crosses itself past all reason.
    pub fn of(mesh: &Mesh4) -> Result<Self> {
        let shells = Shell::all(mesh)?;
        let faces: Vec<_> = (0..mesh.data().faces.len())
            .into_par_iter()
            .map(|f| FilledFace::of(mesh, f))
            .collect::<Result<_>>()?;
        let solids: Vec<_> =
            shells.par_iter().map(|shell| Solid::of(mesh, shell, &faces)).collect::<Result<_>>()?;

        let mut filling = Self::default();
        for (number, face) in (0..).zip(faces) {
            let renumber = filling.adopt(mesh, face.added)?;
            filling.triangles.extend(face.triangles.iter().map(|triangle| triangle.map(&renumber)));
            filling.triangle_faces.resize(filling.triangles.len(), number);
        }
        let (mut owners, mut contacts) = (Vec::new(), Vec::new());
        for ((patch, shell), solid) in (0..).zip(&shells).zip(solids) {
            let renumber = filling.adopt(mesh, solid.added)?;
            filling.tetrahedra.extend(solid.tetrahedra.iter().map(|corners| corners.map(&renumber)));
            filling.tetrahedron_cells.resize(filling.tetrahedra.len(), shell.cell);
            owners.resize(filling.tetrahedra.len(), patch);
            contacts.extend(shell.faces.iter().map(|&(border, forward)| Contact { border, patch, forward }));
        }

        let middle = mesh.bounds().mean;
        let flips = outward_flips(shells.len(), contacts, &owners, |tetrahedron| {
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
    fn adopt(&mut self, mesh: &Mesh4, added: Vec<AddedVertex>) -> Result<impl Fn(u32) -> u32 + use<>> {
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
