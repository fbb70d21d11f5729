//! Files in and out, one module a format.

mod colorbar;
mod film;
mod png;
mod read;
mod scene_file;
mod svg;
mod write;

pub use self::colorbar::ColorBar;
pub use self::film::{Film, Numbered};
pub use self::png::write_png;
pub use self::svg::{Captions, MAX_SVG_MARKS, write_svg};
pub use read::*;
pub use scene_file::*;
pub use write::*;
