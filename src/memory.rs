//! Refuses work that would not fit in memory, before it allocates.
//!
//! A failed allocation aborts the process, and Linux grants more than it has and later kills the process
//! that uses it. So large work states its peak first.

use std::fmt::Display;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Result, ensure};

/// Asking the system takes about as long as touching a megabyte, so less than this is taken to fit.
const SMALL: f64 = (16 << 20) as f64;
/// Left over for the stacks of threads and for all that is small.
const MARGIN: f64 = (64 << 20) as f64;

/// The bytes that `count` values take. Sizes are f64, which no product of parameters overflows.
pub(crate) fn bytes_of<T>(count: usize) -> f64 {
    size_of::<T>() as f64 * count as f64
}

/// [`Error::TooLarge`](crate::Error::TooLarge), beginning with `work`, unless `bytes` more can be had.
pub(crate) fn ensure_room(bytes: f64, work: impl Display) -> Result<()> {
    if bytes < SMALL {
        return Ok(());
    }
    let needed = readable(bytes);
    if let Some(free) = free_bytes() {
        let free = (free as f64 - MARGIN).max(0.0);
        ensure!(bytes <= free, TooLarge, "{work} would need {needed} of memory; {} is free", readable(free));
    }
    // Address space that is never touched costs nothing. This meets `ulimit -v` and 32-bit targets.
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact((bytes + MARGIN) as usize).is_ok();
    std::hint::black_box(trial);
    ensure!(granted, TooLarge, "{work} would need {needed} of memory, more than this process may still take");
    Ok(())
}

/// What both the machine and this process's control group have left, where the system tells.
fn free_bytes() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    // A group's own free memory leaves out the cached files that it would give up.
    let in_group = system.process(pid).and_then(|process| process.cgroup_limits());
    let in_group = in_group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    Some(in_group.min(system.available_memory() + system.free_swap()))
}

/// Rounds up, so that a size just past a limit does not print as the limit.
pub(crate) fn readable(bytes: f64) -> String {
    match bytes / f64::from(1 << 30) {
        gib @ ..1.0 => format!("{} MiB", (gib * 1024.0).ceil()),
        gib @ ..1e6 => format!("{:.1} GiB", (gib * 10.0).ceil() / 10.0),
        gib => format!("{gib:.1e} GiB"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_any_machine_has_is_refused_with_its_size() {
        let refusal = ensure_room(2f64.powi(49), "the work").unwrap_err().to_string();
        assert!(refusal.starts_with("the work would need 524288.0 GiB of memory"), "{refusal}");
        assert!(ensure_room(2.0 * SMALL, "the work").is_ok());
    }
}
