//! The (instance, group) pairs of one layer, and the loop that shares them among threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pose::Pose;
use crate::error::Result;
use crate::mesh::clusters::{Clusters, Group, Rank};
use crate::plan::Lens;
use crate::scene::{Layer, MeshId, Scene};

/// Clusters of meshes whose vertices have moved, with the serial of that move.
pub(super) type Refits = FxHashMap<(MeshId, Rank), (u64, Arc<Clusters>)>;

pub(super) struct Work<'a> {
    poses: Vec<Pose>,
    /// A pose's number, and a group.
    items: Vec<(usize, &'a Group)>,
}

impl<'a> Work<'a> {
    /// Clusters the layer's meshes if need be, and refits those that have moved.
    pub fn refit(refits: &mut Refits, scene: &Scene, layer: Layer) -> Result<()> {
        refits.retain(|&(mesh, _), (motion, _)| scene.entry(mesh).is_ok_and(|entry| entry.motion == *motion));
        for (_, placed, entry) in scene.layer(layer) {
            let (clusters, key) = (entry.clusters(layer.rank())?, (placed.instance.mesh, layer.rank()));
            if entry.motion != 0 && !refits.contains_key(&key) {
                refits
                    .insert(key, (entry.motion, Arc::new(clusters.refitted(entry.narrowed(layer.rank())?))));
            }
        }
        Ok(())
    }

    pub fn new(refits: &'a Refits, scene: &'a Scene, layer: Layer, lens: &Lens) -> Result<Self> {
        let mut work = Self { poses: Vec::new(), items: Vec::new() };
        for (id, placed, entry) in scene.layer(layer) {
            let Some(pose) = Pose::of(lens, id, placed, entry) else { continue };
            let clusters = match refits.get(&(placed.instance.mesh, layer.rank())) {
                Some((_, refitted)) => refitted,
                None => entry.clusters(layer.rank())?,
            };
            work.items.extend(clusters.groups.iter().map(|group| (work.poses.len(), group)));
            work.poses.push(pose);
        }
        Ok(work)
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
