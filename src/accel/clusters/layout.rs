//! The bytes of a group of clusters, in rows of 16. `clusters.wgsl` describes and reads the same layout.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch};
use glam::Vec4;

use super::box4::Box4;
use super::prefetch::prefetch;
use super::primitives::Narrowed;
use super::supports::Scale;
use super::{CLUSTER_PRIMITIVES, CLUSTER_VERTICES};
use crate::accel::PackedNormal;
use crate::mesh::Color;

pub(super) const HEADER_ROWS: usize = 3;
/// Rows that hold a word for each primitive of a cluster.
pub(super) const WORD_ROWS: usize = CLUSTER_PRIMITIVES / 4;
pub(super) const HAS_IDS: u32 = 0x1_0000;
pub(super) const HAS_VALUES: u32 = 0x2_0000;
pub(super) const HAS_COLORS: u32 = 0x4_0000;
pub(super) const HAS_NORMALS: u32 = 0x8_0000;

/// Rows that hold a byte for each of a group's clusters.
pub(super) fn support_rows(clusters: usize) -> usize {
    clusters.div_ceil(16)
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Header {
    pub(super) bounds: Box4,
    /// Of a group, its number of clusters. Of a cluster, the first row of its block.
    pub(super) place: u32,
    pub(super) contents: u32,
    pub(super) unused: [u32; 2],
}

/// Up to 4,096 neighbouring primitives. It refers to nothing outside itself, so it can be copied to
/// anywhere in a GPU buffer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub(super) rows: Vec<Vec4>,
    /// Whether the boxes and supports are filled in. Unsorted primitives lie too far apart to gain by them.
    pub is_bounded: bool,
}

/// Up to 64 neighbouring primitives, with their own copy of their vertices.
#[derive(Clone, Copy)]
pub(crate) struct Cluster<'a> {
    block: &'a [Vec4],
    contents: u32,
}

impl Group {
    pub fn bytes(&self) -> &[u8] {
        cast_slice(&self.rows)
    }

    pub fn bounds(&self) -> Box4 {
        self.header().bounds
    }

    pub fn cluster_count(&self) -> usize {
        self.header().place as usize
    }

    /// The box of each cluster.
    #[inline]
    pub fn boxes(&self) -> impl Iterator<Item = Box4> {
        self.headers().iter().map(|header| header.bounds)
    }

    #[inline]
    pub fn cluster(&self, index: usize) -> Cluster<'_> {
        let header = &self.headers()[index];
        Cluster { block: &self.rows[header.place as usize..], contents: header.contents }
    }

    /// How far each cluster reaches along a direction, sixteen clusters at a time.
    #[inline]
    pub fn supports(&self, direction: usize) -> &[[u8; 16]] {
        let (count, rows) = (self.cluster_count(), support_rows(self.cluster_count()));
        cast_slice(&self.rows[HEADER_ROWS * (1 + count) + direction * rows..][..rows])
    }

    /// The rows from a cluster's first on.
    pub(super) fn block_mut(&mut self, index: usize) -> &mut [Vec4] {
        let start = self.headers()[index].place as usize;
        &mut self.rows[start..]
    }

    pub(super) fn refit(&mut self, vertices: Narrowed) {
        let mut moved = [Vec4::ZERO; CLUSTER_VERTICES];
        for index in 0..self.cluster_count() {
            let ids = self.cluster(index).vertex_ids();
            moved.iter_mut().zip(ids).for_each(|(position, &id)| *position = vertices.position(id));
            let (start, count) = (self.headers()[index].place as usize + WORD_ROWS, ids.len());
            self.rows[start..start + count].copy_from_slice(&moved[..count]);
        }
        self.fit_bounds(false);
    }

    /// Supports are `tight` if taken from the vertices. Taking them from the boxes is much quicker, and that
    /// counts for more in a mesh that moves.
    pub(super) fn fit_bounds(&mut self, tight: bool) {
        let empty = (Vec4::MAX, Vec4::MIN);
        let mut whole = empty;
        for index in 0..self.cluster_count() {
            let positions = self.cluster(index).positions().iter();
            let span =
                positions.fold(empty, |(low, high), &position| (low.min(position), high.max(position)));
            whole = (whole.0.min(span.0), whole.1.max(span.1));
            self.store_box(HEADER_ROWS * (index + 1), span);
        }
        self.store_box(0, whole);

        let (level, scale, count) = (Level::new(), Scale::new(self.bounds()), self.cluster_count());
        for index in 0..count {
            let Box4 { center, extent } = self.headers()[index].bounds;
            let (positions, extent) =
                if tight { (self.cluster(index).positions(), Vec4::ZERO) } else { (&[center][..], extent) };
            let reaches = dispatch!(level, simd => scale.reaches(simd, positions, extent));
            let table: &mut [u8] = cast_slice_mut(&mut self.rows[HEADER_ROWS * (1 + count)..]);
            table
                .chunks_mut(16 * support_rows(count))
                .zip(reaches)
                .for_each(|(line, reach)| line[index] = reach);
        }
    }

    fn store_box(&mut self, row: usize, (low, high): (Vec4, Vec4)) {
        self.rows[row..row + 2].copy_from_slice(&[0.5 * (low + high), 0.5 * (high - low)]);
    }

    #[inline]
    fn header(&self) -> &Header {
        &cast_slice(&self.rows[..HEADER_ROWS])[0]
    }

    #[inline]
    fn headers(&self) -> &[Header] {
        cast_slice(&self.rows[HEADER_ROWS..][..HEADER_ROWS * self.cluster_count()])
    }
}

impl<'a> Cluster<'a> {
    #[inline]
    pub fn primitive_count(self) -> usize {
        (self.contents >> 8 & 0xff) as usize
    }

    /// Four indices into `positions` for each primitive. Padding has all four equal, so it is never cut.
    #[inline]
    pub fn corners(self) -> &'a [[u8; 4]] {
        cast_slice(&self.block[..WORD_ROWS])
    }

    /// Padded to a multiple of eight with copies of the first.
    #[inline]
    pub fn positions(self) -> &'a [Vec4] {
        &self.block[WORD_ROWS..][..self.vertex_count()]
    }

    /// The edge, face or cell of each primitive.
    #[inline]
    pub fn sources(self) -> &'a [u32] {
        cast_slice(&self.block[self.sources_row()..][..WORD_ROWS])
    }

    /// Of each vertex, less the mesh's `value_origin`.
    #[inline]
    pub fn values(self) -> Option<&'a [f32]> {
        (self.contents & HAS_VALUES != 0)
            .then(|| cast_slice(self.vertex_words(usize::from(self.contents & HAS_IDS != 0))))
    }

    /// No alpha means no colour.
    #[inline]
    pub fn color(self, primitive: usize) -> Color {
        if self.contents & HAS_COLORS == 0 {
            return Color::default();
        }
        cast_slice(&self.block[self.colors_row()..])[primitive]
    }

    /// Of each vertex, in bulk space, if the mesh is smooth.
    #[inline]
    pub fn normals(self) -> Option<&'a [PackedNormal]> {
        let row = self.colors_row() + WORD_ROWS * usize::from(self.contents & HAS_COLORS != 0);
        (self.contents & HAS_NORMALS != 0).then(|| cast_slice(&self.block[row..][..self.vertex_count() / 2]))
    }

    /// Starts to load the corners and the positions, and the sources if they are wanted.
    #[inline(always)]
    pub fn prefetch(self, with_sources: bool) {
        let rows = &self.block[..self.sources_row() + WORD_ROWS * usize::from(with_sources)];
        cast_slice::<_, u8>(rows).iter().step_by(64).for_each(prefetch);
        if let Some(normals) = self.normals() {
            cast_slice::<_, u8>(normals).iter().step_by(64).for_each(prefetch);
        }
    }

    fn vertex_ids(self) -> &'a [u32] {
        cast_slice(self.vertex_words(0))
    }

    #[inline]
    fn vertex_words(self, table: usize) -> &'a [Vec4] {
        let rows = self.vertex_count() / 4;
        &self.block[self.sources_row() + WORD_ROWS + table * rows..][..rows]
    }

    #[inline]
    fn vertex_count(self) -> usize {
        (self.contents & 0xff) as usize
    }

    #[inline]
    fn sources_row(self) -> usize {
        WORD_ROWS + self.vertex_count()
    }

    #[inline]
    fn colors_row(self) -> usize {
        let tables = (self.contents & (HAS_IDS | HAS_VALUES)).count_ones() as usize;
        self.sources_row() + WORD_ROWS + tables * self.vertex_count() / 4
    }
}
