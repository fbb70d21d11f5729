//! `hyperslice trace`.

use std::path::PathBuf;
use std::time::Instant;

use hyperslice::io::Film;
use hyperslice::io::settings::{Settings, TraceSettings};
use hyperslice::trace::Sight;
use hyperslice::wgpu::DeviceType;
use hyperslice::{Error, Result};
use indicatif::ProgressBar;

use crate::flags::{self, Flags};
use crate::{console, help, render};

const EXAMPLES: &str = "\
  hyperslice trace 120-cell --rotate xw=20 --material glossy -o cut.png
  hyperslice trace tesseract --rotate xw=30,yw=20 --layer 0 -o layer.png
  hyperslice trace examples/glass_and_shadow.toml --size 960x540 --samples 24 -o glass.png";

/// Unless told otherwise, a software adapter takes about this many samples in all for a picture.
const SOFTWARE_SAMPLES: u32 = 13_000_000;
/// Steps of the progress bar for each frame.
const STEPS: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = help::with_examples(EXAMPLES), mut_args = hide_if_for_rasterising)]
pub struct Trace {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// .png, numbered as in f_%04d.png for several frames; .gif; or .mp4, which needs ffmpeg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    trace: TraceSettings,
}

/// They are accepted, so that one list of flags serves both `render` and `trace`.
fn hide_if_for_rasterising(flag: clap::Arg) -> clap::Arg {
    let of_style = flag.get_help_heading() == Some("Picture")
        && !["size", "background"].contains(&flag.get_id().as_str());
    let unused = of_style || flag.get_id() == "bend_from";
    flag.hide(unused)
}

impl Trace {
    pub fn run(self) -> Result<()> {
        if !["png", "gif", "mp4"].iter().any(|extension| flags::has_extension(&self.output, extension)) {
            let fault = "the name of a traced picture must end in .png, .gif or .mp4";
            return Err(Error::Invalid(fault.into()).in_file(&self.output));
        }
        let file = self.flags.open(&self.input)?;
        let Settings { picture, animation: time, .. } = file.settings();
        let frames = render::frames(&self.flags, Some(&self.output), time)?;
        let film = Film::create(&self.output, frames.clone(), time.frame_rate()?, picture.spec())?;
        let mut headless = self.flags.headless()?;
        let (mut shot, lighting, mut spec) = file.load_traced(&self.trace)?;
        console::warn(&shot.warnings);
        let has_hardware = headless.adapter().is_some_and(|info| info.device_type != DeviceType::Cpu);
        if !has_hardware && self.trace.samples.or(file.trace_settings().samples).is_none() {
            spec.samples = (SOFTWARE_SAMPLES / spec.size.element_product()).clamp(4, spec.samples);
        }
        shot.seek(time.time_of(frames.start)?)?;
        if spec.sight == Sight::Slice
            && lighting.spheres.is_empty()
            && render::is_empty(&shot, &mut headless)?
        {
            console::note_empty_slice(&shot);
        }

        let bar = console::styled(
            ProgressBar::new(STEPS * frames.len() as u64),
            "{wide_bar} {percent}%, {eta} left",
        );
        let (start, mut rays, mut cut_short) = (Instant::now(), 0, 0);
        film.record(|frame| {
            shot.seek(time.time_of(frame)?)?;
            let advance = |share: f64| {
                bar.set_position(((f64::from(frame - frames.start) + share) * STEPS as f64) as u64)
            };
            let traced = headless.trace(&shot.scene, &shot.frame, &lighting, spec, advance)?;
            (rays, cut_short) = (rays + traced.rays, cut_short + traced.cut_short);
            Ok(|| Ok(traced.image))
        })?;
        bar.finish_and_clear();

        if cut_short > 0 {
            console::warn(&[format!(
                "{cut_short} samples passed the bound on their work, and may have missed something; try fewer --bounces or lights"
            )]);
        }
        let (millions, seconds) = (rays as f64 / 1e6, start.elapsed().as_secs_f64());
        let (path, samples) = (headless.describe(), spec.samples);
        console::note(format_args!(
            "{path}; --samples {samples}: {millions:.1} million rays in {seconds:.1} s"
        ));
        Ok(())
    }
}
