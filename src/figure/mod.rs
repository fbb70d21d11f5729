//! Vector pictures and annotation.

pub(crate) mod annotation;
pub(crate) mod svg;

pub use annotation::Annotation;
