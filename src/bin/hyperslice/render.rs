//! `hyperslice render`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use hyperslice::glam::{DVec2, DVec3, UVec2, Vec2};
use hyperslice::io::settings::{AnimationSettings, Setting, Settings};
use hyperslice::io::{Captions, Film, Numbered, Output, Shot, write_svg};
use hyperslice::{Backend, Error, Frame, Headless, Result};
use indicatif::ProgressBar;

use crate::flags::{self, Flags};
use crate::{console, help, probe};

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
    Film(Box<Film>),
    Svgs(Numbered),
}

impl Render {
    pub fn run(self) -> Result<()> {
        let file = self.flags.open(&self.input)?;
        let Settings { picture, animation: time, .. } = file.settings();
        let frames = frames(&self.flags, self.output.as_deref(), time)?;
        let create = |path: &PathBuf| match flags::has_extension(path, "svg") {
            true => Numbered::create(path, frames.clone()).map(Destination::Svgs),
            false => Film::create(path, frames.clone(), time.frame_rate()?, picture.spec())
                .map(|film| Destination::Film(film.into())),
        };
        let destination = self.output.as_ref().map(create).transpose()?;
        let probe = self.probe.map(|pixel| middle_of_pixel(pixel, picture.spec().size)).transpose()?;
        let rasterises = probe.is_some() || matches!(destination, Some(Destination::Film(_)));
        let mut headless = Headless::new(if rasterises { self.flags.backend } else { Backend::Cpu })?;
        let mut shot = flags::load(&file)?;

        shot.seek(time.time_of(frames.start)?)?;
        let corners = section_corners(&shot, &mut headless)?;
        if corners.as_ref().map_or_else(|| misses(&shot), Vec::is_empty) {
            console::note_empty_slice(&shot);
        }
        if let Some(corners) = corners.filter(|_| frames.len() == 1) {
            file.close_in(&mut shot, &corners)?;
        }
        if let Some(point) = probe {
            let found = headless.probe(&shot.scene, &shot.frame, shot.spec.size, point)?;
            console::print(found.map(|probe| probe::to_json(&probe, &shot)).unwrap_or_default())?;
        }
        let progress = console::progress(frames.len());
        match destination {
            Some(Destination::Film(film)) => record(*film, time, &mut shot, &mut headless, &progress)?,
            Some(Destination::Svgs(names)) => {
                for frame in progress.wrap_iter(frames.clone()) {
                    shot.seek(time.time_of(frame)?)?;
                    let warnings = draw_svg(&names.path(frame), &shot, picture.title.as_deref())?;
                    console::warn(if frame == frames.start { &warnings } else { &[] });
                }
            }
            None => {}
        }
        progress.finish_and_clear();
        console::note(headless.describe());
        Ok(())
    }
}

/// A plain picture of a scene file is one frame, even if the file gives the frames of its film.
pub fn frames(flags: &Flags, output: Option<&Path>, time: &AnimationSettings) -> Result<Range<u32>> {
    let asked = flags.settings.animation.frames.clone().unwrap_or(0..1);
    let Some(path) = output else { return Ok(asked) };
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
        return Err(Error::Invalid(fault.into()));
    }
    Ok((pixel + 0.5).as_vec2())
}

/// Whether there is no scene, or a section is asked for and there is none. A hyperplane that sweeps is
/// expected to miss at times.
pub fn is_empty(shot: &Shot, headless: &mut Headless) -> Result<bool> {
    Ok(section_corners(shot, headless)?.map_or_else(|| misses(shot), |corners| corners.is_empty()))
}

/// `None` unless the shot shows a thin section by a hyperplane that stands still.
fn section_corners(shot: &Shot, headless: &mut Headless) -> Result<Option<Vec<DVec3>>> {
    let cuts = shot.frame.show.slice() && shot.frame.style.thickness == 0.0 && shot.animation.sweep.is_none();
    cuts.then(|| shot.section_corners(headless)).transpose()
}

/// Whether a shot with no such section is empty.
fn misses(shot: &Shot) -> bool {
    let Shot { scene, frame: Frame { camera4, at, show, style, .. }, animation, .. } = shot;
    if !show.slice() || animation.sweep.is_some() {
        return scene.bounding_sphere().1 == 0.0 && scene.w_range(camera4).is_none();
    }
    scene.w_range(camera4).is_none_or(|[least, most]| (least - at).max(at - most) > style.thickness)
}
