//! Faces and cells as triangles and tetrahedra.
//!
//! A face, or a connected piece of a cell, is solid where it winds round a point; a piece that cannot be
//! oriented is solid by the even-odd rule. Exact sections share the rule, the pieces and the filling of
//! outlines, but never the tetrahedra. Lengths are measured in the mesh's own unit for each axis.

mod arrangement;
mod carve;
mod congruence;
mod face;
mod faces;
mod focus;
mod frame;
mod hollow;
mod nesting;
mod orient;
mod piece;
mod planar;
mod polyhedron;
mod rays;
mod share;
mod shell;
mod simplex;
mod solid;
#[cfg(test)]
mod tests;

use std::slice::from_ref;

use glam::DVec4;
use rayon::prelude::*;

use self::faces::Faces;
pub(crate) use self::focus::Focus;
pub(super) use self::frame::Frame;
pub(super) use self::nesting::Nesting;
pub(super) use self::orient::{Contact, Joined, Sheets};
use self::piece::{Piece, outward_flips};
pub(super) use self::planar::Region;
use self::share::Share;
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

impl Filling {
    /// Of what is in focus. Fails where any cell is open or spans four dimensions, or an element crosses
    /// itself past all reason.
    pub fn of(mesh: &Mesh4, focus: &Focus) -> Result<Self> {
        let data = mesh.data();
        let working = WORKING_BYTES[0] * data.faces.as_flattened().len() as f64
            + WORKING_BYTES[1] * data.cells.as_flattened().len() as f64;
        ensure_room(working, "filling the mesh")?;
        let faces = Faces::of(mesh)?;
        let pieces = Piece::all(mesh, &faces, focus)?;

        let hard: Vec<&Shell> = pieces.iter().filter_map(Piece::hard).collect();
        let images = congruence::images(mesh, &hard);
        let models = images.iter().filter(|image| image.is_none()).count() as u64;
        let meter = Meter::start("filling cells that are not convex", models * carve::STEPS);
        let solids = in_order(hard.par_iter().zip(&images).map(|(shell, image)| match image {
            Some(_) => Ok(Solid::default()),
            None => Solid::carved(mesh, shell, &faces, &meter),
        }))?;

        let mut kinds = images.iter().enumerate();
        let of_pieces = pieces.iter().zip(outward_flips(mesh, &pieces)).filter_map(|(piece, flip)| {
            let share = match piece {
                Piece::Simplex(cell, simplex) => Share::new(*cell, from_ref(&simplex.corners), &[]),
                Piece::Coned(coned) => Share::new(coned.cell, &coned.solid.tetrahedra, &coned.solid.added),
                Piece::Hard(shell) => {
                    let (own, image) = kinds.next()?;
                    let solid = &solids[image.as_ref().map_or(own, |image| image.model)];
                    Share { image: image.as_ref(), ..Share::new(shell.cell, &solid.tetrahedra, &solid.added) }
                }
            };
            Some(Share { flip, ..share })
        });
        let of_faces =
            (0..).zip(data.faces.iter()).filter(|(_, ring)| focus.meets(mesh, ring)).map(|(face, _)| {
                let (filled, image) = faces.model(face);
                Share { image, ..Share::new(face, filled.triangles(), filled.added()) }
            });
        Self::merged(mesh, focus, of_faces.collect(), of_pieces.collect())
    }

    fn merged(
        mesh: &Mesh4,
        focus: &Focus,
        mut faces: Vec<Share<3>>,
        mut pieces: Vec<Share<4>>,
    ) -> Result<Self> {
        faces.par_iter_mut().for_each(|share| share.narrow(mesh, focus));
        pieces.par_iter_mut().for_each(|share| share.narrow(mesh, focus));

        let triangles = faces.iter().map(|share| share.simplices.len()).sum();
        let tetrahedra = pieces.iter().map(|share| share.simplices.len()).sum();
        let added = faces.iter().map(|share| &share.added).chain(pieces.iter().map(|share| &share.added));
        let (added, most) = (added.map(|added| added.len()).sum(), Mesh4::MAX_ELEMENTS);
        for (name, count) in [("new vertices", added), ("triangles", triangles), ("tetrahedra", tetrahedra)] {
            ensure!(count <= most, TooLarge, "filling the mesh needs {count} {name}; the limit is {most}");
        }
        let bytes = bytes_of::<AddedVertex>(added)
            + bytes_of::<[u32; 4]>(triangles)
            + bytes_of::<[u32; 5]>(tetrahedra);
        ensure_room(bytes, format_args!("filling the mesh with {tetrahedra} tetrahedra"))?;

        let mut all = Self {
            added: Vec::with_capacity(added),
            triangles: Vec::with_capacity(triangles),
            triangle_faces: Vec::with_capacity(triangles),
            tetrahedra: Vec::with_capacity(tetrahedra),
            tetrahedron_cells: Vec::with_capacity(tetrahedra),
        };
        let own = mesh.vertices().len() as u32;
        for share in &faces {
            share.append_to((&mut all.triangles, &mut all.triangle_faces), own, &mut all.added);
        }
        for share in &pieces {
            share.append_to((&mut all.tetrahedra, &mut all.tetrahedron_cells), own, &mut all.added);
        }
        Ok(all)
    }
}

/// Where a corner lies, in the mesh's units: at one of its vertices, or past those at one of `added`.
fn position(mesh: &Mesh4, added: &[AddedVertex], corner: u32) -> DVec4 {
    match (corner as usize).checked_sub(mesh.vertices().len()) {
        None => mesh.in_units(corner),
        Some(number) => added[number].position(|vertex| mesh.in_units(vertex)),
    }
}
