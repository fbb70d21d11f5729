//! Settings that take the place of a scene file's own.

use crate::error::{Result, ensure};
use crate::io::SceneFile;
use crate::message::Key;
use crate::scene::Show;
use crate::settings::{InstanceSettings, MeshSettings, Pivot, Settings, Table};

/// An override also unsets the file's keys that would keep it from having its effect.
const DISPLACED: &[(&str, &[&str])] = &[
    ("at", &["sweep", "sweep-period", "sweep-ease", "layer"]),
    ("sweep", &["at", "layer"]),
    ("loop", &["frames"]),
    ("values", &["color"]),
    ("color-by", &["color"]),
    ("rescale", &["rescale"]),
    ("edges", &["hull"]),
    ("faces", &["hull"]),
    ("tets", &["hull"]),
    ("pentatopes", &["hull"]),
    ("neighbors", &["hull"]),
    ("paths", &["hull"]),
    ("coxeter", &["view-n", "up-n"]),
    ("oblique", &["view-n", "up-n", "coxeter"]),
    ("view-n", &["coxeter", "oblique"]),
    ("up-n", &["coxeter", "oblique"]),
    ("eye-n", &["projection-n"]),
    ("tour-speed", &["tour"]),
];

impl SceneFile {
    /// The same scene, with these settings in place of its own. Those for reading go to every mesh, and those
    /// of the pose to every instance; `rescale`, `pivot`, `scale` and `translate` act on the scene as a whole.
    pub fn with(mut self, overrides: &Settings) -> Self {
        self.list_instances();
        self.settle_duration();
        let is_given = |key: &str| overrides.given().any(|setting| setting.key == key);
        let displaced = DISPLACED.iter().filter(|(key, _)| is_given(key)).flat_map(|(_, keys)| *keys);
        displaced.for_each(|key| self.unset(key));
        let mut unset = Vec::from(self.overrides.output.unset.take().unwrap_or_default());
        for key in overrides.output.unset.iter().flatten() {
            self.unset(key);
            unset.extend((!unset.contains(key)).then(|| key.clone()));
        }

        let for_each_mesh = MeshSettings { rescale: None, ..overrides.mesh.clone() };
        for mesh in self.meshes.values_mut() {
            mesh.take_from(&for_each_mesh);
            mesh.ndim.iter_mut().for_each(|own| own.take_from(&overrides.ndim));
            if overrides.mesh.values.is_some() {
                mesh.values_folder.clone_from(&overrides.mesh.values_folder);
            }
        }
        let mut pose = overrides.instance.clone();
        if self.meshes.len() > 1 && pose.pivot == Some(Pivot::Middle) {
            pose.pivot = Some(Pivot::Scene);
        }
        self.instances.iter_mut().for_each(|instance| override_pose(instance, &pose));
        self.settings.take_from(overrides);
        self.overrides.take_from(overrides);
        self.overrides.output.unset = (!unset.is_empty()).then(|| unset.into());

        let show = &mut self.settings.picture.show;
        if overrides.asks_for_a_cut() && overrides.picture.show.is_none() && *show == Some(Show::Wire) {
            *show = Some(Show::Both);
        }
        self
    }

    pub(super) fn check_unset(&self) -> Result<()> {
        for key in self.overrides.output.unset.iter().flatten() {
            let is_known = Settings::declarations().iter().any(|setting| setting.key == *key);
            ensure!(is_known, Invalid, "{} names `{key}`, which is no setting", Key("unset"));
        }
        Ok(())
    }

    /// In every table that has the key.
    fn unset(&mut self, key: &str) {
        self.settings.unset(key);
        self.overrides.unset(key);
        for mesh in self.meshes.values_mut() {
            mesh.assign(key, None);
            mesh.ndim.as_mut().map(|ndim| ndim.assign(key, None));
        }
        if InstanceSettings::default().is_set(key).is_some() {
            self.instances.iter_mut().for_each(|instance| drop(instance.assign(key, None)));
        }
    }

    /// Every setting that any table has.
    pub fn all_settings(&self) -> Settings {
        let mut all = self.settings.clone();
        for mesh in self.meshes.values() {
            all.mesh.take_from(mesh);
            mesh.ndim.iter().for_each(|ndim| all.ndim.take_from(ndim));
        }
        self.instances.iter().for_each(|instance| all.instance.take_from(instance));
        all
    }
}

fn override_pose(instance: &mut InstanceSettings, overrides: &InstanceSettings) {
    let own = (instance.scale(), instance.translate);
    instance.take_from(overrides);
    // A malformed scale stays as it is, and is refused when the scene is loaded.
    let ((Ok(scale), translation), Ok(whole)) = (own, overrides.scale()) else { return };
    if overrides.scale.is_some() {
        instance.scale = Some((whole * scale).to_array().into());
    }
    if let Some(translation) = translation {
        instance.translate = Some(whole * translation + overrides.translate.unwrap_or_default());
    }
}
