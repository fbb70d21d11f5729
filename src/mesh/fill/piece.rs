//! The connected pieces of all cells: filled where that is simple, and turned outward.

use rayon::prelude::*;

use super::face::FilledFace;
use super::shell::fans;
use super::solid::Solid;
use super::{Contact, Joined, Shell, Simplex};
use crate::error::{Result, in_order};
use crate::mesh::Mesh4;
use crate::progress::Meter;

/// The faces or cells in one thread's piece of work.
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
    fn push_of_cell(pieces: &mut Vec<Self>, mesh: &Mesh4, cell: u32, faces: &[FilledFace]) -> Result<()> {
        match Simplex::of(mesh, cell as usize) {
            Some(simplex) => pieces.push(Self::Simplex(cell, simplex)),
            None => {
                pieces.extend(Shell::of_cell(mesh, cell as usize)?.into_iter().map(
                    |shell| match Solid::coned(mesh, &shell, faces) {
                        Some(solid) => Self::Coned(Coned { cell, faces: shell.faces, solid }.into()),
                        None => Self::Hard(shell.into()),
                    },
                ))
            }
        }
        Ok(())
    }

    pub fn hard(&self) -> Option<&Shell> {
        if let Self::Hard(shell) = self { Some(shell) } else { None }
    }
}

/// Fills every face, and every piece that needs no carving.
pub(super) fn simple_pieces(mesh: &Mesh4) -> Result<(Vec<FilledFace>, Vec<Piece>)> {
    let (face_count, cell_count) = (mesh.data().faces.len(), mesh.data().cells.len());
    let meter = Meter::start("filling faces and cells", (face_count + cell_count) as u64);
    let faces = in_runs(face_count, &meter, |faces, face| FilledFace::of(mesh, face).map(|f| faces.push(f)))?;
    let pieces =
        in_runs(cell_count, &meter, |pieces, cell| Piece::push_of_cell(pieces, mesh, cell as u32, &faces))?;
    Ok((faces, pieces))
}

/// All that `push` gives for each number below `count`, in order.
fn in_runs<T: Send>(
    count: usize,
    meter: &Meter,
    push: impl Fn(&mut Vec<T>, usize) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let runs = (0..count).into_par_iter().step_by(RUN).map(|first| {
        let (run, mut made) = (first..count.min(first + RUN), Vec::with_capacity(RUN));
        run.clone().try_for_each(|number| push(&mut made, number))?;
        meter.advance(run.len() as u64);
        Ok(made)
    });
    Ok(in_order(runs)?.into_iter().flatten().collect())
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
