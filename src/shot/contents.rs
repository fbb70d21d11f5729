//! From the settings of meshes and instances to a scene and its spins.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shot;
use super::source::Source;
use crate::error::Result;
use crate::scene::{Instance, MeshId};

impl Shot {
    /// Reads the meshes into the scene, and adds the instances and their spins.
    pub(super) fn populate(&mut self) -> Result<()> {
        let sources;
        (sources, self.stretches) = self.file.read_meshes()?;
        if sources.iter().all(|source| source.coordinates().0 == 4 && !matches!(source, Source::ShapeN(_))) {
            self.file.settings.ndim.check_unused()?;
        }
        for (name, source) in self.file.meshes.keys().cloned().collect::<Vec<_>>().into_iter().zip(sources) {
            let id = self.add_source(&name, source).map_err(|error| error.in_file(&name))?;
            self.meshes.push((name, id));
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

    fn add_source(&mut self, name: &str, source: Source) -> Result<MeshId> {
        if let Source::File(model) = &source {
            self.warnings.extend(model.warnings.iter().map(|warning| warning.clone().about(name)));
            self.value_name = self.value_name.take().or(model.value_name.clone());
        }
        let own = self.file.meshes[name].ndim.clone();
        let mesh = match source {
            Source::ShapeN(mesh) => return self.add_mesh_n(mesh, own),
            Source::File(model) if model.dimension > 4 => {
                return self.add_mesh_n(model.into_mesh_n()?.into(), own);
            }
            Source::Shape(mesh) => mesh,
            Source::File(model) => Arc::new(model.mesh),
        };
        own.unwrap_or_default().check_unused()?;
        Ok(self.scene.add_mesh(mesh))
    }

    pub(super) fn name_of(&self, mesh: MeshId) -> &str {
        self.meshes.iter().find(|(_, id)| *id == mesh).map_or("", |(name, _)| name)
    }
}
