//! A number for each vertex, from a column or from a file of its own.

use std::path::Path;

use super::super::{Draft, ReadOptions};
use super::{Table, with_table};
use crate::error::{Error, Result, ensure};

/// What [`ReadOptions::values`] refers to.
pub(super) enum Source<'a> {
    File(&'a Path, Option<&'a str>),
    /// In the table of vertices.
    Column(&'a str),
}

impl<'a> Source<'a> {
    pub fn of(options: &'a ReadOptions) -> Option<Self> {
        let path = options.values.as_deref()?;
        let is_file = |path: &Path| path.exists() && !path.is_dir();
        let Some(name) = path.to_str().filter(|_| !is_file(path)) else {
            return Some(Self::File(path, None));
        };
        Some(match name.rsplit_once(':') {
            Some((file, column)) if is_file(file.as_ref()) => Self::File(file.as_ref(), Some(column)),
            _ => Self::Column(name),
        })
    }
}

/// Adds the values that the options name, unless the table of vertices has supplied them.
pub(in super::super) fn attach(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let (path, column) = match Source::of(options) {
        Some(Source::File(path, column)) => (path, column),
        Some(Source::Column(name)) if draft.value_name.is_none() => (name.as_ref(), None),
        _ => return Ok(()),
    };
    let vertices = draft.data.vertices.len();
    let (values, name) = with_table(path, &mut draft.warnings, |table: Table<f64>, _| {
        let column = column.map_or_else(|| only_column(&table), |name| table.find(name, "--values FILE:"))?;
        let rows = table.rows();
        ensure!(rows == vertices, Invalid, "--values has {rows} rows for {vertices} vertices");
        of_column(&table, column)
    })?;
    draft.data.values = values;
    draft.value_name = name.or_else(|| Some(path.file_stem()?.to_string_lossy().into_owned()));
    Ok(())
}

/// A column's numbers and, if it has one, its name.
pub(super) fn of_column(table: &Table<f64>, column: usize) -> Result<(Vec<f64>, Option<String>)> {
    table.check(&[column])?;
    let name = &table.columns[column].name;
    Ok((table.column(column).collect(), (!name.is_empty()).then(|| name.clone())))
}

fn only_column(table: &Table<f64>) -> Result<usize> {
    let mut candidates = table.numeric_columns();
    // Without a name, `0,5` and `1,5` could be one column with decimal commas as well as two.
    if candidates.len() > 1 && table.columns.iter().any(|column| !column.name.is_empty()) {
        table.remove_ids(&mut candidates, 1);
    }
    match *candidates {
        [only] => Ok(only),
        _ => Err(Error::Invalid(message!(
            "the values could be any of the columns {}; choose with --values FILE:COLUMN, or, if the commas \
             are decimal marks, save the table with points",
            table.list(candidates)
        ))),
    }
}
