//! The (instance, group) pairs of one layer, and the loop that shares them among threads.

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pose::Pose;
use crate::accel::clusters::{Clusters, Group};
use crate::error::Result;
use crate::mesh::Rank;
use crate::plan::ViewUniforms;
use crate::scene::{Layer, MeshId, Scene};

/// The clusters of each mesh that has been drawn, with the serial of the positions that they hold.
#[derive(Default)]
pub(super) struct Store(FxHashMap<(MeshId, Rank), (u64, Clusters)>);

impl Store {
    /// Forgets meshes that are gone, clusters the layer's new ones, and refits those that have moved.
    pub fn sync(&mut self, scene: &Scene, layer: Layer) -> Result<()> {
        self.0.retain(|&(mesh, _), _| scene.entry(mesh).is_ok());
        for (id, entry) in scene.meshes_in(layer) {
            let (key, moves) = ((id, layer.rank()), entry.motion != 0);
            if moves && self.0.get(&key).is_some_and(|&(motion, _)| motion == 0) {
                self.0.remove(&key);
            }
            let (motion, clusters) = match self.0.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert((0, Clusters::of(&entry.mesh, layer.rank(), moves)?)),
            };
            if std::mem::replace(motion, entry.motion) != entry.motion {
                clusters.refit(entry.narrowed(layer.rank())?);
            }
        }
        Ok(())
    }
}

pub(super) struct Work<'a> {
    poses: Vec<Pose>,
    /// A pose's number, and a group.
    items: Vec<(usize, &'a Group)>,
}

impl<'a> Work<'a> {
    /// The store must have synced the layer.
    pub fn new(store: &'a Store, scene: &'a Scene, layer: Layer, view: &ViewUniforms) -> Self {
        let mut work = Self { poses: Vec::new(), items: Vec::new() };
        for (id, placed, entry) in scene.layer(layer) {
            if let Some(pose) = Pose::of(view, id, placed, entry) {
                let groups = &store.0[&(placed.instance.mesh, layer.rank())].1.groups;
                work.items.extend(groups.iter().map(|group| (work.poses.len(), group)));
                work.poses.push(pose);
            }
        }
        work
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
            while let Some(items) = self.items.chunks(run).nth(next.fetch_add(1, Ordering::Relaxed)) {
                items.iter().for_each(|&(pose, group)| visit(state, &self.poses[pose], group));
            }
        };
        // Waking the pool costs more than one group does.
        if self.items.len() > 1 { states.par_iter_mut().for_each(task) } else { task(&mut states[0]) }
    }
}
