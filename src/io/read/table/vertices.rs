//! Which columns of a table are the coordinates.

use super::super::{Draft, Format, ReadOptions};
use super::{Table, into_rows};
use crate::error::{Error, Result, ensure};
use crate::math::ndim::MAX_DIMENSION;

pub(in super::super) fn read(mut table: Table<f64>, format: Format, options: &ReadOptions) -> Result<Draft> {
    let mut warnings = std::mem::take(&mut table.warnings);
    let mut value = match options.values_column().map(|name| table.find(name, "--values a file, or")) {
        Some(Err(_)) if options.values_table().is_some() => None,
        column => column.transpose()?,
    };
    let mut spare = table.numeric_columns();
    spare.retain(|&column| Some(column) != value);
    let ids = table.remove_ids(&mut spare, 4);

    let axes = if !options.columns.is_empty() {
        options.columns.iter().map(|name| table.find(name, "--columns")).collect::<Result<_>>()?
    } else if let Some(axes) = named_axes(&table, &spare) {
        spare.retain(|column| !axes.contains(column));
        match *spare {
            [] => {}
            [only] if options.values.is_none() && table.check(&[only]).is_ok() => value = Some(only),
            _ => {
                let hint = if options.values.is_none() { "; --values shows one" } else { "" };
                warnings.push(warning!(Assumed, "unused columns: {}{hint}", table.list(spare)));
            }
        }
        axes
    } else {
        check_unambiguous(&table, &spare)?;
        if spare.len() > 4 {
            let (count, list) = (spare.len(), table.list(spare.iter().copied()));
            warnings.push(warning!(
                Assumed,
                "{count} columns are read as coordinates: {list}; --columns chooses others"
            ));
        }
        match ids {
            Some(ids) if !table.is_headed_id(ids) => warnings.push(warning!(
                Assumed,
                "column {} numbers the rows and is left out; --columns overrides this",
                table.list([ids])
            )),
            None if table.rows() > 3 && table.counts_rows(spare[0]) => warnings.push(warning!(
                Assumed,
                "column {} counts the rows but is read as x; --columns overrides this",
                table.list([spare[0]])
            )),
            _ => {}
        }
        spare
    };
    ensure!(axes.len() >= 2, Invalid, "--columns needs a column for each axis, such as x,y,z,w");
    table.check(&axes)?;

    let mut draft = Draft { warnings, ..Draft::new(format, axes.len()) };
    if let Some(column) = value {
        (draft.data.values, draft.value_name) = super::values::of_column(&table, column)?;
        draft.value_name.get_or_insert_with(|| format!("column {}", column + 1));
    }
    if let Some(ids) = ids.filter(|&ids| !table.counts_rows(ids)) {
        draft.ids = table.column(ids).collect();
    }
    let cells = table.select(&axes);
    if axes.len() == 4 {
        draft.data.vertices = into_rows(cells);
    } else {
        cells.chunks_exact(axes.len()).for_each(|vertex| draft.push_vertex(vertex));
    }
    Ok(draft)
}

/// The columns called x, y and z, then the one called w or t, or else the only other one.
fn named_axes(table: &Table<f64>, spare: &[usize]) -> Option<Vec<usize>> {
    let called = |names: &[&str]| -> Vec<usize> {
        (0..table.columns.len()).filter(|&column| table.columns[column].is_called(names)).collect()
    };
    let only = |name| <[usize; 1]>::try_from(called(&[name])).ok();
    let mut axes = [only("x")?, only("y")?, only("z")?].concat();
    let mut fourth = called(&["w", "t", "time"]);
    if fourth.is_empty() {
        fourth.extend(spare.iter().filter(|column| !axes.contains(column)));
    }
    axes.extend(fourth);
    (axes.len() <= 4).then_some(axes)
}

fn check_unambiguous(table: &Table<f64>, candidates: &[usize]) -> Result<()> {
    let (count, list) = (candidates.len(), table.list(candidates.iter().copied()));
    // Beside an x, a y and a z, further columns are as likely to be measurements as to be axes.
    let is_spatial =
        ["x", "y", "z"].iter().all(|&name| table.columns.iter().any(|column| column.is_called(&[name])));
    let message = match count {
        2..=4 => return Ok(()),
        0 | 1 => format!("a table of vertices needs a column for each axis, and this has {count} of numbers"),
        _ if table.rows() == 4 && count > 8 => format!(
            "there are 4 rows of {count} numbers, but a vertex takes a row: transpose the table, or choose \
             with --columns"
        ),
        5..=MAX_DIMENSION if !is_spatial => return Ok(()),
        _ => format!(
            "{count} columns could be coordinates: {list}; choose up to {MAX_DIMENSION} with --columns"
        ),
    };
    Err(Error::Invalid(message.into()))
}
