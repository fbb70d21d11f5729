//! A progress bar on a terminal, for whatever work takes more than a moment.

use std::io::IsTerminal;
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use hyperslice::{Activity, Progress};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Nothing shows until the command has run for this long.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);

static TERMINAL: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Runs the command's work, with a bar for what the library reports.
pub fn showing<T>(work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (progress, start) = (&Progress::default(), Instant::now());
    std::thread::scope(|scope| {
        let (_working, worker) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut shown: Option<(Activity, ProgressBar)> = None;
            while worker.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                let activity = progress.current().filter(|_| start.elapsed() > PATIENCE);
                shown.take_if(|(old, _)| {
                    activity.is_none_or(|new| (new.name, new.total) != (old.name, old.total))
                });
                if let Some(activity) = activity {
                    let (_, bar) = shown.get_or_insert_with(|| (activity, bar(activity)));
                    bar.set_position(activity.done);
                    bar.tick();
                }
            }
        });
        progress.watch(work)
    })
}

/// Lets `write` put a line above the bar.
pub fn above<T>(write: impl FnOnce() -> T) -> T {
    TERMINAL.suspend(write)
}

fn bar(Activity { name, total, .. }: Activity) -> ProgressBar {
    let template =
        if total > 0 { "{msg} {wide_bar} {percent}%, {eta} left" } else { "{msg} {spinner} {elapsed}" };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    TERMINAL.add(
        ProgressBar::new(total).with_style(style).with_message(name).with_finish(ProgressFinish::AndClear),
    )
}
