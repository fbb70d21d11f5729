//! What the pointer's moves are worth, the same in every host.

use glam::DVec2;

use super::Explorer;
use crate::error::Result;

const DRAG_DEG_PER_POINT: f64 = 0.3;
/// Scrolling this far doubles the zoom.
const DOUBLING_POINTS: f64 = 400.0;

/// A move of the pointer. Lengths are in points, which are CSS pixels on the web, rightward and downward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A drag that turns the 3D camera about its target.
    Orbit(DVec2),
    /// A drag that turns the scene in W.
    Turn(DVec2),
    /// A drag that moves the 3D camera sideways, in a picture of this height.
    Pan(DVec2, f64),
    /// Scrolling, which zooms in as the content would move down.
    Scroll(f64),
    /// A pinch, by the factor that it magnifies.
    Zoom(f64),
}

impl Explorer {
    /// Follows a gesture. The shot shows it from the next [`advance`](Self::advance) on.
    pub fn follow(&mut self, gesture: Gesture) -> Result<()> {
        match gesture {
            Gesture::Orbit(drag) => self.orbit.turn(drag * DRAG_DEG_PER_POINT),
            Gesture::Turn(drag) => self.turn_into_w(drag * DRAG_DEG_PER_POINT)?,
            Gesture::Pan(drag, height) => self.orbit.pan(drag / height),
            Gesture::Scroll(points) => self.orbit.zoom((points / DOUBLING_POINTS).exp2()),
            Gesture::Zoom(factor) => self.orbit.zoom(factor),
        }
        Ok(())
    }
}
