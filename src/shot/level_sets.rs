//! What a scene with level sets shows unless it is told otherwise.

use glam::{DVec2, DVec3};

use super::Shot;
use crate::error::Result;
use crate::math::Camera3;
use crate::message::Key;
use crate::scene::Show;
use crate::settings::Camera3Settings;

/// A plane is looked at anew if the cosine between its normal and the line of sight is less than this.
const LEAST_FACING: f64 = 0.7;
/// A picture shows little of a shape that is this many times longer than it is wide.
const MOST_LOPSIDED: f64 = 30.0;

impl Shot {
    pub(super) fn has_level_sets(&self) -> bool {
        self.meshes.iter().any(|&(_, id)| self.scene.mesh(id).is_ok_and(|mesh| mesh.data().is_level_set))
    }

    /// They show their section, since their edges only show the grid.
    pub(super) fn suit_level_sets(&mut self) -> Result<()> {
        if !self.has_level_sets() {
            return Ok(());
        }
        self.frame.show = *self.file.settings.picture.show.get_or_insert(Show::Slice);
        self.cut_where_they_are();
        self.face_the_plane()
    }

    /// A grid seldom lies about the origin, so a hyperplane that nothing has placed moves to the middle if it would miss.
    fn cut_where_they_are(&mut self) {
        let (camera, time) = (&self.file.settings.camera4, &self.file.settings.animation);
        let is_placed = camera.at.is_some() || camera.center.is_some() || time.sweep.is_some();
        if !is_placed && self.meet_the_scene() {
            let at = Key("at").set(self.hyperplane.at);
            let warning =
                warning!(Assumed, "w = 0 misses the level set, so it is cut in its middle, as by {at}");
            self.stretches.push(warning);
        }
    }

    /// Moves a hyperplane that misses the scene to a round number near its middle, and says whether it did.
    pub(super) fn meet_the_scene(&mut self) -> bool {
        let (at, range) = (self.hyperplane.at, self.scene.w_range(&self.hyperplane.camera));
        let Some([least, most]) = range.filter(|&[least, most]| least > at || most < at) else {
            return false;
        };
        let decimals = (2.0 - (most - least).log10()).clamp(0.0, 60.0) as usize;
        self.set_at(format!("{:.decimals$}", least.midpoint(most)).parse().unwrap_or(least));
        true
    }

    /// The unit of time does not matter until a turn brings it into the section.
    pub(super) fn warn_of_unlike_units(&mut self) {
        let basis = self.hyperplane.camera.basis();
        let lopsided = self.visible().find_map(|(_, instance)| {
            let mesh = self.scene.mesh(instance.mesh).ok().filter(|mesh| mesh.data().is_level_set)?;
            let (matrix, sides) =
                (basis * instance.transform.to_affine().matrix, mesh.bounds().max - mesh.bounds().min);
            let (time, space) =
                (matrix.w_axis.length() * sides.w, (matrix.abs() * sides.with_w(0.0)).max_element());
            let is_turned = matrix.w_axis.truncate().length() > 1e-3 * matrix.w_axis.length();
            (is_turned && time > 0.0 && (time / space).max(space / time) > MOST_LOPSIDED)
                .then_some((time, space))
        });
        if let Some((time, space)) = lopsided {
            self.stretches.push(warning!(
                Unseen,
                "the cut mixes w, which spans {time:.1e}, with space, which spans {space:.1e}; {} or {} evens them",
                Key("spacing"),
                Key("rescale")
            ));
        }
    }

    /// A weather grid is hundreds of times as wide as it is high. Only a plane with axes is stretched to fit.
    pub(super) fn warn_of_thin_grid(&mut self) {
        let is_lopsided = |sides: DVec3| sides.max_element() > MOST_LOPSIDED * sides.min_element();
        let steps = self.grid_steps.filter(|&steps| is_lopsided(steps) && self.frame.show.slice());
        let thin = steps.and_then(|_| {
            self.visible().find_map(|(_, instance)| {
                let mesh = self.scene.mesh(instance.mesh).ok().filter(|mesh| mesh.data().is_level_set)?;
                let (matrix, sides) =
                    (instance.transform.to_affine().matrix, mesh.bounds().max - mesh.bounds().min);
                let sides = DVec3::from_array([0, 1, 2].map(|axis| matrix.col(axis).length() * sides[axis]));
                let is_flat = sides.cmpeq(DVec3::ZERO);
                let sides = DVec3::select(is_flat, DVec3::splat(sides.max_element()), sides);
                (is_lopsided(sides) && !(is_flat.any() && self.axes().is_some())).then_some(sides)
            })
        });
        self.warn(thin.map(|sides| {
            warning!(
                Unseen,
                "the level set is {:.0} times as wide as it is thick; {} or {} evens its sides",
                sides.max_element() / sides.min_element(),
                Key("rescale"),
                Key("spacing")
            )
        }));
    }

    fn face_the_plane(&mut self) -> Result<()> {
        let normal = self.visible().find_map(|(_, instance)| {
            let plane = self.file.meshes.get(self.name_of(instance.mesh))?.plane?;
            let in_view = self.hyperplane.camera.basis() * instance.transform.normal_matrix() * plane.normal;
            in_view.truncate().try_normalize()
        });
        let settings = &self.file.settings.camera3;
        let (Some(normal), None, Camera3::LookAt { eye, target, .. }) = (normal, settings.orbit, self.aim)
        else {
            return Ok(());
        };
        let sight = (eye - target).normalize();
        if sight.dot(normal).abs() < LEAST_FACING {
            let sight = (sight + normal * 1.5f64.copysign(sight.dot(normal))).normalize();
            let orbit = DVec2::new(sight.x.atan2(sight.z), sight.y.asin()).map(f64::to_degrees).round();
            self.aim = Camera3Settings { orbit: Some(orbit), ..settings.clone() }.camera()?;
            self.frame.camera3 = self.aim;
        }
        Ok(())
    }
}
