//! Motion as plain data. Every pose is a pure function of absolute seconds, never of the frame before,
//! so any frame rate, and any frame drawn alone, gives the same picture.

mod bend;
mod envelope;
mod rhythm;
#[cfg(feature = "physics")]
mod simulation;
mod spin;
mod tour;

use std::f64::consts::TAU;

pub use self::bend::{Ease, Space};
pub use self::rhythm::{Harmonic, Rhythm};
#[cfg(feature = "physics")]
pub use self::simulation::Simulation;
pub use self::spin::{Anchor, Spin};
pub use self::tour::{SpinN, Tour};
use crate::error::{Result, ensure};
use crate::math::Plane;
use crate::scene::{Frame, InstanceId, MeshId, Scene};

/// What changes in a scene and its frame as time passes. The default changes nothing.
///
/// ```
/// use hyperslice::animation::{Animation, Spin};
/// use hyperslice::{Frame, Scene, Transform4, shapes};
///
/// let (mut scene, tesseract) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
/// let spin = Spin { rate: "xw=10".parse()?, ..Spin::default() };
/// let animation = Animation { spins: vec![(tesseract, spin)], ..Animation::default() };
/// animation.apply(4.5, &mut scene, &mut Frame::default())?;
/// assert_eq!(scene.instance(tesseract)?.transform.rotation.xw, 45.0);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// Each turns one instance.
    pub spins: Vec<(InstanceId, Spin)>,
    /// Each sets the descent of one N-dimensional mesh.
    pub spins_n: Vec<(MeshId, SpinN)>,
    /// Moves the instances that are rigid bodies.
    #[cfg(feature = "physics")]
    pub simulation: Option<Simulation>,
    /// Sets the frame's `at`.
    pub sweep: Option<Sweep>,
    /// Whether the sweep keeps one speed, and does not slow down at its ends.
    pub sweeps_evenly: bool,
    /// Warps the clock of the spins and the sweep.
    pub rhythm: Rhythm,
    /// Moves the frame's trail, if it has one, over all the edges once in this many seconds.
    pub lap_s: Option<f64>,
    /// Sets the frame's world bending.
    pub bend: Option<Ease>,
}

/// The hyperplane's journey there and back, slowing at both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Where it is at time zero.
    pub from: f64,
    /// Where it is half a period later.
    pub to: f64,
    /// The seconds for both ways.
    pub period_s: f64,
}

impl Sweep {
    /// Where the hyperplane is.
    pub fn at(&self, seconds: f64) -> f64 {
        let share = 0.5 - 0.5 * cycle_angle(seconds, self.period_s).cos();
        self.from + (self.to - self.from) * share
    }

    fn evenly_at(&self, seconds: f64) -> f64 {
        let share = 1.0 - (2.0 * seconds.rem_euclid(self.period_s) / self.period_s - 1.0).abs();
        self.from * (1.0 - share) + self.to * share
    }
}

impl Animation {
    /// Puts a scene and its frame as they are at a time.
    pub fn apply(&self, seconds: f64, scene: &mut Scene, frame: &mut Frame) -> Result<()> {
        ensure!(seconds.is_finite(), Invalid, "a time of {seconds} seconds is not finite");
        let clock = self.rhythm.clock(seconds);
        for (id, spin) in &self.spins {
            scene.set_transform(*id, spin.pose(clock, scene.instance(*id)?.transform)?)?;
        }
        for (id, spin) in &self.spins_n {
            scene.set_descent(*id, &spin.descent(clock)?)?;
        }
        #[cfg(feature = "physics")]
        if let Some(simulation) = &self.simulation {
            simulation.apply(clock, scene)?;
        }
        if let Some(sweep) = self.sweep {
            frame.at = if self.sweeps_evenly { sweep.evenly_at(clock) } else { sweep.at(clock) };
        }
        if let (Some(trail), Some(lap_s)) = (&mut frame.style.trail, self.lap_s) {
            trail.laps = seconds / lap_s;
        }
        if let Some(bend) = self.bend {
            frame.style.bend = bend.value(seconds);
        }
        Ok(())
    }

    /// The nearest animation that repeats exactly after `length_s` seconds: each turn, sweep, lap and
    /// rhythm is made to fit a whole number of times, and at least once.
    ///
    /// Fails for a simulation, and if the bend changes, which it does only once.
    pub fn looped(mut self, length_s: f64) -> Result<Self> {
        check_period("a loop", length_s)?;
        ensure!(
            self.bend.is_none_or(|bend| bend.from == bend.to),
            Invalid,
            "a bend that eases in never comes back, so it cannot be part of a loop"
        );
        ensure!(
            !self.is_simulated(),
            Invalid,
            "a simulation never comes back, so it cannot be part of a loop"
        );
        let fitted =
            |period_s: f64| period_s.signum() * length_s / (length_s / period_s.abs()).round().max(1.0);
        let fit_rate = |rate: &mut f64| {
            if *rate != 0.0 {
                *rate = 360.0 / fitted(360.0 / *rate);
            }
        };
        for (_, Spin { rate, .. }) in &mut self.spins {
            Plane::ALL.into_iter().for_each(|plane| fit_rate(&mut rate[plane]));
        }
        for (_, SpinN { rates, tour, .. }) in &mut self.spins_n {
            rates.iter_mut().for_each(fit_rate);
            tour.iter_mut().for_each(|tour| tour.period_s = Some(length_s));
        }
        self.sweep = self.sweep.map(|sweep| Sweep { period_s: fitted(sweep.period_s), ..sweep });
        self.lap_s = self.lap_s.map(fitted);
        self.rhythm = self.rhythm.stretched_to(fitted(self.rhythm.period_s()));
        Ok(self)
    }

    pub(crate) fn is_simulated(&self) -> bool {
        cfg_select! {
            feature = "physics" => self.simulation.is_some(),
            _ => false,
        }
    }

    /// Whether any instance turns or moves as time passes.
    pub fn turns(&self) -> bool {
        self.is_simulated()
            || self.spins.iter().any(|(_, spin)| spin.turns())
            || self.spins_n.iter().any(|(_, spin)| spin.turns())
    }
}

pub(crate) fn check_period(name: &str, seconds: f64) -> Result<f64> {
    ensure!(
        seconds > 0.0 && seconds.is_finite(),
        Invalid,
        "{name} needs a positive time, not {seconds} seconds"
    );
    Ok(seconds)
}

/// How far round a cycle a time is, in radians. Whole periods are dropped first, which is exact.
fn cycle_angle(seconds: f64, period_s: f64) -> f64 {
    TAU * (seconds % period_s) / period_s
}
