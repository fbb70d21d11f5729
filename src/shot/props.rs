//! The spheres and the floor of a scene with physics. A mesh stands in for each sphere, so that it moves, is
//! framed, drawn and cut like any instance; only a tracer gets the exact one.

use std::sync::{Arc, LazyLock};

use glam::DVec4;

use super::Shot;
use super::time::USUAL_LENGTH_S;
use crate::error::{Result, ensure};
use crate::io::SceneFile;
use crate::math::Transform4;
use crate::mesh::Mesh4;
use crate::scene::{Floor, Frame, Instance, InstanceId, Sphere};
use crate::shapes;

static STAND_IN: LazyLock<Arc<Mesh4>> =
    LazyLock::new(|| shapes::hypersphere(10).expect("this size is within the limits").into());

#[derive(Debug, Default)]
pub(super) struct Props {
    /// One for each sphere of the file, or none.
    pub stand_ins: Vec<InstanceId>,
    /// A point of the solid floor, and its normal.
    pub floor: Option<(DVec4, DVec4)>,
}

impl SceneFile {
    /// Whether it has a `[physics]` table or a body.
    pub(super) fn has_physics(&self) -> bool {
        self.physics.is_some()
            || self.instances.iter().any(|instance| instance.body.is_some())
            || self.spheres.iter().any(|sphere| sphere.body.is_some())
    }

    /// The seconds of a simulation that cameras are fitted to.
    pub(super) fn simulated_s(&self) -> Result<f64> {
        let time = &self.settings.animation;
        match self.physics.as_ref().and_then(|physics| physics.duration) {
            Some(duration_s) => Ok(duration_s),
            None => Ok(time.time_of(time.frame_range()?.end)?.max(USUAL_LENGTH_S)),
        }
    }

    /// Keeps the cameras of a simulation from depending on which frames are asked for later.
    pub(super) fn settle_duration(&mut self) {
        if self.has_physics() {
            let duration = self.simulated_s().ok();
            self.physics.get_or_insert_default().duration = duration;
        }
    }
}

impl Shot {
    /// Adds the stand-ins, and lays the floor under the scene as it starts.
    pub(super) fn add_props(&mut self) -> Result<()> {
        ensure!(
            cfg!(feature = "physics"),
            Unsupported,
            "the scene has bodies or a [physics] table, but hyperslice was built without its `physics` feature"
        );
        if !self.file.spheres.is_empty() {
            let plain = Instance::new(self.scene.add_mesh(STAND_IN.clone()));
            for settings in &self.file.spheres {
                let Sphere { center, radius, .. } = settings.sphere()?;
                let transform =
                    Transform4 { scale: DVec4::splat(radius), ..Transform4::from_translation(center) };
                let stand_in = Instance { transform, color: settings.color, ..plain };
                self.props.stand_ins.push(self.scene.add_instance(stand_in)?);
            }
        }
        if let Some(settings) = &self.file.floor {
            let floor = settings.floor(Floor::under(&self.scene, &Frame::default()))?;
            self.props.floor = Some((floor.center, floor.normal));
        }
        Ok(())
    }

    /// Shows or hides the stand-ins.
    pub(super) fn show_stand_ins(&mut self, visible: bool) -> Result<()> {
        for &id in &self.props.stand_ins {
            let instance = self.scene.instance(id)?;
            if instance.visible != visible {
                self.scene.set_instance(id, Instance { visible, ..instance })?;
            }
        }
        Ok(())
    }

    /// Puts the file's spheres where their stand-ins are, and hides those.
    pub(super) fn replace_stand_ins(&mut self, spheres: &mut [Sphere]) -> Result<()> {
        for (sphere, &id) in spheres.iter_mut().zip(&self.props.stand_ins) {
            sphere.center = self.scene.instance(id)?.transform.translation;
        }
        self.show_stand_ins(false)
    }

    /// The floor that framing found, moved to where the solid one is.
    pub(super) fn on_solid_floor(&self, usual: Floor) -> Floor {
        let Some((point, normal)) = self.props.floor else { return usual };
        Floor { center: point + (usual.center - point).reject_from(normal), normal, ..usual }
    }
}
