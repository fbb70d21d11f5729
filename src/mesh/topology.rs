//! Whether a mesh is closed and orientable.
//!
//! Both questions are about pieces glued along shared sides. Sorting brings equal sides together.
//! The mesh is closed if they all pair up. Two pieces must run opposite ways along a side they
//! share; a union-find that tracks relative turns detects when those demands contradict each other.

use rayon::prelude::*;

use super::corners::{sorted, triangles_of, turns_as_sorted};
use super::fill::{Contact, Sheets};
use super::{Mesh4, MeshData, spacetime};
use crate::error::{Error, Result};
use crate::math::polygon::sides;
use crate::memory::{bytes_of, ensure_room};

const WORK: &str = "finding whether the mesh is closed";

/// How a mesh's cells, or else its faces, fit together. Only indices count, not positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "io", derive(serde::Serialize))]
pub struct Topology {
    /// There is no rim: every side belongs to an even number of pieces.
    pub closed: bool,
    /// The pieces can be turned so that any two that alone share a side agree.
    pub orientable: bool,
}

impl Mesh4 {
    /// The topology of the highest rank that the mesh has, or `None` for edges and points alone.
    /// For a space-time mesh it is that of the boundary, without the inner walls.
    /// Fails only if there is no memory to work in.
    pub fn topology(&self) -> Result<Option<Topology>> {
        let data = self.data();
        match (!data.pentatopes.is_empty()).then(|| spacetime::surface(data, &[])) {
            Some(Ok(boundary)) => {
                return of_tetrahedra(&Vec::from_iter(boundary.into_iter().map(|(corners, _)| corners)))
                    .map(Some);
            }
            Some(Err(error @ Error::TooLarge(_))) => return Err(error),
            _ => {}
        }
        ensure_room(
            2.0 * bytes_of::<Contact<[u32; 2]>>(
                data.faces.as_flattened().len().max(data.cells.as_flattened().len()),
            ),
            WORK,
        )?;
        if self.cell_count() == 0 {
            return Ok((!data.faces.is_empty()).then(|| of_faces(data)));
        }
        let (cells, loose) = (of_cells(data), of_tetrahedra(&data.tetrahedra)?);
        Ok(Some(Topology {
            closed: cells.closed && loose.closed,
            orientable: cells.orientable && loose.orientable,
        }))
    }
}

fn of_faces(data: &MeshData) -> Topology {
    let mut gluing = Gluing::new(data.faces.len());
    gluing.glue(data.faces.iter().enumerate().flat_map(|(face, corners)| edges_of(face, corners)).collect());
    gluing.topology
}

/// The pieces are the faces as each cell uses them, glued along edges within a cell and to their
/// copies in other cells.
fn of_cells(data: &MeshData) -> Topology {
    let uses: Vec<_> =
        data.cells.iter().flatten().enumerate().map(|(piece, &face)| contact(face, piece, true)).collect();
    let mut gluing = Gluing::new(uses.len());
    let mut first = 0;
    for cell in data.cells.iter() {
        let edges =
            (first..).zip(cell).flat_map(|(piece, &face)| edges_of(piece, &data.faces[face as usize]));
        gluing.glue(edges.collect());
        first += cell.len();
    }
    gluing.glue(uses);
    gluing.topology
}

fn of_tetrahedra(tetrahedra: &[[u32; 4]]) -> Result<Topology> {
    ensure_room(bytes_of::<([Contact<[u32; 3]>; 4], [u32; 2])>(tetrahedra.len()), WORK)?;
    let triangles = tetrahedra.par_iter().enumerate().map(|(piece, &corners)| {
        triangles_of(corners).map(|triangle| contact(sorted(triangle), piece, turns_as_sorted(triangle)))
    });
    let mut gluing = Gluing::new(tetrahedra.len());
    gluing.glue(triangles.collect::<Vec<_>>().into_flattened());
    Ok(gluing.topology)
}

fn edges_of(piece: usize, corners: &[u32]) -> impl Iterator<Item = Contact<[u32; 2]>> {
    let edges = sides(corners).filter(|[from, to]| from != to);
    edges.map(move |[from, to]| contact(sorted([from, to]), piece, from < to))
}

fn contact<Border>(border: Border, piece: usize, forward: bool) -> Contact<Border> {
    Contact { border, patch: piece as u32, forward }
}

struct Gluing {
    sheets: Sheets,
    topology: Topology,
}

impl Gluing {
    fn new(pieces: usize) -> Self {
        Self { sheets: Sheets::new(pieces), topology: Topology { closed: true, orientable: true } }
    }

    fn glue<Border: Ord + Copy + Send>(&mut self, mut contacts: Vec<Contact<Border>>) {
        contacts.par_sort_unstable_by_key(|contact| contact.border);
        for border in contacts.chunk_by(|a, b| a.border == b.border) {
            self.topology.closed &= border.len().is_multiple_of(2);
            if let [a, b] = border {
                self.topology.orientable &= self.sheets.join(a, b);
            }
        }
    }
}
