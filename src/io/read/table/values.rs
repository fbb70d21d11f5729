//! A number for each vertex, from a column or from a file of its own.

use super::super::{Draft, ReadOptions};
use super::{Table, with_table};
use crate::error::{Error, Result, ensure};

/// Adds the values that the options name, unless the table of vertices has supplied them.
pub(in super::super) fn attach(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let Some(named) = options.values.as_ref().filter(|_| draft.value_name.is_none()) else { return Ok(()) };
    let (input, column) = options.values_table().unwrap_or_else(|| (options.locate(named), None));
    let vertices = draft.data.vertices.len();
    let (values, name) = with_table(&input, &mut draft.warnings, |table: Table<f64>, _| {
        let column = column.map_or_else(|| only_column(&table), |name| table.find(name, "--values FILE:"))?;
        let rows = table.rows();
        ensure!(rows == vertices, Invalid, "--values has {rows} rows for {vertices} vertices");
        of_column(&table, column)
    })?;
    draft.data.values = values;
    draft.value_name = name.or_else(|| Some(input.name().file_stem()?.to_string_lossy().into_owned()));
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
