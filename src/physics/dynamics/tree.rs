//! The broad phase's hierarchy of boxes.

use glam::DVec4;

/// Stands for infinity, so that every box has a middle.
const FAR: f64 = 1e300;

#[derive(Clone, Copy, Debug)]
pub(super) struct Aabb {
    min: DVec4,
    max: DVec4,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec4::INFINITY, max: DVec4::NEG_INFINITY };

    pub fn around(center: DVec4, reach: DVec4) -> Self {
        let reach = reach.min(DVec4::splat(FAR));
        Self { min: center - reach, max: center + reach }
    }

    pub fn swept(self, shift: DVec4) -> Self {
        self.join(Self { min: self.min + shift, max: self.max + shift })
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// Boxes, split at the median of the widest axis. The nodes are in depth-first order.
pub(super) struct Tree<Item>(Vec<Node<Item>>);

struct Node<Item> {
    bounds: Aabb,
    /// The first node that is not below this one.
    skip: usize,
    item: Option<Item>,
}

impl<Item: Copy> Tree<Item> {
    pub fn new(leaves: &mut [(Aabb, Item)]) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * leaves.len()));
        tree.add(leaves);
        tree
    }

    fn add(&mut self, leaves: &mut [(Aabb, Item)]) -> Aabb {
        let node = self.0.len();
        match *leaves {
            [] => return Aabb::EMPTY,
            [(bounds, item)] => self.0.push(Node { bounds, skip: node + 1, item: Some(item) }),
            _ => {
                let middle = |(bounds, _): &(Aabb, Item)| bounds.min.midpoint(bounds.max);
                let middles = leaves.iter().map(|leaf| Aabb { min: middle(leaf), max: middle(leaf) });
                let spread = middles.fold(Aabb::EMPTY, Aabb::join);
                let (axis, half) = ((spread.max - spread.min).max_position(), leaves.len() / 2);
                leaves.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
                self.0.push(Node { bounds: Aabb::EMPTY, skip: 0, item: None });
                let (low, high) = leaves.split_at_mut(half);
                self.0[node].bounds = self.add(low).join(self.add(high));
                self.0[node].skip = self.0.len();
            }
        }
        self.0[node].bounds
    }

    /// The items whose boxes meet a box.
    pub fn meeting(&self, bounds: Aabb) -> impl Iterator<Item = Item> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let node = self.0.get(next)?;
            let meets = node.bounds.meets(&bounds);
            next = if meets { next + 1 } else { node.skip };
            Some(node.item.filter(|_| meets))
        })
        .flatten()
    }
}
