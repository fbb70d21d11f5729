//! `hyperslice render`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use hyperslice::glam::{DVec2, UVec2, Vec2};
use hyperslice::io::{
    AnimationSettings, Captions, Film, Numbered, Output, Setting, Settings, Shot, write_svg,
};
use hyperslice::{Element, Error, Headless, Probe, Result};
use indicatif::ProgressBar;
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

/// Where the frames go.
enum Destination {
    Film(Film),
    Svgs(Numbered),
}

impl Render {
    pub fn run(self) -> Result<()> {
        let file = self.flags.open(&self.input)?;
        let Settings { picture, animation: time, .. } = file.settings();
        let frames = self.frames(time)?;
        let create = |path: &PathBuf| match flags::has_extension(path, "svg") {
            true => Numbered::create(path, frames.clone()).map(Destination::Svgs),
            false => {
                Film::create(path, frames.clone(), time.frame_rate()?, picture.spec()).map(Destination::Film)
            }
        };
        let destination = self.output.as_ref().map(create).transpose()?;
        let probe = self.probe.map(|pixel| middle_of_pixel(pixel, picture.spec().size)).transpose()?;
        let rasterises = probe.is_some() || matches!(destination, Some(Destination::Film(_)));
        let mut headless = rasterises.then(|| self.flags.headless()).transpose()?;
        let mut shot = flags::load(&file)?;

        shot.seek(time.time_of(frames.start)?)?;
        note_if_empty(&shot);
        if let (Some(point), Some(headless)) = (probe, &mut headless) {
            let found = headless.probe(&shot.scene, &shot.frame, shot.spec.size, point)?;
            console::print(found.map(|probe| describe(&probe, &shot)).unwrap_or_default())?;
        }
        let progress = console::progress(frames.len());
        match (destination, &mut headless) {
            (Some(Destination::Film(film)), Some(headless)) => {
                record(film, time, &mut shot, headless, &progress)?
            }
            (Some(Destination::Svgs(names)), _) => {
                for frame in progress.wrap_iter(frames.clone()) {
                    shot.seek(time.time_of(frame)?)?;
                    let warnings = draw_svg(&names.path(frame), &shot, picture.title.as_deref())?;
                    console::warn(if frame == frames.start { &warnings } else { &[] });
                }
            }
            _ => {}
        }
        progress.finish_and_clear();
        console::note(headless.map_or("SVG, drawn on the CPU".into(), |headless| headless.describe()));
        Ok(())
    }

    /// A plain picture of a scene file is one frame, even if the file gives the frames of its film.
    fn frames(&self, time: &AnimationSettings) -> Result<Range<u32>> {
        let asked = self.flags.settings.animation.frames.clone().unwrap_or(0..1);
        let Some(path) = &self.output else { return Ok(asked) };
        let is_any =
            |extensions: [&str; 2]| extensions.iter().any(|extension| flags::has_extension(path, extension));
        match (is_any(["png", "svg"]), is_any(["gif", "mp4"])) {
            (true, _) if !Numbered::is_pattern(path) => Ok(asked),
            (false, false) => {
                Err(Error::Invalid("the name of a picture must end in .png, .svg, .gif or .mp4".into())
                    .in_file(path))
            }
            _ => time.frame_range(),
        }
    }
}

fn record(
    film: Film,
    time: &AnimationSettings,
    shot: &mut Shot,
    headless: &mut Headless,
    progress: &ProgressBar,
) -> Result<()> {
    let color_bar = &shot.color_bar.clone();
    film.record(|frame| {
        shot.seek(time.time_of(frame)?)?;
        let pending = headless.start_render(&shot.scene, &shot.frame, shot.spec)?;
        Ok(move || {
            let picture = pending.wait()?;
            progress.inc(1);
            Ok(color_bar.as_ref().map(|bar| bar.attach(&picture)).unwrap_or(picture))
        })
    })
}

fn draw_svg(path: &Path, shot: &Shot, title: Option<&str>) -> Result<Vec<String>> {
    let mut output = Output::create(path)?;
    let captions = Captions { title, color_bar: shot.color_bar.as_ref() };
    let warnings = write_svg(&mut output, &shot.scene, &shot.frame, shot.spec, captions)
        .map_err(|error| error.in_file(path))?;
    output.commit().map(|()| warnings)
}

fn middle_of_pixel(pixel: DVec2, size: UVec2) -> Result<Vec2> {
    if pixel.min_element() < 0.0 || pixel.cmpge(size.into()).any() {
        let fault = format!("--probe {},{} is outside the {}x{} picture", pixel.x, pixel.y, size.x, size.y);
        return Err(Error::Invalid(fault));
    }
    Ok((pixel + 0.5).as_vec2())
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
