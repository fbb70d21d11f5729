//! The settings for meshes of more than four dimensions, and from those to a descent and its motion.

use std::collections::BTreeMap;

use glam::DVec2;

use super::settings::settings;
use super::{Camera3Settings, SceneFile, Setting, Shot};
use crate::animation::{SpinN, Tour};
use crate::error::{Error, Result, ensure};
use crate::math::Projection;
use crate::math::ndim::{CameraN, Descent, TransformN, Turn, unit_axis};
use crate::mesh::MeshN;
use crate::scene::MeshId;

/// So long a lens is parallel to within a pixel.
const FACE_ON_FOV_DEG: f64 = 0.05;

settings! {
    /// A `[mesh.NAME.ndim]` table: how a mesh of more than four dimensions comes down to four.
    NdimSettings under "Above four dimensions" {
        /// Degrees in planes between axes that count from 1, such as 1-5=20,2-6=-35.
        rotate_n "ANGLES": Box<[Turn]>,
        /// Degrees a second that add to those angles, such as 1-5=10.
        spin_n "ANGLES": Box<[Turn]>,
        /// After the turns: one number, or one for each axis.
        scale_n "VECTOR": Box<[f64]>,
        /// After scaling.
        translate_n "VECTOR": Box<[f64]>,
        /// The point that lands on the 4D origin (default: the origin; on a tour, the mesh's middle).
        center_n "VECTOR": Box<[f64]>,
        /// The view direction, toward the eye: the first axis to be dropped.
        view_n "VECTOR": Box<[f64]>,
        /// The view's y, z, w and so on: up to N-2 further vectors, end to end.
        up_n "VECTORS": Box<[f64]>,
        /// parallel (the default) or perspective: one for all, or one for each axis from the fifth on.
        projection_n "KINDS": Box<[Projection]>,
        /// The distances of the eyes, likewise; implies perspective (default: well outside the mesh).
        eye_n "DISTANCES": Box<[f64]>,
        /// Start from a view that shows every axis (default: unless angles or a view are given).
        oblique "BOOL": bool,
        /// Look straight at a shape's Coxeter plane.
        coxeter "BOOL": bool,
        /// A grand tour: turn the view smoothly through every direction.
        tour "BOOL": bool,
        /// Degrees a second; implies --tour (default: 15).
        tour_speed "DEGREES": f64,
    }
}

impl Setting for Turn {
    fn parse(text: &str) -> Result<Self> {
        text.parse()
    }
}

impl SceneFile {
    /// Adds a mesh as the flags and its own table say, with its motion.
    pub(super) fn add_mesh_n(
        &self,
        shot: &mut Shot,
        mesh: MeshN,
        mut settings: NdimSettings,
    ) -> Result<MeshId> {
        settings.take_from(&self.settings.ndim);
        let spin = settings.spin(&mesh)?;
        let id = shot.scene.add_mesh_n(mesh, &spin.start)?;
        shot.animation.spins_n.extend(spin.turns().then_some((id, spin)));
        if settings.coxeter == Some(true) {
            let projection = self.settings.camera4.projection.unwrap_or(Projection::Parallel);
            let (orbit, fov) = (Some(DVec2::ZERO), Some(FACE_ON_FOV_DEG));
            let mut face_on = Camera3Settings { orbit, fov, ..Camera3Settings::default() };
            face_on.take_from(&self.settings.camera3);
            shot.frame.camera4 = shot.frame.camera4.with_projection(projection);
            shot.frame.camera3 = face_on.camera()?;
        }
        Ok(id)
    }
}

impl NdimSettings {
    /// For settings that found no mesh to act on.
    pub(super) fn check_unused(&self) -> Result<()> {
        ensure!(
            *self == Self::default(),
            Invalid,
            "--tour, --coxeter, --oblique and the settings that end in -n need a mesh of more than four \
             dimensions, such as hypercube:6"
        );
        Ok(())
    }

    fn spin(&self, mesh: &MeshN) -> Result<SpinN> {
        let dimension = mesh.dimension();
        let (turns, rates) = self.turns()?.into_iter().unzip();
        let transform = TransformN {
            turns,
            scale: one_or_each("--scale-n", self.scale_n.as_deref().unwrap_or(&[1.0]), dimension)?,
            translation: self.translate_n.as_deref().map_or(vec![0.0; dimension], Vec::from),
        };
        transform.validate(dimension)?;
        let speed_deg = self.tour_speed.unwrap_or(Tour::default().speed_deg);
        let tour =
            self.tour.unwrap_or(self.tour_speed.is_some()).then_some(Tour { speed_deg, period_s: None });
        let middle = tour.map(|_| transform.transform_point(mesh.bounding_sphere().0));
        let mut camera = self.basis(mesh)?;
        if let Some(center) = self.center_n.as_deref().or(middle.as_deref()) {
            camera = camera.with_center(center)?;
        }
        let mut spin = SpinN { start: Descent { transform, camera }, rates, tour };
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
            "--view-n and --up-n choose the view, and so do --coxeter and --oblique; give one or the other"
        );
        let unposed = dimension > 4 && self.rotate_n.is_none() && self.spin_n.is_none();
        if aimed {
            let last_axis = unit_axis(dimension - 1, dimension);
            let direction = self.view_n.as_deref().unwrap_or(&last_axis);
            let given = direction.len();
            ensure!(given == dimension, Invalid, "--view-n has {given} numbers for {dimension} dimensions");
            let further: Vec<_> =
                self.up_n.iter().flat_map(|all| all.chunks(dimension)).map(Vec::from).collect();
            CameraN::look_along(direction, &further)
        } else if coxeter {
            let fault = "--coxeter is for the shapes hypercube:N, simplex:N, orthoplex:N and e8";
            mesh.coxeter_view().cloned().ok_or_else(|| Error::Invalid(fault.into()))
        } else if self.oblique.unwrap_or(unposed) {
            mesh.coxeter_view().cloned().map_or_else(|| CameraN::oblique(dimension), Ok)
        } else {
            CameraN::along_axes(dimension)
        }
    }

    fn eyes(&self, dropped: usize, reach: f64) -> Result<Vec<Option<f64>>> {
        let usual = [if self.eye_n.is_some() { Projection::Perspective } else { Projection::Parallel }];
        let kinds = one_or_each("--projection-n", self.projection_n.as_deref().unwrap_or(&usual), dropped)?;
        ensure!(
            !kinds.contains(&Projection::Stereographic),
            Invalid,
            "above four dimensions a projection is parallel or perspective"
        );
        // Together they then magnify as much as one eye at twice the reach.
        let count = kinds.iter().filter(|&&kind| kind == Projection::Perspective).count() as f64;
        let usual = [if reach > 0.0 { 2.0 * reach * count.sqrt() } else { 1.0 }];
        let distances = one_or_each("--eye-n", self.eye_n.as_deref().unwrap_or(&usual), dropped)?;
        let eye = |(kind, distance)| (kind == Projection::Perspective).then_some(distance);
        Ok(kinds.into_iter().zip(distances).map(eye).collect())
    }
}

fn one_or_each<T: Copy>(flag: &str, given: &[T], count: usize) -> Result<Vec<T>> {
    let length = given.len();
    ensure!(length == 1 || length == count, Invalid, "{flag} takes one entry or {count}, not {length}");
    Ok(given.iter().copied().cycle().take(count).collect())
}
