//! What the command says. Results go to stdout and all else to stderr; neither panics when it is closed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use hyperslice::io::Shot;
use hyperslice::{Error, Hyperplane, Mesh4, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::from(error).in_file("standard output"))
        }
        _ => Ok(()),
    }
}

pub fn note(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// With settings as flags.
pub fn spell(message: &hyperslice::Message) -> String {
    message.spell(|key, value| value.map_or_else(|| format!("--{key}"), |value| format!("--{key} {value}")))
}

pub fn fail(error: &Error) -> ExitCode {
    note(format_args!("error: {}", spell(&error.message())));
    ExitCode::FAILURE
}

/// Shows only on a terminal, and only for several frames.
pub fn progress(frames: usize) -> ProgressBar {
    let bar = if frames > 1 { ProgressBar::new(frames as u64) } else { ProgressBar::hidden() };
    styled(bar, "{wide_bar} frame {pos} of {len}, {eta} left")
}

pub fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Says that a section is empty, and which hyperplanes would meet the scene.
pub fn note_empty_slice(shot: &Shot) {
    let at = shot.unframed_w(shot.frame.at);
    match shot.scene.w_range(&shot.frame.camera4).map(|range| range.map(|w| shot.unframed_w(w))) {
        None => note("the scene is empty: it has no visible vertex"),
        Some([least, most]) => {
            let band = Hyperplane::TIE_BAND * shot.scene.bounding_sphere().1;
            let is_thin = band > 0.0 && most - least <= 2.0 * band;
            let touches = (at - least).abs().min((at - most).abs()) <= band;
            // To a billionth of the range, which is inside the band in which a vertex counts as hit.
            let decimals = (9.0 - (most - least).log10()).clamp(0.0, 40.0) as usize;
            let [at, least, most] =
                [at, least, most].map(|w| format!("{w:.decimals$}").parse().unwrap_or(w) + 0.0);
            let why = if touches && !is_thin { ", so the hyperplane only touches it" } else { "" };
            note(format_args!("the slice at w = {at} is empty; the scene spans --at {least} to {most}{why}"));
            if is_thin {
                note(
                    "that is within a millionth of its size, too thin to cut: stretch w with --scale or \
                     --rescale, or give a 3D mesh depth with --extrude",
                );
            }
        }
    }
    let is_cloud =
        |mesh: &Mesh4| mesh.is_wireframe() && mesh.edges().is_empty() && !mesh.vertices().is_empty();
    if shot.meshes.iter().any(|(_, id)| shot.scene.mesh(*id).is_ok_and(|mesh| is_cloud(mesh))) {
        note("vertices alone have no section: cut their --hull, or render those within a --thickness");
    }
}
