//! A shot that a user turns, cuts and plays, for any interactive host.

mod gesture;
mod live;
mod replace;
mod state;

use glam::{DMat4, DVec2};

pub use self::gesture::Gesture;
pub use self::live::{Live, LiveFrame};
use super::Shot;
use super::effects::{Medium, Purpose};
use super::orbit::{Orbit, rounded};
use super::time::USUAL_LENGTH_S;
use super::turntable::Turntable;
use crate::animation::{Animation, Ease, Space, Sweep};
use crate::error::Result;
use crate::math::{Euler4, Plane, Projection};
use crate::scene::Show;
use crate::settings::{Settings, Task};

/// The turns of tumbling, in degrees a second. These planes share no axis, so the turns commute and the
/// frame rate has no say in where they lead.
const TUMBLE: [(Plane, f64); 2] = [(Plane::Xw, 15.0), (Plane::Yz, 7.0)];

/// The share of the picture that the box of the axes may fill.
const ROOM_FOR_LABELS: f64 = 0.9;
/// The share that a level set's section fills, which leaves room for a box at any orbit.
const ROOM_TO_ORBIT: f64 = 0.65;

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
    turntable: Turntable,
    /// The scene's settings, and what they came to, before the user did anything.
    opened: Settings,
    opened_projection: Projection,
    /// On the wall's clock, so that it goes on during a pause.
    bend: Ease,
    /// By the wall's clock, if the last frame was playing.
    last_played_s: Option<f64>,
}

impl Explorer {
    /// Starts playing if the shot moves.
    pub fn new(mut shot: Shot) -> Result<Self> {
        shot.prepare_for(Purpose::still(Task::View, Medium::Pixels))?;
        let turntable = Turntable::of(&shot)?;
        let animation = &mut shot.animation;
        let moves = moves(animation);
        let bend = animation.bend.take().unwrap_or(Ease::constant(shot.frame.style.bend));
        let space = [Space::Elliptic, Space::Hyperbolic].into_iter().find(|space| space.bend(bend.to) > 0.0);
        let camera3 = &shot.file.settings.camera3;
        let is_placed = camera3.zoom.is_some() || camera3.distance.is_some() || camera3.target.is_some();
        // From now on the user places the camera, so a saved picture is not framed anew.
        shot.fitted = None;
        // A host that has a renderer of its own gets the ink that `Headless` would choose.
        shot.frame.style.light_background |= shot.spec.background.is_light();

        let mut explorer = Self {
            turn: shot.file.settings.camera4.turn.unwrap_or_default(),
            projection: shot.hyperplane.camera.projection(),
            orbit: Orbit::of(shot.frame.camera3, shot.frame.style.bend),
            seconds: shot.seconds,
            playing: moves,
            tumbling: !moves,
            space: space.unwrap_or_default(),
            bend_multiplier: space.map_or(1.0, |space| bend.to / space.bend(1.0)),
            turntable,
            opened: shot.file.settings.clone(),
            opened_projection: shot.hyperplane.camera.projection(),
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
        let (middle, radius) = self.turntable.sphere;
        Some(middle.distance(self.turntable.center) + radius).filter(|&reach| reach > 0.0).unwrap_or(1.0)
    }

    /// A sweep of the hyperplane through that ball. Its ends suit a slider too.
    pub fn sweep_through_all(&self) -> Sweep {
        let (middle, reach) = (self.turntable.pivot().w, self.reach());
        Sweep { from: middle - reach, to: middle + reach, period_s: USUAL_LENGTH_S }
    }

    /// Ends any sweep, and moves the hyperplane. See [`show_for_cutting`](Self::show_for_cutting).
    pub fn cut_at(&mut self, at: f64) {
        self.shot.animation.sweep = None;
        self.shot.set_at(at);
    }

    /// What to show once the user has touched a control of the section, which would otherwise seem to do nothing.
    pub fn show_for_cutting(&self) -> Show {
        Some(self.shot.asked_show()).filter(|show| show.slice()).unwrap_or(Show::Both)
    }

    /// Shows other parts. A first section fills the meshes, which may take long; one that cannot be filled shows its
    /// wireframe, with a warning.
    pub fn show(&mut self, show: Show) -> Result<()> {
        self.shot.set_show(show).and_then(|()| self.turn_cameras())
    }

    /// Saves what is shown, as a picture of this size or as a section. Returns the warnings about it.
    #[cfg(feature = "export")]
    pub fn save(
        &mut self,
        task: Task,
        path: &std::path::Path,
        size: glam::UVec2,
        headless: &mut crate::Headless,
    ) -> Result<Vec<crate::Warning>> {
        let earlier = std::mem::take(&mut self.shot.warnings);
        self.shot.resize(size);
        // The controls have taken the place of the settings.
        let overrides = std::mem::take(&mut self.shot.file.overrides);
        let saved = self.shot.save(task, path, headless);
        self.shot.file.overrides = overrides;
        let mut own = std::mem::replace(&mut self.shot.warnings, earlier);
        own.retain(|warning| warning.kind != crate::WarningKind::NoEffect);
        saved.map(|()| own)
    }

    /// Frames the scene with room to turn, keeping the direction that it is seen from.
    pub fn fit(&mut self) {
        let mut flat = self.shot.frame.clone();
        (flat.camera3, flat.style.bend) = (self.orbit.camera(0.0), 0.0);
        flat.camera4 = flat.camera4.with_projection(self.projection);
        let room = self.turntable.envelope.as_ref().unwrap_or(&self.shot.scene);
        // A field's w is mostly time, and room to turn that into space could leave its section a dot.
        if flat.show == Show::Slice && self.shot.has_level_sets() {
            flat.fit_camera3(room, 1.0);
            self.orbit = Orbit::of(flat.camera3, 0.0);
            return self.orbit.zoom(ROOM_TO_ORBIT);
        }
        flat.fit_camera3_to_any_turn(room, 1.0);
        self.orbit = Orbit::of(flat.camera3, 0.0);
        if let Some(section_box) = self.shot.section_box(&flat) {
            self.orbit.zoom((ROOM_FOR_LABELS * self.reach() / section_box.radius()).min(1.0));
        }
    }

    /// Turns what is toward +w along a drag on the screen. The turn is composed as a matrix, so no pose
    /// locks it.
    pub fn turn_into_w(&mut self, drag_deg: DVec2) -> Result<()> {
        let screen = DMat4::from_mat3(self.orbit.axes());
        let on_screen = Plane::Xw.rotation(-drag_deg.x) * Plane::Yw.rotation(drag_deg.y);
        self.turn_by(screen * on_screen * screen.transpose())?;
        Plane::ALL.into_iter().for_each(|plane| self.turn[plane] = rounded(self.turn[plane], 100.0));
        Ok(())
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
        // A loop rounds whatever periods the controls have set.
        if let Some(length_s) = self.shot.file.settings.animation.r#loop {
            self.shot.animation = self.shot.animation.clone().looped(length_s)?;
        }
        self.shot.seek(self.seconds)?;
        self.bend = self.bend.toward(self.space.bend(self.bend_multiplier), now_s);

        self.turn_cameras()?;
        let frame = &mut self.shot.frame;
        frame.style.bend = self.bend.value(now_s);
        frame.camera3 = self.orbit.settings(frame.style.bend).adjusted(frame.camera3, frame.style.bend);
        Ok(self.playing || frame.style.bend != self.bend.to)
    }

    /// Places both 4D cameras as a shot of the same [settings](Self::settings) would.
    fn turn_cameras(&mut self) -> Result<()> {
        let shot = &mut self.shot;
        shot.hyperplane.camera = self.turntable.camera(self.turn)?.with_projection(self.projection);
        shot.frame.camera4 = shot.file.settings.camera4.fitted(
            shot.hyperplane.camera,
            self.turntable.sphere,
            shot.frame.show,
        )?;
        shot.set_at(shot.hyperplane.at);
        shot.place_cells()
    }
}

fn moves(animation: &Animation) -> bool {
    animation.turns() || animation.sweep.is_some() || animation.lap_s.is_some()
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, DVec4};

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
