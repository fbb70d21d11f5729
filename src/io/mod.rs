//! Bytes to and from meshes, images and settings, one module a format.

#[cfg(feature = "export")]
mod film;
mod png;
mod read;
#[cfg(feature = "shot")]
mod scene_file;
mod write;

#[cfg(feature = "export")]
pub use self::film::Film;
#[cfg(feature = "export")]
pub(crate) use self::film::{FilmFormat, Numbered};
pub use self::png::write_png;
pub use self::read::{
    Array, Buffer, Counts, Files, Format, GridInfo, Input, Model, Paths, ReadOptions, natural_order,
    read_grid, read_input, read_model, read_model_from,
};
#[cfg(feature = "shot")]
pub(crate) use self::read::{files, read_positions, revalue};
#[cfg(feature = "shot")]
pub use self::scene_file::SceneFile;
#[cfg(feature = "export")]
pub use self::write::Output;
#[cfg(feature = "export")]
pub(crate) use self::write::write_collection;
#[cfg(feature = "shot")]
pub(crate) use self::write::write_drawing;
#[cfg(feature = "shot")]
pub(crate) use self::write::write_grid;
#[cfg(feature = "shot")]
pub use self::write::{Captions, write_svg};
pub use self::write::{MeshFormat, write_4off, write_colored, write_mesh3, write_table, write_vtu};
