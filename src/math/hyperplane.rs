//! The cutting hyperplane, and the rule for vertices that lie on it.

use glam::DVec4;

use super::Camera4;

/// The hyperplane w = `at` in a camera's view coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hyperplane {
    /// Gives the hyperplane its direction and a section its x, y and z.
    pub camera: Camera4,
    /// Measured from the camera's centre toward its eye.
    pub at: f64,
}

impl Hyperplane {
    /// In the passes, a vertex is on the hyperplane if it is nearer than this share of the mesh's reach along
    /// the normal plus the hyperplane's distance from the mesh's middle. That is the rounding of an f32 height.
    pub const TIE_BAND: f64 = 4.0 * f32::EPSILON as f64;

    /// A world point's view x, y and z, with its height above the hyperplane as w.
    pub(crate) fn locate(&self, point: DVec4) -> DVec4 {
        self.camera.basis() * (point - self.camera.center()) - DVec4::W * self.at
    }
}

/// Decides which side of the hyperplane a posed mesh's vertices are on.
///
/// A vertex on the hyperplane counts as lying on the side away from the mean of the vertices, so a
/// section is the limit approached from the middle and both end cells of a tesseract show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ties {
    /// Heights within this of zero are zero.
    pub band: f64,
    /// A vertex is above if its height exceeds this: either edge of the band.
    pub threshold: f64,
}

impl Ties {
    pub fn new(band: f64, height_of_mean: f64) -> Self {
        Self { band, threshold: if height_of_mean > band { band } else { -band } }
    }
}
