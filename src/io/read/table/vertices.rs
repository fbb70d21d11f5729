//! From the main table to vertices, with their fields and ids.

use super::super::draft::Draft;
use super::super::{Format, ReadOptions};
use super::ids::Ids;
use super::roles::Roles;
use super::{Cell, Table, into_rows};
use crate::error::Result;

pub fn read(mut table: Table<f64>, format: Format, options: &ReadOptions) -> Result<Draft> {
    if table.columns.len() > 4 {
        table.mark_unique_columns();
    }
    let Roles { axes, has_w, ids, fields, value_columns, warnings } = Roles::of(&table, options)?;
    let mut draft = Draft::new(format, if has_w { 4 } else { axes.len() });
    draft.warnings = table.warnings.drain(..).chain(warnings).collect();
    (draft.fields, draft.value_columns, draft.blank_rows) =
        (fields, value_columns, table.blank_rows.split_off(0));
    if let Some(column) = ids.filter(|_| options.has_tables()) {
        let ids = Ids::of(&table, column);
        draft.ids = if ids.is_err() && table.columns[column].is_label() { Ok(Ids::Absent) } else { ids };
    }
    if table.find_cell(&axes, |cell| cell.is_nan() | cell.is_bad()).is_some() {
        table.check(&axes)?;
        let gap = table.find_cell(&axes, f64::is_nan);
        draft.first_gap = gap.map(|at| table.error(at, "is the first").message());
    }
    draft.axis_names = axis_names(axes.iter().map(|&at| table.columns[at].name.clone()).collect(), has_w);
    add_vertices(&mut draft, table.select(&axes)?, axes.len(), has_w)?;
    Ok(draft)
}

/// None at all, or one for each of at least four axes.
fn axis_names(mut names: Vec<String>, has_w: bool) -> Vec<String> {
    let w = names.pop_if(|_| has_w);
    names.resize(names.len().max(4 - usize::from(has_w)), String::new());
    names.extend(w);
    if names.iter().all(String::is_empty) { Vec::new() } else { names }
}

fn add_vertices(draft: &mut Draft, cells: Vec<f64>, width: usize, has_w: bool) -> Result<()> {
    if width == 4 {
        draft.data.vertices = into_rows(cells);
        return Ok(());
    }
    draft.reserve_vertices(cells.len() / width)?;
    cells.chunks_exact(width).for_each(|vertex| match *vertex {
        [x, w] if has_w => draft.push_vertex(&[x, 0.0, 0.0, w]),
        [x, y, w] if has_w => draft.push_vertex(&[x, y, 0.0, w]),
        _ => draft.push_vertex(vertex),
    });
    Ok(())
}
