//! Which connected parts of a mesh can be the walls of cavities in others.
//!
//! One shell of a section may lie within another although their solids only overlap. The parts that the
//! shells were cut from tell the two cases apart.

use glam::DVec4;

use super::Shell;
use crate::mesh::Mesh4;
use crate::mesh::parts::Parts;

#[derive(Clone, Debug)]
pub(crate) struct Nesting {
    part_of_vertex: Vec<u32>,
    boxes: Vec<[DVec4; 2]>,
    /// The same number for parts that are pieces of one cell, which has already told its cavities.
    compounds: Vec<u32>,
}

impl Nesting {
    pub fn of(mesh: &Mesh4) -> Self {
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

    /// Whether a shell from the part of one vertex is hollowed by a shell inside it from that of another.
    pub fn hollows(&self, vertices: [u32; 2]) -> bool {
        let [outer, inner] = vertices.map(|vertex| self.part_of_vertex[vertex as usize] as usize);
        let ([low, high], [min, max]) = (self.boxes[outer], self.boxes[inner]);
        let is_within = (low - min).max(max - high).cmple(1e-9 * (max - min)).all();
        outer == inner || (self.compounds[outer] != self.compounds[inner] && is_within)
    }
}
