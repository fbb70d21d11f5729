//! Finds the points of a lattice whose hypercubes a level crosses, and numbers the vertices that each owns.
//!
//! The samples are read once, into a bit each. A corner of 64 hypercubes in a row is then one shifted word, whatever
//! the grid's shape. All later work is done only where those 16 words differ.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use rayon::prelude::*;

use super::cases::{Case, Edge};
use super::lattice::{Lattice, ScalarField};
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::progress::Meter;

/// The words of bits in one piece of parallel work.
const BLOCK_WORDS: usize = 1 << 9;
const BLOCK: usize = 64 * BLOCK_WORDS;

/// A point, with the edges and the hypercube that start at it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The point's number, less that of its block's first.
    pub place: u16,
    /// A bit for each corner that is at or above the level. Zero if the hypercube leaves the grid or lacks data.
    pub above: u16,
    /// A bit for each axis along which its edge has a vertex. The centres of its case follow those.
    pub edges: u8,
    /// The vertices of the block's earlier nodes.
    vertices_before: u32,
}

/// The nodes among some consecutive points.
#[derive(Default)]
pub(super) struct Block {
    pub first_point: usize,
    pub first_vertex: usize,
    pub nodes: Vec<Node>,
    pub vertices: usize,
    pub tetrahedra: usize,
    /// Where samples are missing: the points whose hypercube is left out though the cube at its least w has data and
    /// is crossed, with a bit for each of that cube's corners that is at or above the level.
    pub floors: Vec<(usize, u8)>,
    /// For each 64 points, a bit for those with a node, and how many nodes come before. Empty if none has one.
    ranks: Vec<(u64, u32)>,
}

pub(super) struct Nodes<'a> {
    lattice: &'a Lattice,
    pub blocks: Vec<Block>,
    /// Whether any sample is NaN.
    pub has_gaps: bool,
}

impl<'a> Nodes<'a> {
    pub fn find(lattice: &'a Lattice, field: &dyn ScalarField, level: f64) -> Result<Self> {
        let (above, has_gaps) = Bits::at_least(lattice, field, level)?;
        let known = has_gaps.then(|| Bits::at_least(lattice, field, f64::NEG_INFINITY)).transpose()?;
        let search = Search { lattice, above, known: known.map(|(known, _)| known) };

        let blocks = lattice.count().div_ceil(BLOCK);
        // A block in every few tells how much memory all will take.
        let sampled = (blocks / 64) | 1;
        let some = (0..blocks).into_par_iter().step_by(sampled).filter(|_| sampled > 1);
        let nodes: usize = some.map(|block| search.block(block).nodes.len()).sum();
        ensure_room(2.0 * bytes_of::<Node>(nodes) * sampled as f64, "finding the level set")?;

        let mut blocks: Vec<Block> = (0..blocks).into_par_iter().map(|block| search.block(block)).collect();
        blocks.iter_mut().fold(0, |first, block| {
            block.first_vertex = first;
            first + block.vertices
        });
        Ok(Self { lattice, blocks, has_gaps })
    }

    /// The number of the vertex on a crossed edge of the hypercube at a point.
    #[inline]
    pub fn vertex(&self, point: usize, edge: Edge) -> u32 {
        let point = point + self.lattice.corners[usize::from(edge.corner % 16)];
        let block = &self.blocks[point / BLOCK];
        let (bits, before) = block.ranks[point % BLOCK / 64];
        let node = block.nodes[(before + (bits & ((1 << (point % 64)) - 1)).count_ones()) as usize];
        block.vertex(node) + (node.edges & ((1 << edge.axis) - 1)).count_ones()
    }
}

impl Block {
    /// The number of the first vertex that one of its nodes owns.
    #[inline]
    pub fn vertex(&self, node: Node) -> u32 {
        self.first_vertex as u32 + node.vertices_before
    }
}

/// A bit for each point, and zeros as far beyond as any corner reaches.
struct Bits(Vec<u64>);

impl Bits {
    /// Also tells whether any sample is NaN.
    fn at_least(lattice: &Lattice, field: &dyn ScalarField, level: f64) -> Result<(Self, bool)> {
        /// Few enough to stay in the cache between being read and being compared.
        const RUN_WORDS: usize = 16;
        let (count, length) = (lattice.count(), (lattice.count() + lattice.corners[15]) / 64 + 3);
        ensure_room(bytes_of::<u64>(length), "finding the level set")?;
        let (mut words, meter, simd) =
            (vec![0; length], Meter::start("contouring", count as u64), Level::new());
        let blocks =
            words[..count.div_ceil(64)].par_chunks_mut(BLOCK_WORDS).enumerate().map(|(block, words)| {
                let (mut values, mut has_gaps) = ([0.0; 64 * RUN_WORDS], false);
                for (first, words) in (block * BLOCK..).step_by(values.len()).zip(words.chunks_mut(RUN_WORDS))
                {
                    field.read(lattice, first, &mut values[..(count - first).min(64 * RUN_WORDS)]);
                    has_gaps |= dispatch!(simd, simd => compare(simd, &values, level, words));
                }
                meter.advance(64 * words.len() as u64);
                has_gaps
            });
        let has_gaps = blocks.reduce(|| false, |a, b| a | b);
        Ok((Self(words), has_gaps))
    }

    /// For each corner, its bits in the hypercubes at the 64 points of a word.
    #[inline]
    fn corners(&self, word: usize, lattice: &Lattice) -> [u64; 16] {
        let mut corners = [0; 16];
        for (bits, offset) in corners.iter_mut().zip(lattice.corners) {
            let pair = &self.0[word + offset / 64..][..2];
            *bits = ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (offset % 64)) as u64;
        }
        corners
    }
}

#[inline(always)]
fn compare<S: Simd>(simd: S, values: &[f64], level: f64, words: &mut [u64]) -> bool {
    let mut known = 0xff;
    for (word, values) in words.iter_mut().zip(values.as_chunks::<64>().0) {
        let mut above = 0;
        for (byte, eight) in values.as_chunks::<8>().0.iter().enumerate() {
            let eight = f64x8::from_slice(simd, eight);
            above |= eight.simd_ge(level).to_bitmask() << (8 * byte);
            known &= eight.simd_ge(f64::NEG_INFINITY).to_bitmask();
        }
        *word = above;
    }
    known != 0xff
}

struct Search<'a> {
    lattice: &'a Lattice,
    above: Bits,
    /// `None` if every sample is.
    known: Option<Bits>,
}

impl Search<'_> {
    fn block(&self, block: usize) -> Block {
        let (lattice, first_point) = (self.lattice, block * BLOCK);
        let mut found = Block { first_point, ..Block::default() };
        for word in block * BLOCK_WORDS..lattice.count().div_ceil(64).min((block + 1) * BLOCK_WORDS) {
            let above = self.above.corners(word, lattice);
            let mut mixed = above.iter().fold(0, |mixed, corner| mixed | (corner ^ above[0]));
            if mixed == 0 {
                continue;
            }
            let known = self.known.as_ref().map_or([u64::MAX; 16], |known| known.corners(word, lattice));
            let [floor, ceiling] =
                [&known[..8], &known[8..]].map(|cube| cube.iter().fold(u64::MAX, |all, corner| all & corner));
            let crossed = [1, 2, 4, 8].map(|end| (above[0] ^ above[end]) & known[0] & known[end]);
            let mut rank = (0, found.nodes.len() as u32);
            while mixed != 0 {
                let bit = mixed.trailing_zeros() as usize;
                mixed &= mixed - 1;
                // Past the end of an axis, the shifted words hold points that are no neighbours.
                let (number, mut inside, mut edges) = (64 * word + bit, 0, 0);
                let point = lattice.point(number);
                for axis in 0..4 {
                    inside |= u8::from(point[axis] + 1 < lattice.shape[axis]) << axis;
                    edges |= ((crossed[axis] >> bit) as u8 & 1) << axis;
                }
                let (edges, has_floor) = (edges & inside, inside & 7 == 7 && floor >> bit & 1 == 1);
                if number >= lattice.count() || (edges == 0 && !has_floor) {
                    continue;
                }
                let corners = above.iter().rfold(0, |all, corner| all << 1 | (corner >> bit) as u16 & 1);
                let is_cell = has_floor && inside == 15 && ceiling >> bit & 1 == 1;
                if has_floor && !is_cell && self.known.is_some() && !matches!(corners as u8, 0 | u8::MAX) {
                    found.floors.push((number, corners as u8));
                }
                if edges == 0 && !is_cell {
                    continue;
                }
                let above = if is_cell { corners } else { 0 };
                let place = (number - first_point) as u16;
                found.nodes.push(Node { place, above, edges, vertices_before: found.vertices as u32 });
                let case = Case::of(above);
                found.vertices += edges.count_ones() as usize + case.centers.len();
                found.tetrahedra += case.tetrahedra.len();
                rank.0 |= 1 << bit;
            }
            if rank.0 != 0 {
                found.ranks.resize(BLOCK_WORDS, (0, 0));
                found.ranks[word % BLOCK_WORDS] = rank;
            }
        }
        found
    }
}
