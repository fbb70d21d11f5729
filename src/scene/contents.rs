//! The scene: meshes, their instances, and a record of what changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec4;

use super::classes::Classes;
use super::instance_index::InstanceIndex;
use super::slots::Slots;
use super::summary::SummaryTree;
use super::{Family, Instance, InstanceId, Layer, MeshEntry, MeshId, Placed, Summary};
use crate::error::{Error, Result, ensure};
use crate::math::ndim::Descent;
use crate::math::{Hyperplane, MAX_COORDINATE, Transform4, in_range};
use crate::mesh::{Color, Mesh4, MeshN};
use crate::serial::next_serial;

/// Meshes, and any number of instances of each.
///
/// A scene is plain data that may be changed between frames. A renderer that draws it uploads only
/// what changed since it last did.
///
/// ```
/// use hyperslice::{Instance, Scene, Transform4, glam::DVec4, shapes};
///
/// let mut scene = Scene::new();
/// let mesh = scene.add_mesh(shapes::tesseract());
/// let id = scene.add_instance(Instance::new(mesh))?;
/// scene.set_transform(id, Transform4::from_translation(DVec4::X))?;
/// scene.remove_mesh(mesh)?;
/// assert!(scene.instance(id).is_err());
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Debug)]
pub struct Scene {
    meshes: Slots<MeshEntry>,
    instances: Slots<Placed>,
    index: InstanceIndex,
    summary: SummaryTree,
    classes: Classes,
    /// The latest changes, which lead up to `revision`.
    journal: Vec<Change>,
    revision: Revision,
    family: Option<Family>,
}

/// A slot whose contents changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Mesh(u32),
    Instance(u32),
}

impl Change {
    pub fn instance(self) -> Option<u32> {
        if let Self::Instance(slot) = self { Some(slot) } else { None }
    }
}

/// A point in one scene's history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision {
    pub scene: u64,
    changes: u64,
    /// Of meshes and of instances.
    slots: [u32; 2],
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self {
            meshes: Slots::default(),
            instances: Slots::default(),
            index: InstanceIndex::default(),
            summary: SummaryTree::default(),
            classes: Classes::default(),
            journal: Vec::new(),
            revision: Revision { scene: next_serial(), ..Revision::default() },
            family: None,
        }
    }

    pub(crate) fn of_family(family: Option<Family>) -> Self {
        Self { family, ..Self::new() }
    }

    /// A scene with one instance of one mesh.
    pub fn single(mesh: impl Into<Arc<Mesh4>>, transform: Transform4) -> Result<(Self, InstanceId)> {
        let mut scene = Self::new();
        let mesh = scene.add_mesh(mesh);
        let instance = scene.add_instance(Instance { transform, ..Instance::new(mesh) })?;
        Ok((scene, instance))
    }

    /// Adds a mesh. A renderer clusters and uploads it when it first draws it.
    pub fn add_mesh(&mut self, mesh: impl Into<Arc<Mesh4>>) -> MeshId {
        let mut mesh = mesh.into();
        self.classes.admit(&mut mesh);
        self.add_entry(MeshEntry::new(mesh))
    }

    /// Adds a mesh of more dimensions, with the descent that takes it to four. Its instances are placed
    /// in 4D like any others. Fails as [`set_descent`](Self::set_descent) does.
    pub fn add_mesh_n(&mut self, mesh: impl Into<Arc<MeshN>>, descent: &Descent) -> Result<MeshId> {
        let mut entry = MeshEntry::from_mesh_n(mesh.into(), descent)?;
        self.classes.admit(&mut entry.mesh);
        Ok(self.add_entry(entry))
    }

    /// Poses an N-dimensional mesh anew, at a cost to the CPU that does not grow with the mesh. Fails
    /// where the dimensions differ, or an eye is not outside the mesh's bounding sphere.
    pub fn set_descent(&mut self, id: MeshId, descent: &Descent) -> Result<()> {
        let entry = self.meshes.get_mut(id.0).ok_or_else(|| unknown("mesh"))?;
        let posed = MeshEntry::from_mesh_n(entry.mesh_n()?.clone(), descent)?;
        // The stand-in keeps the scene's numbers for its classes.
        let earlier = std::mem::replace(entry, posed);
        (entry.mesh, entry.role) = (earlier.mesh, earlier.role);
        self.record_move(id)
    }

    /// Removes a mesh and its instances. A renderer gives their memory back at its next frame.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<()> {
        self.entry(id)?;
        for (instance, _) in self.instances_of(id) {
            self.remove_instance(instance)?;
        }
        self.meshes.remove(id.0);
        self.classes.trim(self.meshes.iter().map(|(_, entry)| &*entry.mesh));
        self.record(Change::Mesh(id.0.slot));
        Ok(())
    }

    /// The mesh with its vertices where they are now: a copy, if they have moved or descended.
    pub fn current_mesh(&self, id: MeshId) -> Result<Arc<Mesh4>> {
        self.entry(id)?.current_mesh()
    }

    /// The mesh as it was added, or the [stand-in](MeshN::stand_in) of an N-dimensional one.
    pub fn mesh(&self, id: MeshId) -> Result<&Arc<Mesh4>> {
        Ok(&self.entry(id)?.mesh)
    }

    /// A mesh that was added with [`add_mesh_n`](Self::add_mesh_n). Fails for any other.
    pub fn mesh_n(&self, id: MeshId) -> Result<&Arc<MeshN>> {
        self.entry(id)?.mesh_n()
    }

    /// Where a mesh's vertices are now.
    pub fn vertices(&self, id: MeshId) -> Result<&[DVec4]> {
        Ok(self.entry(id)?.vertices())
    }

    /// Moves a mesh's vertices, keeping its edges, faces and cells. To move them from a GPU buffer, see
    /// [`Renderer::set_vertex_buffer`](crate::Renderer::set_vertex_buffer).
    pub fn set_vertices(&mut self, id: MeshId, positions: &[DVec4]) -> Result<()> {
        self.meshes.get_mut(id.0).ok_or_else(|| unknown("mesh"))?.move_vertices(positions)?;
        self.record_move(id)
    }

    /// Adds an instance. Fails if its mesh is not in this scene or its transform is not valid.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId> {
        let (placed, summary) = self.place(instance)?;
        let id = InstanceId(self.instances.insert(placed));
        self.index.insert(instance.mesh.0.slot, id.0.slot);
        self.record_instance(id, summary);
        Ok(id)
    }

    /// Removes an instance.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<()> {
        let placed = self.instances.remove(id.0).ok_or_else(|| unknown("instance"))?;
        self.index.remove(placed.instance.mesh.0.slot, id.0.slot);
        self.record_instance(id, Summary::EMPTY);
        Ok(())
    }

    /// An instance as it is now.
    pub fn instance(&self, id: InstanceId) -> Result<Instance> {
        Ok(self.instances.get(id.0).ok_or_else(|| unknown("instance"))?.instance)
    }

    /// Replaces an instance, which keeps its id.
    pub fn set_instance(&mut self, id: InstanceId, instance: Instance) -> Result<()> {
        let (placed, summary) = self.place(instance)?;
        let old = std::mem::replace(self.instances.get_mut(id.0).ok_or_else(|| unknown("instance"))?, placed);
        if old.instance.mesh != instance.mesh {
            self.index.remove(old.instance.mesh.0.slot, id.0.slot);
            self.index.insert(instance.mesh.0.slot, id.0.slot);
        }
        self.record_instance(id, summary);
        Ok(())
    }

    /// Moves an instance.
    pub fn set_transform(&mut self, id: InstanceId, transform: Transform4) -> Result<()> {
        self.set_instance(id, Instance { transform, ..self.instance(id)? })
    }

    /// Every instance, in order of [`InstanceId::index`].
    pub fn instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.placed()
            .filter(|(.., entry)| !entry.role.is_double())
            .map(|(id, placed, _)| (id, &placed.instance))
    }

    /// The least and the greatest value in any visible instance.
    pub fn value_range(&self) -> Option<[f64; 2]> {
        self.summary().value_range()
    }

    /// The names of the classes of all the meshes. A mesh is renumbered as it is added, so that a class has
    /// one number and one colour in all of them.
    pub fn classes(&self) -> &Arc<[String]> {
        &self.classes.0
    }

    fn add_entry(&mut self, entry: MeshEntry) -> MeshId {
        let serial = if self.family.is_some() { entry.mesh.identity.elements } else { next_serial() };
        let id = MeshId(self.meshes.insert_as(serial, entry));
        self.record(Change::Mesh(id.0.slot));
        id
    }

    pub(super) fn change_entry(&mut self, id: MeshId, change: impl FnOnce(&mut MeshEntry)) -> Result<()> {
        change(self.meshes.get_mut(id.0).ok_or_else(|| unknown("mesh"))?);
        self.record_move(id)
    }

    fn record_move(&mut self, id: MeshId) -> Result<()> {
        self.record(Change::Mesh(id.0.slot));
        self.instances_of(id).into_iter().try_for_each(|(id, instance)| self.set_instance(id, instance))
    }

    fn place(&self, instance: Instance) -> Result<(Placed, Summary)> {
        let entry = self.entry(instance.mesh)?;
        instance.transform.validate()?;
        let world_from_object = instance.transform.to_affine();
        let center = world_from_object.transform_point(entry.bounds.bulk.center);
        let radius = entry.bounds.radius_about_bulk() * instance.transform.max_scale();
        ensure!(
            in_range(center.abs() + radius),
            TooLarge,
            "the posed mesh reaches beyond ±{MAX_COORDINATE:e}"
        );
        let least = MAX_COORDINATE.recip();
        ensure!(
            radius == 0.0 || radius.min(entry.bounds.radius) >= least,
            Invalid,
            "the mesh is too small for the f32 passes: its radius, posed and not, must be at least {least:.0e}"
        );
        let data = entry.mesh.data();
        // Colour by the normal would read as data on a level set.
        let is_plain = data.is_level_set && data.values.is_empty() && data.cell_colors.is_empty();
        let tint = instance.color.or(is_plain.then_some(Color::PLAIN));
        let placed = Placed { instance, tint, center, radius };
        Ok((placed, Summary::of(&placed, entry, world_from_object.matrix)))
    }

    fn instances_of(&self, mesh: MeshId) -> Vec<(InstanceId, Instance)> {
        let placed = self.index.of(mesh.0.slot).iter().filter_map(|&slot| self.instances.at(slot));
        placed.map(|(handle, placed)| (InstanceId(handle), placed.instance)).collect()
    }

    fn record_instance(&mut self, id: InstanceId, summary: Summary) {
        self.summary.set(id.0.slot, summary);
        self.record(Change::Instance(id.0.slot));
    }

    fn record(&mut self, change: Change) {
        // For a renderer that is further behind than this, a scan of every slot is cheaper.
        let kept = (self.meshes.capacity() + self.instances.capacity()) as usize + 64;
        if self.journal.len() >= 2 * kept {
            self.journal.drain(..self.journal.len() - kept);
        }
        self.journal.push(change);
        self.revision.changes += 1;
    }
}

/// What the two paths read.
impl Scene {
    pub(crate) fn revision(&self) -> Revision {
        Revision { slots: [self.meshes.capacity(), self.instances.capacity()], ..self.revision }
    }

    pub(crate) fn family(&self) -> Option<&Family> {
        self.family.as_ref()
    }

    /// Every slot that may have changed since a revision.
    pub(crate) fn changes_since(&self, seen: Revision) -> Vec<Change> {
        let behind =
            (seen.scene == self.revision.scene).then(|| (self.revision.changes - seen.changes) as usize);
        match behind.and_then(|behind| self.journal.len().checked_sub(behind)) {
            Some(start) => self.journal[start..].to_vec(),
            None => {
                let meshes = (0..self.meshes.capacity().max(seen.slots[0])).map(Change::Mesh);
                meshes
                    .chain((0..self.instances.capacity().max(seen.slots[1])).map(Change::Instance))
                    .collect()
            }
        }
    }

    pub(crate) fn summary(&self) -> &Summary {
        self.summary.total()
    }

    pub(crate) fn entry(&self, id: MeshId) -> Result<&MeshEntry> {
        self.meshes.get(id.0).ok_or_else(|| unknown("mesh"))
    }

    /// Spares the filling of all that a hyperplane does not cut where the instances stand now. Call it before
    /// the first picture, and only if every picture will be of this one section, with no glass.
    pub(crate) fn fill_only_at(&mut self, hyperplane: &Hyperplane) {
        let mut poses = BTreeMap::<MeshId, Vec<Transform4>>::new();
        for (_, placed, entry) in self.placed() {
            if entry.is_in_place() && !entry.mesh.data().faces.is_empty() {
                poses.entry(placed.instance.mesh).or_default().push(placed.instance.transform);
            }
        }
        for (id, poses) in poses {
            if let Some(entry) = self.meshes.get_mut(id.0) {
                Arc::make_mut(&mut entry.mesh).fill_only_at(&poses, hyperplane);
            }
        }
    }

    pub(crate) fn mesh_at(&self, slot: u32) -> Option<(MeshId, &MeshEntry)> {
        self.meshes.at(slot).map(|(handle, entry)| (MeshId(handle), entry))
    }

    pub(crate) fn instance_at(&self, slot: u32) -> Option<(InstanceId, &Placed, &MeshEntry)> {
        let (handle, placed) = self.instances.at(slot)?;
        Some((InstanceId(handle), placed, self.meshes.get(placed.instance.mesh.0)?))
    }

    pub(crate) fn placed(&self) -> impl Iterator<Item = (InstanceId, &Placed, &MeshEntry)> {
        (0..self.instances.capacity()).filter_map(|slot| self.instance_at(slot))
    }

    /// The meshes of a layer's instances; one may come more than once.
    pub(crate) fn meshes_in(&self, layer: Layer) -> impl Iterator<Item = (MeshId, &MeshEntry)> {
        let mut last = None;
        let meshes = self.layer(layer).map(|(_, placed, entry)| (placed.instance.mesh, entry));
        meshes.filter(move |&(id, _)| last.replace(id) != Some(id))
    }

    pub(crate) fn layer(&self, layer: Layer) -> impl Iterator<Item = (InstanceId, &Placed, &MeshEntry)> {
        self.placed()
            .filter(move |(_, placed, entry)| layer.holds(&placed.instance, &entry.mesh, &entry.role))
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

fn unknown(kind: &str) -> Error {
    Error::Handle(message!("that {kind} was removed, or belongs to another scene"))
}
