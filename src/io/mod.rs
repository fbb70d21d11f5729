//! Files in and out, one module a format.

mod film;
mod png;
mod read;
mod write;

pub use self::film::{Film, Numbered};
pub use self::png::write_png;
pub use self::read::{Counts, Format, Input, Model, ReadOptions, read_input, read_model, read_model_from};
pub use self::write::{MeshFormat, Output, write_4off, write_mesh3, write_vtu};
pub use crate::figure::ColorBar;
pub use crate::figure::{Captions, write_svg};
pub use crate::shot::{SceneFile, Shot, Source};

/// The keys of a [`SceneFile`], which are also the command's flags.
pub mod settings {
    pub use crate::shot::{
        AnimationSettings, Bend, Camera3Settings, Camera4Settings, InstanceSettings, MeshSettings,
        NdimSettings, PictureSettings, Setting, Settings, SweepRange, TraceSettings,
    };
}
