//! From the settings of meshes, instances and time to a scene and its animation.

use std::ops::Range;

use glam::DVec4;

use super::{AnimationSettings, InstanceSettings, SceneFile, Shot, Source, SweepRange};
use crate::animation::{Spin, Sweep, check_period};
use crate::error::{Error, Result, ensure};
use crate::io::Model;
use crate::math::{Camera4, Transform4};
use crate::scene::Instance;

/// The length of a sweep, or of a film, that was given none.
const USUAL_LENGTH_S: f64 = 8.0;

impl SceneFile {
    /// Reads the meshes into a shot's scene, and adds the instances and their spins.
    pub(super) fn populate(&self, shot: &mut Shot) -> Result<()> {
        let flags = &self.settings.instance;
        let whole = flags.transform()?;
        let mut any_higher = false;
        for (source, (_, settings)) in self.sources().zip(&self.meshes) {
            let ((name, source), own) = (source?, settings.ndim.clone().unwrap_or_default());
            if let Source::File(model) = &source {
                shot.warnings.extend(model.warnings.iter().map(|warning| format!("{name}: {warning}")));
                shot.value_name = shot.value_name.take().or(model.value_name.clone());
            }
            any_higher |= source.coordinates().is_some();
            let added = match source {
                Source::ShapeN(mesh) => self.add_mesh_n(shot, mesh, own),
                Source::File(model) if model.dimension > 4 => {
                    self.add_mesh_n(shot, model.into_mesh_n()?, own)
                }
                Source::Shape(mesh) | Source::File(Model { mesh, .. }) => {
                    own.check_unused().map(|()| shot.scene.add_mesh(mesh))
                }
            };
            shot.meshes.push((name.into(), added.map_err(|error| error.in_file(name))?));
        }
        if !any_higher {
            self.settings.ndim.check_unused()?;
        }
        for (mesh, own) in &self.instances {
            let mut settings = own.clone();
            settings.take_from(flags);
            let (spin, placement) = (settings.spin()?, own.transform()?);
            let plain = Instance::new(shot.meshes[*mesh].1);
            let id = shot.scene.add_instance(Instance {
                transform: Transform4 {
                    rotation: spin.rotation(0.0)?,
                    scale: whole.scale * placement.scale,
                    translation: whole.scale * placement.translation + whole.translation,
                },
                color: settings.color,
                show: settings.show.unwrap_or(plain.show),
                visible: settings.visible.unwrap_or(plain.visible),
                ..plain
            })?;
            shot.animation.spins.extend(spin.turns().then_some((id, spin)));
        }
        Ok(())
    }
}

impl InstanceSettings {
    /// The pose at time zero.
    pub(super) fn transform(&self) -> Result<Transform4> {
        let scale = match self.scale.as_deref().unwrap_or(&[1.0]) {
            &[all] => DVec4::splat(all),
            &[x, y, z, w] => DVec4::new(x, y, z, w),
            other => return Err(Error::Invalid(message!("a scale is one number or four, not {other:?}"))),
        };
        let translation = self.translate.unwrap_or_default();
        let transform = Transform4 { rotation: self.spin()?.rotation(0.0)?, scale, translation };
        transform.validate().map(|()| transform)
    }

    fn spin(&self) -> Result<Spin> {
        let order = self.order.as_deref().unwrap_or_default();
        if let Some(twice) = (1..order.len()).find(|&place| order[..place].contains(&order[place])) {
            return Err(Error::Invalid(message!("the order of turns names {} twice", order[twice].name())));
        }
        Ok(Spin {
            phase: self.rotate.unwrap_or_default(),
            rate: self.spin.unwrap_or_default(),
            order: order.into(),
        })
    }
}

impl AnimationSettings {
    /// Frames a second.
    pub fn frame_rate(&self) -> Result<f64> {
        let fps = self.fps.unwrap_or(30.0);
        ensure!(fps > 0.0 && fps.is_finite(), Invalid, "{fps} frames a second is not a positive number");
        Ok(fps)
    }

    /// The frames of a film.
    pub fn frame_range(&self) -> Result<Range<u32>> {
        let length_s = self.r#loop.or(self.sweep_period).unwrap_or(USUAL_LENGTH_S);
        let whole = 0..(length_s * self.frame_rate()?).round().max(1.0) as u32;
        Ok(self.frames.clone().unwrap_or(whole))
    }

    /// The time of a frame, in seconds.
    pub fn time_of(&self, frame: u32) -> Result<f64> {
        Ok(self.time.unwrap_or_default() + f64::from(frame) / self.frame_rate()?)
    }

    pub(super) fn sweep(&self, shot: &Shot, camera: &Camera4) -> Result<Option<Sweep>> {
        let period_s = check_period("a sweep", self.sweep_period.or(self.r#loop).unwrap_or(USUAL_LENGTH_S))?;
        let [from, to] = match self.sweep {
            None => return Ok(None),
            Some(SweepRange::Between(from, to)) => [from, to],
            Some(SweepRange::All) if shot.animation.turns() => {
                shot.animation.envelope(&shot.scene)?.w_range(camera).unwrap_or_default()
            }
            Some(SweepRange::All) => shot.scene.w_range(camera).unwrap_or_default(),
        };
        Ok(Some(Sweep { from, to, period_s }))
    }
}
