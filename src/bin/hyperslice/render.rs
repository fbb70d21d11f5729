//! `hyperslice render`.

use std::ops::Range;
use std::path::PathBuf;

use hyperslice::glam::DVec2;
use hyperslice::io::{AnimationSettings, Film, Numbered, Setting, Shot};
use hyperslice::{Element, Error, Headless, Probe, Result};
use serde_json::json;

use crate::flags::{self, Flags};
use crate::{console, help};

#[derive(clap::Args)]
#[command(after_help = help::with_examples(help::RENDER))]
pub struct Render {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// .png or .svg, numbered as in f_%04d.png for several frames; .gif; or .mp4, which needs ffmpeg
    #[arg(short, long, value_name = "FILE", required_unless_present = "probe")]
    output: Option<PathBuf>,
    /// Print, as JSON, what lies at this pixel, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = DVec2::parse, allow_hyphen_values = true)]
    probe: Option<DVec2>,
    #[command(flatten)]
    flags: Flags,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let file = self.flags.open(&self.input)?;
        let (time, spec) = (&file.settings().animation, file.settings().picture.spec());
        let frames = self.frames(time)?;
        let fps = time.frame_rate()?;
        let film =
            self.output.as_ref().map(|path| Film::create(path, frames.clone(), fps, spec)).transpose()?;
        if let Some(pixel) =
            self.probe.filter(|pixel| pixel.min_element() < 0.0 || pixel.cmpge(spec.size.into()).any())
        {
            let (width, height) = spec.size.into();
            return Err(Error::Invalid(format!(
                "--probe {},{} is outside the {width}x{height} picture",
                pixel.x, pixel.y
            )));
        }
        let mut headless = self.flags.headless()?;
        let mut shot = flags::load(&file)?;

        shot.seek(time.time_of(frames.start)?)?;
        note_if_empty(&shot);
        if let Some(pixel) = self.probe {
            let found = headless.probe(&shot.scene, &shot.frame, shot.spec.size, (pixel + 0.5).as_vec2())?;
            console::print(found.map(|probe| describe(&probe, &shot)).unwrap_or_default())?;
        }
        if let Some(film) = film {
            record(film, frames, time, &mut shot, &mut headless)?;
        }
        console::note(headless.describe());
        Ok(())
    }

    /// A plain picture of a scene file is one frame, even if the file gives the frames of its film.
    fn frames(&self, time: &AnimationSettings) -> Result<Range<u32>> {
        let is_film = self.output.as_ref().is_some_and(|path| {
            Numbered::is_pattern(path)
                || flags::has_extension(path, "gif")
                || flags::has_extension(path, "mp4")
        });
        if is_film {
            time.frame_range()
        } else {
            Ok(self.flags.settings.animation.frames.clone().unwrap_or(0..1))
        }
    }
}

fn record(
    film: Film,
    frames: Range<u32>,
    time: &AnimationSettings,
    shot: &mut Shot,
    headless: &mut Headless,
) -> Result<()> {
    let progress = &console::progress(frames.len());
    film.record(|frame| {
        shot.seek(time.time_of(frame)?)?;
        let pending = headless.start_render(&shot.scene, &shot.frame, shot.spec)?;
        Ok(move || pending.wait().inspect(|_| progress.inc(1)))
    })
}

/// A hyperplane that sweeps is expected to miss at times.
fn note_if_empty(shot: &Shot) {
    let frame = &shot.frame;
    let cuts = frame.show.slice() && shot.animation.sweep.is_none();
    if !cuts && shot.scene.bounding_sphere().1 > 0.0 {
        return;
    }
    let misses = |[least, most]: [f64; 2]| {
        let reach = frame.style.thickness + 8.0 * f64::from(f32::EPSILON) * shot.scene.bounding_sphere().1;
        cuts && !(least - reach..=most + reach).contains(&frame.at)
    };
    if shot.scene.w_range(&frame.camera4).is_none_or(misses) {
        console::note_empty_slice(shot);
    }
}

fn describe(probe: &Probe, shot: &Shot) -> serde_json::Value {
    let (element, index) = match probe.element {
        Element::Vertex(index) => ("vertex", index),
        Element::Edge(index) => ("edge", index),
        Element::Face(index) => ("face", index),
        Element::Cell(index) => ("cell", index),
    };
    json!({
        "instance": probe.instance.index(),
        "element": element,
        "index": index,
        "point": probe.point.to_array(),
        "direction": probe.direction.map(|direction| direction.to_array()),
        "axis": probe.axis.map(|axis| ["x", "y", "z", "w"][axis]),
        "w": shot.unframed_w(probe.w),
        "w_depth": probe.w_depth,
        "distance": probe.distance,
        "value": probe.value,
    })
}
