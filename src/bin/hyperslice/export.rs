//! The subcommands that write a file: `render`, `trace`, `slice`, `project` and `convert`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use hyperslice::glam::DVec2;
use hyperslice::io::SceneFile;
use hyperslice::settings::{Setting, Task};
use hyperslice::{Error, Export, Headless, Probe, Result, Shot};

use crate::console::{self, Warnings};
use crate::flags::{self, Flags, shown_for};
use crate::help;

#[derive(clap::Args)]
#[command(after_help = help::with_examples(help::RENDER), mut_args = shown_for(Task::Render))]
pub struct Render {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// .png or .svg, numbered as in f_%04d.png for several frames; .gif; .mp4, which needs ffmpeg; or -
    #[arg(short, long, value_name = "FILE", required_unless_present = "probe")]
    output: Option<PathBuf>,
    /// Print, as JSON, what lies at this pixel, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = DVec2::parse, allow_hyphen_values = true)]
    probe: Option<DVec2>,
    #[command(flatten)]
    flags: Flags,
}

macro_rules! subcommand {
    ($task:ident, $examples:expr, $output:literal) => {
        #[derive(clap::Args)]
        #[command(after_help = help::with_examples($examples), mut_args = shown_for(Task::$task))]
        pub struct $task {
            #[arg(help = flags::INPUT)]
            input: PathBuf,
            #[arg(short, long, value_name = "FILE", help = $output)]
            output: PathBuf,
            #[command(flatten)]
            flags: Flags,
        }

        impl $task {
            pub fn run(self) -> Result<()> {
                run(&self.flags.open(&self.input)?, Task::$task, Some(&self.output), None)
            }
        }
    };
}

subcommand!(
    Trace,
    help::TRACE,
    ".png, numbered as in f_%04d.png for several frames; .gif; .mp4, which needs ffmpeg; or -"
);
subcommand!(
    Slice,
    help::SLICE,
    ".obj, .stl, .off or .glb; .npy or .csv for the edges' crossing points; .vtu or .pvd for ParaView; f_%04d.obj for a series; or -"
);
subcommand!(
    Project,
    help::PROJECT,
    ".glb, .obj, .off or .stl, numbered as in f_%04d.glb for several frames; .svg; or -"
);
subcommand!(Convert, help::CONVERT, "The 4OFF file to write, or -");

impl Render {
    pub fn run(self) -> Result<()> {
        if self.probe.is_some() && self.output.as_deref() == Some(Path::new("-")) {
            return Err(Error::Invalid(
                "--probe prints to standard output, so the picture needs a file".into(),
            ));
        }
        run(&self.flags.open(&self.input)?, Task::Render, self.output.as_deref(), self.probe)
    }
}

fn run(file: &SceneFile, task: Task, output: Option<&Path>, pixel: Option<DVec2>) -> Result<()> {
    let export = output.map(|path| Export::create(file, task, path)).transpose()?;
    let without_passes = export.as_ref().filter(|export| pixel.is_none() && !export.uses_passes());
    let names_path = without_passes.is_none();
    let backend = without_passes.map_or(file.settings.output.backend.unwrap_or_default(), Export::backend);
    let mut headless = Headless::new(backend)?;
    console::warn(&headless.take_warnings());
    let shot = export.as_ref().map_or_else(|| Shot::new(file), |export| Shot::for_export(file, export))?;
    let (mut shot, mut warnings) = (shot, Warnings::default());
    warnings.tell(&shot);

    if let Some(export) = &export {
        shot.prepare(export)?;
        warnings.tell(&shot);
    }
    if let Some(pixel) = pixel {
        let found = shot.probe(&mut headless, pixel.as_vec2())?;
        console::print(found.as_ref().map(Probe::to_json).unwrap_or_default())?;
    }
    let start = Instant::now();
    let effort = export.map(|export| shot.export(export, &mut headless)).transpose();
    console::warn(&headless.take_warnings());
    warnings.tell(&shot);

    let traced = effort?.flatten().map(|effort| {
        let (millions, seconds) = (effort.rays as f64 / 1e6, start.elapsed().as_secs_f64());
        format!("; --samples {}: {millions:.1} million rays in {seconds:.1} s", effort.samples)
    });
    if names_path {
        console::note(headless.describe() + &traced.unwrap_or_default());
    }
    Ok(())
}
