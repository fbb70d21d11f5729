//! Exact sections against closed forms, and the files that they are written to.

mod closed_forms;
mod joins;
mod kinds;
mod level_sets;
mod levels;
mod measure;
#[cfg(all(target_os = "linux", feature = "cli"))]
mod memory;
mod output;
mod pictures;
mod properties;
mod ranks;
mod stretched;
mod volumes;
mod writers;
