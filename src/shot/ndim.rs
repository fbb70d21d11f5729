//! From the settings for meshes of more than four dimensions to a descent and its motion.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::Shot;
use super::loaded::LoadedMesh;
use crate::animation::{SpinN, Tour};
use crate::error::{Error, Result, ensure};
use crate::math::Projection;
use crate::math::ndim::{CameraN, Descent, TransformN, Turn, unit_axis};
use crate::mesh::MeshN;
use crate::message::Key;
use crate::scene::MeshId;
use crate::settings::{Camera3Settings, NdimSettings, Settings};

/// So long a lens is parallel to within a pixel.
pub(super) const FACE_ON_FOV_DEG: f64 = 0.05;

impl Shot {
    /// Adds a mesh as its own table says, or else the scene's, with its motion.
    pub(super) fn add_mesh_n(
        &mut self,
        mesh: Arc<MeshN>,
        loaded: &LoadedMesh,
        own: Option<NdimSettings>,
        pivot: Option<Vec<f64>>,
    ) -> Result<MeshId> {
        let scene_wide = &self.file.settings;
        let settings = own.as_ref().unwrap_or(&scene_wide.ndim);
        let spin = settings.spin(&mesh, loaded, pivot)?;
        let id = self.scene.add_mesh_n(mesh, &spin.start)?;
        self.animation.spins_n.extend(spin.turns().then_some((id, spin)));
        if settings.coxeter == Some(true) {
            let projection = scene_wide.camera4.projection.unwrap_or(Projection::Parallel);
            let (orbit, fov) = (Some(DVec2::ZERO), Some(FACE_ON_FOV_DEG));
            let mut face_on = Camera3Settings { orbit, fov, ..Camera3Settings::default() };
            face_on.take_from(&scene_wide.camera3);
            self.hyperplane.camera = self.hyperplane.camera.with_projection(projection);
            self.aim = face_on.camera()?;
            (self.frame.camera4, self.frame.camera3) = (self.hyperplane.camera, self.aim);
        }
        Ok(id)
    }
}

impl NdimSettings {
    /// For settings that found no mesh to act on.
    pub(super) fn check_unused(&self) -> Result<()> {
        let ndim = Self { tour: None, tour_speed: None, ..self.clone() };
        let Some(setting) = Settings { ndim, ..Settings::default() }.given().next() else {
            return Ok(());
        };
        let key = Key(&setting.key);
        Err(Error::Invalid(message!("{key} needs a mesh of more than four dimensions, such as hypercube:6")))
    }

    pub(super) fn tours(&self) -> bool {
        self.tour.unwrap_or(self.tour_speed.is_some())
    }

    fn spin(&self, mesh: &MeshN, loaded: &LoadedMesh, pivot: Option<Vec<f64>>) -> Result<SpinN> {
        let dimension = mesh.dimension();
        let (turns, rates) = self.turns()?.into_iter().unzip();
        let mut transform = TransformN {
            turns,
            scale: one_or_each(Key("scale-n"), self.scale_n.as_deref().unwrap_or(&[1.0]), dimension)?,
            translation: self.translate_n.as_deref().map_or(vec![0.0; dimension], Vec::from),
        };
        transform.validate(dimension)?;
        if let Some(pivot) = &pivot {
            transform.hold(pivot, &TransformN { turns: Vec::new(), ..transform.clone() });
        }
        let speed_deg = self.tour_speed.unwrap_or(Tour::default().speed_deg);
        let tour = self.tours().then_some(Tour { speed_deg, period_s: None });
        let middle = pivot.as_deref().or_else(|| tour.map(|_| loaded.middle()));
        let middle = middle.map(|point| transform.transform_point(point));
        let mut camera = self.basis(mesh)?;
        if let Some(center) = self.center_n.as_deref().or(middle.as_deref()) {
            camera = camera.with_center(center)?;
        }
        let mut spin = SpinN { start: Descent { transform, camera }, rates, pivot, tour };
        let eyes = self.eyes(dimension - 4, spin.reach(mesh)?)?;
        spin.start.camera = spin.start.camera.with_eyes(&eyes)?;
        Ok(spin)
    }

    /// Each with its rate. The highest plane acts first, since a TOML table keeps no order of its own.
    fn turns(&self) -> Result<Vec<(Turn, f64)>> {
        let mut planes = BTreeMap::<_, [Option<f64>; 2]>::new();
        for (place, turns) in [&self.rotate_n, &self.spin_n].into_iter().enumerate() {
            for &Turn { from, to, angle_deg } in turns.iter().flatten() {
                let (low, high) = (from.min(to), from.max(to));
                let angle = &mut planes.entry((high, low)).or_default()[place];
                ensure!(angle.is_none(), Invalid, "the angle in {}-{} is given twice", low + 1, high + 1);
                *angle = Some(if from < to { angle_deg } else { -angle_deg });
            }
        }
        let turn = |((to, from), [angle, rate]): (_, [Option<f64>; 2])| {
            (Turn { from, to, angle_deg: angle.unwrap_or_default() }, rate.unwrap_or_default())
        };
        Ok(planes.into_iter().rev().map(turn).collect())
    }

    fn basis(&self, mesh: &MeshN) -> Result<CameraN> {
        let dimension = mesh.dimension();
        let (aimed, coxeter) = (self.view_n.is_some() || self.up_n.is_some(), self.coxeter == Some(true));
        ensure!(
            !(aimed && (coxeter || self.oblique == Some(true))),
            Invalid,
            "{} and {} choose the view, and so do {} and {}; give one or the other",
            Key("view-n"),
            Key("up-n"),
            Key("coxeter"),
            Key("oblique")
        );
        let unposed = dimension > 4 && self.rotate_n.is_none() && self.spin_n.is_none();
        if aimed {
            let last_axis = unit_axis(dimension - 1, dimension);
            let direction = self.view_n.as_deref().unwrap_or(&last_axis);
            let given = direction.len();
            ensure!(
                given == dimension,
                Invalid,
                "{} has {given} numbers for {dimension} dimensions",
                Key("view-n")
            );
            let further: Vec<_> =
                self.up_n.iter().flat_map(|all| all.chunks(dimension)).map(Vec::from).collect();
            CameraN::look_along(direction, &further)
        } else if coxeter {
            let fault =
                message!("{} is for the shapes hypercube:N, simplex:N, orthoplex:N and e8", Key("coxeter"));
            mesh.coxeter_view().cloned().ok_or(Error::Invalid(fault))
        } else if self.oblique.unwrap_or(unposed) {
            mesh.coxeter_view().cloned().map_or_else(|| CameraN::oblique(dimension), Ok)
        } else {
            CameraN::along_axes(dimension)
        }
    }

    fn eyes(&self, dropped: usize, reach: f64) -> Result<Vec<Option<f64>>> {
        let usual = [if self.eye_n.is_some() { Projection::Perspective } else { Projection::Parallel }];
        let kinds =
            one_or_each(Key("projection-n"), self.projection_n.as_deref().unwrap_or(&usual), dropped)?;
        ensure!(
            !kinds.contains(&Projection::Stereographic),
            Invalid,
            "above four dimensions a projection is parallel or perspective"
        );
        // Together they then magnify as much as one eye at twice the reach.
        let count = kinds.iter().filter(|&&kind| kind == Projection::Perspective).count() as f64;
        let usual = [if reach > 0.0 { 2.0 * reach * count.sqrt() } else { 1.0 }];
        let distances = one_or_each(Key("eye-n"), self.eye_n.as_deref().unwrap_or(&usual), dropped)?;
        let eye = |(kind, distance)| (kind == Projection::Perspective).then_some(distance);
        Ok(kinds.into_iter().zip(distances).map(eye).collect())
    }
}

fn one_or_each<T: Copy>(key: Key, given: &[T], count: usize) -> Result<Vec<T>> {
    let length = given.len();
    ensure!(length == 1 || length == count, Invalid, "{key} takes one entry or {count}, not {length}");
    Ok(given.iter().copied().cycle().take(count).collect())
}
