//! A shot that a user turns, cuts and plays, for any interactive host.
//!
//! The six angles turn the 4D camera's basis about its centre. That looks like turning the whole scene
//! about its middle, leaves the instances to their own animation, and costs the same for any scene.

use std::path::Path;

use glam::{DMat4, DVec2, DVec4, UVec2};

use super::Shot;
use super::effects::{Medium, Purpose};
use super::orbit::Orbit;
use super::time::USUAL_LENGTH_S;
use crate::animation::{Ease, Space, Sweep};
use crate::error::Result;
use crate::headless::Headless;
use crate::math::{Camera4, Euler4, Plane, Projection};
use crate::message::{Warning, WarningKind};
use crate::scene::{Scene, Show};
use crate::settings::Task;

/// The turns of tumbling, in degrees a second. These planes share no axis, so the turns commute and the
/// frame rate has no say in where they lead.
const TUMBLE: [(Plane, f64); 2] = [(Plane::Xw, 15.0), (Plane::Yz, 7.0)];

/// A [`Shot`], and all that the user has done to it. A host changes the fields from its controls, calls
/// [`advance`](Self::advance), and draws the shot's `scene` and `frame`.
#[derive(Debug)]
pub struct Explorer {
    /// What is looked at.
    pub shot: Shot,
    /// Of the whole scene, about its middle.
    pub turn: Euler4,
    /// Of the 4D camera.
    pub projection: Projection,
    /// The 3D camera.
    pub orbit: Orbit,
    /// The animation's time.
    pub seconds: f64,
    /// Whether that time passes.
    pub playing: bool,
    /// Whether playing turns the whole scene.
    pub tumbling: bool,
    /// The bend that is eased toward.
    pub space: Space,
    /// Multiplies it.
    pub bend_multiplier: f64,
    reach: f64,
    unturned: Camera4,
    /// The centre of turning, in the hyperplane's coordinates.
    pivot: DVec4,
    envelope: Scene,
    /// On the wall's clock, so that it goes on during a pause.
    bend: Ease,
    /// By the wall's clock, if the last frame was playing.
    last_played_s: Option<f64>,
}

impl Explorer {
    /// Starts playing if the shot moves.
    pub fn new(mut shot: Shot) -> Result<Self> {
        shot.prepare_for(Purpose::still(Task::View, Medium::Pixels))?;
        let (envelope, own) = (shot.animation.envelope(&shot.scene)?, shot.hyperplane.camera);
        let unturned = shot.file.settings.camera4.fitted(own, &envelope, Show::Both)?;
        let (middle, radius) = envelope.bounding_sphere();
        let reach = middle.distance(unturned.center()) + radius;
        let animation = &mut shot.animation;
        let moves = animation.turns() || animation.sweep.is_some() || animation.lap_s.is_some();
        let bend = animation.bend.take().unwrap_or(Ease::constant(shot.frame.style.bend));
        let space = [Space::Elliptic, Space::Hyperbolic].into_iter().find(|space| space.bend(bend.to) > 0.0);
        let camera3 = &shot.file.settings.camera3;
        let is_placed = camera3.zoom.is_some() || camera3.distance.is_some() || camera3.target.is_some();
        // From now on the user places the camera, so a saved picture is not framed anew.
        shot.fitted = None;

        let mut explorer = Self {
            turn: Euler4::IDENTITY,
            projection: unturned.projection(),
            orbit: Orbit::of(shot.frame.camera3, shot.frame.style.bend),
            seconds: shot.seconds,
            playing: moves,
            tumbling: !moves,
            space: space.unwrap_or_default(),
            bend_multiplier: space.map_or(1.0, |space| bend.to / space.bend(1.0)),
            reach: if reach > 0.0 { reach } else { 1.0 },
            unturned,
            pivot: own.basis() * (unturned.center() - own.center()),
            envelope,
            bend,
            last_played_s: None,
            shot,
        };
        explorer.turn_cameras()?;
        if !is_placed {
            explorer.fit();
        }
        Ok(explorer)
    }

    /// The radius of a ball about the centre of turning that holds the scene.
    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// A sweep of the hyperplane through that ball. Its ends suit a slider too.
    pub fn sweep_through_all(&self) -> Sweep {
        Sweep { from: self.pivot.w - self.reach, to: self.pivot.w + self.reach, period_s: USUAL_LENGTH_S }
    }

    /// Saves what is shown, as a picture of this size or as a section. Returns the warnings about it.
    #[cfg(feature = "export")]
    pub fn save(
        &mut self,
        task: Task,
        path: &Path,
        size: UVec2,
        headless: &mut Headless,
    ) -> Result<Vec<Warning>> {
        let earlier = std::mem::take(&mut self.shot.warnings);
        self.shot.resize(size);
        // The controls have taken the place of the settings.
        self.shot.file.overrides = Default::default();
        let saved = self.shot.save(task, path, headless);
        let mut own = std::mem::replace(&mut self.shot.warnings, earlier);
        own.retain(|warning| warning.kind != WarningKind::NoEffect);
        saved.map(|()| own)
    }

    /// Frames the scene with room to turn, keeping the direction that it is seen from.
    pub fn fit(&mut self) {
        let mut flat = self.shot.frame.clone();
        (flat.camera3, flat.style.bend) = (self.orbit.camera(0.0), 0.0);
        flat.camera4 = flat.camera4.with_projection(self.projection);
        flat.fit_camera3_to_any_turn(&self.envelope, 1.0);
        self.orbit = Orbit::of(flat.camera3, 0.0);
    }

    /// Turns what is toward +w along a drag on the screen. The turn is composed as a matrix, so no pose
    /// locks it.
    pub fn turn_into_w(&mut self, drag_deg: DVec2) -> Result<()> {
        let screen = DMat4::from_mat3(self.orbit.axes());
        let on_screen = Plane::Xw.rotation(-drag_deg.x) * Plane::Yw.rotation(drag_deg.y);
        self.turn_by(screen * on_screen * screen.transpose())
    }

    fn turn_by(&mut self, rotation: DMat4) -> Result<()> {
        self.turn = Euler4::from_matrix(rotation * self.turn.to_matrix())?;
        Ok(())
    }

    /// Brings the shot up to date at a time on the wall's clock, and says whether it is still changing.
    pub fn advance(&mut self, now_s: f64) -> Result<bool> {
        let last_s = std::mem::replace(&mut self.last_played_s, self.playing.then_some(now_s));
        if let Some(elapsed_s) = last_s.filter(|_| self.playing).map(|last_s| now_s - last_s) {
            self.seconds += elapsed_s;
            if self.tumbling {
                self.turn_by(TUMBLE.iter().map(|&(plane, rate)| plane.rotation(rate * elapsed_s)).product())?;
            }
        }
        self.shot.seek(self.seconds)?;
        self.bend = self.bend.toward(self.space.bend(self.bend_multiplier), now_s);

        self.turn_cameras()?;
        let frame = &mut self.shot.frame;
        frame.style.bend = self.bend.value(now_s);
        frame.camera3 = self.orbit.camera(frame.style.bend);
        Ok(self.playing || frame.style.bend != self.bend.to)
    }

    /// Turns the frame's camera and the hyperplane's as one.
    fn turn_cameras(&mut self) -> Result<()> {
        let axes = (self.turn.to_matrix() * self.unturned.basis()).transpose();
        let (center, distance) = (self.unturned.center(), self.unturned.distance());
        let turned = Camera4::look_at(axes.w_axis, DVec4::ZERO, axes.y_axis, axes.z_axis)?
            .with_projection(self.projection);
        self.shot.frame.camera4 = turned.moved_to(center, distance)?;
        self.shot.hyperplane.camera =
            turned.moved_to(center - turned.basis().transpose() * self.pivot, distance)?;
        self.shot.set_at(self.shot.hyperplane.at);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::io::SceneFile;

    fn explorer(settings: &str) -> Explorer {
        let file = SceneFile::parse(&format!("mesh.cube.input = 'tesseract'\n{settings}"), ".").unwrap();
        Explorer::new(file.load().unwrap()).unwrap()
    }

    #[test]
    fn a_drag_turns_w_along_the_screen_from_any_pose() {
        for pose in ["", "xw=90", "yw=90", "yz=90,xz=90,xw=-90,zw=40"] {
            let mut explorer = explorer("camera3.orbit = [90, 0]");
            explorer.turn = pose.parse().unwrap();
            let toward_w = explorer.turn.to_matrix().row(3);
            explorer.turn_into_w(DVec2::new(90.0, 0.0)).unwrap();
            explorer.advance(0.0).unwrap();
            // From +X, the screen's right is −Z.
            let now = explorer.shot.frame.camera4.basis() * toward_w;
            assert!(now.abs_diff_eq(DVec4::NEG_Z, 1e-9), "from {pose}: {now}");
        }
    }

    #[test]
    fn playing_leads_to_the_same_pose_at_any_frame_rate_and_a_pause_takes_no_time() {
        let [slow, fast] = [30, 120].map(|fps| {
            let mut explorer = explorer("");
            for frame in 0..=6 * fps {
                explorer.playing = !(2 * fps + 1..4 * fps).contains(&frame);
                explorer.advance(f64::from(frame) / f64::from(fps)).unwrap();
            }
            assert!((explorer.seconds - 4.0).abs() < 1e-9);
            explorer.shot.frame.camera4.basis()
        });
        assert!(slow.abs_diff_eq(fast, 1e-9) && (slow.w_axis.w - 0.5).abs() < 1e-9, "{slow} and {fast}");
    }

    #[test]
    fn an_export_cuts_what_is_shown_and_leaves_it_where_the_input_has_it() {
        let mut explorer = explorer("instance = [{ translate = [10, 0, 0, 100] }]\ncamera4.at = 100.25");
        explorer.turn.xw = 45.0;
        explorer.advance(0.0).unwrap();
        let (scene, exported) = (&explorer.shot.scene, explorer.shot.hyperplane());
        let instance = scene.instances().next().unwrap().1;
        let [shown, exported] = [explorer.shot.frame.hyperplane(), exported].map(|hyperplane| {
            scene.mesh(instance.mesh).unwrap().crossing_points(&instance.transform, &hyperplane).unwrap()
        });
        assert_eq!((shown.len(), exported.len()), (8, 8));
        assert!(
            shown
                .iter()
                .zip(exported)
                .all(|(shown, exported)| exported.distance(shown + 10.0 * DVec3::X) < 1e-9)
        );
    }
}
