//! Whether a mesh is closed and orientable.
//!
//! Both questions are about pieces glued along shared sides. Sorting brings equal sides together.
//! The mesh is closed if they all pair up. Two pieces must run opposite ways along a side they
//! share; a union-find that tracks relative turns detects when those demands contradict each other.

use rayon::prelude::*;

use super::corners::{sorted, triangles_of, turns_as_sorted};
use super::fill::{Contact, Sheets};
use super::{Mesh4, MeshData, spacetime};
use crate::math::polygon::sides;

/// How a mesh's cells, or else its faces, fit together. Only indices count, not positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Topology {
    /// There is no rim: every side belongs to an even number of pieces.
    pub closed: bool,
    /// The pieces can be turned so that any two that alone share a side agree.
    pub orientable: bool,
}

impl Mesh4 {
    /// The topology of the highest rank that the mesh has, or `None` for edges and points alone.
    /// For a space-time mesh it is that of the boundary, without the inner walls.
    pub fn topology(&self) -> Option<Topology> {
        let data = self.data();
        if !data.pentatopes.is_empty()
            && let Ok(boundary) = spacetime::surface(data, &[])
        {
            Some(of_tetrahedra(&boundary.into_iter().map(|(corners, _)| corners).collect::<Vec<_>>()))
        } else if self.cell_count() > 0 {
            let (cells, loose) = (of_cells(data), of_tetrahedra(&data.tetrahedra));
            Some(Topology {
                closed: cells.closed && loose.closed,
                orientable: cells.orientable && loose.orientable,
            })
        } else {
            (!data.faces.is_empty()).then(|| of_faces(data))
        }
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

fn of_tetrahedra(tetrahedra: &[[u32; 4]]) -> Topology {
    let triangles = tetrahedra.par_iter().enumerate().map(|(piece, &corners)| {
        triangles_of(corners).map(|triangle| contact(sorted(triangle), piece, turns_as_sorted(triangle)))
    });
    let mut gluing = Gluing::new(tetrahedra.len());
    gluing.glue(triangles.collect::<Vec<_>>().into_flattened());
    gluing.topology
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
