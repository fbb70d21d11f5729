//! Tables of text, parsed in parallel pieces once their layout is known.

use std::ops::Range;

use csv::ByteRecord;
use rayon::prelude::*;

use super::super::content::reserve;
use super::labels::Labels;
use super::layout::{IsId, Layout, text_of};
use super::number::{is_missing, resembles};
use super::{Cell, Column, Table};
use crate::error::{Error, Result, in_order};
use crate::progress::Meter;

/// `None` if there is no row of numbers.
pub fn read<'a, T: Cell>(text: &'a str, is_id: IsId) -> Result<Option<Table<'a, T>>> {
    let Some((layout, columns, warnings)) = Layout::of::<T>(text, is_id)? else { return Ok(None) };
    Ok(Some(Table { warnings, ..parse_all(layout, columns)? }))
}

pub(super) fn parse_all<T: Cell>(layout: Layout<'_>, columns: Vec<Column>) -> Result<Table<'_, T>> {
    let mut table = Table { columns, origin: Some(layout), ..Table::default() };
    let meter = Meter::start("reading rows", (layout.text.len() - layout.start) as u64);
    // A few pieces at a time, so that they are still in the cache when they are joined.
    for batch in pieces(&layout).chunks(4 * rayon::current_num_threads()) {
        let parsed = batch.par_iter().map(|piece| parse::<T>(&layout, &table.columns, piece.clone()));
        for Piece { cells, blank_rows, blank_lines } in in_order(parsed)? {
            let above = table.rows();
            table.blank_rows.extend(blank_rows.iter().map(|row| above + row));
            table.blank_lines.extend(blank_lines.iter().map(|row| above + row));
            reserve(&mut table.cells, cells.len())?;
            table.cells.extend_from_slice(&cells);
        }
        meter.advance(batch.iter().map(|piece| piece.len() as u64).sum());
    }
    table.blank_lines.dedup();
    // A column may have no numbers in the first rows only.
    for column in table.columns_where(|column| column.is_text) {
        let vote = |cell: T| if cell.is_bad() { -1 } else { isize::from(!cell.into().is_nan()) };
        table.columns[column].is_text = table.column(column).map(vote).sum::<isize>() <= 0;
    }
    Ok(table)
}

/// The text of a column.
pub(super) fn labels(layout: &Layout, column: usize) -> Labels {
    let parts: Vec<_> =
        pieces(layout).into_par_iter().map(|piece| labels_in(layout, column, piece)).collect();
    let mut whole = Labels::default();
    parts.into_iter().for_each(|part| whole.append(part));
    whole
}

/// Whether rows from all over the table have at most so many different texts in a column.
pub(super) fn samples_few(layout: &Layout, column: usize, most: usize) -> bool {
    const SAMPLES: usize = 256;
    const BYTES: usize = 1 << 12;
    let (pieces, mut seen) = (pieces(layout), Labels::default());
    for piece in pieces.iter().step_by(pieces.len() / SAMPLES + 1) {
        let mut sample = labels_in(layout, column, piece.start..piece.end.min(piece.start + BYTES));
        // The last row may be cut short.
        sample.places.pop();
        seen.append(sample);
    }
    seen.into_classes().1.len() <= most
}

fn labels_in(layout: &Layout, column: usize, piece: Range<usize>) -> Labels {
    let (dialect, mut labels) = (layout.dialect, Labels::default());
    dialect.find_record(&layout.text.as_bytes()[piece], |_, record| {
        if dialect.is_row(record) {
            let field = dialect.fields(record).nth(column).unwrap_or_default().trim_ascii();
            // The parser leaves the quotes on a field that a space comes before.
            let unquoted = if let [b'"', inner @ .., b'"'] = field { inner } else { field };
            labels.push(unquoted, |bytes| text_of(bytes));
        }
        None::<()>
    });
    labels
}

/// Cuts the data at line ends that lie outside quotes.
fn pieces(layout: &Layout) -> Vec<Range<usize>> {
    const PIECE: usize = 1 << 18;
    let text = layout.text.as_bytes();
    let line_end = |from: usize| {
        let found = text.get(from..).and_then(|rest| memchr::memchr2(b'\n', b'\r', rest));
        found.map_or(text.len(), |at| from + at + 1)
    };
    let odd_quotes = |range: Range<usize>| memchr::memchr_iter(b'"', &text[range]).count() % 2 == 1;
    let (mut pieces, mut start) = (Vec::new(), layout.start);
    while start < text.len() {
        let mut end = line_end(start + PIECE);
        let mut quoted = layout.dialect.quoting && odd_quotes(start..end);
        while quoted && end < text.len() {
            let next = line_end(end);
            quoted ^= odd_quotes(end..next);
            end = next;
        }
        pieces.push(start..end);
        start = end;
    }
    pieces
}

/// What some of the text adds to its table.
struct Piece<T> {
    cells: Vec<T>,
    blank_rows: Vec<usize>,
    blank_lines: Vec<usize>,
}

fn parse<T: Cell>(layout: &Layout, columns: &[Column], piece: Range<usize>) -> Result<Piece<T>> {
    const UNKNOWN: &str = "the file is damaged, or not a known format";
    let (dialect, width) = (layout.dialect, columns.len());
    let (mut cells, mut blank_rows, mut blank_lines) = (Vec::new(), Vec::new(), Vec::new());
    let fault = dialect.find_record(&layout.text.as_bytes()[piece.clone()], |offset, record| {
        let start = cells.len();
        if ends_in_blank_line(&layout.text.as_bytes()[..piece.start + offset]) {
            blank_lines.push(start / width);
        }
        if !dialect.is_row(record) {
            let is_blank = dialect.delimiter != b' ' && record.len() >= width && record.as_slice().is_empty();
            blank_rows.extend(is_blank.then_some(start / width));
            return None;
        }
        let mut fields = dialect.fields(record);
        for (column, field) in columns.iter().zip(&mut fields) {
            let cell = T::parse(field, layout.decimal_comma);
            cells.push(if cell.is_bad() && !column.is_text { before_remark(field, layout) } else { cell });
        }
        if cells.len() - start == width && fields.next().is_none() {
            return None;
        }
        cells.resize(start + width, T::from_float(f64::NAN));
        let mostly_padding = cells.len() / 16 > piece.len();
        (mostly_padding || !fits(layout, columns, record)).then(|| (offset, dialect.fields(record).count()))
    });
    let Some((offset, count)) = fault else { return Ok(Piece { cells, blank_rows, blank_lines }) };
    let message = message!("the table has {width} columns, but this row has {count}; {UNKNOWN}");
    Err(Error::Syntax { line: layout.line(piece.start + offset), message })
}

#[inline]
fn ends_in_blank_line(text: &[u8]) -> bool {
    let [.., before, end] = text else { return false };
    before.is_ascii_whitespace()
        && text.iter().rev().take_while(|byte| byte.is_ascii_whitespace()).filter(|byte| *byte == end).count()
            > 1
}

/// The number in a field that ends in a comment.
#[cold]
fn before_remark<T: Cell>(field: &[u8], layout: &Layout) -> T {
    memchr::memmem::find(field, b" #").map_or(T::BAD, |end| T::parse(&field[..end], layout.decimal_comma))
}

/// A row may lack trailing text or have more of it. Any other difference in length means that its
/// numbers may be in the wrong columns.
fn fits(layout: &Layout, columns: &[Column], record: &ByteRecord) -> bool {
    let fields = || layout.dialect.fields(record).map(<[u8]>::trim_ascii);
    match fields().skip(columns.len()).find(|field| !field.is_empty()) {
        None => columns.iter().skip(fields().count()).all(|column| column.is_text),
        Some(extra) if layout.dialect.delimiter == b' ' => {
            columns[columns.len() - 1].is_text || !resembles::<f64>(&String::from_utf8_lossy(extra))
        }
        Some(extra) => matches!(extra, [b'#' | b'%', ..]) && !is_missing(extra),
    }
}
