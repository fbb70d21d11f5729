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
pub use self::read::{Counts, Format, Model, ReadOptions, read_model, read_model_from};
pub use self::scene_file::{SceneFile, Shot, Source};
pub use self::svg::{Captions, write_svg};
pub use self::write::{MeshFormat, Output, write_4off, write_mesh3, write_vtu};

/// The keys of a [`SceneFile`], which are also the command's flags.
pub mod settings {
    pub use super::scene_file::{
        AnimationSettings, Bend, Camera3Settings, Camera4Settings, InstanceSettings, MeshSettings,
        NdimSettings, PictureSettings, Setting, Settings, SweepRange, TraceSettings,
    };
}
