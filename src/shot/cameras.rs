//! From the settings of the cameras to cameras that frame a scene.

use glam::{DVec2, DVec3, DVec4};

use crate::error::{Result, ensure};
use crate::math::{Camera3, Camera4};
use crate::scene::{Show, Style};
use crate::settings::{Camera3Settings, Camera4Settings};

impl Camera4Settings {
    /// The camera in whose coordinates `at` and exported sections are measured.
    pub(super) fn camera(&self) -> Result<Camera4> {
        let (up, over) = (self.up.unwrap_or(DVec4::Y), self.over.unwrap_or(DVec4::Z));
        let center = self.center.unwrap_or_default();
        let camera = match self.eye {
            Some(eye) => Camera4::look_at(eye, center, up, over)?,
            // Adding W to a centre as large as a time stamp could change nothing.
            None => Camera4::look_at(DVec4::W, DVec4::ZERO, up, over)?.moved_to(center, 1.0)?,
        };
        Ok(camera.with_projection(self.projection.unwrap_or_default()))
    }

    /// The camera of pictures: the hyperplane's, moved to wherever the settings leave open, to see a sphere.
    pub(super) fn fitted(
        &self,
        camera: Camera4,
        (middle, radius): (DVec4, f64),
        show: Show,
    ) -> Result<Camera4> {
        if self.eye.is_some() {
            return Ok(camera);
        }
        let (toward_eye, offset) = (camera.basis().row(3), middle - camera.center());
        let (center, distance) = match self.center {
            Some(center) => (center, 3.0 * (offset.length() + radius)),
            None if show.wire() => (middle, 3.0 * radius),
            // A section alone is not projected. Staying put along w keeps every digit of `at`.
            None => (middle - toward_eye * toward_eye.dot(offset), 3.0 * radius),
        };
        camera.moved_to(center, if distance > 0.0 { distance } else { 1.0 })
    }
}

impl Camera3Settings {
    /// The camera's direction and lens. It has yet to be fitted.
    pub(super) fn camera(&self) -> Result<Camera3> {
        for (name, value) in [("zoom", self.zoom), ("distance", self.distance)] {
            let value = value.unwrap_or(1.0);
            ensure!(value > 0.0, Invalid, "the 3D camera's {name} is {value}; it must be positive");
        }
        let turned = |DVec2 { x: yaw, y: pitch }| Camera3::orbit(DVec3::ZERO, 1.0, yaw, pitch);
        let mut camera = self.orbit.map_or_else(Camera3::default, turned);
        if let (Camera3::LookAt { fov_y_deg, .. }, Some(fov)) = (&mut camera, self.fov) {
            *fov_y_deg = fov;
        }
        Ok(camera)
    }

    /// The camera, if the settings leave nothing to fit. It is then the same for a picture of any shape.
    pub(super) fn placed(&self) -> Option<Camera3> {
        let DVec2 { x: yaw, y: pitch } = self.orbit?;
        let camera = Camera3::orbit(self.target?, self.distance?, yaw, pitch);
        let Camera3::LookAt { eye, target, up, .. } = camera else { return None };
        Some(Camera3::LookAt { eye, target, up, fov_y_deg: self.zoomed(self.fov?) })
    }

    /// A longer lens rather than a step closer, which could end inside the scene.
    fn zoomed(&self, fov_deg: f64) -> f64 {
        self.zoom
            .map_or(fov_deg, |zoom| 2.0 * ((0.5 * fov_deg).to_radians().tan() / zoom).atan().to_degrees())
    }

    /// A fitted camera, with what the settings say in place of what fitting found.
    pub(super) fn adjusted(&self, fitted: Camera3, bend: f64) -> Camera3 {
        if let Some(placed) = self.placed() {
            return placed;
        }
        let Camera3::LookAt { eye, target, up, fov_y_deg } = fitted else { return fitted };
        let sight = self.distance.map_or(eye - target, |distance| (eye - target).normalize() * distance);
        // From another distance, bending lowers the scene by another amount.
        let drop = Style::bend_offset(bend, sight) - Style::bend_offset(bend, eye - target);
        let target = self.target.unwrap_or(target + drop);
        Camera3::LookAt { eye: target + sight, target, up, fov_y_deg: self.zoomed(fov_y_deg) }
    }
}
