//! Numbers that tell things apart for the life of the process.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that this process has not given out before. Later ones are greater.
pub(crate) fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
