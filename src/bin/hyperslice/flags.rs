//! The arguments that every subcommand that draws or cuts has in common.

use std::path::Path;

use hyperslice::io::settings::{Setting, Settings};
use hyperslice::io::{SceneFile, Shot};
use hyperslice::{Backend, Headless, Result};

use crate::console;

/// The help for `INPUT`, which each subcommand declares itself since some can do without.
pub const INPUT: &str = "A mesh file, a .toml scene, a shape such as tesseract, or - for standard input";

#[derive(clap::Args)]
pub struct Flags {
    /// auto (a hardware GPU, else the fastest path that can draw what is asked), gpu or cpu
    #[arg(long, value_name = "PATH", default_value = "auto", value_parser = Backend::parse)]
    pub backend: Backend,
    #[command(flatten)]
    pub settings: Settings,
}

impl Flags {
    /// The input with the flags in place of its own settings. This is quick: no mesh is read yet.
    pub fn open(&self, input: &Path) -> Result<SceneFile> {
        Ok(SceneFile::open(input)?.with(&self.settings))
    }

    /// The path that `--backend` chooses.
    pub fn headless(&self) -> Result<Headless> {
        Headless::new(self.backend)
    }
}

/// Reads and frames a scene, at the moment that `--time` gives, and prints its warnings.
pub fn load(file: &SceneFile) -> Result<Shot> {
    file.load().inspect(|shot| console::warn(&shot.warnings))
}

/// The same for an export, whose coordinates framing must not move.
pub fn load_unframed(file: &SceneFile) -> Result<Shot> {
    file.load_unframed().inspect(|shot| console::warn(&shot.warnings))
}

/// Whether a file's name ends in an extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
