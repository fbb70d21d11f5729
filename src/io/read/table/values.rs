//! Numbers or classes for each vertex, from a table of their own.

use std::iter::repeat_n;

use super::super::draft::{Draft, spread};
use super::column::UNNAMED;
use super::ids::Ids;
use super::{Cell, NdArray, Table};
use crate::error::{Result, ensure};
use crate::mesh::Field;
use crate::message::Key;

/// What is asked of a table.
pub struct Wanted<'a> {
    /// Names or numbers, with commas between.
    pub columns: Option<&'a str>,
    /// Whether the first is classes in any case.
    pub as_classes: bool,
    /// The name for a column that has none.
    pub stem: &'a str,
}

/// An array may start with the axes that the vertices run over.
pub fn of_array<'a>(array: NdArray<'a>, draft: &Draft) -> Result<Table<'a, f64>> {
    let (shape, own) = (array.shape(), &draft.shape);
    let is_alike = !own.is_empty() && shape.starts_with(own);
    let is_reshaped = shape.len() == own.len()
        && shape[0] != draft.data.vertices.len()
        && shape.iter().product::<usize>() == draft.data.vertices.len();
    ensure!(
        is_alike || !is_reshaped,
        Invalid,
        "the values have shape {shape:?}, and the vertices need {own:?}"
    );
    array.table_over(if is_alike { own.len() } else { 1 }, &|label| draft.has_id(label))
}

pub fn read(mut table: Table<f64>, wanted: &Wanted, draft: &mut Draft, from_1: bool) -> Result<Vec<Field>> {
    ensure!(table.rows() > 0, Invalid, "there are no rows of numbers");
    draft.warnings.append(&mut table.warnings);
    table.mark_unique_columns();
    let (columns, owners) = choose_columns(&table, wanted.columns, draft, from_1)?;
    if owners.is_none() {
        draft.settle_blank_rows(|count| table.rows() > count);
    }
    let field = |(place, column): (usize, usize)| {
        let mut field = table.field(column, wanted.as_classes && place == 0)?;
        if field.name.is_empty() {
            let number = if place > 0 { format!("_{}", column + 1) } else { String::new() };
            field.name = format!("{}{number}", wanted.stem);
        }
        field.values = match &owners {
            Some(owners) => {
                let mut values = vec![f64::NAN; draft.data.vertices.len()];
                field.values.iter().zip(owners).for_each(|(&value, &at)| values[at as usize] = value);
                values
            }
            None => in_order(field.values, &table.blank_rows, draft)?,
        };
        Ok(field)
    };
    columns.into_iter().enumerate().map(field).collect()
}

/// A value for each vertex, from one for each row. The rows may also be those of paths, or of their steps.
fn in_order(mut values: Vec<f64>, blank_rows: &[usize], draft: &Draft) -> Result<Vec<f64>> {
    let (rows, count) = (values.len(), draft.data.vertices.len());
    match *draft.shape {
        [paths, steps] if rows != count && (rows == paths || rows == steps) => {
            let doubt = format!("the {rows} values could be of the paths or of their steps");
            ensure!(paths != steps, Invalid, "{doubt}; give them the shape {:?}", draft.shape);
            values = match rows == paths {
                true => values.iter().flat_map(|&value| repeat_n(value, steps)).collect(),
                false => values.repeat(paths),
            };
        }
        _ => spread(&mut values, 1, if rows < count { blank_rows } else { &[] }, f64::NAN),
    }
    ensure!(values.len() == count, Invalid, "there are {rows} rows for {count} vertices");
    Ok(values)
}

/// The columns of the fields, and the vertex of each row if a column of ids gives that.
fn choose_columns(
    table: &Table<f64>,
    wanted: Option<&str>,
    draft: &mut Draft,
    from_1: bool,
) -> Result<(Vec<usize>, Option<Vec<u32>>)> {
    let choice = Key("values").set("FILE:COLUMN");
    let chosen = wanted.map(|names| table.find_all(names, &choice)).transpose()?.unwrap_or_default();
    let mut numeric = table.columns_where(|column| !column.is_text);
    let mut texts = table.columns_where(|column| column.is_text);
    texts.retain(|&at| table.column(at).any(f64::is_bad));
    let (count, rows) = (draft.data.vertices.len(), table.rows());
    let has_ids = !matches!(draft.ids, Ok(Ids::Absent));
    // Without a name or ids to match, `0,5` and `1,5` could as well be one column with decimal commas.
    let counts = table.counts_from(0).is_some();
    let first_may_be = match table.columns[0].name.is_empty() {
        true => has_ids || (counts && numeric == [0]),
        false => counts,
    };
    let headed = table.id_column();
    let leaves_values = |ids: &usize| numeric.iter().chain(&texts).any(|other| other != ids);
    let ids = headed.or(first_may_be.then_some(0)).filter(|ids| !chosen.contains(ids) && leaves_values(ids));
    let is_named = |ids: usize| !table.columns[ids].is_label() && table.columns[ids].name != UNNAMED;
    // Ids that no header vouches for, or that only one table has, count if they name every vertex once.
    let is_sure = headed.is_some_and(|ids| rows != count || (has_ids && is_named(ids)));
    let owners = ids.map(|column| owners(table, column, draft, from_1));
    let owners =
        if is_sure { owners.transpose()? } else { owners.and_then(Result::ok).filter(|_| rows == count) };
    if !is_sure && owners.as_ref().is_some_and(|owners| !owners.is_sorted()) {
        let ids = table.list(ids.as_slice());
        draft.warnings.push(warning!(Assumed, "column {ids} says which vertex has each value"));
    }
    if !chosen.is_empty() {
        return Ok((chosen, owners));
    }

    let is_id =
        |at| Some(at) == ids && (owners.is_some() || headed.is_some() || table.counts_from(at).is_some());
    for columns in [&mut numeric, &mut texts] {
        columns.retain(|&at| !is_id(at) && table.columns[at].name != UNNAMED);
    }
    let (columns, doubt) = match numeric.is_empty() {
        true => (texts, ""),
        false if table.origin.is_none() => (numeric, ""),
        false => (numeric, " or, if the commas are decimal marks, use points"),
    };
    let list = table.list(&columns);
    ensure!(!columns.is_empty(), Invalid, "no column has values");
    ensure!(
        columns.len() == 1,
        Invalid,
        "the values could be any of the columns {list}; choose with {choice}{doubt}"
    );
    Ok((columns, owners))
}

/// The vertex of each row, by a column of ids.
fn owners(table: &Table<f64>, column: usize, draft: &Draft, from_1: bool) -> Result<Vec<u32>> {
    let (ids, count) = (draft.ids.as_ref().map_err(Clone::clone)?, draft.data.vertices.len());
    let cells = table.cells.iter().map(|&cell| u32::from_float(cell)).collect();
    let indices = Table {
        cells,
        columns: table.columns.clone(),
        origin: table.origin,
        array: table.array,
        ..Table::default()
    };
    let lacks_0 = *ids == Ids::Absent && table.rows() == count && table.column(column).all(|id| id != 0.0);
    let (owners, mut seen) = (ids.find(indices, &[column], count, from_1 || lacks_0)?, vec![false; count]);
    let repeated = owners.iter().position(|&vertex| std::mem::replace(&mut seen[vertex as usize], true));
    repeated.map_or(Ok(owners), |row| Err(table.error((row, column), "is the id of two values")))
}
