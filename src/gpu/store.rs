//! A scene's copy on the GPU, brought up to date from the scene's record of changes.

use super::arena::Arena;
use super::context::Gpu;
use super::recorder::Recorder;
use super::refit::{DynamicVertices, Refit};
use super::table::Table;
use super::worklist::{Placement, WorkList};
use crate::accel::clusters::Clusters;
use crate::error::{Result, ensure};
use crate::mesh::Rank;
use crate::plan::{InstanceRecord, MeshRecord};
use crate::scene::{Change, Layer, MeshEntry, MeshId, Revision, Scene};

/// The most clusters that one layer may have in all its instances.
const MAX_CLUSTERS: u64 = 1 << 28;

/// A mesh that has a copy on the GPU. Each rank is uploaded when a frame first needs it.
struct Resident {
    id: MeshId,
    placements: [Option<Placement>; Rank::COUNT],
    edge_count: u32,
    /// The scene's serial for the positions that were last uploaded.
    motion: u64,
    moving: Option<DynamicVertices>,
}

pub(super) struct Store {
    seen: Revision,
    arena: Arena,
    residents: Vec<Option<Resident>>,
    /// Slots of meshes whose vertices have moved.
    moving: Vec<u32>,
    meshes: Table<MeshRecord>,
    instances: Table<InstanceRecord>,
    lists: [WorkList; Layer::COUNT],
    bind_group: Option<wgpu::BindGroup>,
    /// Hosts' vertex buffers, kept through a restart until their meshes are back.
    hosted: Vec<(MeshId, DynamicVertices)>,
    /// Whether a mesh has gone since this was last cleared.
    pub shrank: bool,
}

impl Store {
    pub fn new() -> Self {
        Self {
            seen: Revision::default(),
            arena: Arena::default(),
            residents: Vec::new(),
            moving: Vec::new(),
            meshes: Table::new("meshes"),
            instances: Table::new("instances"),
            lists: Default::default(),
            bind_group: None,
            hosted: Vec::new(),
            shrank: true,
        }
    }

    /// Forgets everything that the scene can give again.
    pub fn restart(&mut self) {
        let old = std::mem::replace(self, Self::new());
        let moving =
            old.residents.into_iter().flatten().filter_map(|resident| Some((resident.id, resident.moving?)));
        self.hosted = moving.filter(|(_, moving)| moving.is_host_owned()).chain(old.hosted).collect();
    }

    /// Takes in what changed in the scene, but not yet in any layer.
    pub fn sync(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        if self.seen.scene != scene.revision().scene && scene.family().is_none() {
            // Fresh buffers, because commands that are recorded and not yet run may use the old ones.
            self.restart();
        }
        for change in scene.changes_since(self.seen) {
            match change {
                Change::Mesh(slot) => self.sync_mesh(gpu, slot, scene.mesh_at(slot))?,
                Change::Instance(slot) => {
                    if let Some((_, placed, _)) = scene.instance_at(slot) {
                        self.instances.set(slot as usize, InstanceRecord::of(placed));
                    }
                }
            }
        }
        for (mesh, moving) in std::mem::take(&mut self.hosted) {
            if scene.entry(mesh).is_ok() {
                self.set_moving(mesh, moving);
            }
        }
        self.seen = scene.revision();
        Ok(())
    }

    fn sync_mesh(&mut self, gpu: &Gpu, slot: u32, mesh: Option<(MeshId, &MeshEntry)>) -> Result<()> {
        self.residents.resize_with(self.residents.len().max(slot as usize + 1), || None);
        if let Some(gone) =
            self.residents[slot as usize].take_if(|resident| Some(resident.id) != mesh.map(|(id, _)| id))
        {
            self.evict(gone.id, gone.placements);
            self.moving.retain(|&moving| moving != slot);
            self.shrank = true;
        }
        let Some((id, entry)) = mesh else { return Ok(()) };
        let resident = self.residents[slot as usize].get_or_insert(Resident {
            id,
            placements: Default::default(),
            edge_count: 0,
            motion: 0,
            moving: None,
        });
        // Even if it looks unchanged, since a refit may have rewritten the GPU's copy.
        self.meshes.overwrite(slot as usize, MeshRecord::of(entry, resident.edge_count));
        if std::mem::replace(&mut resident.motion, entry.motion) != entry.motion {
            let moving = DynamicVertices::from_scene(gpu, entry, resident.moving.as_ref())?;
            self.set_moving(id, moving);
        }
        Ok(())
    }

    fn evict(&mut self, mesh: MeshId, placements: [Option<Placement>; Rank::COUNT]) {
        self.lists.iter_mut().for_each(|list| list.remove_mesh(mesh));
        self.arena
            .free(placements.into_iter().flatten().flat_map(|placement| placement.allocations).collect());
    }

    /// The mesh must be in the scene that was last synced.
    pub fn set_moving(&mut self, mesh: MeshId, moving: DynamicVertices) {
        let Some(resident) = &mut self.residents[mesh.0.slot as usize] else { return };
        if resident.moving.replace(moving).is_none() {
            // On its first move a mesh is clustered again, this time with its vertices' numbers.
            let placements = std::mem::take(&mut resident.placements);
            self.evict(mesh, placements);
            self.lists.iter_mut().for_each(|list| list.seen = Revision::default());
            self.moving.push(mesh.0.slot);
        }
    }

    /// Lists the instances that have a part in a layer, clustering their meshes if need be.
    pub fn sync_layer(&mut self, gpu: &Gpu, scene: &Scene, layer: Layer) -> Result<()> {
        let (list, rank) = (&mut self.lists[layer as usize], layer.rank());
        let wanted = |slot| {
            let (_, placed, entry) = scene.instance_at(slot)?;
            layer.holds(&placed.instance, &entry.mesh, &entry.role).then_some((placed.instance.mesh, entry))
        };
        let mut slots: Vec<u32> =
            scene.changes_since(list.seen).into_iter().filter_map(Change::instance).collect();
        slots.retain(|&slot| list.listed(slot) != wanted(slot).map(|(mesh, _)| mesh));
        slots.sort_unstable();
        slots.dedup();
        list.remove(&slots.iter().copied().filter(|&slot| list.listed(slot).is_some()).collect::<Vec<_>>());

        for (slot, (mesh, entry)) in slots.into_iter().filter_map(|slot| Some((slot, wanted(slot)?))) {
            let Some(resident) = &mut self.residents[mesh.0.slot as usize] else { continue };
            let placement = match &mut resident.placements[rank as usize] {
                Some(placement) => placement,
                absent => {
                    let Clusters { groups, fullest, widest } =
                        Clusters::of(&entry.mesh, rank, resident.moving.is_some())?;
                    resident.moving.iter_mut().for_each(|moving| moving.stale = true);
                    absent.insert(Placement { allocations: self.arena.place(gpu, groups), fullest, widest })
                }
            };
            let clusters =
                placement.allocations.iter().map(|allocation| u64::from(allocation.clusters)).sum::<u64>();
            ensure!(
                list.clusters() + clusters <= MAX_CLUSTERS,
                TooLarge,
                "the scene's instances come to more than {MAX_CLUSTERS} clusters of up to 64 primitives"
            );
            list.add(gpu, slot, mesh, placement);
            if rank == Rank::Circuit {
                resident.edge_count = entry.mesh.edges().len() as u32;
                self.meshes.set(mesh.0.slot as usize, MeshRecord::of(entry, resident.edge_count));
            }
        }
        list.seen = scene.revision();
        list.flush(gpu, &self.arena)
    }

    /// Uploads about `budget` bytes of clusters, and says whether none are left.
    pub fn flush_clusters(&mut self, gpu: &Gpu, budget: u64) -> Result<bool> {
        self.arena.flush(gpu, budget)
    }

    /// Uploads everything that waits, and readies the refits that moved vertices need.
    pub fn flush(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        self.arena.flush(gpu, u64::MAX)?;
        let spheres_overwritten = self.meshes.has_changes();
        if self.meshes.flush(gpu)? | self.instances.flush(gpu)? {
            let tables = self.instances.binding().into_iter().chain(self.meshes.binding());
            self.bind_group = Some(gpu.layouts.scene.bind(&gpu.device, tables));
        }
        for &slot in &self.moving {
            if let Some(Resident { id, placements, moving: Some(moving), .. }) =
                &mut self.residents[slot as usize]
                && let Some(meshes) = self.meshes.binding()
                && (moving.stale || moving.was_abandoned() || (spheres_overwritten && moving.is_host_owned()))
            {
                moving.prepare(gpu, (*id, scene.entry(*id)?), placements, &self.arena, meshes)?;
            }
        }
        Ok(())
    }

    /// Starts a frame's commands with the refits that [`flush`](Self::flush) readied. They share two
    /// passes however many meshes move, since Metal allows only so many in a submission.
    pub fn begin(&mut self, gpu: &Gpu, recorder: &mut Recorder) {
        self.arena.lend_to(recorder.encoder);
        let take = |&slot: &u32| {
            self.residents[slot as usize].as_mut()?.moving.as_mut()?.take_refit(recorder.encoder)
        };
        let refits: Vec<Refit> = self.moving.iter().filter_map(take).collect();
        let mut projections = refits.iter().filter_map(|refit| refit.project_n.as_ref()).peekable();
        if projections.peek().is_some() {
            let mut pass = recorder.compute("descend");
            projections.for_each(|project_n| project_n.record(gpu, &mut pass));
        }
        if !refits.is_empty() {
            let mut pass = recorder.compute("refit");
            refits.iter().for_each(|refit| refit.record(gpu, &mut pass));
        }
    }

    pub fn list(&self, layer: Layer) -> &WorkList {
        &self.lists[layer as usize]
    }

    /// The meshes whose vertices are in a host's buffer.
    pub fn hosted_meshes(&self) -> impl Iterator<Item = MeshId> {
        let moving = self.moving.iter().filter_map(|&slot| self.residents[slot as usize].as_ref());
        moving
            .filter(|resident| resident.moving.as_ref().is_some_and(DynamicVertices::is_host_owned))
            .map(|resident| resident.id)
    }

    pub fn instance_count(&self) -> u32 {
        self.instances.entries().len() as u32
    }

    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.bind_group.as_ref()
    }

    /// Those that hold the clusters.
    pub fn pages(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.arena.buffers()
    }

    pub fn bytes(&self) -> u64 {
        let moving = self
            .residents
            .iter()
            .flatten()
            .filter_map(|resident| resident.moving.as_ref())
            .map(DynamicVertices::bytes);
        self.arena.bytes()
            + self.meshes.bytes()
            + self.instances.bytes()
            + self.lists.iter().map(WorkList::bytes).chain(moving).sum::<u64>()
    }
}
