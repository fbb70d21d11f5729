//! The connected pieces of all cells: filled where that is simple, and turned outward.

use rayon::prelude::*;

use super::shell::fans;
use super::solid::Solid;
use super::{Contact, Faces, Focus, Joined, Shell, Simplex};
use crate::error::{Result, in_order};
use crate::mesh::Mesh4;
use crate::progress::Meter;

/// The cells in one thread's piece of work.
const RUN: usize = 64;

/// A connected piece of a cell.
pub(super) enum Piece {
    Simplex(u32, Simplex),
    Coned(Box<Coned>),
    /// It is carved once its kind is known.
    Hard(Box<Shell>),
}

pub(super) struct Coned {
    pub cell: u32,
    /// As [`Shell::faces`].
    faces: Vec<(u32, bool)>,
    pub solid: Solid,
}

impl Piece {
    /// Those of every cell, in order. Those out of focus count as coned, with no tetrahedra.
    pub fn all(mesh: &Mesh4, faces: &Faces, focus: &Focus) -> Result<Vec<Self>> {
        let count = mesh.data().cells.len();
        let meter = Meter::start("filling cells", count as u64);
        let of_shell = |shell: Shell| {
            let is_needed = focus.meets(mesh.vertices(), &shell.vertices);
            match if is_needed { Solid::coned(mesh, &shell, faces) } else { Some(Solid::default()) } {
                Some(solid) => Self::Coned(Coned { cell: shell.cell, faces: shell.faces, solid }.into()),
                None => Self::Hard(shell.into()),
            }
        };
        let runs = (0..count).into_par_iter().step_by(RUN).map(|first| {
            let (run, mut pieces) = (first..count.min(first + RUN), Vec::with_capacity(RUN));
            for cell in run.clone() {
                match Simplex::of(mesh, cell) {
                    Some(simplex) => pieces.push(Self::Simplex(cell as u32, simplex)),
                    None => pieces.extend(Shell::of_cell(mesh, cell)?.into_iter().map(of_shell)),
                }
            }
            meter.advance(run.len() as u64);
            Ok(pieces)
        });
        Ok(in_order(runs)?.into_iter().flatten().collect())
    }

    pub fn hard(&self) -> Option<&Shell> {
        if let Self::Hard(shell) = self { Some(shell) } else { None }
    }
}

/// Which pieces to turn over. Any cone on a piece's faces bounds what its tetrahedra do, so one stands for them.
pub(super) fn outward_flips(mesh: &Mesh4, pieces: &[Piece]) -> Vec<bool> {
    let data = mesh.data();
    let (mut contacts, mut facets, mut owners, mut apexes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (patch, piece) in (0..).zip(pieces) {
        let of_simplex;
        let faces = match piece {
            Piece::Simplex(cell, Simplex { forward, .. }) => {
                of_simplex = [0, 1, 2, 3].map(|face| (data.cells[*cell as usize][face], forward[face]));
                &of_simplex[..]
            }
            Piece::Coned(coned) => &coned.faces,
            Piece::Hard(shell) => &shell.faces,
        };
        contacts.extend(faces.iter().map(|&(border, forward)| Contact { border, patch, forward }));
        let apex = fans(mesh, faces).next().map_or(0, |triangle| triangle[0]);
        let bases = fans(mesh, faces).filter(|triangle| !triangle.contains(&apex));
        facets.extend(bases.map(|[a, b, c]| [apex, a, b, c]));
        owners.resize(facets.len(), patch);
        apexes.push(apex);
    }
    let middle = mesh.bounds().mean;
    Joined::of(pieces.len(), contacts).outward_flips(
        &owners,
        |facet| facets[facet].map(|corner| data.vertices[corner as usize] - middle),
        |patches| mesh.nesting().hollows(patches.map(|patch| apexes[patch as usize])),
    )
}
