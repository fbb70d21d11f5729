//! Faces and cells as triangles and tetrahedra.
//!
//! A face, or a connected piece of a cell, is solid where it winds round a point; a piece that cannot be
//! oriented is solid by the even-odd rule. Exact sections share the rule, the pieces and the filling of
//! outlines, but never the tetrahedra. Lengths are measured in the mesh's own unit for each axis.

mod arrangement;
mod carve;
mod congruence;
mod face;
mod frame;
mod hollow;
mod nesting;
mod orient;
mod piece;
mod planar;
mod polyhedron;
mod rays;
mod shell;
mod simplex;
mod solid;
#[cfg(test)]
mod tests;

use std::slice::from_ref;

use glam::DVec4;
use rayon::prelude::*;

use self::congruence::Image;
use self::face::FilledFace;
pub(super) use self::frame::Frame;
pub(super) use self::nesting::Nesting;
pub(super) use self::orient::{Contact, Joined, Sheets};
use self::piece::{Piece, outward_flips, simple_pieces};
pub(super) use self::planar::Region;
pub(super) use self::shell::Shell;
pub(super) use self::simplex::Simplex;
use self::solid::Solid;
use super::Mesh4;
use crate::error::{Result, ensure, in_order};
use crate::memory::{bytes_of, ensure_room};
use crate::progress::Meter;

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

/// About what a corner of a face, and a face of a cell, take until they are merged into a filling.
const WORKING_BYTES: [f64; 2] = [40.0, 64.0];

/// The tetrahedra of one piece, before they are numbered among all.
struct Share<'a> {
    cell: u32,
    tetrahedra: &'a [[u32; 4]],
    added: &'a [AddedVertex],
    /// If they are those of another piece.
    image: Option<&'a Image>,
}

impl Filling {
    /// Fails where a cell is open or spans four dimensions, or an element crosses itself past all reason.
    pub fn of(mesh: &Mesh4) -> Result<Self> {
        let data = mesh.data();
        let working =
            WORKING_BYTES[0] * data.faces.total() as f64 + WORKING_BYTES[1] * data.cells.total() as f64;
        ensure_room(working, "filling the mesh")?;
        let (faces, pieces) = simple_pieces(mesh)?;

        let hard: Vec<&Shell> = pieces.iter().filter_map(Piece::hard).collect();
        let meter = Meter::start("filling cells that are not convex", hard.len() as u64);
        let images = congruence::images(mesh, &hard);
        let solids = in_order(hard.par_iter().zip(&images).map(|(shell, image)| {
            let solid = if image.is_some() { Solid::default() } else { Solid::carved(mesh, shell, &faces)? };
            meter.advance(1);
            Ok(solid)
        }))?;

        let mut kinds = images.iter().enumerate();
        let shares = pieces.iter().filter_map(|piece| {
            let (cell, solid, image) = match piece {
                Piece::Simplex(cell, Simplex { corners, .. }) => {
                    return Some(Share {
                        cell: *cell,
                        tetrahedra: from_ref(corners),
                        added: &[],
                        image: None,
                    });
                }
                Piece::Coned(coned) => (coned.cell, &coned.solid, None),
                Piece::Hard(shell) => {
                    let (own, image) = kinds.next()?;
                    (shell.cell, &solids[image.as_ref().map_or(own, |image| image.model)], image.as_ref())
                }
            };
            Some(Share { cell, tetrahedra: &solid.tetrahedra, added: &solid.added, image })
        });
        let shares: Vec<Share> = shares.collect();
        let flips = outward_flips(mesh, &pieces);

        let mut filling = Self::with_room(&faces, &shares)?;
        filling.add_faces(mesh, &faces);
        shares.iter().zip(flips).for_each(|(share, flip)| filling.add_piece(mesh, share, flip));
        Ok(filling)
    }

    fn with_room(faces: &[FilledFace], shares: &[Share]) -> Result<Self> {
        let triangles = faces.iter().map(|face| face.triangles().len()).sum();
        let tetrahedra = shares.iter().map(|share| share.tetrahedra.len()).sum();
        let added = faces.iter().map(FilledFace::added).chain(shares.iter().map(|share| share.added));
        let (added, most) = (added.map(<[_]>::len).sum(), Mesh4::MAX_ELEMENTS);
        for (name, count) in [("new vertices", added), ("triangles", triangles), ("tetrahedra", tetrahedra)] {
            ensure!(count <= most, TooLarge, "filling the mesh needs {count} {name}; the limit is {most}");
        }
        let bytes = bytes_of::<AddedVertex>(added)
            + bytes_of::<[u32; 4]>(triangles)
            + bytes_of::<[u32; 5]>(tetrahedra);
        ensure_room(bytes, format_args!("filling the mesh with {tetrahedra} tetrahedra"))?;
        Ok(Self {
            added: Vec::with_capacity(added),
            triangles: Vec::with_capacity(triangles),
            triangle_faces: Vec::with_capacity(triangles),
            tetrahedra: Vec::with_capacity(tetrahedra),
            tetrahedron_cells: Vec::with_capacity(tetrahedra),
        })
    }

    fn add_faces(&mut self, mesh: &Mesh4, faces: &[FilledFace]) {
        for (number, face) in (0..).zip(faces) {
            let renumber = self.adopt(mesh, face.added(), None);
            self.triangles.extend(face.triangles().iter().map(|triangle| triangle.map(&renumber)));
            self.triangle_faces.resize(self.triangles.len(), number);
        }
    }

    fn add_piece(&mut self, mesh: &Mesh4, share: &Share, flip: bool) {
        let renumber = self.adopt(mesh, share.added, share.image);
        let flip = flip != share.image.is_some_and(|image| image.reversed);
        let turned =
            share.tetrahedra.iter().map(|&[a, b, c, d]| if flip { [a, b, d, c] } else { [a, b, c, d] });
        self.tetrahedra.extend(turned.map(|corners| corners.map(&renumber)));
        self.tetrahedron_cells.resize(self.tetrahedra.len(), share.cell);
    }

    /// Takes over the vertices that one face or piece added, and tells the new number of each of its corners.
    fn adopt<'a>(
        &mut self,
        mesh: &Mesh4,
        added: &[AddedVertex],
        image: Option<&'a Image>,
    ) -> impl Fn(u32) -> u32 + use<'a> {
        let (own, shift) = (mesh.vertices().len() as u32, self.added.len() as u32);
        let mapped = move |vertex: u32| image.map_or(vertex, |image| image.vertices[&vertex]);
        self.added.extend(added.iter().map(|new| AddedVertex { vertices: new.vertices.map(mapped), ..*new }));
        move |corner| if corner < own { mapped(corner) } else { corner + shift }
    }
}

/// Where a corner lies, in the mesh's units: at one of its vertices, or past those at one of `added`.
fn position(mesh: &Mesh4, added: &[AddedVertex], corner: u32) -> DVec4 {
    match (corner as usize).checked_sub(mesh.vertices().len()) {
        None => mesh.in_units(corner),
        Some(number) => added[number].position(|vertex| mesh.in_units(vertex)),
    }
}
