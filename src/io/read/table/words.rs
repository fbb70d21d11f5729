//! Tables of nothing but labels, whose layout no number gives away.

use super::dialect::Dialect;
use super::layout::{Layout, text_of};
use super::{Column, Table, csv};
use crate::error::Result;

/// Only their count tells whether the first row is a header, so this takes the `expected` number of rows.
pub fn read(text: &str, expected: usize) -> Result<Table<'_, f64>> {
    const NO_DELIMITER: u8 = 0x1f;
    let quoting = memchr::memchr_iter(b'"', text.as_bytes()).count().is_multiple_of(2);
    let dialect = |delimiter| Dialect { delimiter, quoting, labelled: false };
    let is_even = |dialect: &Dialect| {
        let rows = first_rows(text, *dialect);
        rows.iter().all(|(_, fields)| fields.len() > 1 && fields.len() == rows[0].1.len())
    };
    let dialect = b"\t;,".map(dialect).into_iter().find(is_even).unwrap_or(dialect(NO_DELIMITER));
    let rows = first_rows(text, dialect);
    let Some(((start, names), below)) = rows.split_first() else { return Ok(Table::default()) };
    let layout = Layout { text, start: *start, dialect, decimal_comma: false };
    let mut table = csv::parse_all(layout, vec![Column { is_text: true, ..Column::default() }; names.len()])?;
    table.columns.iter_mut().for_each(|column| column.is_text = true);

    let count = table.rows() + table.blank_rows.len();
    let has_header = (count > expected || (names.len() > 1 && count != expected))
        && below.iter().all(|(_, fields)| fields != names);
    if let Some(&(start, _)) = below.first().filter(|_| has_header) {
        table.origin = Some(Layout { start, ..layout });
        table.cells.drain(..names.len());
        table.blank_rows.iter_mut().for_each(|above| *above = above.saturating_sub(1));
        table.columns.iter_mut().zip(names).for_each(|(column, name)| column.name.clone_from(name));
    }
    Ok(table)
}

/// The offset and the fields of each.
fn first_rows(text: &str, dialect: Dialect) -> Vec<(usize, Vec<String>)> {
    const ROWS: usize = 256;
    let mut rows = Vec::new();
    dialect.find_record(text.as_bytes(), |offset, record| {
        rows.extend(dialect.is_row(record).then(|| (offset, record.iter().map(text_of).collect())));
        (rows.len() == ROWS).then_some(())
    });
    rows
}

impl Table<'_, f64> {
    /// Whether the numbers are only among labels, or parts of labels such as `group 2`.
    pub fn is_words(&self) -> bool {
        let is_spaced = self.origin.is_some_and(|layout| layout.dialect.delimiter == b' ');
        let is_phrases = || {
            self.cells.iter().all(|cell| !cell.is_finite() || cell.fract() == 0.0)
                && self.classes(0).is_ok_and(|(_, first_words)| 2 * first_words.len() <= self.rows())
        };
        let is_named = self.columns.iter().all(|column| !column.name.is_empty());
        (self.columns.iter().all(|column| column.is_text) && self.cells.iter().any(|cell| cell.is_infinite()))
            || (is_spaced && self.columns[0].is_text && !is_named && is_phrases())
    }
}
