//! From the settings of meshes and instances to a scene and its spins.

use rustc_hash::FxHashMap;

use super::Shot;
use super::loaded::{Geometry, Loaded, LoadedMesh};
use crate::error::Result;
use crate::scene::{Instance, MeshId, Scene};

impl Shot {
    /// Puts the meshes into the scene, and adds the instances and their spins.
    pub(super) fn populate(&mut self, loaded: &Loaded) -> Result<()> {
        (self.scene, self.stretches) = (Scene::of_family(loaded.family.clone()), loaded.stretches.clone());
        if loaded.meshes.iter().all(|mesh| matches!(mesh.geometry, Geometry::Four(_))) {
            self.file.settings.ndim.check_unused()?;
        }
        for mesh in &loaded.meshes {
            let id = self.add_loaded(mesh).map_err(|error| error.in_file(&mesh.name))?;
            self.meshes.push((mesh.name.clone(), id));
        }

        let ids: FxHashMap<_, _> = self.meshes.iter().map(|(name, id)| (name.as_str(), *id)).collect();
        for settings in &self.file.instances {
            let plain = Instance::new(ids[self.file.mesh_of(settings)?]);
            let id = self.scene.add_instance(Instance {
                transform: settings.transform()?,
                color: settings.color,
                show: settings.show.unwrap_or(plain.show),
                visible: settings.visible.unwrap_or(plain.visible),
                ..plain
            })?;
            let spin = settings.spin()?;
            self.animation.spins.extend(spin.turns().then_some((id, spin)));
        }
        Ok(())
    }

    fn add_loaded(&mut self, loaded: &LoadedMesh) -> Result<MeshId> {
        self.value_name = self.value_name.take().or_else(|| loaded.value_name.clone());
        let own = self.file.meshes[&loaded.name].ndim.clone();
        match loaded.geometry.clone() {
            Geometry::More(mesh) => self.add_mesh_n(mesh, own),
            Geometry::Four(mesh) => {
                own.unwrap_or_default().check_unused()?;
                Ok(self.scene.add_mesh(mesh))
            }
        }
    }

    pub(super) fn name_of(&self, mesh: MeshId) -> &str {
        self.meshes.iter().find(|(_, id)| *id == mesh).map_or("", |(name, _)| name)
    }
}
