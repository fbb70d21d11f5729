//! How far long work has come. The work counts into a [`Meter`], and a host reads its [`Progress`] from
//! another thread as often as it likes, so the library needs no clock and no callback.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::error::{Error, Result};

thread_local! {
    static WATCHER: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

/// Tells what the calls inside [`watch`](Self::watch) are doing. Clones tell the same.
///
/// ```
/// let progress = hyperslice::Progress::default();
/// let hull = progress.watch(|| hyperslice::shapes::tesseract().convex_hull())?;
/// assert!(progress.current().is_none()); // Another thread would have seen the hull grow.
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    counts: Arc<Mutex<Vec<Weak<Count>>>>,
    is_cancelled: Arc<AtomicBool>,
}

/// A piece of work that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    /// What it is, such as "filling cells".
    pub name: &'static str,
    /// The steps that are done.
    pub done: u64,
    /// The steps in all, or 0 if that is not known.
    pub total: u64,
}

#[derive(Debug)]
struct Count {
    name: &'static str,
    done: AtomicU64,
    total: u64,
}

impl Progress {
    /// Runs some work on this thread, and follows it.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Progress>);
        impl Drop for Restore {
            fn drop(&mut self) {
                WATCHER.set(self.0.take());
            }
        }
        let _outer = Restore(WATCHER.replace(Some(self.clone())));
        work()
    }

    /// The outermost piece of work that is under way.
    pub fn current(&self) -> Option<Activity> {
        let count = self.counts().iter().find_map(Weak::upgrade)?;
        Some(Activity { name: count.name, done: count.done.load(Relaxed), total: count.total })
    }

    /// Makes the watched work fail with [`Error::Cancelled`]: a film or a series before its next frame, and a
    /// traced picture or a hull in a moment. It stays cancelled.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Fails if the work on this thread is cancelled. Call it between the steps of long work.
    pub fn check() -> Result<()> {
        let is_cancelled = |progress: &Self| progress.is_cancelled.load(Relaxed);
        if WATCHER.with_borrow(|watcher| watcher.as_ref().is_some_and(is_cancelled)) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    fn counts(&self) -> MutexGuard<'_, Vec<Weak<Count>>> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Counts the steps of a piece of work, which ends when the meter is dropped. Start it on the thread
/// that the host called; any thread may advance it.
#[derive(Debug)]
pub(crate) struct Meter(Option<Arc<Count>>);

impl Meter {
    /// `total` is 0 if it is not known.
    pub fn start(name: &'static str, total: u64) -> Self {
        Self(WATCHER.with_borrow(|watcher| {
            let mut counts = watcher.as_ref()?.counts();
            let count = Arc::new(Count { name, done: AtomicU64::new(0), total });
            counts.retain(|count| count.strong_count() > 0);
            counts.push(Arc::downgrade(&count));
            Some(count)
        }))
    }

    /// An atomic addition, so call it for batches of small steps.
    pub fn advance(&self, steps: u64) {
        if let Some(count) = &self.0 {
            count.done.fetch_add(steps, Relaxed);
        }
    }
}
