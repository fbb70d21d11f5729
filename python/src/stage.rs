//! Meshes that have been read, from which each call makes its shot.

use std::path::PathBuf;

use bytemuck::cast_slice;
use hyperslice::io::{Input, SceneFile};
use hyperslice::settings::MeshSettings;
use hyperslice::{Error, Result, Source};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{exception, texts};
use crate::explorer::Explorer;
use crate::memory::Lender;
use crate::process::{lock, run};
use crate::settings::settings;
use crate::shot::Shot;
use crate::table::Table;

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Stage(Mutex<hyperslice::Stage>);

/// A table, or else the name of a shape or a file.
#[derive(FromPyObject)]
enum Given {
    Table(Py<Table>),
    Path(PathBuf),
}

#[pymethods]
impl Stage {
    /// A scene with nothing in it.
    #[new]
    fn new(py: Python) -> PyResult<Self> {
        run(py, |_| hyperslice::Stage::new(SceneFile::default()).map(|stage| Self(stage.into())))
    }

    /// Reads an input, and returns the warnings.
    fn open(&self, py: Python, input: Given, given: &Bound<PyDict>) -> PyResult<Vec<String>> {
        let settings = settings(given)?;
        run(py, |_| {
            let file = match &input {
                Given::Table(table) => SceneFile::of(Input::from(table.get().0.clone())),
                Given::Path(path) => SceneFile::open(path)?,
            };
            self.reload(file.with(&settings))
        })
    }

    /// Takes the tables of a scene file, as JSON, and the meshes of other stages under the names given.
    fn compose(
        &self,
        py: Python,
        tables: &str,
        meshes: Vec<(String, Py<Self>)>,
        given: &Bound<PyDict>,
    ) -> PyResult<Vec<String>> {
        let settings = settings(given)?;
        run(py, |_| {
            let mut file = parse(tables)?;
            for (name, stage) in &meshes {
                file.meshes.insert(name.clone(), stage.get().finished()?);
            }
            self.reload(file.with(&settings))
        })
    }

    fn shot(&self, py: Python, given: &Bound<PyDict>) -> PyResult<Shot> {
        let settings = settings(given)?;
        run(py, |_| lock(&self.0)?.shot(&settings).map(Shot::from))
    }

    fn explore(&self, py: Python, given: &Bound<PyDict>) -> PyResult<Explorer> {
        let settings = settings(given)?;
        run(py, |_| hyperslice::Explorer::new(lock(&self.0)?.shot(&settings)?).map(Explorer::from))
    }

    /// How many elements the meshes have, in words. It leaves out the edges that would have to be found.
    fn describe(&self, py: Python) -> PyResult<String> {
        run(py, |_| Ok(lock(&self.0)?.describe()))
    }

    fn set_vertices(&self, py: Python, table: &Table) -> PyResult<()> {
        run(py, |_| lock(&self.0)?.set_vertices(&table.0.clone().into()))
    }

    /// The arrays of the only mesh. Finding the edges of faces and cells takes work, so it is done if asked.
    fn parts<'py>(&self, py: Python<'py>, with_edges: bool) -> PyResult<Bound<'py, PyDict>> {
        let source = run(py, |_| {
            let stage = lock(&self.0)?;
            let source = stage.source(only_name(&stage)?)?;
            with_edges.then(|| source.mesh().try_edges()).transpose()?;
            Ok(source)
        })?;
        let (dimension, parts) = (source.coordinates().0, PyDict::new(py));
        let lender = Lender::<Source> { py, owner: &source.into() };
        parts.set_item("vertices", lender.array(dimension, |source| source.coordinates().1)?)?;
        if with_edges {
            parts.set_item("edges", lender.array(2, |source| source.mesh().edges().as_flattened())?)?;
        }
        parts.set_item(
            "tets",
            lender.array::<u32>(4, |source| cast_slice(&source.mesh().data().tetrahedra))?,
        )?;
        let pentatopes = lender.array::<u32>(5, |source| cast_slice(&source.mesh().data().pentatopes))?;
        parts.set_item("pentatopes", pentatopes)?;
        parts.set_item("values", lender.array(1, |source| &source.mesh().data().values)?)?;
        parts.set_item("classes", &lender.owner.mesh().data().classes)?;
        Ok(parts)
    }
}

impl Stage {
    fn reload(&self, file: SceneFile) -> Result<Vec<String>> {
        let mut stage = lock(&self.0)?;
        stage.reload(file).map(|()| texts(stage.warnings()))
    }

    fn finished(&self) -> Result<MeshSettings> {
        let stage = lock(&self.0)?;
        stage.finished(only_name(&stage)?)
    }
}

fn only_name(stage: &hyperslice::Stage) -> Result<&str> {
    let meshes = &stage.file().meshes;
    let fault = || Error::Invalid(format!("this scene file has {} meshes, and not one", meshes.len()).into());
    meshes.keys().next().filter(|_| meshes.len() == 1).map(String::as_str).ok_or_else(fault)
}

/// Fails as [`Stage::compose`] would for these tables.
#[pyfunction]
pub fn check_tables(tables: &str) -> PyResult<()> {
    parse(tables).map(drop).map_err(exception)
}

/// The tables go through the parser of scene files, so they have its keys and its checks.
fn parse(json: &str) -> Result<SceneFile> {
    let invalid = |error: &dyn std::fmt::Display| Error::Invalid(error.to_string().into());
    let tables: toml::Table = serde_json::from_str(json).map_err(|error| invalid(&error))?;
    let text = toml::to_string(&tables).map_err(|error| invalid(&error))?;
    SceneFile::parse(&text, "").map_err(|error| match error {
        Error::Syntax { message, .. } => Error::Invalid(message),
        other => other,
    })
}
