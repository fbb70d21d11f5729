//! Which connected parts of a mesh can be the walls of cavities in others.
//!
//! One shell of a section may lie within another although their solids only overlap. The parts that the
//! shells were cut from tell the two cases apart.

use super::Shell;
use crate::mesh::filling::Nesting;
use crate::mesh::parts::Parts;
use crate::mesh::{Mesh4, cached};

impl Nesting {
    fn of(mesh: &Mesh4) -> Self {
        let data = mesh.data();
        let elements = data.faces.iter().chain(data.tetrahedra.iter().map(|corners| &corners[..]));
        let mut parts = Parts::of(data.vertices.len(), elements);
        let mut pieces_of_cells = Vec::new();
        for (cell, faces) in data.cells.iter().enumerate() {
            let mut found =
                faces.iter().filter_map(|&face| Some(parts.find(*data.faces[face as usize].first()?)));
            if found.next().is_some_and(|first| found.any(|part| part != first)) {
                let pieces = Shell::of_cell(mesh, cell).unwrap_or_default();
                pieces.iter().for_each(|piece| parts.join(&piece.vertices));
                pieces_of_cells
                    .push(Vec::from_iter(pieces.iter().filter_map(|p| p.vertices.first().copied())));
            }
        }
        let (part_of_vertex, boxes) = parts.boxed(|vertex| data.vertices[vertex]);
        pieces_of_cells.iter_mut().flatten().for_each(|vertex| *vertex = part_of_vertex[*vertex as usize]);
        let mut compounds = Parts::of(boxes.len(), pieces_of_cells.iter().map(Vec::as_slice));
        let compounds = (0..boxes.len() as u32).map(|part| compounds.find(part)).collect();
        Self { part_of_vertex, boxes, compounds }
    }
}

impl Mesh4 {
    pub(in crate::mesh) fn nesting(&self) -> &Nesting {
        cached(&self.nesting, || Nesting::of(self))
    }
}
