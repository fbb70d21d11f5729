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
mod rule;
mod share;
mod shell;
mod simplex;
mod solid;
#[cfg(test)]
mod tests;

use std::slice::from_ref;

use rayon::prelude::*;

use self::faces::Faces;
pub(crate) use self::focus::Focus;
pub(super) use self::frame::Frame;
pub(super) use self::orient::{Contact, Joined, Sheets};
use self::piece::{Piece, outward_flips};
pub(super) use self::planar::Region;
pub(crate) use self::rule::Rule;
use self::share::Share;
pub(super) use self::shell::Shell;
pub(super) use self::simplex::Simplex;
use self::solid::Solid;
use super::Mesh4;
use super::filling::{AddedVertex, Filling};
use crate::error::{Error, Result, ensure, in_order};
use crate::math::{Hyperplane, Transform4};
use crate::memory::{bytes_of, ensure_room};
use crate::progress::Meter;

/// About what a corner of a face, and a face of a cell, take until they are merged into a filling.
const WORKING_BYTES: [f64; 2] = [40.0, 64.0];

impl Mesh4 {
    /// The triangles and tetrahedra that the passes cut, made on the first call.
    pub(crate) fn filling(&self) -> Result<&Filling> {
        if self.filling.get().is_none() {
            match Filling::of(self, &self.focus) {
                // There may be room later.
                Err(error @ Error::TooLarge(_)) => return Err(error),
                made => _ = self.filling.set(made),
            }
        }
        self.filling.wait().as_ref().map_err(Error::clone)
    }

    /// Leaves out of the filling whatever a hyperplane does not cut at one of these poses. After this the
    /// passes can draw those sections alone: no other, no glass and no traced picture.
    pub(crate) fn fill_only_at(&mut self, poses: &[Transform4], hyperplane: &Hyperplane) {
        self.focus = Focus::new(self.bounds(), poses, hyperplane);
    }
}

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
        let of_faces = (0..)
            .zip(data.faces.iter())
            .filter(|(_, ring)| focus.meets(mesh.vertices(), ring))
            .map(|(face, _)| {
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
