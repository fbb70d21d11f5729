//! Tables of numbers, from text or from NumPy, and what their columns mean.
//!
//! A cell that is not what its table holds is stored as [`Cell::BAD`] and does no harm until its
//! column is used. Only then is the text read again, to say where the cell is and what stands there.

pub(super) mod csv;
mod dialect;
pub(super) mod indices;
mod layout;
pub(super) mod npy;
mod number;
pub(super) mod values;
pub(super) mod vertices;

use std::fmt::Display;

use number::Cell;
use rayon::prelude::*;

use super::content::{Content, decode};
use super::input::Input;
use super::scanner::quote;
use crate::error::{Error, Result, ensure};

pub(super) struct Table<'a, T> {
    /// Row after row.
    cells: Vec<T>,
    columns: Vec<Column>,
    /// Where the cells came from, if from text.
    origin: Option<layout::Layout<'a>>,
    warnings: Vec<crate::Warning>,
}

#[derive(Clone)]
struct Column {
    /// Empty without a header.
    name: String,
    is_text: bool,
}

impl Column {
    /// Whether the name is one of `names`, apart from letter case and a unit in brackets.
    fn is_called(&self, names: &[&str]) -> bool {
        let bare = self.name.split(['(', '[']).next().unwrap_or_default().trim();
        names.iter().any(|name| name.eq_ignore_ascii_case(bare))
    }
}

impl<T: Cell> Table<'_, T> {
    fn rows(&self) -> usize {
        self.cells.len() / self.columns.len()
    }

    fn column(&self, column: usize) -> impl Iterator<Item = T> {
        self.cells.iter().skip(column).step_by(self.columns.len()).copied()
    }

    fn numeric_columns(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| !self.columns[column].is_text).collect()
    }

    /// Whether a column goes 0, 1, 2, … or 1, 2, 3, …
    fn counts_rows(&self, column: usize) -> bool {
        let from =
            |first: u32| self.column(column).zip(first..).all(|(cell, row)| cell.into() == f64::from(row));
        from(0) || from(1)
    }

    /// Whether the header marks a column as ids: by a name, or by leaving the first one without.
    fn is_headed_id(&self, column: usize) -> bool {
        const NAMES: [&str; 10] =
            ["id", "index", "idx", "#", "no", "no.", "nr", "node", "vertex", "unnamed: 0"];
        let named = |column: &Column| !column.name.is_empty();
        self.columns[column].is_called(&NAMES)
            || (column == 0
                && !named(&self.columns[0])
                && self.columns.iter().any(named)
                && self.counts_rows(0))
    }

    /// Removes from `candidates` the column of ids, and returns it. Unless the header marks it, it
    /// must come first, count the rows, and be more than is `needed`.
    fn remove_ids(&self, candidates: &mut Vec<usize>, needed: usize) -> Option<usize> {
        let headed = candidates.iter().position(|&column| self.is_headed_id(column));
        let guessed = || (candidates.len() > needed && self.counts_rows(candidates[0])).then_some(0);
        let place = headed.or_else(guessed)?;
        Some(candidates.remove(place))
    }

    /// The column with this name, or with this number from 1.
    fn find(&self, wanted: &str, flag: &str) -> Result<usize> {
        let (wanted, all) = (wanted.trim(), 0..self.columns.len());
        let mut named: Vec<_> = all.clone().filter(|&column| self.columns[column].name == wanted).collect();
        if named.is_empty() {
            let alike =
                |column: &Column| column.name.eq_ignore_ascii_case(wanted) || column.is_called(&[wanted]);
            named.extend(all.clone().filter(|&column| alike(&self.columns[column])));
        }
        match (&*named, wanted.parse::<usize>()) {
            (&[column], _) => Ok(column),
            ([], Ok(number)) if (1..=all.end).contains(&number) => Ok(number - 1),
            _ => Err(Error::Invalid(message!(
                "{} column {}; give {flag} names, or numbers from 1, among {}",
                if named.is_empty() { "there is no" } else { "there is more than one" },
                quote(wanted),
                self.list(all)
            ))),
        }
    }

    /// Names columns for a message.
    fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        const MOST: usize = 24;
        let label = |column: usize| match &*self.columns[column].name {
            "" => (column + 1).to_string(),
            name => format!("{} ({})", column + 1, quote(name)),
        };
        let mut labels: Vec<_> = columns.into_iter().take(MOST + 1).map(label).collect();
        if let Some(last) = labels.get_mut(MOST) {
            *last = "…".into();
        }
        labels.join(", ")
    }

    /// The row and column of the first cell in `columns` that is `faulty`.
    fn find_cell(&self, columns: &[usize], faulty: impl Fn(T) -> bool + Sync) -> Option<(usize, usize)> {
        const RUN: usize = 1 << 13;
        let width = self.columns.len();
        self.cells.par_chunks(RUN * width).enumerate().find_map_first(|(run, cells)| {
            // Most runs have no such cell in any column, which one vectorised pass shows.
            cells.iter().fold(false, |any, &cell| any | faulty(cell)).then_some(())?;
            let in_row = |(row, cells): (usize, &[T])| {
                Some((run * RUN + row, *columns.iter().find(|&&column| faulty(cells[column]))?))
            };
            cells.chunks_exact(width).enumerate().find_map(in_row)
        })
    }

    /// Fails at the first cell in `columns` that is not what the table should hold.
    fn check(&self, columns: &[usize]) -> Result<()> {
        let complaint = if self.origin.is_some() { T::COMPLAINT } else { T::ARRAY_COMPLAINT };
        self.find_cell(columns, T::is_bad).map_or(Ok(()), |at| Err(self.error(at, complaint)))
    }

    /// An error about a cell: its place and content, then the complaint.
    fn error(&self, (row, column): (usize, usize), complaint: impl Display) -> Error {
        let label = self.list([column]);
        if let Some((line, field)) = self.origin.as_ref().and_then(|layout| layout.locate(row, column)) {
            let field = if field.is_empty() { "an empty cell".into() } else { quote(&field) };
            return Error::Syntax { line, message: message!("{field} in column {label} {complaint}") };
        }
        let cell = self.cells[row * self.columns.len() + column];
        let shown = if cell.is_bad() { "the entry".into() } else { format!("{}", cell.into()) };
        Error::Invalid(message!("{shown} at [{row}, {column}] {complaint}"))
    }

    /// The cells of some columns, row after row. Nothing is copied if that is the whole table.
    fn select(self, columns: &[usize]) -> Vec<T> {
        if columns.iter().copied().eq(0..self.columns.len()) {
            return self.cells;
        }
        let mut cells = Vec::with_capacity(self.rows() * columns.len());
        for row in self.cells.chunks_exact(self.columns.len()) {
            cells.extend(columns.iter().map(|&column| row[column]));
        }
        cells
    }
}

/// Sees flat cells as rows, without copying them.
fn into_rows<T: Cell, Row: bytemuck::Pod>(cells: Vec<T>) -> Vec<Row> {
    bytemuck::allocation::cast_slice_box(cells.into_boxed_slice()).into_vec()
}

/// Reads a table that goes with the main file. `interpret` may add to its warnings.
fn with_table<T: Cell, Output>(
    input: &Input,
    warnings: &mut Vec<crate::Warning>,
    interpret: impl FnOnce(Table<T>, &mut Vec<crate::Warning>) -> Result<Output>,
) -> Result<Output> {
    let run = |mut table: Table<T>| {
        let mut own = std::mem::take(&mut table.warnings);
        let output = interpret(table, &mut own)?;
        warnings.extend(own.into_iter().map(|warning| warning.about(input.name().display())));
        Ok(output)
    };
    input.open(|content| match content {
        Content::Npy(stream) => run(npy::read(stream)?),
        Content::Bytes(bytes) => {
            let text = decode(&bytes)?;
            run(csv::read(&text)?.map_or_else(|| header_alone(&text), Ok)?)
        }
    })
}

/// The table that a text with no numbers is, if it is only a header.
fn header_alone<T>(text: &str) -> Result<Table<'_, T>> {
    ensure!(text.trim().lines().count() <= 1, Invalid, "there are no rows of numbers");
    let columns = vec![Column { name: String::new(), is_text: false }];
    Ok(Table {
        cells: Vec::new(),
        columns,
        origin: None,
        warnings: vec![warning!(Assumed, "the table has no rows")],
    })
}
