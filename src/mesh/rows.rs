//! The parts of a mesh, and the rows that they have in the tables that it was read from.

use super::Mesh4;

/// A part of a mesh, by its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// Of a mesh that has vertices alone.
    Vertex(u32),
    /// As [`Mesh4::edges`](crate::Mesh4::edges) numbers them.
    Edge(u32),
    /// Where a mesh without cells is cut.
    Face(u32),
    /// Loose tetrahedra follow the other cells.
    Cell(u32),
}

impl Mesh4 {
    /// The row of the source's table that gave a vertex: its index, unless rows were skipped before it.
    pub fn row_of(&self, vertex: u32) -> u32 {
        self.row_of_element(Element::Vertex(vertex))
    }

    /// The same for any part, in the table of its kind.
    pub(crate) fn row_of_element(&self, element: Element) -> u32 {
        let data = self.data();
        match element {
            Element::Vertex(vertex) => row_among(&data.skipped_rows, vertex),
            Element::Edge(edge) => row_among(&data.skipped_edges, edge),
            Element::Face(face) => row_among(&data.skipped_faces, face),
            Element::Cell(cell) => row_among(&data.skipped_tetrahedra, cell),
        }
    }
}

/// The row of a table that gave an element, where some rows, in ascending order, gave none.
pub(super) fn row_among(skipped: &[u32], element: u32) -> u32 {
    // Skipped row k has `skipped[k] - k` elements before it, which never falls.
    let (mut low, mut high) = (0, skipped.len());
    while low < high {
        let middle = low.midpoint(high);
        match skipped[middle].saturating_sub(middle as u32) <= element {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    element.saturating_add(low as u32)
}
