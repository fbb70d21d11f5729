//! What is being looked at, and all that the user has done to it.
//!
//! The six angles turn the 4D camera's basis about its centre. That looks like turning the whole scene
//! about its middle, leaves the instances to their own animation, and costs the same for any scene.

use std::path::{Path, PathBuf};

use hyperslice::animation::{Ease, Space};
use hyperslice::glam::{DMat4, DVec2, DVec4};
use hyperslice::io::{SceneFile, Shot};
use hyperslice::{Camera4, EdgeStyle, Euler4, Hyperplane, Mesh4, Plane, Projection, Result, Scene};
use indicatif::HumanCount;

use super::orbit::Orbit;
use crate::flags;

/// The turns of tumbling, in degrees a second. These planes share no axis, so the turns commute and the
/// frame rate has no say in where they lead.
const TUMBLE: [(Plane, f64); 2] = [(Plane::Xw, 15.0), (Plane::Yz, 7.0)];

pub struct Subject {
    pub input: PathBuf,
    pub shot: Shot,
    /// Vertices, edges and so on, in words.
    pub counts: String,
    pub turn: Euler4,
    pub projection: Projection,
    pub orbit: Orbit,
    pub seconds: f64,
    pub playing: bool,
    /// Whether playing turns the whole scene.
    pub tumbling: bool,
    pub space: Space,
    pub bend_multiplier: f64,
    /// Of a ball about the 4D camera's centre that holds the scene, however it turns.
    pub reach: f64,
    /// As it was loaded.
    unturned: Camera4,
    /// The origin of the coordinates in which the input gives `at`, and `slice` writes sections.
    unframed_center: DVec4,
    envelope: Scene,
    wants_color_bar: bool,
    /// On the wall's clock, so that it goes on during a pause.
    bend: Ease,
    /// By the wall's clock, if the last frame was playing.
    last_played_s: Option<f64>,
}

impl Subject {
    pub fn load(input: &Path, file: &SceneFile) -> Result<Self> {
        let (mut shot, settings) = (flags::load(file)?, file.settings());
        let envelope = shot.animation.envelope(&shot.scene)?;
        let (middle, radius) = envelope.bounding_sphere();
        let reach = middle.distance(shot.frame.camera4.center()) + radius;
        let animation = &mut shot.animation;
        let moves = animation.turns() || animation.sweep.is_some() || animation.lap_s.is_some();
        let bend = animation.bend.take().unwrap_or(Ease::constant(shot.frame.style.bend));
        let space = [Space::Elliptic, Space::Hyperbolic].into_iter().find(|space| space.bend(bend.to) > 0.0);

        let mut subject = Self {
            input: input.into(),
            counts: count(&shot.scene)?,
            turn: Euler4::IDENTITY,
            projection: shot.frame.camera4.projection(),
            orbit: Orbit::of(shot.frame.camera3, shot.frame.style.bend),
            seconds: settings.animation.time.unwrap_or_default(),
            playing: moves,
            tumbling: !moves,
            space: space.unwrap_or_default(),
            bend_multiplier: space.map_or(1.0, |space| bend.to / space.bend(1.0)),
            reach: if reach > 0.0 { reach } else { 1.0 },
            unturned: shot.frame.camera4,
            unframed_center: settings.camera4.center.unwrap_or_default(),
            envelope,
            wants_color_bar: settings.picture.color_bar != Some(false),
            bend,
            last_played_s: None,
            shot,
        };
        let camera3 = &settings.camera3;
        if camera3.zoom.is_none() && camera3.distance.is_none() && camera3.target.is_none() {
            subject.fit();
        }
        Ok(subject)
    }

    pub fn title(&self) -> String {
        format!("{} – hyperslice", self.input.display())
    }

    /// The ends of the colour bar, if there is to be one.
    pub fn bar_range(&self) -> Option<[f64; 2]> {
        let Shot { scene, frame, .. } = &self.shot;
        // Density counts edges, whatever their values.
        let by_value = frame.show.slice() || frame.style.edges != EdgeStyle::Density;
        scene.value_range().filter(|_| self.wants_color_bar && by_value)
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

        let axes = (self.turn.to_matrix() * self.unturned.basis()).transpose();
        let frame = &mut self.shot.frame;
        frame.camera4 = Camera4::look_at(axes.w_axis, DVec4::ZERO, axes.y_axis, axes.z_axis)?
            .moved_to(self.unturned.center(), self.unturned.distance())?
            .with_projection(self.projection);
        frame.style.bend = self.bend.value(now_s);
        frame.camera3 = self.orbit.camera(frame.style.bend);
        Ok(self.playing || frame.style.bend != self.bend.to)
    }

    /// The frame's own cut, in coordinates that framing has not moved: before any turn, those of `slice`.
    pub fn hyperplane_for_export(&self) -> Result<Hyperplane> {
        let turned = self.shot.frame.camera4;
        let moved = self.unturned.basis() * (turned.center() - self.unframed_center);
        let camera =
            turned.moved_to(turned.center() - turned.basis().transpose() * moved, turned.distance())?;
        Ok(Hyperplane { camera, at: self.shot.unframed_w(self.shot.frame.at) })
    }
}

fn count(scene: &Scene) -> Result<String> {
    // Finding the edges of millions of loose tetrahedra would hold the window up, and a slice needs none.
    let edges = |mesh: &Mesh4| if mesh.data().tetrahedra.is_empty() { mesh.edges().len() } else { 0 };
    let mut totals = [0; 5];
    for (_, instance) in scene.instances().filter(|(_, instance)| instance.visible) {
        let mesh = scene.mesh(instance.mesh)?;
        let own = [1, mesh.vertices().len(), edges(mesh), mesh.data().faces.len(), mesh.cell_count()];
        totals.iter_mut().zip(own).for_each(|(total, own)| *total += own as u64);
    }
    let names = [
        ["instance", "instances"],
        ["vertex", "vertices"],
        ["edge", "edges"],
        ["face", "faces"],
        ["cell", "cells"],
    ];
    let present = totals.into_iter().zip(names).filter(|&(total, _)| total > 0);
    let words =
        present.map(|(total, name)| format!("{} {}", HumanCount(total), name[usize::from(total > 1)]));
    Ok(words.collect::<Vec<_>>().join("  ·  "))
}

#[cfg(test)]
mod tests {
    use hyperslice::glam::DVec3;

    use super::*;

    fn subject(settings: &str) -> Subject {
        let file = SceneFile::parse(&format!("mesh.cube.input = 'tesseract'\n{settings}"), ".").unwrap();
        Subject::load(Path::new("test"), &file).unwrap()
    }

    #[test]
    fn a_drag_turns_w_along_the_screen_from_any_pose() {
        for pose in ["", "xw=90", "yw=90", "yz=90,xz=90,xw=-90,zw=40"] {
            let mut subject = subject("camera3.orbit = [90, 0]");
            subject.turn = pose.parse().unwrap();
            let toward_w = subject.turn.to_matrix().row(3);
            subject.turn_into_w(DVec2::new(90.0, 0.0)).unwrap();
            subject.advance(0.0).unwrap();
            // From +X, the screen's right is −Z.
            let now = subject.shot.frame.camera4.basis() * toward_w;
            assert!(now.abs_diff_eq(DVec4::NEG_Z, 1e-9), "from {pose}: {now}");
        }
    }

    #[test]
    fn playing_leads_to_the_same_pose_at_any_frame_rate_and_a_pause_takes_no_time() {
        let [slow, fast] = [30, 120].map(|fps| {
            let mut subject = subject("");
            for frame in 0..=6 * fps {
                subject.playing = !(2 * fps + 1..4 * fps).contains(&frame);
                subject.advance(f64::from(frame) / f64::from(fps)).unwrap();
            }
            assert!((subject.seconds - 4.0).abs() < 1e-9);
            subject.shot.frame.camera4.basis()
        });
        assert!(slow.abs_diff_eq(fast, 1e-9) && (slow.w_axis.w - 0.5).abs() < 1e-9, "{slow} and {fast}");
    }

    #[test]
    fn an_export_cuts_what_is_shown_and_leaves_it_where_the_input_has_it() {
        let mut subject = subject("instance = [{ translate = [10, 0, 0, 100] }]\ncamera4.at = 100.25");
        subject.turn.xw = 45.0;
        subject.advance(0.0).unwrap();
        let (scene, exported) = (&subject.shot.scene, subject.hyperplane_for_export().unwrap());
        let instance = scene.instances().next().unwrap().1;
        let [shown, exported] = [subject.shot.frame.hyperplane(), exported].map(|hyperplane| {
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
