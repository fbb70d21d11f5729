//! `hyperslice view`: a window, and a host like any other.

#[cfg(feature = "viewer")]
mod window;

use std::path::PathBuf;

use hyperslice::settings::Task;
use hyperslice::{Backend, Error, Result};

use crate::flags::{self, Flags};
use crate::help;

const EXAMPLES: &str = "\
hyperslice view 120-cell
  hyperslice view examples/tesseract.toml";

#[derive(clap::Args)]
#[command(after_help = help::with_examples(EXAMPLES), mut_args = flags::shown_for(Task::View))]
pub struct View {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl View {
    pub fn run(self) -> Result<()> {
        if self.flags.settings().output.backend == Some(Backend::Cpu) {
            return Err(Error::Unsupported(
                "the viewer draws with the GPU path, so it takes no --backend cpu".into(),
            ));
        }
        window::run(&self.input, &self.flags.open(&self.input)?)
    }
}

#[cfg(not(feature = "viewer"))]
mod window {
    use hyperslice::io::SceneFile;
    use hyperslice::{Error, Result};

    pub fn run(_: &std::path::Path, _: &SceneFile) -> Result<()> {
        let mend = "in a checkout, run `cargo install --path . --features viewer`";
        Err(Error::Unsupported(format!("this build has no viewer; {mend}").into()))
    }
}
