//! The state behind a live view.

use std::collections::HashMap;

use hyperslice::glam::{DVec2, Vec2};
use hyperslice::io::write_png;
use hyperslice::settings::Settings;
use hyperslice::{Error, Gesture, Result, WarningKind};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::texts;
use crate::process::{lock, run};
use crate::shot::draw;

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Explorer(Mutex<hyperslice::Explorer>);

impl From<hyperslice::Explorer> for Explorer {
    fn from(explorer: hyperslice::Explorer) -> Self {
        Self(explorer.into())
    }
}

/// What the controls show.
#[derive(IntoPyObject)]
struct State {
    at: f64,
    /// The ends of the slider.
    span: [f64; 2],
    show: String,
    playing: bool,
    /// The warnings since the last time that this was asked for.
    notes: Vec<String>,
}

#[pymethods]
impl Explorer {
    /// Follows a gesture of the pointer, or a control. `height` is the picture's, in the gesture's points.
    fn follow(&self, py: Python, kind: &str, x: f64, y: f64, height: f64) -> PyResult<()> {
        self.with(py, |explorer| {
            let drag = DVec2::new(x, y);
            if !(drag.is_finite() && height > 0.0) {
                return Err(Error::Invalid(format!("`{kind}` takes finite numbers, not {x} and {y}").into()));
            }
            match kind {
                "orbit" => explorer.follow(Gesture::Orbit(drag))?,
                "turn" => explorer.follow(Gesture::Turn(drag))?,
                "pan" => explorer.follow(Gesture::Pan(drag, height))?,
                "scroll" => explorer.follow(Gesture::Scroll(y))?,
                "zoom" => explorer.follow(Gesture::Zoom(x))?,
                "play" => explorer.playing ^= true,
                "fit" => explorer.fit(),
                "at" => {
                    explorer.cut_at(x);
                    explorer.show(explorer.show_for_cutting())?;
                }
                show => explorer.show(show.parse()?)?,
            }
            Ok(())
        })
    }

    /// The picture at a time on the wall's clock, as a PNG, and whether the next will differ by itself.
    fn draw(&self, py: Python, size: [u32; 2], now_s: f64) -> PyResult<(Vec<u8>, bool)> {
        run(py, |process| {
            let (explorer, mut png) = (&mut *lock(&self.0)?, Vec::new());
            let is_changing = explorer.advance(now_s)?;
            explorer.shot.resize(size.into());
            let image = draw(&mut explorer.shot, process, |shot, headless| shot.picture(headless));
            // The controls have taken the place of the settings.
            explorer.shot.warnings.retain(|warning| warning.kind != WarningKind::NoEffect);
            write_png(&mut png, &image?).map(|()| (png, is_changing))
        })
    }

    /// What lies at a pixel of the latest picture, as rows of a name and a text.
    fn probe(&self, py: Python, pixel: [f32; 2]) -> PyResult<Vec<(String, String)>> {
        run(py, |process| {
            let shot = &mut lock(&self.0)?.shot;
            let found = draw(shot, process, |shot, headless| shot.probe(headless, Vec2::from(pixel)))?;
            Ok(found
                .iter()
                .flat_map(|probe| shot.reading(probe))
                .map(|(name, text)| (name.into(), text))
                .collect())
        })
    }

    fn state(&self, py: Python) -> PyResult<State> {
        self.with(py, |explorer| {
            let (span, shot) = (explorer.sweep_through_all(), &mut explorer.shot);
            Ok(State {
                at: shot.hyperplane().at,
                span: [span.from, span.to],
                show: shot.frame.show.to_string(),
                playing: explorer.playing,
                notes: texts(&std::mem::take(&mut shot.warnings)),
            })
        })
    }

    /// The text of each setting that gives what is shown, by key.
    fn settings(&self, py: Python) -> PyResult<HashMap<String, String>> {
        let texts = |settings: Settings| {
            settings.given().filter_map(|it| Some((it.key.clone(), settings.get(&it.key)?))).collect()
        };
        self.with(py, |explorer| Ok(texts(explorer.settings())))
    }
}

impl Explorer {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut hyperslice::Explorer) -> Result<T> + Send,
    ) -> PyResult<T> {
        run(py, |_| work(&mut *lock(&self.0)?))
    }
}
