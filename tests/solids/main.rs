//! Exact sections against closed forms, and the files that they are written to.

mod closed_forms;
mod joins;
mod kinds;
mod levels;
mod measure;
mod output;
mod properties;
mod ranks;
mod volumes;
mod writers;
