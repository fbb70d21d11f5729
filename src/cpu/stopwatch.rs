//! The CPU path's stand-in for timestamp queries.

use std::time::{Duration, Instant};

/// Does nothing unless it has been started.
#[derive(Default)]
pub(crate) struct Stopwatch {
    last: Option<Instant>,
    laps: Vec<(&'static str, Duration)>,
}

impl Stopwatch {
    pub fn start(&mut self) {
        self.last = Some(Instant::now());
    }

    /// Names the time since the last lap.
    pub(super) fn lap(&mut self, label: &'static str) {
        if let Some(last) = &mut self.last {
            self.laps.push((label, std::mem::replace(last, Instant::now()).elapsed()));
        }
    }

    pub fn stop(&mut self) -> Vec<(&'static str, Duration)> {
        std::mem::take(self).laps
    }
}
