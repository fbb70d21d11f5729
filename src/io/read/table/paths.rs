//! Rows joined in their order.

use super::super::content::reserve;
use super::super::draft::Draft;
use super::Table;
use crate::error::Result;
use crate::message::Key;

/// Gives the draft an edge from each row to the next, unless a path ends there. `axes` are the columns that may
/// lack a coordinate, and a change in `column` starts a path.
pub fn join(table: &Table<f64>, column: Option<usize>, axes: &[usize], draft: &mut Draft) -> Result<()> {
    let rows = table.rows();
    // With an entry past the last row.
    let mut starts = vec![false; rows + 1];
    (starts[0], starts[rows]) = (true, true);
    if let [_, steps] = *draft.shape {
        starts.iter_mut().step_by(steps.max(1)).for_each(|start| *start = true);
    }
    let gaps = Vec::from_iter(table.blank_lines.iter().filter(|above| (1..rows).contains(above)));
    // Blank lines between all rows only space them out.
    let is_spaced = gaps.len() + 1 == rows;
    draft
        .blank_rows
        .iter()
        .chain(gaps.into_iter().filter(|_| !is_spaced))
        .for_each(|&above| starts[above] = true);
    if let Some(column) = column {
        let mut mark_changes = |keys: &mut dyn Iterator<Item = f64>| {
            let mut last = f64::NAN;
            for (start, key) in starts.iter_mut().zip(keys) {
                *start |= key != last && !(key.is_nan() && last.is_nan());
                last = key;
            }
        };
        match table.is_exact(column) {
            true => mark_changes(&mut table.column(column)),
            false => mark_changes(&mut table.classes(column)?.0.into_iter()),
        }
    }
    let mut missing = 0;
    for (row, cells) in
        table.cells.chunks_exact(table.columns.len()).enumerate().take_while(|_| !axes.is_empty())
    {
        if axes.iter().any(|&axis| cells[axis].is_nan()) {
            (starts[row], starts[row + 1], missing) = (true, true, missing + 1);
        }
    }

    reserve(&mut draft.data.edges, rows)?;
    draft.data.edges.extend((1..rows as u32).filter(|&row| !starts[row as usize]).map(|row| [row - 1, row]));
    if let alone @ 1.. = starts.windows(2).filter(|pair| pair[0] && pair[1]).count() - missing {
        let mend = column
            .filter(|_| 2 * alone > rows)
            .map(|at| format!("; sort the rows by column {}", table.list(&[at])));
        let (key, mend) = (Key("paths"), mend.unwrap_or_default());
        draft.warnings.push(warning!(
            Unseen,
            "{key} joins {alone} of {rows} rows to no other, so no line shows them{mend}"
        ));
    }
    Ok(())
}
