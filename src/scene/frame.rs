//! Everything about one picture but the scene.

use std::fmt;
use std::str::FromStr;

use super::Style;
use crate::choice::choose;
use crate::error::{Error, Result, ensure};
use crate::math::{Camera3, Camera4, Hyperplane, MAX_COORDINATE, Projection};

/// What is drawn of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// The projection of its edges.
    #[default]
    Wire,
    /// Its section by the hyperplane.
    Slice,
    /// The section, with the projection as a ghost around it.
    Both,
}

impl Show {
    /// Whether the projection is drawn.
    pub fn wire(self) -> bool {
        self != Self::Slice
    }

    /// Whether the section is drawn.
    pub fn slice(self) -> bool {
        self != Self::Wire
    }
}

/// Reads `wire`, `slice`, or both with a comma between.
impl FromStr for Show {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let part = |name| choose(name, &[("wire", Self::Wire), ("slice", Self::Slice)]);
        let parts = text.split(',').map(part).collect::<Result<Vec<_>>>()?;
        Ok(if parts.iter().all(|&part| part == parts[0]) { parts[0] } else { Self::Both })
    }
}

impl fmt::Display for Show {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(["wire", "slice", "wire,slice"][*self as usize])
    }
}

/// The cameras, the hyperplane and the style of one picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// From 4D to 3D. It also gives the hyperplane its direction.
    pub camera4: Camera4,
    /// The hyperplane is w = `at` in the 4D camera's view coordinates.
    pub at: f64,
    /// From 3D to the picture.
    pub camera3: Camera3,
    /// The projection, the section, or both.
    pub show: Show,
    /// How they look.
    pub style: Style,
}

impl Frame {
    /// The hyperplane that this frame cuts with.
    pub fn hyperplane(&self) -> Hyperplane {
        Hyperplane { camera: self.camera4, at: self.at }
    }

    /// The 4D camera as it projects. A section drawn with a wireframe takes the same projection, so that
    /// the two meet; a section alone keeps its true size.
    pub(crate) fn projector(&self) -> Camera4 {
        if self.show.wire() { self.camera4 } else { self.camera4.with_projection(Projection::Parallel) }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let at = self.at;
        ensure!(
            at.abs() <= MAX_COORDINATE,
            Invalid,
            "the hyperplane's w of {at} must be finite and within ±{MAX_COORDINATE:e}"
        );
        self.style.validate()
    }
}
