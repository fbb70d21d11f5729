//! Colour bars, legends, axes, rosettes and captions. A [`Layout`] turns them into marks, which `paint` and the
//! writer of SVG both draw.

mod axes;
mod font;
mod guide;
mod layout;
mod marks;
mod paint;
mod rosette;
mod ticks;
mod unhinted;

pub(crate) use self::axes::{Axis, AxisBox};
pub(crate) use self::guide::Guide;
pub(crate) use self::layout::Layout;
pub use self::marks::Annotation;
pub(crate) use self::marks::{Mark, Text};
pub(crate) use self::paint::is_bare;
pub(crate) use self::rosette::Arrow;
