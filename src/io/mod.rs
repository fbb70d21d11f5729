//! Files in and out, one module a format.

mod read;
mod write;

pub use read::*;
pub use write::*;
