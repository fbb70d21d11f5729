//! How long work takes, and how often to time it.

use std::time::{Duration, Instant};

use hyperslice::Result;

/// Frames are timed until there are this many, or at least the least and the time is up.
const FRAMES: std::ops::Range<usize> = 5..101;
const PATIENCE: Duration = Duration::from_secs(1);
/// The pose turns by this much from frame to frame, so that none can reuse another.
pub const NUDGE_DEG: f64 = 0.05;

pub fn wants_more(frames: usize, start: Instant) -> bool {
    frames < FRAMES.start || (frames < FRAMES.end && start.elapsed() < PATIENCE)
}

pub fn time_ms<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| 1e3 * start.elapsed().as_secs_f64())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
