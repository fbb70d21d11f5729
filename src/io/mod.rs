//! Files in and out, one module a format.

mod film;
mod png;
mod read;
mod scene_file;
mod write;

pub use self::film::{Film, Numbered};
pub use self::png::write_png;
pub use read::*;
pub use scene_file::*;
pub use write::*;
