//! A clock that speeds up and slows down.

use std::f64::consts::TAU;

use super::{check_period, cycle_angle};
use crate::error::{Result, ensure};

/// Warps `s` seconds to `s + Σ amplitude · sin(2πk(s − shift) / period)`, for harmonics k = 1, 2 and so on.
/// The default leaves time as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Rhythm {
    period_s: f64,
    harmonics: Vec<Harmonic>,
}

/// One sine of a [`Rhythm`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Harmonic {
    /// The most by which it puts the clock ahead or behind.
    pub amplitude_s: f64,
    /// When it makes the clock fastest.
    pub shift_s: f64,
}

impl Rhythm {
    const MAX_HARMONICS: usize = 32;

    /// Fails if the clock would ever run backwards, or there are more than 32 harmonics.
    pub fn new(period_s: f64, harmonics: Vec<Harmonic>) -> Result<Self> {
        let (count, most) = (harmonics.len(), Self::MAX_HARMONICS);
        ensure!(count <= most, TooLarge, "the rhythm has {count} harmonics; the limit is {most}");
        ensure!(
            harmonics.iter().all(|harmonic| (harmonic.amplitude_s + harmonic.shift_s).is_finite()),
            Invalid,
            "a rhythm's amplitudes and shifts must be finite"
        );
        let rhythm = Self { period_s: check_period("a rhythm", period_s)?, harmonics };
        let (seconds, speed) = rhythm.slowest();
        ensure!(
            speed >= 0.0,
            Invalid,
            "the rhythm would run the clock backwards: at {seconds:.2} s its speed is {speed:.3}; use smaller \
             amplitudes"
        );
        Ok(rhythm)
    }

    /// The warped time.
    pub fn clock(&self, seconds: f64) -> f64 {
        seconds + self.terms(seconds).map(|(amplitude_s, _, angle)| amplitude_s * angle.sin()).sum::<f64>()
    }

    /// The seconds after which the rhythm repeats.
    pub fn period_s(&self) -> f64 {
        self.period_s
    }

    /// The first has the rhythm's own period.
    pub fn harmonics(&self) -> &[Harmonic] {
        &self.harmonics
    }

    /// The same speeds, spread over another period.
    pub(super) fn stretched_to(&self, period_s: f64) -> Self {
        let factor = period_s / self.period_s;
        let stretch = |harmonic: &Harmonic| Harmonic {
            amplitude_s: harmonic.amplitude_s * factor,
            shift_s: harmonic.shift_s * factor,
        };
        Self { period_s, harmonics: self.harmonics.iter().map(stretch).collect() }
    }

    /// When the clock is slowest, and its speed then. So many samples of the shortest wave miss the true
    /// minimum by a few millionths of the swing.
    fn slowest(&self) -> (f64, f64) {
        let samples = 1024 * self.harmonics.len();
        let speed = |seconds| {
            let pull =
                |(amplitude_s, period_s, angle): (f64, f64, f64)| amplitude_s * TAU / period_s * angle.cos();
            1.0 + self.terms(seconds).map(pull).sum::<f64>()
        };
        let times = (0..samples).map(|sample| self.period_s * (sample as f64 / samples as f64));
        times
            .map(|seconds| (seconds, speed(seconds)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((0.0, 1.0))
    }

    /// Each harmonic's amplitude, period and angle.
    fn terms(&self, seconds: f64) -> impl Iterator<Item = (f64, f64, f64)> {
        self.harmonics.iter().zip(1u32..).map(move |(harmonic, number)| {
            let period_s = self.period_s / f64::from(number);
            (harmonic.amplitude_s, period_s, cycle_angle(seconds - harmonic.shift_s, period_s))
        })
    }
}

impl Default for Rhythm {
    fn default() -> Self {
        Self { period_s: 1.0, harmonics: Vec::new() }
    }
}
