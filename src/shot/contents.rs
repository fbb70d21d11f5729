//! From the settings of meshes and instances to a scene and its spins.

use glam::DVec4;
use rustc_hash::FxHashMap;

use super::Shot;
use super::loaded::{Geometry, Loaded, LoadedMesh};
use super::pivot::for_touring;
use crate::animation::Anchor;
use crate::error::Result;
use crate::mesh::cached;
use crate::scene::{Instance, MeshId, Scene};
use crate::settings::{InstanceSettings, NdimSettings, Pivot};

impl Shot {
    /// Puts the meshes into the scene, and adds the instances and their spins.
    pub(super) fn populate(&mut self, loaded: &Loaded) -> Result<()> {
        (self.scene, self.stretches) = (Scene::of_family(loaded.family.clone()), loaded.stretches.clone());
        let placement = loaded.grid.as_ref().map(|grid| grid.placement.matrix);
        self.grid_steps = placement.map(|matrix| [0, 1, 2].map(|axis| matrix.col(axis).length()).into());
        // Beside meshes of more dimensions, a 4D one stays out of the scene's tour.
        let is_4d = loaded.meshes.iter().all(|mesh| matches!(mesh.geometry, Geometry::Four(_)));
        let (all_tour, middle) = (is_4d && self.file.settings.ndim.tours(), loaded.middle());
        if is_4d && !all_tour {
            self.file.settings.ndim.check_unused()?;
        }
        for mesh in &loaded.meshes {
            let id = self.add_loaded(mesh, all_tour, middle).map_err(|error| error.in_file(&mesh.name))?;
            self.meshes.push((mesh.name.clone(), id));
            self.value_names.extend(mesh.value_name.clone().map(|name| (id, name)));
            self.add_variables(id, mesh.variables.clone()).map_err(|error| error.in_file(&mesh.name))?;
        }

        let by_name: FxHashMap<_, _> = loaded
            .meshes
            .iter()
            .zip(&self.meshes)
            .map(|(mesh, &(_, id))| (&*mesh.name, (id, mesh)))
            .collect();
        for settings in &self.file.instances {
            let (id, mesh) = by_name[self.file.mesh_of(settings)?];
            let plain = Instance::new(id);
            let (mut transform, mut spin) = (settings.transform()?, settings.spin()?);
            if let Some(pivot) = &settings.pivot {
                let pivot = self.pivot_point(pivot, id, mesh, middle)?;
                spin.anchor = Some(Anchor { pivot, translation: transform.translation });
                transform = spin.pose(0.0, transform)?;
            }
            let id = self.scene.add_instance(Instance {
                transform,
                color: settings.color,
                show: settings.show.unwrap_or(plain.show),
                visible: settings.visible.unwrap_or(plain.visible),
                ..plain
            })?;
            self.animation.spins.extend(spin.turns().then_some((id, spin)));
        }
        let colored_by_values = self.visible().map(|(_, each)| each).filter(|each| each.color.is_none());
        self.value_name = self.shared_value_name(colored_by_values).map(String::from);
        Ok(())
    }

    fn add_loaded(&mut self, loaded: &LoadedMesh, all_tour: bool, middle: DVec4) -> Result<MeshId> {
        let own = self.file.meshes[&loaded.name].ndim.clone();
        let mesh = match &loaded.geometry {
            Geometry::More(mesh) => mesh.clone(),
            Geometry::Four(mesh) if own.as_ref().map_or(all_tour, NdimSettings::tours) => {
                cached(&loaded.toured, || for_touring(mesh)).clone()?
            }
            Geometry::Four(mesh) => {
                own.unwrap_or_default().check_unused()?;
                return Ok(self.scene.add_mesh(mesh.clone()));
            }
        };
        // A mesh's instances share its descent, so the first pivot among them serves for that.
        let shows_it =
            |instance: &&InstanceSettings| self.file.mesh_of(instance).is_ok_and(|name| name == loaded.name);
        let pivot = self.file.instances.iter().filter(shows_it).find_map(|instance| instance.pivot.clone());
        let pivot = pivot.or((all_tour && self.file.meshes.len() > 1).then_some(Pivot::Scene));
        let pivot = pivot.map(|pivot| pivot.in_mesh_n(loaded, middle)).transpose()?.flatten();
        self.add_mesh_n(mesh, loaded, own, pivot)
    }

    pub(super) fn name_of(&self, mesh: MeshId) -> &str {
        self.meshes.iter().find(|(_, id)| *id == mesh).map_or("", |(name, _)| name)
    }
}
