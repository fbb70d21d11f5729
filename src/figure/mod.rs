//! Vector pictures and annotation.

mod colorbar;
pub(crate) mod svg;

pub use colorbar::ColorBar;
