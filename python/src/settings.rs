//! Keywords as settings. Each comes as the text that would follow its flag, or as a table.

use hyperslice::settings::{Settings, Task};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::exception;
use crate::table::Table;

/// From a dict by key.
pub fn settings(given: &Bound<PyDict>) -> PyResult<Settings> {
    let mut settings = Settings::default();
    for (key, value) in given {
        let key: String = key.extract()?;
        let assigned = match value.cast::<Table>() {
            Ok(table) => settings.set_input(&key, &table.get().0.clone().into()),
            Err(_) => settings.set(&key, &value.extract::<String>()?),
        };
        assigned.map_err(|error| {
            let text = exception(error).value(given.py()).to_string();
            PyValueError::new_err(format!("{}: {text}", key.replace('-', "_")))
        })?;
    }
    Ok(settings)
}

/// Fails as any call with these settings would.
#[pyfunction]
pub fn check_settings(given: &Bound<PyDict>) -> PyResult<()> {
    settings(given).map(drop)
}

/// Each setting's key, table, heading, help and type in Rust, and the tasks that it concerns.
#[pyfunction]
pub fn declarations() -> Vec<([&'static str; 5], Vec<&'static str>)> {
    let all = Settings::declarations().iter();
    all.map(|setting| {
        let tasks = Task::NAMED.into_iter().filter(|&(_, task)| setting.concerns(task)).map(|(name, _)| name);
        let table = Settings::table_of(&setting.key).unwrap_or_default();
        ([&setting.key, table, setting.heading, setting.help, setting.type_name], tasks.collect())
    })
    .collect()
}
