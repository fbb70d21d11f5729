//! The ordinary camera that looks at the 3D projection or section.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DVec3, DVec4};

use crate::error::{Result, ensure};

/// A right-handed 3D camera, in the coordinates that the 4D projection gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Camera3 {
    /// A perspective that fits any picture's shape. It sees from a hundredth of the way to its target
    /// out to infinity.
    LookAt {
        /// Where the camera is.
        eye: DVec3,
        /// What lies in the middle of the picture.
        target: DVec3,
        /// What is up in the picture.
        up: DVec3,
        /// The angle from the bottom of the picture to its top.
        fov_y_deg: f64,
    },
    /// A host's own view-projection matrix, with depth from 0 to 1 in the direction that the view's
    /// [`Target`](crate::Target) states.
    Matrix(DMat4),
}

impl Camera3 {
    const FOV_Y_DEG: f64 = 30.0;

    /// A Y-up camera that looks at `target` from `distance` along +Z, turned by `yaw_deg` toward +X and
    /// raised by `pitch_deg`. Its field of view is 30°.
    pub fn orbit(target: DVec3, distance: f64, yaw_deg: f64, pitch_deg: f64) -> Self {
        let turn = glam::DQuat::from_rotation_y(yaw_deg.to_radians())
            * glam::DQuat::from_rotation_x(-pitch_deg.to_radians());
        Self::LookAt {
            eye: target + turn * DVec3::Z * distance,
            target,
            up: turn * DVec3::Y,
            fov_y_deg: Self::FOV_Y_DEG,
        }
    }

    /// The view-projection matrix for a picture of this width over height. `reversed_z` chooses the
    /// direction of depth; a host's own matrix comes back as it is.
    pub fn clip_from_world(&self, aspect: f64, reversed_z: bool) -> Result<DMat4> {
        let (placement, origin) = self.about_origin(aspect, reversed_z)?;
        let matrix = placement * DMat4::from_translation(-origin);
        Ok(if reversed_z { matrix } else { FLIP_DEPTH * matrix })
    }

    /// The reversed-Z matrix for coordinates relative to a point near the camera, and that point.
    pub(crate) fn about_origin(&self, aspect: f64, host_reversed_z: bool) -> Result<(DMat4, DVec3)> {
        let (matrix, origin) = match *self {
            Self::LookAt { eye, target, up, fov_y_deg } => {
                let sight = eye - target;
                ensure!(
                    sight.normalize_or_zero().cross(up.normalize_or_zero()).length() > 1e-9,
                    Invalid,
                    "the 3D camera is degenerate: its eye is at its target, or up lies along its line of sight"
                );
                ensure!(
                    0.0 < fov_y_deg && fov_y_deg < 180.0,
                    Invalid,
                    "a field of view of {fov_y_deg}° is not between 0 and 180"
                );
                let lens = directx::perspective_infinite_reverse(
                    fov_y_deg.to_radians(),
                    aspect,
                    0.01 * sight.length(),
                );
                (lens * view::look_at_mat4(sight, DVec3::ZERO, up.normalize()), target)
            }
            Self::Matrix(matrix) => {
                let matrix = if host_reversed_z { matrix } else { FLIP_DEPTH * matrix };
                let origin = matrix.inverse().project_point3(0.5 * DVec3::Z);
                (matrix * DMat4::from_translation(origin), origin)
            }
        };
        ensure!(matrix.is_finite(), Invalid, "the 3D camera's matrix is not finite, or has no inverse");
        Ok((matrix, origin))
    }
}

/// Shows a unit tesseract whole, from a little above and to the right.
impl Default for Camera3 {
    fn default() -> Self {
        Self::orbit(DVec3::ZERO, 4.5, 24.0, 18.0)
    }
}

/// Takes depth z to 1 − z.
const FLIP_DEPTH: DMat4 = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::NEG_Z, DVec4::new(0.0, 0.0, 1.0, 1.0));
