//! Tables that list the neighbours of each vertex, as searches for the nearest ones give them.

use rayon::prelude::*;

use super::super::draft::Draft;
use super::column::UNNAMED;
use super::{Cell, Table};
use crate::error::{Result, ensure};
use crate::memory::{bytes_of, ensure_room};
use crate::message::Key;

/// No neighbour, as FAISS and PyNNDescent write it. SciPy writes the number of vertices.
const NONE: i32 = -1;

impl Cell for i32 {
    const BAD: Self = i32::MIN;
    const COMPLAINT: &str = "is no neighbour's row; give the indices, and not the distances";
    const IS_INDEX: bool = true;

    fn is_bad(self) -> bool {
        self < NONE
    }

    fn from_float(number: f64) -> Self {
        match number as i32 {
            whole if f64::from(whole) == number => whole,
            _ if number.is_nan() => NONE,
            _ => Self::BAD,
        }
    }

    fn from_integer(number: i64) -> Self {
        number.try_into().unwrap_or(Self::BAD)
    }

    fn parse(field: &[u8], decimal_comma: bool) -> Self {
        Self::from_float(f64::parse(field, decimal_comma))
    }
}

/// An edge for each two vertices of which either lists the other, in the order of the rows.
pub fn read(table: Table<i32>, draft: &mut Draft, from_1: bool) -> Result<Vec<[u32; 2]>> {
    let (mut cells, width) = checked_rows(table, draft, from_1)?;
    let count = draft.data.vertices.len();
    ensure_room(bytes_of::<[[u32; 2]; 2]>(cells.len()), "joining the neighbours")?;
    cells.par_chunks_exact_mut(width).for_each(|row| {
        row.iter_mut().for_each(|cell| *cell -= i32::from(from_1));
        row.sort_unstable();
    });
    let list = |vertex: i32| &cells[vertex as usize * width..][..width];
    let edges_of = |own: i32| {
        let others = list(own).chunk_by(i32::eq).map(|equal| equal[0]);
        let others = others.filter(move |&other| other != own && (0..count as i32).contains(&other));
        // A mutual pair belongs to the earlier row.
        let others = others.filter(move |&other| other > own || list(other).binary_search(&own).is_err());
        others.map(move |other| [own as u32, other as u32])
    };
    let edges: Vec<_> = (0..count as i32).into_par_iter().flat_map_iter(edges_of).collect();

    let mut is_joined = vec![false; count];
    [&edges, &draft.data.edges]
        .iter()
        .flat_map(|list| list.as_flattened())
        .for_each(|&end| is_joined[end as usize] = true);
    if let alone @ 1.. = is_joined.iter().filter(|&&is_joined| !is_joined).count() {
        draft
            .warnings
            .push(warning!(Unseen, "{alone} of {count} vertices have no neighbour, so no edge shows them"));
    }
    Ok(edges)
}

/// A row of cells for each vertex, and their width.
fn checked_rows(table: Table<i32>, draft: &mut Draft, from_1: bool) -> Result<(Vec<i32>, usize)> {
    let (columns, rows) = (table.columns_where(|column| column.name != UNNAMED), table.rows());
    ensure!(rows > 0 && !columns.is_empty(), Invalid, "there are no rows of indices");
    table.check(&columns)?;
    // Pandas heads the columns with their numbers.
    let numbers_columns =
        table.origin.is_some() && table.cells.iter().zip(0..columns.len() as i32).all(|(a, b)| *a == b);
    let header = usize::from(numbers_columns && rows == draft.data.vertices.len() + 1);
    draft.settle_blank_rows(|count| rows - header > count);
    let (count, first, key) = (draft.data.vertices.len(), i32::from(from_1), Key("one-based"));
    let hint = if columns.len() == count { "; if each column is a vertex, transpose the table" } else { "" };
    ensure!(
        rows - header == count,
        Invalid,
        "there are {rows} rows of neighbours for {count} vertices{hint}"
    );

    if let Some(at) = table.find_cell(&columns, |cell| cell > count as i32 + first) {
        return Err(
            table.error(at, format!("is out of range: there are {count} vertices, numbered from {first}"))
        );
    }
    let has = |index: i32| table.find_cell(&columns, |cell| cell == index).is_some();
    match (from_1, has(0), has(count as i32)) {
        (false, false, true) => {
            draft.warnings.push(warning!(Assumed, "no index is 0; if the first vertex is 1, pass {key}"))
        }
        (true, true, false) => {
            draft.warnings.push(warning!(
                Assumed,
                "0 is read as no neighbour; if it is the first vertex, leave out {key}"
            ));
        }
        _ => {}
    }
    let mut cells = table.select(&columns)?;
    cells.drain(..header * columns.len());
    Ok((cells, columns.len()))
}
