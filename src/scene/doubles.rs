//! An instance's double: opaque faces that stand for its cells in the projection.

use std::sync::Arc;

use glam::DVec4;

use super::{Instance, InstanceId, Role, Scene};
use crate::error::Result;
use crate::mesh::Mesh4;

impl Scene {
    /// Adds a double, whose faces must stay within the bounds of the owner's mesh. `face_ends` has, for each cell, the
    /// number after its last face. From now on that mesh is only cut.
    pub(crate) fn add_double(
        &mut self,
        owner: InstanceId,
        faces: Arc<Mesh4>,
        face_ends: Arc<[u32]>,
    ) -> Result<InstanceId> {
        let instance = self.instance(owner)?;
        if self.entry(instance.mesh)?.role != Role::CutOnly {
            self.change_entry(instance.mesh, |entry| entry.role = Role::CutOnly)?;
        }
        let mesh = self.add_mesh(faces);
        self.change_entry(mesh, |entry| entry.role = Role::Double { owner, face_ends })?;
        self.add_instance(Instance { mesh, ..instance })
    }

    /// Gives a double the pose of its owner, and perhaps new positions. It takes its owner's bounds, so that it has
    /// no say in the scene's size or middle.
    pub(crate) fn follow(
        &mut self,
        double: InstanceId,
        owner: InstanceId,
        positions: Option<Vec<DVec4>>,
    ) -> Result<()> {
        let (own, instance) = (self.instance(double)?, self.instance(owner)?);
        if let Some(positions) = positions {
            let bounds = self.entry(instance.mesh)?.bounds;
            self.change_entry(own.mesh, |entry| entry.move_within(positions, bounds))?;
        }
        let instance = Instance { mesh: own.mesh, ..instance };
        if instance == own { Ok(()) } else { self.set_instance(double, instance) }
    }
}
