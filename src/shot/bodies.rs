//! Hands a shot's bodies over to a simulation.

use glam::DVec4;

use super::Shot;
use super::loaded::{Geometry, Loaded};
use super::recipe::{Ingredient, Outline, Recipe};
use crate::animation::Simulation;
use crate::error::Result;
use crate::math::Transform4;
use crate::mesh::Mesh4;
use crate::physics::uniform_scale;
use crate::scene::{Instance, InstanceId};
use crate::settings::Mobility;

const EARTH: DVec4 = DVec4::new(0.0, -9.81, 0.0, 0.0);

impl Shot {
    /// The scene has the spheres' stand-ins already.
    pub(super) fn add_bodies(&mut self, loaded: &Loaded) -> Result<()> {
        let ids: Vec<_> = self.scene.instances().map(|(id, _)| id).collect();
        let (mut bodies, mut moved) = (Vec::new(), Vec::new());
        for (number, id) in ids.into_iter().enumerate() {
            let (name, keys) = match number.checked_sub(self.file.instances.len()) {
                None => (format!("instance {number}"), self.file.instances[number].body_keys()),
                Some(sphere) => (format!("sphere {sphere}"), self.file.spheres[sphere].body_keys()),
            };
            let keys = keys.map_err(|error| error.in_file(&name))?;
            let Some(mobility) = keys.body else { continue };
            let outline = match self.file.instances.get(number) {
                Some(own) => Outline::Mesh {
                    name: self.file.mesh_of(own)?.into(),
                    stretch: self.take_stretch(id, mobility)?,
                },
                None => Outline::Sphere,
            };
            bodies.push(Ingredient { name, outline, pose: self.scene.instance(id)?.transform, keys });
            moved.extend((mobility != Mobility::Fixed).then_some(id));
        }
        if let (Some(floor), Some((center, normal))) = (&self.file.floor, self.props.floor) {
            let (outline, pose) = (Outline::Floor { normal }, Transform4::from_translation(center));
            bodies.push(Ingredient { name: "the floor".into(), outline, pose, keys: floor.body_keys() });
        }

        let own = self.file.physics.clone().unwrap_or_default();
        let (gravity, duration_s) = (own.gravity.unwrap_or(EARTH), self.file.simulated_s()?);
        let recipe = Recipe { bodies, gravity, rate: own.rate, duration_s };
        // A tour makes a mesh of more dimensions of a 4D one.
        let meshes =
            loaded.meshes.iter().zip(&self.meshes).filter_map(|(own, (_, id))| match &own.geometry {
                Geometry::Four(mesh) if self.scene.mesh_n(*id).is_err() => Some((own.name.as_str(), &**mesh)),
                _ => None,
            });
        let (simulation, warnings) = loaded.simulation.or_new(recipe, &meshes.collect(), &moved)?;
        self.warn(warnings);
        if moved.is_empty() {
            self.warn([warning!(
                NoEffect,
                "nothing is simulated; give an instance or a sphere `body = \"dynamic\"`"
            )]);
            return Ok(());
        }
        // A body's `spin` is its angular velocity.
        moved.sort_unstable();
        self.animation.spins.retain(|(id, _)| moved.binary_search(id).is_err());
        self.animation.simulation = Some(simulation);
        Ok(())
    }

    /// A scale acts along the world's axes, so a body that moves gets a mesh of its own if it is stretched.
    /// Returns what was done to the mesh.
    fn take_stretch(&mut self, id: InstanceId, mobility: Mobility) -> Result<Transform4> {
        let instance = self.scene.instance(id)?;
        if mobility == Mobility::Fixed || uniform_scale(&instance.transform).is_some() {
            return Ok(Transform4::IDENTITY);
        }
        let stretch = Transform4 { translation: DVec4::ZERO, ..instance.transform };
        let stretched = Mesh4::compose([(&**self.scene.mesh(instance.mesh)?, stretch)])?;
        let mesh = self.scene.add_mesh(stretched);
        self.meshes.push((self.name_of(instance.mesh).into(), mesh));
        let transform = Transform4::from_translation(instance.transform.translation);
        self.scene.set_instance(id, Instance { mesh, transform, ..instance }).map(|()| stretch)
    }

    /// For cameras that have just been fitted.
    pub(super) fn warn_of_late_action(&mut self) -> Result<()> {
        let (time, camera) = (&self.file.settings.animation, &self.file.settings.camera3);
        let asked = &self.file.overrides.animation;
        let last_s = time.time_of(asked.frames.as_ref().map_or(0, |frames| frames.end - 1))?;
        let outlasted = self.animation.simulation.as_ref().and_then(Simulation::outlasted_duration_s);
        if let Some(duration_s) = outlasted.filter(|&duration_s| duration_s < last_s)
            && (camera.target.is_none() || camera.distance.is_none())
        {
            self.warn([warning!(
                Unseen,
                "the cameras hold the first {duration_s} seconds, and bodies still move after that; for more, \
                 set `duration` under [physics]"
            )]);
        }
        Ok(())
    }
}
