//! Turns a run of primitives into the bytes of a group.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::Vec4;

use super::layout::{
    Group, HAS_COLORS, HAS_IDS, HAS_NORMALS, HAS_VALUES, HEADER_ROWS, Header, WORD_ROWS, support_rows,
};
use super::primitives::Primitives;
use super::supports::DIRECTIONS;
use super::{CLUSTER_PRIMITIVES, CLUSTER_VERTICES};

/// In vertices.
const PREFETCH_AHEAD: usize = 48;

/// Scratch space, kept from one group to the next.
#[derive(Default)]
pub(crate) struct Packer {
    numbers: Vec<u32>,
    /// The vertices of every primitive, end to end.
    global_corners: Vec<u32>,
    /// The vertices of every cluster, end to end.
    ids: Vec<u32>,
    drafts: Vec<Draft>,
    unsorted: Group,
}

/// A cluster whose vertices are chosen.
struct Draft {
    corners: [[u8; 4]; CLUSTER_PRIMITIVES],
    primitives: usize,
    vertices: usize,
}

impl Packer {
    /// Packs neighbours into a group that is worth keeping: its clusters share vertices and have bounds.
    pub(super) fn pack_sorted(
        &mut self,
        primitives: &Primitives,
        numbers: impl Iterator<Item = u32>,
        movable: bool,
    ) -> Group {
        self.numbers.clear();
        self.numbers.extend(numbers);
        self.fetch_corners(primitives);
        let draft = [Self::draft::<1>, Self::draft::<2>, Self::draft::<3>, Self::draft::<4>];
        for start in (0..self.numbers.len()).step_by(CLUSTER_PRIMITIVES) {
            draft[primitives.arity() - 1](self, start, self.numbers.len().min(start + CLUSTER_PRIMITIVES));
        }
        let mut group = Group { rows: self.write(Vec::new(), primitives, movable), is_bounded: true };
        if primitives.arity() == 2 {
            for (index, draft) in self.drafts.iter().enumerate() {
                sort_by_direction(group.block_mut(index), draft);
            }
        }
        group.fit_bounds(true);
        group
    }

    /// Packs primitives as they come, into a group for one use: each has its own vertices, and there are no
    /// bounds. If each vertex has its `sides`, as two bits, only primitives that have both bits are packed.
    pub fn pack_unsorted(
        &mut self,
        primitives: &Primitives,
        numbers: Range<u32>,
        sides: Option<&[u8]>,
    ) -> &Group {
        self.numbers.clear();
        self.numbers.extend(numbers.clone());
        if let Some(sides) = sides {
            let (kept, mut count) = (&mut self.numbers[..], 0);
            primitives.for_each(numbers, |number, ids| {
                kept[count] = number;
                count += usize::from(ids.iter().fold(0, |both, &id| both | sides[id as usize]) == 0b11);
            });
            self.numbers.truncate(count);
        }
        self.fetch_corners(primitives);

        let arity = primitives.arity();
        let most = CLUSTER_PRIMITIVES.min(CLUSTER_VERTICES / arity);
        let mut own_vertices = [[0; 4]; CLUSTER_PRIMITIVES];
        for (primitive, corners) in own_vertices.iter_mut().enumerate().take(most) {
            *corners = [0, 1, 2, 3].map(|corner| (arity * primitive + corner.min(arity - 1)) as u8);
        }
        for ids in self.global_corners.chunks(most * arity) {
            let (count, vertices) = (ids.len() / arity, ids.len().next_multiple_of(8));
            own_vertices[count..].fill([0; 4]);
            self.ids.extend_from_slice(ids);
            self.ids.extend(std::iter::repeat_n(ids[0], vertices - ids.len()));
            self.drafts.push(Draft { corners: own_vertices, primitives: count, vertices });
        }
        let rows = std::mem::take(&mut self.unsorted.rows);
        self.unsorted.rows = self.write(rows, primitives, false);
        &self.unsorted
    }

    /// Starts a group. This has a loop of its own, where cache misses overlap.
    fn fetch_corners(&mut self, primitives: &Primitives) {
        self.ids.clear();
        self.drafts.clear();
        self.global_corners.resize(self.numbers.len() * primitives.arity(), 0);
        let (corners, mut place) = (&mut self.global_corners[..], 0);
        primitives.for_each(
            self.numbers.iter().copied(),
            #[inline(always)]
            |_, ids| {
                corners[place..][..ids.len()].copy_from_slice(ids);
                place += ids.len();
            },
        );
    }

    /// Lays the drafts out, in place of what the rows hold. Their bounds are left at zero.
    fn write(&self, mut rows: Vec<Vec4>, primitives: &Primitives, movable: bool) -> Vec<Vec4> {
        let (vertices, value_of, color_of) = (primitives.vertices, primitives.values(), primitives.colors());
        let normal_of = primitives.normals();
        let flags = (HAS_IDS * u32::from(movable))
            | (HAS_VALUES * u32::from(value_of.is_some()))
            | (HAS_COLORS * u32::from(color_of.is_some()))
            | (HAS_NORMALS * u32::from(normal_of.is_some()));
        let word_rows = WORD_ROWS * (2 + usize::from(color_of.is_some()));
        let vertex_words =
            4 + usize::from(movable) + usize::from(value_of.is_some()) + 2 * usize::from(normal_of.is_some());
        let block_rows = |draft: &Draft| word_rows + draft.vertices / 4 * vertex_words;
        let first_block =
            HEADER_ROWS * (1 + self.drafts.len()) + DIRECTIONS * support_rows(self.drafts.len());
        let mut place = first_block;
        rows.clear();
        rows.reserve_exact(place + self.drafts.iter().map(block_rows).sum::<usize>());

        let header = |place: usize, contents| Header { place: place as u32, contents, ..Header::zeroed() };
        rows.extend_from_slice(cast_slice(&[header(self.drafts.len(), 0)]));
        for draft in &self.drafts {
            rows.extend_from_slice(cast_slice(&[header(
                place,
                flags | (draft.primitives << 8 | draft.vertices) as u32,
            )]));
            place += block_rows(draft);
        }
        rows.resize(first_block, Vec4::ZERO);

        let (mut numbers, mut ids) = (&self.numbers[..], &self.ids[..]);
        let mut ahead = ids.get(PREFETCH_AHEAD..).unwrap_or_default().iter();
        for draft in &self.drafts {
            let (own_numbers, own_ids);
            (own_numbers, numbers) = numbers.split_at(draft.primitives);
            (own_ids, ids) = ids.split_at(draft.vertices);
            let sources = own_numbers.iter().map(|&number| primitives.source(number));

            push_words(&mut rows, WORD_ROWS, draft.corners.iter().copied());
            rows.extend(own_ids.iter().map(|&id| {
                ahead.next().into_iter().for_each(|&id| vertices.prefetch(id));
                vertices.position(id)
            }));
            push_words(&mut rows, WORD_ROWS, sources.clone());
            if movable {
                push_words(&mut rows, draft.vertices / 4, own_ids.iter().copied());
            }
            if let Some(value_of) = &value_of {
                push_words(&mut rows, draft.vertices / 4, own_ids.iter().map(|&id| value_of(id)));
            }
            if let Some(color_of) = &color_of {
                push_words(&mut rows, WORD_ROWS, sources.map(color_of));
            }
            if let Some(normal_of) = &normal_of {
                push_words(&mut rows, draft.vertices / 2, own_ids.iter().map(|&id| normal_of(id)));
            }
        }
        rows
    }

    /// Gives local numbers to the vertices of a range of primitives, or of its halves if they are too many.
    fn draft<const N: usize>(&mut self, start: usize, end: usize) {
        const SLOT_BITS: u32 = 11;
        // An open-addressed table of local numbers, counted from 1. It is sparse, so probes are rare.
        let mut slots = [0u8; 1 << SLOT_BITS];
        let mut ids = [0; 256];
        let mut count = 0;
        let mut corners = [[0; 4]; CLUSTER_PRIMITIVES];
        for (local, global) in corners.iter_mut().zip(&self.global_corners.as_chunks::<N>().0[start..end]) {
            for corner in 0..N {
                let id = global[corner];
                let mut slot = (id.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize;
                while (slots[slot] != 0) & (ids[usize::from(slots[slot])] != id) {
                    slot = (slot + 1) % slots.len();
                }
                // Without a branch: whether a vertex is new cannot be predicted.
                let is_new = slots[slot] == 0;
                count += u8::from(is_new);
                let number = std::hint::select_unpredictable(is_new, count, slots[slot]);
                (slots[slot], ids[usize::from(number)], local[corner]) = (number, id, number - 1);
            }
            if N == 1 {
                local[1] = local[0];
            }
            if usize::from(count) > CLUSTER_VERTICES {
                self.draft::<N>(start, start.midpoint(end));
                return self.draft::<N>(start.midpoint(end), end);
            }
        }
        let (count, vertices) = (usize::from(count), usize::from(count).next_multiple_of(8));
        self.ids.extend_from_slice(&ids[1..=count]);
        self.ids.extend(std::iter::repeat_n(ids[1], vertices - count));
        self.drafts.push(Draft { corners, primitives: end - start, vertices });
    }
}

/// Puts a block's edges in order of the axis that they mostly run along. Edges that are rasterised side
/// by side are then about equally long on the canvas, and none waits for another.
fn sort_by_direction(block: &mut [Vec4], draft: &Draft) {
    let (corners, rest) = block.split_at_mut(WORD_ROWS);
    let (positions, sources) = rest.split_at_mut(draft.vertices);
    let mut along = [0u64; 4];
    for (edge, &[a, b, ..]) in draft.corners[..draft.primitives].iter().enumerate() {
        let span = (positions[usize::from(a)] - positions[usize::from(b)]).abs();
        along[span.cmpeq(Vec4::splat(span.max_element())).bitmask().trailing_zeros() as usize % 4] |=
            1 << edge;
    }
    let (corners, sources): (&mut [[u8; 4]], &mut [u32]) =
        (cast_slice_mut(corners), cast_slice_mut(&mut sources[..WORD_ROWS]));
    let unsorted: [u32; CLUSTER_PRIMITIVES] = std::array::from_fn(|edge| sources[edge]);
    let mut place = 0;
    for mut edges in along {
        while edges != 0 {
            let edge = edges.trailing_zeros() as usize;
            (corners[place], sources[place]) = (draft.corners[edge], unsorted[edge]);
            (place, edges) = (place + 1, edges & (edges - 1));
        }
    }
}

/// Appends `row_count` rows that start with the words, and are zero after them.
#[inline]
fn push_words<Word: Pod>(rows: &mut Vec<Vec4>, row_count: usize, words: impl Iterator<Item = Word>) {
    let start = rows.len();
    rows.resize(start + row_count, Vec4::ZERO);
    cast_slice_mut(&mut rows[start..]).iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
}
