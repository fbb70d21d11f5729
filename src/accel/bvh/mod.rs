//! A hierarchy of 4D boxes for rays, with four children to a node.
//!
//! It is built from the top by the binned surface-area heuristic (Wald, "On fast Construction of
//! SAH-based Bounding Volume Hierarchies"). In four dimensions the chance that a line meets a box goes
//! with the volume of the box's boundary. All boxes lie within −1 to 1 on every axis, and are stored in
//! 16 bits a coordinate, rounded outward.

mod solid;

use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec4, Vec4Swizzles};
use rayon::prelude::*;

pub(crate) use self::solid::{SolidHierarchy, hierarchy_half_extent};

/// `trace/cast.wgsl` describes these and has room for this many levels.
const MOST_LEVELS: u32 = 20;
const LEAF: u32 = 1 << 31;
const LEAF_COUNT_BITS: u32 = 2;
const NOTHING: u32 = u32::MAX;
const BOX_ZERO: f32 = 32768.0;
const BOX_STEPS: f32 = 32760.0;

const BINS: usize = 8;
/// Fewer items than this are not worth another thread.
const PARALLEL_ITEMS: usize = 1 << 12;

/// The struct of the same name in `trace/rows.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Node {
    pub spans: [[u32; 4]; 4],
    pub links: [u32; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub low: Vec4,
    pub high: Vec4,
}

impl Extent {
    const EMPTY: Self = Self { low: Vec4::INFINITY, high: Vec4::NEG_INFINITY };

    fn around(points: impl IntoIterator<Item = Vec4>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.join(Self { low: point, high: point }))
    }

    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Half the volume of the boundary.
    fn boundary(self) -> f32 {
        let sides = (self.high - self.low).max(Vec4::ZERO);
        (sides * sides.yzwx()).dot(sides.zwxy())
    }

    /// A step wider than it need be, which covers the rounding of a ray.
    fn packed(self) -> UVec4 {
        let stored = |steps: Vec4| (steps + BOX_ZERO).clamp(Vec4::ZERO, Vec4::splat(65535.0)).as_uvec4();
        stored((self.low * BOX_STEPS).floor() - 1.0) | stored((self.high * BOX_STEPS).ceil() + 1.0) << 16
    }
}

struct Item {
    extent: Extent,
    number: u32,
}

impl Item {
    fn middle(&self) -> Vec4 {
        self.extent.low.midpoint(self.extent.high)
    }
}

pub(crate) struct Hierarchy {
    /// The root comes first, and is there even if there are no items.
    pub nodes: Vec<Node>,
    /// The items' numbers, in the order in which leaves count them.
    pub order: Vec<u32>,
}

impl Hierarchy {
    /// The most items that a link can count.
    pub const FULLEST_LEAF: usize = 1 << LEAF_COUNT_BITS;

    /// Links can number 2²⁹ items, which is more than a binding has room to colour.
    pub fn new(count: usize, leaf_items: usize, extent_of: impl Fn(u32) -> Extent + Sync) -> Self {
        let item = |number| Item { extent: extent_of(number), number };
        let mut items: Vec<Item> =
            (0..count as u32).into_par_iter().with_min_len(PARALLEL_ITEMS).map(item).collect();
        let mut nodes = Vec::new();
        Part::new(&mut items, 0).build(leaf_items, MOST_LEVELS, &mut nodes);
        Self { nodes, order: items.iter().map(|item| item.number).collect() }
    }
}

/// A run of the items.
struct Part<'a> {
    items: &'a mut [Item],
    first: usize,
    extent: Extent,
}

impl<'a> Part<'a> {
    fn new(items: &'a mut [Item], first: usize) -> Self {
        let extent = items.iter().fold(Extent::EMPTY, |all, item| all.join(item.extent));
        Self { items, first, extent }
    }

    /// Appends this part's node and all below it. Links are relative, so a subtree can be built anywhere.
    fn build(self, leaf_items: usize, levels_left: u32, nodes: &mut Vec<Node>) {
        let (own, count) = (nodes.len(), self.items.len());
        let mut children = self.quarter(leaf_items, count as u64 > 1 << (2 * levels_left.saturating_sub(2)));
        let mut node = Node { spans: [[0; 4]; 4], links: [NOTHING; 4] };
        // The children that need nodes take the first lanes.
        children.sort_by_key(|child| child.items.len() <= leaf_items);
        for (lane, child) in children.iter().enumerate() {
            node.spans
                .iter_mut()
                .zip(child.extent.packed().to_array())
                .for_each(|(row, span)| row[lane] = span);
            node.links[lane] = LEAF | (child.first << LEAF_COUNT_BITS | (child.items.len() - 1)) as u32;
        }
        nodes.push(node);

        children.retain(|child| child.items.len() > leaf_items);
        let link = |nodes: &mut Vec<Node>, lane: usize| nodes[own].links[lane] = (nodes.len() - own) as u32;
        if count < PARALLEL_ITEMS {
            for (lane, child) in children.into_iter().enumerate() {
                link(nodes, lane);
                child.build(leaf_items, levels_left - 1, nodes);
            }
        } else {
            let apart = |child: Part| {
                let mut subtree = Vec::new();
                child.build(leaf_items, levels_left - 1, &mut subtree);
                subtree
            };
            for (lane, subtree) in children.into_par_iter().map(apart).collect::<Vec<_>>().iter().enumerate()
            {
                link(nodes, lane);
                nodes.extend(subtree);
            }
        }
    }

    /// Up to four parts, none empty. They are made `even` in count where the levels would run out.
    fn quarter(self, leaf_items: usize, even: bool) -> Vec<Self> {
        let mut parts = Vec::with_capacity(4);
        parts.extend((!self.items.is_empty()).then_some(self));
        while parts.len() < 4 {
            let need = |part: &Self| {
                let count = part.items.len();
                (
                    count > leaf_items,
                    if even { 0 } else { (part.extent.boundary() * count as f32).to_bits() },
                    count,
                )
            };
            let splits = |index: &usize| parts[*index].items.len() > 1;
            let Some(neediest) = (0..parts.len()).filter(splits).max_by_key(|&index| need(&parts[index]))
            else {
                break;
            };
            let halves = parts.swap_remove(neediest).halve(even);
            parts.extend(halves);
        }
        parts
    }

    fn halve(self, even: bool) -> [Self; 2] {
        let Self { items, first, .. } = self;
        let middles = Extent::around(items.iter().map(Item::middle));
        let spread = middles.high - middles.low;
        let bins_per_unit = BINS as f32 / spread.max(Vec4::splat(f32::EPSILON));
        let bins_of = |item: &Item| {
            ((item.middle() - middles.low) * bins_per_unit).as_uvec4().min(UVec4::splat(BINS as u32 - 1))
        };

        let lower = match (!even && items.len() > 2).then(|| cheapest_cut(items, bins_of)).flatten() {
            Some((axis, bin)) => partition(items, |item| bins_of(item)[axis] < bin),
            None => {
                let (axis, half) = (spread.max_position(), items.len() / 2);
                items.select_nth_unstable_by(half, |a, b| a.middle()[axis].total_cmp(&b.middle()[axis]));
                half
            }
        };
        let (low, high) = items.split_at_mut(lower);
        [Self::new(low, first), Self::new(high, first + lower)]
    }
}

/// The axis, and the first bin above the cut. `None` if all the items share one bin.
fn cheapest_cut(items: &[Item], bins_of: impl Fn(&Item) -> UVec4) -> Option<(usize, u32)> {
    let none = (Extent::EMPTY, 0u32);
    let add = |a: (Extent, u32), b: (Extent, u32)| (a.0.join(b.0), a.1 + b.1);
    let cost = |(extent, count): (Extent, u32)| {
        if count > 0 { extent.boundary() * count as f32 } else { f32::INFINITY }
    };
    let mut axes = [[none; BINS]; 4];
    for item in items {
        for (bins, bin) in axes.iter_mut().zip(bins_of(item).to_array()) {
            bins[bin as usize] = add(bins[bin as usize], (item.extent, 1));
        }
    }
    let (mut least, mut cut) = (f32::INFINITY, None);
    for (axis, bins) in axes.iter().enumerate() {
        let mut above = *bins;
        (1..BINS - 1).rev().for_each(|bin| above[bin] = add(above[bin], above[bin + 1]));
        let mut below = none;
        for bin in 1..BINS {
            below = add(below, bins[bin - 1]);
            let total = cost(below) + cost(above[bin]);
            if total < least {
                (least, cut) = (total, Some((axis, bin as u32)));
            }
        }
    }
    cut
}

/// Moves the items that pass to the front, and counts them.
fn partition(items: &mut [Item], passes: impl Fn(&Item) -> bool) -> usize {
    let mut passed = 0;
    for index in 0..items.len() {
        if passes(&items[index]) {
            items.swap(passed, index);
            passed += 1;
        }
    }
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(nodes: &[Node], node: usize) -> u32 {
        let below = nodes[node].links.iter().filter(|&&link| link < LEAF);
        1 + below.map(|&link| levels(nodes, node + link as usize)).max().unwrap_or(0)
    }

    #[test]
    fn no_arrangement_outgrows_the_shaders_stack() {
        let cube = |low: f32, side: f32| Extent { low: Vec4::splat(low), high: Vec4::splat(low + side) };
        let shrinking = |number: u32| cube(0.0, 0.999f32.powi(number as i32));
        let arrangements: [&(dyn Fn(u32) -> Extent + Sync); 2] = [&shrinking, &|_| cube(0.5, 0.0)];
        for extent_of in arrangements {
            let mut hierarchy = Hierarchy::new(50_000, 1, extent_of);
            assert!(levels(&hierarchy.nodes, 0) <= MOST_LEVELS);
            hierarchy.order.sort_unstable();
            assert!(hierarchy.order.into_iter().eq(0..50_000));
        }
    }
}
