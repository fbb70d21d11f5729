//! Vector pictures and annotation.

mod colorbar;
mod svg;

pub use colorbar::ColorBar;
pub use svg::{Captions, write_svg};
