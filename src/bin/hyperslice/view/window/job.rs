//! Work on another thread, so that the window stays alive.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui::Context;
use hyperslice::{Progress, Result};

/// Quicker work is not mentioned, and the window looks this often for news of slower work.
const PATIENCE: Duration = Duration::from_millis(200);

/// Dropping it cancels the work.
pub struct Job<T> {
    what: String,
    start: Instant,
    progress: Progress,
    thread: Option<JoinHandle<Result<T>>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(what: String, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let progress = Progress::default();
        let watcher = progress.clone();
        let thread = Some(std::thread::spawn(move || watcher.watch(work)));
        Self { what, start: Instant::now(), progress, thread }
    }

    /// Takes a job out of its slot once it has a result.
    pub fn finish(slot: &mut Option<Self>, context: &Context) -> Option<Result<T>> {
        let job = slot.as_mut()?;
        context.request_repaint_after((job.start.elapsed() / 4).min(PATIENCE));
        let outcome = job.thread.take_if(|thread| thread.is_finished())?.join();
        *slot = None;
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    pub fn news(&self) -> Option<String> {
        let detail = self.progress.current().map(|activity| match activity.total {
            0 => format!(" {}", activity.name),
            total => format!(" {}, {}%", activity.name, 100 * activity.done / total),
        });
        (self.start.elapsed() > PATIENCE).then(|| format!("{}…{}", self.what, detail.unwrap_or_default()))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
