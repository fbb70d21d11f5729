//! The clusters that the CPU path keeps, and when it makes them.
//!
//! Sorting a mesh into clusters costs as much as many passes over its primitives in the order that they come.
//! So a large mesh is sorted only when the same thing is asked of it a second time, since more will then follow.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::accel::clusters::Clusters;
use crate::error::Result;
use crate::mesh::Rank;
use crate::scene::{Layer, MeshId, Scene};

/// Fewer primitives than this are sorted in a millisecond or two.
const LEAST_UNSORTED: f64 = 32_768.0;
/// A mesh with more instances than this repays its sorting in one frame.
const MOST_UNSORTED_INSTANCES: usize = 4;

/// Why a layer is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Picture,
    Geometry,
    /// The host says that many frames are to come.
    Upload,
}

#[derive(Default)]
pub(super) struct Store {
    /// With the serial of the positions that they hold.
    sorted: FxHashMap<(MeshId, Rank), (u64, Clusters)>,
    /// What has been done once without sorting.
    done_unsorted: FxHashSet<(MeshId, Layer, Purpose)>,
}

impl Store {
    /// Forgets meshes that are gone, sorts those of the layer that are due, and refits those that have moved.
    pub fn sync(&mut self, scene: &Scene, layer: Layer, purpose: Purpose) -> Result<()> {
        self.sorted.retain(|&(mesh, _), _| scene.entry(mesh).is_ok());
        self.done_unsorted.retain(|&(mesh, ..)| scene.entry(mesh).is_ok());
        for (id, entry) in scene.meshes_in(layer) {
            let (key, moves) = ((id, layer.rank()), entry.motion != 0);
            if moves && self.sorted.get(&key).is_some_and(|&(motion, _)| motion == 0) {
                self.sorted.remove(&key);
            }
            let (motion, clusters) = match self.sorted.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut instances =
                        scene.layer(layer).filter(|(_, placed, _)| placed.instance.mesh == id);
                    if purpose != Purpose::Upload
                        && entry.stats[layer.rank().corners() - 2].count >= LEAST_UNSORTED
                        && instances.nth(MOST_UNSORTED_INSTANCES).is_none()
                        && self.done_unsorted.insert((id, layer, purpose))
                    {
                        continue;
                    }
                    new.insert((0, Clusters::of(&entry.mesh, layer.rank(), moves)?))
                }
            };
            if std::mem::replace(motion, entry.motion) != entry.motion {
                clusters.refit(entry.narrowed(layer.rank())?);
            }
        }
        Ok(())
    }

    /// `None` while a mesh is not sorted.
    pub fn clusters(&self, mesh: MeshId, rank: Rank) -> Option<&Clusters> {
        self.sorted.get(&(mesh, rank)).map(|(_, clusters)| clusters)
    }
}
