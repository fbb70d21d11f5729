//! Turning the whole scene about its middle, by turning the 4D camera's basis the other way. That leaves the
//! instances to their own animation, and costs the same for any scene.

use glam::DVec4;

use super::Shot;
use crate::error::Result;
use crate::math::{Camera4, Euler4};
use crate::scene::{Scene, Show};

/// What a turn of the whole scene starts from.
#[derive(Debug)]
pub(super) struct Turntable {
    /// The hyperplane's camera.
    unturned: Camera4,
    /// The centre of turning.
    pub center: DVec4,
    /// The centre and radius of a ball that holds the scene at all times.
    pub sphere: (DVec4, f64),
    /// The room that the animation needs, if it is not the scene as it stands.
    pub envelope: Option<Scene>,
}

impl Turntable {
    pub fn of(shot: &Shot) -> Result<Self> {
        let settings = &shot.file.settings.camera4;
        let unturned = settings.camera()?.with_projection(shot.hyperplane.camera.projection());
        let envelope = shot.animation.turns().then(|| shot.animation.envelope(&shot.scene)).transpose()?;
        let sphere = shot.sphere_around(envelope.as_ref().unwrap_or(&shot.scene));
        Ok(Self {
            unturned,
            center: settings.fitted(unturned, sphere, Show::Both)?.center(),
            sphere,
            envelope,
        })
    }

    /// The centre of turning in the hyperplane's coordinates, which no turn changes.
    pub fn pivot(&self) -> DVec4 {
        self.unturned.basis() * (self.center - self.unturned.center())
    }

    /// The hyperplane's camera after a turn.
    pub fn camera(&self, turn: Euler4) -> Result<Camera4> {
        if turn == Euler4::IDENTITY {
            return Ok(self.unturned);
        }
        let axes = (turn.to_matrix() * self.unturned.basis()).transpose();
        let turned = Camera4::look_at(axes.w_axis, DVec4::ZERO, axes.y_axis, axes.z_axis)?;
        let center = self.center - turned.basis().transpose() * self.pivot();
        turned.with_projection(self.unturned.projection()).moved_to(center, self.unturned.distance())
    }
}

impl Shot {
    pub(super) fn apply_turn(&mut self) -> Result<()> {
        if let Some(turn) = self.file.settings.camera4.turn {
            self.hyperplane.camera = Turntable::of(self)?.camera(turn)?;
            self.frame.camera4 = self.hyperplane.camera;
        }
        Ok(())
    }
}
