//! Tables of numbers, from text or from NumPy, and what their columns mean.
//!
//! A cell that is not what its table holds is stored as [`Cell::BAD`] and does no harm until its
//! column is used. Only then is the text read again, to say where the cell is and what stands there.

mod axes;
mod classes;
mod column;
pub(super) mod csv;
mod dialect;
pub(super) mod ids;
pub(super) mod indices;
mod labels;
mod layout;
mod ndarray;
pub(super) mod neighbors;
mod npy;
mod number;
mod paths;
mod roles;
mod scalar;
mod strided;
pub(super) mod values;
pub(super) mod vertices;
pub(super) mod words;

use std::fmt::Display;

pub(super) use classes::numbered_classes;
use column::{Column, key};
pub use labels::natural_order;
pub(super) use ndarray::NdArray;
pub(super) use number::Cell;
use rayon::prelude::*;

use super::array::Array;
use super::content::reserve;
use super::scanner::quote;
use crate::error::{Error, Result};
use crate::message::Warning;

#[derive(Default)]
pub struct Table<'a, T> {
    /// Row after row.
    cells: Vec<T>,
    columns: Vec<Column>,
    /// For each row of nothing but empty cells, the number of other rows above it.
    blank_rows: Vec<usize>,
    /// The same for lines with nothing on them, once for each run of those.
    blank_lines: Vec<usize>,
    /// Where the cells came from, if from text.
    origin: Option<layout::Layout<'a>>,
    /// The same, if from memory.
    array: Option<&'a Array>,
    /// The text of each cell, if from a file of NumPy's strings.
    labels: Option<labels::Labels>,
    /// The rows of each path, if they run over two axes of an array.
    path_length: Option<usize>,
    pub warnings: Vec<Warning>,
}

impl<T: Cell> Table<'_, T> {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns.len().max(1)
    }

    pub fn without_names(self) -> Self {
        Self { columns: vec![Column::default(); self.columns.len()], ..self }
    }

    /// The text above the first row of data.
    pub fn preamble(&self) -> &str {
        self.origin.map_or("", |layout| &layout.text[..layout.start])
    }

    fn column(&self, column: usize) -> impl Iterator<Item = T> {
        self.cells.iter().skip(column).step_by(self.columns.len()).copied()
    }

    fn columns_where(&self, wanted: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| wanted(&self.columns[column])).collect()
    }

    /// Where a column starts, if it goes 0, 1, 2, … or 1, 2, 3, …
    fn counts_from(&self, column: usize) -> Option<u32> {
        (0..2)
            .find(|&first| self.column(column).zip(first..).all(|(cell, row)| cell.into() == f64::from(row)))
    }

    /// The column that the header marks as ids. Numbers come before text, and plain names before others.
    fn id_column(&self) -> Option<usize> {
        let rank = |(place, column): (usize, &Column)| Some((column.is_text, column.id_rank()?, place));
        self.columns.iter().enumerate().filter_map(rank).min().map(|(.., place)| place)
    }

    /// The column with this name, or with this number from 1.
    fn find(&self, wanted: &str, setting: impl Display) -> Result<usize> {
        let (wanted, width) = (wanted.trim(), self.columns.len());
        let mut named = self.columns_where(|column| column.name == wanted);
        if named.is_empty() && !key(wanted).is_empty() {
            named = self.columns_where(|column| key(&column.name) == key(wanted));
        }
        match (&*named, wanted.parse::<usize>()) {
            (&[column], _) => Ok(column),
            ([], Ok(number)) if (1..=width).contains(&number) => Ok(number - 1),
            _ => Err(Error::Invalid(message!(
                "{} column {}; give {setting} names, or numbers from 1, among {}",
                if named.is_empty() { "there is no" } else { "there is more than one" },
                quote(wanted),
                self.list(&Vec::from_iter(0..width))
            ))),
        }
    }

    /// The columns in a list with commas between, unless all of it is the name of one.
    fn find_all(&self, wanted: &str, setting: impl Display) -> Result<Vec<usize>> {
        match self.columns.iter().position(|column| column.name == wanted.trim()) {
            Some(column) if wanted.contains(',') => Ok(vec![column]),
            _ => wanted.split(',').map(|name| self.find(name, &setting)).collect(),
        }
    }

    /// Names columns for a message.
    fn list(&self, columns: &[usize]) -> String {
        const MOST: usize = 24;
        let label = |&column: &usize| match &*self.columns[column].name {
            "" => (column + 1).to_string(),
            name => format!("{} ({})", column + 1, quote(name)),
        };
        let more = if columns.len() > MOST { ", …" } else { "" };
        columns.iter().take(MOST).map(label).collect::<Vec<_>>().join(", ") + more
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
        self.find_cell(columns, T::is_bad).map_or(Ok(()), |at| Err(self.error(at, T::COMPLAINT)))
    }

    /// The cells of some columns as they are written, row after row. Most numbers in an array have no text.
    fn texts(&self, columns: &[usize]) -> Option<Vec<String>> {
        if let Some(labels) = &self.labels {
            let cells =
                (0..self.rows()).flat_map(|row| columns.iter().map(move |at| row * self.columns.len() + at));
            return Some(cells.map(|cell| labels.text(cell).into()).collect());
        }
        self.origin
            .map(|layout| layout.fields(columns))
            .or_else(|| strided::texts(self.array?, columns, self.columns.len()))
    }

    /// An error about a cell: its place and content, then the complaint.
    fn error(&self, (row, column): (usize, usize), complaint: impl Display) -> Error {
        if let Some((line, field)) = self.origin.and_then(|layout| layout.locate(row, column)) {
            let field = if field.is_empty() { "an empty cell".into() } else { quote(&field) };
            let message = message!("{field} in column {} {complaint}", self.list(&[column]));
            return Error::Syntax { line, message };
        }
        let cell = self.cells[row * self.columns.len() + column];
        let shown = match cell.is_bad().then(|| self.texts(&[column])).flatten() {
            Some(texts) => quote(&texts[row]),
            None if cell.is_bad() => "the entry".into(),
            None => cell.into().to_string(),
        };
        let row = self.path_length.map_or(row.to_string(), |rows| format!("{}, {}", row / rows, row % rows));
        Error::Invalid(message!("{shown} at [{row}, {column}] {complaint}"))
    }

    /// The cells of some columns, row after row. No more memory is needed if those are in order.
    fn select(mut self, columns: &[usize]) -> Result<Vec<T>> {
        if columns.iter().copied().eq(0..self.columns.len()) {
            return Ok(self.cells);
        }
        if columns.is_sorted_by(|a, b| a < b) {
            let (rows, width, kept) = (self.rows(), self.columns.len(), columns.len());
            for row in 0..rows {
                for (place, column) in columns.iter().enumerate() {
                    self.cells[row * kept + place] = self.cells[row * width + column];
                }
            }
            self.cells.truncate(rows * kept);
            return Ok(self.cells);
        }
        let mut cells = Vec::new();
        reserve(&mut cells, self.rows() * columns.len())?;
        for row in self.cells.chunks_exact(self.columns.len()) {
            cells.extend(columns.iter().map(|&column| row[column]));
        }
        Ok(cells)
    }
}

/// Sees flat cells as rows, without copying them.
pub fn into_rows<T: Cell, Row: bytemuck::Pod>(cells: Vec<T>) -> Vec<Row> {
    bytemuck::allocation::cast_slice_box(cells.into_boxed_slice()).into_vec()
}
