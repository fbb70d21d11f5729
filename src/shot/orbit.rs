//! The 3D camera, as the pointer moves it. Drags are rightward and downward, as on the screen.

use glam::{DMat3, DVec2, DVec3};

use crate::math::Camera3;
use crate::scene::Style;
use crate::settings::Camera3Settings;

/// From the framed distance, either way. Beyond it the passes' f32 would show.
const MOST_ZOOM: f64 = 1e4;

/// A 3D camera that turns about its target, pans and zooms.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    target: DVec3,
    framed_distance: f64,
    zoom: f64,
    yaw_deg: f64,
    pitch_deg: f64,
    fov_y_deg: f64,
}

/// World bending would take the target out of the picture, so the camera drops as far as the target does.
impl Orbit {
    /// From a camera that looks at a world with this bend.
    pub fn of(camera: Camera3, bend: f64) -> Self {
        let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else {
            return Self::of(Camera3::default(), bend);
        };
        let (back, framed_distance) = (eye - target).normalize_and_length();
        // From straight above, the line of sight alone has no yaw.
        let right = up.cross(back).normalize_or(DVec3::X);
        let [yaw_deg, pitch_deg] =
            [(-right.z).atan2(right.x), back.y.atan2(back.cross(right).y)].map(f64::to_degrees);
        Self {
            target: target - Style::bend_offset(bend, eye - target),
            framed_distance,
            zoom: 1.0,
            yaw_deg,
            pitch_deg,
            fov_y_deg,
        }
    }

    /// The camera for a world with this bend.
    pub fn camera(&self, bend: f64) -> Camera3 {
        let (axes, fov_y_deg) = (self.axes(), self.fov_y_deg);
        let sight = axes.z_axis * self.distance();
        let target = self.target + Style::bend_offset(bend, sight);
        Camera3::LookAt { eye: target + sight, target, up: axes.y_axis, fov_y_deg }
    }

    /// The same camera as settings, to about a millionth of the picture so that the numbers are short.
    pub fn settings(&self, bend: f64) -> Camera3Settings {
        let target = self.target + Style::bend_offset(bend, self.axes().z_axis * self.distance());
        let height = self.height();
        Camera3Settings {
            orbit: Some(DVec2::new(self.yaw_deg % 360.0, self.pitch_deg).map(|angle| rounded(angle, 100.0))),
            zoom: None,
            fov: Some(rounded(self.fov_y_deg, self.fov_y_deg)),
            target: Some(target.map(|part| rounded(part, height))),
            distance: Some(rounded(self.distance(), self.distance())),
        }
    }

    /// Right, up and back.
    pub fn axes(&self) -> DMat3 {
        DMat3::from_rotation_y(self.yaw_deg.to_radians())
            * DMat3::from_rotation_x(-self.pitch_deg.to_radians())
    }

    /// The scene follows the pointer, so the camera goes the other way.
    pub fn turn(&mut self, drag_deg: DVec2) {
        self.yaw_deg -= drag_deg.x;
        self.pitch_deg = (self.pitch_deg + drag_deg.y).clamp(-90.0, 90.0);
    }

    /// By a drag measured in heights of the picture.
    pub fn pan(&mut self, drag: DVec2) {
        self.target += self.axes() * DVec3::new(-drag.x, drag.y, 0.0) * self.height();
    }

    /// Moves toward the target, so that it looks larger by this factor.
    pub fn zoom(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(MOST_ZOOM.recip(), MOST_ZOOM);
    }

    fn distance(&self) -> f64 {
        self.framed_distance / self.zoom
    }

    /// Of the picture, at the target.
    fn height(&self) -> f64 {
        2.0 * self.distance() * (0.5 * self.fov_y_deg).to_radians().tan()
    }
}

/// To the decimal place of about a millionth of `scale`.
pub(super) fn rounded(value: f64, scale: f64) -> f64 {
    let place = scale.log10().round() as i32 - 6;
    // Only decimal text gives the number that prints shortest. Adding zero turns −0 into 0.
    format!("{:.0}e{place}", value / 10f64.powi(place)).parse().unwrap_or(value) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGET: DVec3 = DVec3::new(5.0, -2.0, 1.0);

    #[test]
    fn gives_back_the_camera_that_it_was_made_of() {
        let camera = Camera3::orbit(TARGET, 7.0, 200.0, -40.0);
        let [given, kept] =
            [camera, Orbit::of(camera, 0.03).camera(0.03)].map(|camera| camera.clip_from_world(1.0, true));
        assert!(given.unwrap().abs_diff_eq(kept.unwrap(), 1e-12));
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer() {
        let mut orbit = Orbit::of(Camera3::orbit(TARGET, 7.0, 30.0, 20.0), 0.0);
        orbit.zoom(3.0);
        orbit.pan(DVec2::new(0.25, 0.1));
        let ndc = orbit.camera(0.0).clip_from_world(1.0, true).unwrap().project_point3(TARGET);
        assert!(ndc.truncate().abs_diff_eq(DVec2::new(0.5, -0.2), 1e-12), "{ndc}");
    }
}
