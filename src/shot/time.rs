//! From the settings of time to an animation and the frames of its film.

use std::ops::Range;

use crate::animation::{Animation, Ease, Sweep, check_period};
use crate::error::{Result, ensure};
use crate::math::Camera4;
use crate::scene::Scene;
use crate::settings::{AnimationSettings, Settings, SweepRange};

/// The length of a sweep, or of a film, that was given none.
pub(super) const USUAL_LENGTH_S: f64 = 8.0;

impl Settings {
    /// All that does not depend on the meshes.
    pub(super) fn animation(&self) -> Result<Animation> {
        let picture = &self.picture;
        let ease = |from| Ease { from: picture.coefficient(from), to: picture.style().bend, start_s: 0.0 };
        Ok(Animation {
            rhythm: self.animation.rhythm.clone().unwrap_or_default(),
            lap_s: picture.trail.map(|seconds| check_period("the trail", seconds)).transpose()?,
            bend: self.animation.bend_from.map(ease),
            sweeps_evenly: self.animation.sweep_ease == Some(false),
            ..Animation::default()
        })
    }
}

impl AnimationSettings {
    /// Frames a second.
    pub fn frame_rate(&self) -> Result<f64> {
        let fps = self.fps.unwrap_or(30.0);
        ensure!(fps > 0.0 && fps.is_finite(), Invalid, "{fps} frames a second is not a positive number");
        Ok(fps)
    }

    /// The frames of a film.
    pub fn frame_range(&self) -> Result<Range<u32>> {
        let length_s = self.r#loop.or(self.sweep_period).unwrap_or(USUAL_LENGTH_S);
        let whole = 0..(length_s * self.frame_rate()?).round().max(1.0) as u32;
        Ok(self.frames.clone().unwrap_or(whole))
    }

    /// The time of a frame, in seconds.
    pub fn time_of(&self, frame: u32) -> Result<f64> {
        Ok(self.time.unwrap_or_default() + f64::from(frame) / self.frame_rate()?)
    }

    pub(super) fn sweep(&self, motion: &Animation, scene: &Scene, camera: &Camera4) -> Result<Option<Sweep>> {
        // Even steps that are counted from the start reach the far end with the last.
        let counted =
            self.frames.as_ref().filter(|frames| motion.sweeps_evenly && frames.start == 0 && frames.end > 1);
        let fps = self.frame_rate()?;
        let usual_s = counted.map_or(USUAL_LENGTH_S, |frames| 2.0 * f64::from(frames.end - 1) / fps);
        let period_s = check_period("a sweep", self.sweep_period.or(self.r#loop).unwrap_or(usual_s))?;
        let [from, to] = match self.sweep {
            None => return Ok(None),
            Some(SweepRange::Between(from, to)) => [from, to],
            Some(SweepRange::All) if motion.turns() => {
                motion.envelope(scene)?.w_range(camera).unwrap_or_default()
            }
            Some(SweepRange::All) => scene.w_range(camera).unwrap_or_default(),
        };
        Ok(Some(Sweep { from, to, period_s }))
    }
}
