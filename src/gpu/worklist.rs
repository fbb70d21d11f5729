//! The (instance, group) pairs of one layer: what the cull pass starts from.

use rustc_hash::FxHashMap;

use super::arena::{Allocation, Arena};
use super::context::Gpu;
use super::table::Table;
use crate::error::Result;
use crate::scene::{MeshId, Revision};

/// One rank of one mesh, as the arena holds it.
pub(super) struct Placement {
    pub allocations: Vec<Allocation>,
    /// As in [`Clusters`](crate::accel::clusters::Clusters).
    pub fullest: u32,
    pub widest: f32,
}

/// Pairs whose groups lie in one page, and whose clusters would all fit the list of live ones.
pub(super) struct Run {
    page: u64,
    /// An instance's slot and a group's first row.
    items: Table<[u32; 2]>,
    cluster_counts: Vec<u8>,
    pub clusters: u32,
    bind_group: Option<wgpu::BindGroup>,
}

impl Run {
    pub fn item_count(&self) -> u32 {
        self.cluster_counts.len() as u32
    }

    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.bind_group.as_ref()
    }
}

#[derive(Default)]
pub(super) struct WorkList {
    pub seen: Revision,
    pub runs: Vec<Run>,
    /// No cluster that has been listed has more primitives than this, or a wider one than this.
    pub fullest: u32,
    pub widest: f32,
    /// For each instance slot, the mesh whose groups are listed.
    listed: Vec<Option<MeshId>>,
    /// How many slots list each mesh that any does.
    uses: FxHashMap<MeshId, u32>,
}

impl WorkList {
    pub fn listed(&self, slot: u32) -> Option<MeshId> {
        self.listed.get(slot as usize).copied().flatten()
    }

    pub fn has_mesh(&self, mesh: MeshId) -> bool {
        self.uses.contains_key(&mesh)
    }

    pub fn add(&mut self, gpu: &Gpu, slot: u32, mesh: MeshId, placement: &Placement) {
        // A live cluster takes 16 bytes and up to two workgroups, and a hit has 21 bits for its slot.
        let most_clusters = (gpu.binding_limit / 32).min(1 << (2 * gpu.row_limit_bits - 2).min(21)) as u32;
        self.listed.resize(self.listed.len().max(slot as usize + 1), None);
        self.listed[slot as usize] = Some(mesh);
        *self.uses.entry(mesh).or_default() += 1;
        (self.fullest, self.widest) =
            (self.fullest.max(placement.fullest), self.widest.max(placement.widest));
        for allocation in &placement.allocations {
            let count = u32::from(allocation.clusters);
            let has_room = |run: &Run| run.page == allocation.page && run.clusters + count <= most_clusters;
            let index = self.runs.iter().rposition(has_room).unwrap_or_else(|| {
                let items = Table::new("items");
                self.runs.push(Run {
                    page: allocation.page,
                    items,
                    cluster_counts: Vec::new(),
                    clusters: 0,
                    bind_group: None,
                });
                self.runs.len() - 1
            });
            let run = &mut self.runs[index];
            run.items.set(run.cluster_counts.len(), [slot, allocation.rows.start]);
            run.cluster_counts.push(allocation.clusters);
            run.clusters += count;
        }
    }

    /// Takes out the instances in these slots, in one sweep.
    pub fn remove(&mut self, slots: &[u32]) {
        if slots.is_empty() {
            return;
        }
        for mesh in slots.iter().filter_map(|&slot| self.listed[slot as usize].take()) {
            self.uses.entry(mesh).and_modify(|uses| *uses -= 1);
        }
        self.uses.retain(|_, uses| *uses > 0);
        for run in &mut self.runs {
            for index in (0..run.cluster_counts.len()).rev() {
                if self.listed[run.items.entries()[index][0] as usize].is_none() {
                    run.items.swap_remove(index);
                    run.clusters -= u32::from(run.cluster_counts.swap_remove(index));
                }
            }
        }
        self.runs.retain(|run| run.clusters > 0);
    }

    pub fn remove_mesh(&mut self, mesh: MeshId) {
        if !self.has_mesh(mesh) {
            return;
        }
        let slots: Vec<u32> =
            (0..self.listed.len() as u32).filter(|&slot| self.listed(slot) == Some(mesh)).collect();
        self.remove(&slots);
    }

    pub fn flush(&mut self, gpu: &Gpu, arena: &Arena) -> Result<()> {
        for run in self.runs.iter_mut().filter(|run| run.items.has_changes()) {
            if run.items.flush(gpu)? {
                let resources =
                    [arena.buffer(run.page).as_entire_binding()].into_iter().chain(run.items.binding());
                run.bind_group = Some(gpu.layouts.run.bind(&gpu.device, resources));
            }
        }
        Ok(())
    }

    pub fn clusters(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.clusters)).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.runs.iter().map(|run| run.items.bytes()).sum()
    }
}
