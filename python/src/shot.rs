//! One call's shot. Each method does what the library's of the same name does.

use std::path::PathBuf;

use hyperslice::settings::Task;
use hyperslice::{Backend, Export, Headless, Result};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyArrayMethods};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::texts;
use crate::process::{Process, lock, run};
use crate::results::{Mesh3, Volume3, pixels};

type Pixels<'py> = Bound<'py, PyArray3<u8>>;
type Extent = (f64, f64, f64, f64);
type Counts<'py> = Option<Bound<'py, PyArray2<f32>>>;

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Shot(Mutex<hyperslice::Shot>);

impl From<hyperslice::Shot> for Shot {
    fn from(shot: hyperslice::Shot) -> Self {
        Self(shot.into())
    }
}

#[pymethods]
impl Shot {
    /// The pixels, the extent, and if asked for the counts of any density.
    fn picture<'py>(
        &self,
        py: Python<'py>,
        with_counts: bool,
    ) -> PyResult<(Pixels<'py>, Extent, Counts<'py>)> {
        let (image, extent, counts) = self.draw(py, |shot, headless| {
            let image = shot.picture(headless)?;
            Ok((image, shot.extent(), if with_counts { headless.counts()? } else { None }))
        })?;
        let counts = counts.map(|counts| {
            counts.values.into_pyarray(py).reshape([counts.size.y as usize, counts.size.x as usize])
        });
        Ok((pixels(py, image)?, extent.into(), counts.transpose()?))
    }

    fn trace<'py>(&self, py: Python<'py>) -> PyResult<Pixels<'py>> {
        pixels(py, self.draw(py, |shot, headless| shot.trace(headless))?.image)
    }

    fn svg(&self, py: Python) -> PyResult<String> {
        self.with(py, |shot, _| shot.svg())
    }

    fn section(&self, py: Python, only_points: bool) -> PyResult<Mesh3> {
        self.with(py, |shot, process| {
            let section = match (shot.file().settings.output.raw, only_points) {
                (Some(true), _) => {
                    draw(shot, process, |shot, headless| shot.raw_section(headless, only_points))
                }
                (_, true) => shot.crossings(),
                (_, false) => shot.section(),
            };
            Ok(Mesh3::of_section(section?, shot))
        })
    }

    fn projection(&self, py: Python) -> PyResult<Mesh3> {
        self.with(py, |shot, _| Ok(Mesh3::of_projection(shot.projection()?, shot)))
    }

    fn volume(&self, py: Python) -> PyResult<Volume3> {
        self.with(py, |shot, _| shot.volume().map(|volume| Volume3(volume.into())))
    }

    /// As JSON.
    fn probe(&self, py: Python, pixel: [f32; 2]) -> PyResult<Option<String>> {
        self.draw(py, |shot, headless| {
            Ok(shot.probe(headless, pixel.into())?.map(|probe| probe.to_json().to_string()))
        })
    }

    /// `task` is the name of a subcommand.
    fn save(&self, py: Python, task: &str, path: PathBuf) -> PyResult<()> {
        self.with(py, |shot, process| {
            let export = Export::create(shot.file(), task.parse::<Task>()?, path)?;
            match export.uses_passes() {
                true => draw(shot, process, |shot, headless| shot.export(export, headless)).map(drop),
                false => shot.export(export, &mut Headless::new(Backend::Cpu)?).map(drop),
            }
        })
    }

    /// It is asked between calls, so the lock is free.
    fn warnings(&self) -> Vec<String> {
        self.0.try_lock().map(|shot| texts(&shot.warnings)).unwrap_or_default()
    }
}

impl Shot {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut hyperslice::Shot, &Process) -> Result<T> + Send,
    ) -> PyResult<T> {
        run(py, |process| work(&mut *lock(&self.0)?, process))
    }

    fn draw<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut hyperslice::Shot, &mut Headless) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.with(py, |shot, process| draw(shot, process, work))
    }
}

/// Does work with the renderer that a shot's settings ask for.
pub fn draw<T>(
    shot: &mut hyperslice::Shot,
    process: &Process,
    work: impl FnOnce(&mut hyperslice::Shot, &mut Headless) -> Result<T>,
) -> Result<T> {
    let (backend, mut warnings) = (shot.file().settings.output.backend.unwrap_or_default(), Vec::new());
    let result = process.render(backend, &mut warnings, |headless| work(shot, headless));
    shot.warnings.append(&mut warnings);
    result
}
