//! Bytes to and from meshes, images and settings, one module a format.

mod film;
mod png;
mod read;
mod scene_file;
mod write;

pub use self::film::Film;
pub(crate) use self::film::{FilmFormat, Numbered};
pub use self::png::write_png;
pub use self::read::{Counts, Format, Input, Model, ReadOptions, read_input, read_model, read_model_from};
pub use self::scene_file::SceneFile;
pub use self::write::{Captions, MeshFormat, Output, write_4off, write_mesh3, write_svg, write_vtu};
