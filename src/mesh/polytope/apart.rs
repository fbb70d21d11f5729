//! A mesh's cells, each on vertices of its own and shrunk toward its centre.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec4;

use super::cells::{Ring, mean, span};
use crate::error::Result;
use crate::math::cross;
use crate::math::polygon::sides;
use crate::memory::ensure_room;
use crate::mesh::corners::sorted;
use crate::mesh::fill::{Contact, Joined};
use crate::mesh::{Color, Mesh4, MeshData, Rank, Tetrahedra};

/// About what a corner of a face takes, once the faces are filled and clustered.
const CORNER_BYTES: f64 = 120.0;

/// The number of a face, and the corners of a part of it.
type Polygon = (usize, Vec<u32>);

#[derive(Debug)]
pub(crate) struct Apart {
    /// The cells' faces, in their colours. Those of a cell turn alike.
    pub mesh: Arc<Mesh4>,
    /// In the order of the cells.
    pub pieces: Vec<Piece>,
    /// The vertex that each is a copy of.
    sources: Vec<u32>,
    factor: f64,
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

    /// Convex polygons that cover the faces, each after its face's number. `positions` stand for the vertices, and
    /// come back with those of any further corners.
    pub(crate) fn convex_polygons(&self, positions: &[DVec4]) -> Result<(Vec<DVec4>, Vec<Polygon>)> {
        let (faces, mut points, mut polygons) = (&self.data().faces, positions.to_vec(), Vec::new());
        let Some(filling) = self.filling_for(Rank::Triangles)? else { return Ok((points, polygons)) };
        points.extend(filling.added.iter().map(|added| added.position(|vertex| positions[vertex as usize])));
        let mut rest = &filling.triangles[..];
        for run in filling.triangle_faces.chunk_by(|a, b| a == b) {
            let (face, triangles) = (run[0] as usize, rest.split_off(..run.len()).unwrap_or_default());
            let ring = &faces[face];
            let side = |place: usize| {
                let [from, to] = [place, place + 1].map(|place| self.in_units(ring[place % ring.len()]));
                (to - from).normalize_or_zero()
            };
            // Only a convex polygon turns through a full circle and no more.
            let turning: f64 =
                (0..ring.len()).map(|it| side(it).dot(side(it + 1)).clamp(-1.0, 1.0).acos()).sum();
            match turning < TAU + 1e-3 {
                true => polygons.push((face, ring.to_vec())),
                false => polygons.extend(triangles.iter().map(|triangle| (face, triangle.to_vec()))),
            }
        }
        Ok((points, polygons))
    }

    /// For each cell, corners a, b, c and d such that `cross(b - a, c - a, d - a)` points out of the solid.
    pub(crate) fn outward_corners(&self) -> Result<Vec<[u32; 4]>> {
        let (data, vertices) = (self.data(), self.vertices());
        let normal = |[a, b, c, d]: [DVec4; 4]| cross(b - a, c - a, d - a);

        let (solid, mut normals) = (Tetrahedra::of(self)?, vec![DVec4::ZERO; data.cells.len()]);
        let added = self.filling_for(Rank::Tetrahedra)?.map_or(&[][..], |filling| &filling.added);
        let place = |corner: u32| match (corner as usize).checked_sub(vertices.len()) {
            Some(number) => added[number].position(|vertex| vertices[vertex as usize]),
            None => vertices[corner as usize],
        };
        for number in 0..(solid.count() - data.tetrahedra.len()) as u32 {
            normals[solid.cell(number) as usize] += normal(solid.corners(number).map(place));
        }
        let of_cell = |(cell, outward): (usize, DVec4)| {
            let corners = self.corners_of(cell);
            let first = corners.first().copied().unwrap_or_default();
            let arm = |corner: &u32| place(*corner) - place(first);
            let [_, arms] = span(corners.iter().map(arm), 3, 0.0);
            let end = |axis| corners.iter().copied().find(|corner| Some(&arm(corner)) == arms.get(axis));
            let [a, b, c, d] = [Some(first), end(0), end(1), end(2)].map(|corner| corner.unwrap_or(first));
            if normal([a, b, c, d].map(place)).dot(outward) < 0.0 { [b, a, c, d] } else { [a, b, c, d] }
        };

        Ok(normals.into_iter().enumerate().map(of_cell).chain(self.outward_loose_tetrahedra()).collect())
    }
}
