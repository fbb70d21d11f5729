//! A mesh's cells, each on vertices of its own and shrunk toward its centre.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec4;

use super::cells::{Ring, mean};
use crate::error::Result;
use crate::math::polygon::sides;
use crate::memory::ensure_room;
use crate::mesh::corners::sorted;
use crate::mesh::fill::{Contact, Joined};
use crate::mesh::{Color, Mesh4, MeshData};

/// About what a corner of a face takes, once the faces are filled and clustered.
const CORNER_BYTES: f64 = 120.0;

#[derive(Debug)]
pub(crate) struct Apart {
    /// The cells' faces, in their colours. Those of a cell turn alike.
    pub mesh: Arc<Mesh4>,
    /// In the order of the cells.
    pub pieces: Vec<Piece>,
    /// The vertex that each is a copy of.
    sources: Vec<u32>,
    /// The share of its size that a cell keeps.
    pub factor: f64,
}

/// One cell's share of the vertices and the faces.
#[derive(Debug)]
pub(crate) struct Piece {
    pub vertices: Range<usize>,
    pub faces: Range<usize>,
}

impl Apart {
    /// `color_of` is given the vertices of a cell, and may give a colour in place of its own.
    pub fn new(whole: &Mesh4, factor: f64, color_of: impl Fn(&[u32]) -> Option<Color>) -> Result<Self> {
        whole.ensure_room_apart(1)?;
        let (own, mut data) = (whole.data(), MeshData::default());
        let (mut pieces, mut sources) = (Vec::new(), Vec::new());
        for cell in 0..whole.cell_count() {
            let (corners, first) = (whole.corners_of(cell), sources.len());
            let copy = |vertex: &u32| (first + corners.partition_point(|corner| corner < vertex)) as u32;
            let rings: Vec<Ring> = whole.rings_of(cell).collect();
            let color = color_of(&corners).or(own.cell_colors.get(cell).copied().flatten());
            for (place, (ring, is_flipped)) in rings.iter().zip(flips(&rings)).enumerate() {
                match is_flipped {
                    true => data.faces.push(ring.iter().rev().map(copy)),
                    false => data.faces.push(ring.iter().map(copy)),
                }
                let face = (cell < own.cells.len()).then(|| own.cells[cell][place] as usize);
                let of_face = face.and_then(|face| *own.face_colors.get(face)?);
                data.face_colors.push(color.or(of_face).or(Some(whole.cell_color(cell))));
            }
            sources.extend(&corners);
            let faces = data.faces.len() - rings.len()..data.faces.len();
            pieces.push(Piece { vertices: first..sources.len(), faces });
        }
        let mut apart = Self { mesh: Arc::default(), pieces, sources, factor };
        data.vertices = apart.positions(whole.vertices(), |_| true);
        apart.mesh = Mesh4::new(data)?.into();
        Ok(apart)
    }

    /// Of a cell, given the positions of the whole mesh's vertices.
    pub fn center(&self, whole: &[DVec4], cell: usize) -> DVec4 {
        mean(whole, &self.sources[self.pieces[cell].vertices.clone()])
    }

    /// Of the vertices, given those of the whole mesh. A cell that is not shown shrinks to nothing.
    pub fn positions(&self, whole: &[DVec4], is_shown: impl Fn(usize) -> bool) -> Vec<DVec4> {
        let mut positions = Vec::with_capacity(self.sources.len());
        for (cell, piece) in self.pieces.iter().enumerate() {
            let (center, factor) = (self.center(whole, cell), if is_shown(cell) { self.factor } else { 0.0 });
            let sources = self.sources[piece.vertices.clone()].iter();
            positions.extend(sources.map(|&source| center + (whole[source as usize] - center) * factor));
        }
        positions
    }
}

/// Which faces of a cell to turn over so that all turn alike.
fn flips(rings: &[Ring]) -> impl Iterator<Item = bool> + use<> {
    let contacts = (0..).zip(rings).flat_map(|(patch, ring)| {
        sides(ring).map(move |[a, b]| Contact { border: sorted([a, b]), patch, forward: a < b })
    });
    let mut sheets = Joined::of(rings.len(), contacts.collect()).sheets;
    (0..rings.len() as u32).map(move |patch| sheets.find(patch).1)
}

impl Mesh4 {
    /// Fails unless there is memory for so many copies of the cells.
    pub(crate) fn ensure_room_apart(&self, copies: usize) -> Result<()> {
        let data = self.data();
        let listed: usize = data.cells.iter().flatten().map(|&face| data.faces[face as usize].len()).sum();
        ensure_room(
            CORNER_BYTES * (listed + 12 * data.tetrahedra.len()) as f64 * copies as f64,
            "shrinking the cells",
        )
    }
}
