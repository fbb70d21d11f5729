//! Files in and out, one module a format.

mod png;
mod read;
mod write;

pub use self::png::write_png;
pub use read::*;
pub use write::*;
