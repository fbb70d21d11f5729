//! A number for each vertex, from a table of its own.

use super::super::draft::{Draft, spread};
use super::column::UNNAMED;
use super::ids::Ids;
use super::{Cell, Table};
use crate::error::{Result, ensure};
use crate::message::Key;

/// Gives the draft its values, and their name if the column has one.
pub fn read(mut table: Table<f64>, column: Option<&str>, draft: &mut Draft, from_1: bool) -> Result<()> {
    table.mark_unique_columns();
    let choice = Key("values").set("FILE:COLUMN");
    let chosen = column.map(|name| table.find(name, &choice)).transpose()?;
    let mut numeric = table.columns_where(|column| !column.is_text);
    let (count, rows) = (draft.data.vertices.len(), table.rows());
    let has_ids = !matches!(draft.ids, Ok(Ids::Absent));
    // Without a name or ids to match, `0,5` and `1,5` could as well be one column with decimal commas.
    let first_may_be =
        if table.columns[0].name.is_empty() { has_ids } else { table.counts_from(0).is_some() };
    let headed = table.id_column();
    let ids = headed.or(first_may_be.then_some(0)).filter(|&ids| chosen != Some(ids) && numeric != [ids]);
    let is_named = |ids: usize| !table.columns[ids].is_label() && table.columns[ids].name != UNNAMED;
    // Ids that no header vouches for, or that only one table has, count if they name every vertex once.
    let is_sure = headed.is_some_and(|ids| rows != count || (has_ids && is_named(ids)));
    let owners = ids.map(|column| owners(&table, column, draft, from_1));
    let owners =
        if is_sure { owners.transpose()? } else { owners.and_then(Result::ok).filter(|_| rows == count) };

    let is_id =
        |at| Some(at) == ids && (owners.is_some() || headed.is_some() || table.counts_from(at).is_some());
    numeric.retain(|&at| !is_id(at) && table.columns[at].name != UNNAMED);
    let (list, doubt) = (table.list(&numeric), "or, if the commas are decimal marks, use points");
    let is_plain = chosen.is_some() || numeric.len() == 1;
    ensure!(is_plain, Invalid, "the values could be any of the columns {list}; choose with {choice} {doubt}");
    let column = chosen.unwrap_or_else(|| numeric[0]);
    table.check(&[column])?;
    draft.value_name = Some(table.columns[column].name.clone()).filter(|name| !name.is_empty());
    if let Some(owners) = owners {
        if !is_sure && !owners.is_sorted() {
            let ids = table.list(ids.as_slice());
            draft.warnings.push(warning!(Assumed, "column {ids} says which vertex has each value"));
        }
        draft.data.values = vec![f64::NAN; count];
        table.column(column).zip(owners).for_each(|(value, at)| draft.data.values[at as usize] = value);
        return Ok(());
    }
    draft.settle_blank_rows(|count| rows > count);
    let count = draft.data.vertices.len();
    draft.data.values = table.column(column).collect();
    spread(&mut draft.data.values, 1, if rows < count { &table.blank_rows } else { &[] }, f64::NAN);
    ensure!(draft.data.values.len() == count, Invalid, "there are {rows} rows for {count} vertices");
    Ok(())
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
