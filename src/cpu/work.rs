//! The (instance, group) pairs of one layer, and the loop that shares them among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::cull::vertex_sides;
use super::pose::Pose;
use super::store::Store;
use crate::accel::clusters::{GROUP_PRIMITIVES, Group, Packer, Primitives};
use crate::error::Result;
use crate::plan::ViewUniforms;
use crate::scene::{Layer, Scene};

#[derive(Default)]
pub(super) struct Work<'a> {
    poses: Vec<Pose>,
    unsorted: Vec<Unsorted<'a>>,
    /// Each with its pose's number.
    items: Vec<(usize, Item<'a>)>,
}

/// An instance whose groups are packed as they are visited, and never leave the cache.
struct Unsorted<'a> {
    primitives: Primitives<'a>,
    /// Of each vertex, where only what meets the hyperplane is wanted.
    sides: Option<Vec<u8>>,
}

enum Item<'a> {
    Sorted(&'a Group),
    /// The number of an [`Unsorted`], and those of some of its primitives.
    Unsorted(u32, Range<u32>),
}

impl<'a> Work<'a> {
    /// The store must have synced the layer.
    pub fn new(store: &'a Store, scene: &'a Scene, layer: Layer, view: &ViewUniforms) -> Result<Self> {
        let (mut work, rank) = (Self::default(), layer.rank());
        for (id, placed, entry) in scene.layer(layer) {
            let Some(pose) = Pose::of(view, id, placed, entry) else { continue };
            let number = work.poses.len();
            if let Some(clusters) = store.clusters(placed.instance.mesh, rank) {
                work.items.extend(clusters.groups.iter().map(|group| (number, Item::Sorted(group))));
            } else {
                let primitives = Primitives::of(&entry.mesh, rank, entry.narrowed(rank)?)?;
                let (unsorted, count) = (work.unsorted.len() as u32, primitives.count() as u32);
                work.items.extend((0..count).step_by(GROUP_PRIMITIVES).map(|first| {
                    (number, Item::Unsorted(unsorted, first..count.min(first + GROUP_PRIMITIVES as u32)))
                }));
                let sides = (layer.is_cut() || layer == Layer::Slab)
                    .then(|| vertex_sides(view, &pose, primitives.vertices));
                work.unsorted.push(Unsorted { primitives, sides });
            }
            work.poses.push(pose);
        }
        Ok(work)
    }

    /// The same, with the primitives that miss the hyperplane too.
    pub fn whole(mut self) -> Self {
        self.unsorted.iter_mut().for_each(|unsorted| unsorted.sides = None);
        self
    }

    /// Whether every group has bounds to cull by.
    pub fn is_sorted(&self) -> bool {
        self.unsorted.is_empty()
    }

    /// Visits every pair. Each state belongs to one task, and tasks take pairs as they come free.
    pub fn for_each<State: Send>(
        &self,
        states: &mut [State],
        visit: impl Fn(&mut State, &Pose, &Group) + Sync,
    ) {
        let run = (self.items.len() / (16 * states.len())).clamp(1, 16);
        let next = AtomicUsize::new(0);
        let task = |state: &mut State| {
            let mut packer = Packer::default();
            while let Some(items) = self.items.chunks(run).nth(next.fetch_add(1, Ordering::Relaxed)) {
                items
                    .iter()
                    .for_each(|(pose, item)| visit(state, &self.poses[*pose], self.group(item, &mut packer)));
            }
        };
        // Waking the pool costs more than one group does.
        if self.items.len() > 1 { states.par_iter_mut().for_each(task) } else { task(&mut states[0]) }
    }

    #[inline]
    fn group<'b>(&self, item: &'b Item, packer: &'b mut Packer) -> &'b Group {
        match item {
            Item::Sorted(group) => group,
            Item::Unsorted(index, numbers) => {
                let Unsorted { primitives, sides } = &self.unsorted[*index as usize];
                packer.pack_unsorted(primitives, numbers.clone(), sides.as_deref())
            }
        }
    }
}
