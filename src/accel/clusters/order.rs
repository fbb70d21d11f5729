//! Puts primitives in an order in which each run of 64, and of 4,096, is compact in 4D.
//!
//! The order is that of a k-d tree's leaves: primitives are split at the median of their widest axis,
//! rounded to a whole number of clusters. Unlike runs along a fixed curve, the leaves are boxes, which
//! is what culling tests. A primitive's place is the least corner of its own box, which keeps the edges
//! or tetrahedra of one cell of a grid together.

use glam::Vec4;
use rayon::prelude::*;

use super::{CLUSTER_PRIMITIVES, GROUP_PRIMITIVES};

/// A primitive, and its place on a grid of 16 bits an axis.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    cell: u64,
    pub primitive: u32,
}

/// Orders primitives, all but a few of which lie within `extent` of the origin, down to whole groups.
pub(super) fn by_group(count: usize, extent: Vec4, place: &(impl Fn(u32) -> Vec4 + Sync)) -> Vec<Entry> {
    let grid = Grid::new(-extent, extent);
    let entry = |primitive| Entry { cell: grid.cell(place(primitive)), primitive };
    let mut entries: Vec<Entry> =
        (0..count as u32).into_par_iter().with_min_len(GROUP_PRIMITIVES).map(entry).collect();
    split(&mut entries, GROUP_PRIMITIVES, place);
    entries
}

/// Orders one group's primitives, down to whole clusters.
pub(super) fn by_cluster(group: &mut [Entry], place: &(impl Fn(u32) -> Vec4 + Sync)) {
    split(group, CLUSTER_PRIMITIVES, place);
}

fn split(entries: &mut [Entry], leaf: usize, place: &(impl Fn(u32) -> Vec4 + Sync)) {
    if entries.len() <= leaf {
        return;
    }
    let (mut axis, width) = widest_axis(entries);
    if width < 4 {
        // A far outlier, or sheer number, has crowded these into a few cells.
        regrid(entries, place);
        axis = widest_axis(entries).0;
    }
    // The other axes break ties, so that a layer of a lattice is cut cleanly.
    let turn = 16 * (3 - axis);
    let middle = entries.len().div_ceil(leaf) / 2 * leaf;
    entries.select_nth_unstable_by_key(middle, |entry| entry.cell.rotate_left(turn));

    let (low, high) = entries.split_at_mut(middle);
    if leaf == GROUP_PRIMITIVES {
        rayon::join(|| split(low, leaf, place), || split(high, leaf, place));
    } else {
        split(low, leaf, place);
        split(high, leaf, place);
    }
}

/// Judged from a sample, which is as good and ignores outliers.
fn widest_axis(entries: &[Entry]) -> (u32, u16) {
    let (mut low, mut high) = ([u16::MAX; 4], [0; 4]);
    for entry in entries.iter().step_by((entries.len() / 48) | 1) {
        let cell = entry.cell;
        for axis in 0..4 {
            let place = (cell >> (16 * axis)) as u16;
            (low[axis], high[axis]) = (low[axis].min(place), high[axis].max(place));
        }
    }
    let widths = (0..4).map(|axis| (axis as u32, high[axis] - low[axis]));
    widths.fold((0, 0), |widest, next| if next.1 > widest.1 { next } else { widest })
}

fn regrid(entries: &mut [Entry], place: &impl Fn(u32) -> Vec4) {
    let places = entries.iter().map(|entry| place(entry.primitive));
    let (low, high) =
        places.fold((Vec4::MAX, Vec4::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let grid = Grid::new(low, high);
    for entry in entries {
        entry.cell = grid.cell(place(entry.primitive));
    }
}

/// Its cells are hypercubes, so widths on different axes compare.
struct Grid {
    origin: Vec4,
    cells_per_unit: f32,
}

impl Grid {
    fn new(low: Vec4, high: Vec4) -> Self {
        Self { origin: low, cells_per_unit: 65535.0 / (high - low).max_element().max(1e-33) }
    }

    #[inline]
    fn cell(&self, point: Vec4) -> u64 {
        let cell = ((point - self.origin) * self.cells_per_unit + 0.5)
            .to_array()
            .map(|place| u64::from(place as u16));
        cell[0] | cell[1] << 16 | cell[2] << 32 | cell[3] << 48
    }
}
