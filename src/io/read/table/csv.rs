//! Tables of text, parsed in parallel pieces once their layout is known.

use std::ops::Range;

use csv::ByteRecord;
use rayon::prelude::*;

use super::dialect::is_comment;
use super::layout::Layout;
use super::{Cell, Column, Table};
use crate::error::{Result, ensure, in_order};

/// `None` if there is no row of numbers.
pub(in super::super) fn read<T: Cell>(text: &str) -> Result<Option<Table<'_, T>>> {
    let mut warnings = Vec::new();
    let Some((layout, columns)) = Layout::of::<T>(text, &mut warnings)? else { return Ok(None) };
    let mut cells = Vec::new();
    // A few pieces at a time, so that they are still in the cache when they are joined.
    for batch in pieces(&layout).chunks(4 * rayon::current_num_threads()) {
        let parsed = in_order(batch.par_iter().map(|piece| parse(&layout, &columns, piece.clone())))?;
        parsed.iter().for_each(|piece| cells.extend_from_slice(piece));
    }
    Ok(Some(Table { cells, columns, origin: Some(layout), warnings }))
}

/// Cuts the data at line ends that lie outside quotes.
fn pieces(layout: &Layout) -> Vec<Range<usize>> {
    const PIECE: usize = 1 << 18;
    let text = layout.text;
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

fn parse<T: Cell>(layout: &Layout, columns: &[Column], piece: Range<usize>) -> Result<Vec<T>> {
    let dialect = layout.dialect;
    let mut cells = Vec::new();
    let fault = dialect.find_record(&layout.text[piece.clone()], |offset, record| {
        if !dialect.is_row(record) {
            return None;
        }
        let start = cells.len();
        let mut fields = dialect.fields(record);
        for (column, field) in columns.iter().zip(&mut fields) {
            let cell = T::parse(field, layout.decimal_comma);
            cells.push(if cell.is_bad() && !column.is_text { before_remark(field, layout) } else { cell });
        }
        if cells.len() - start == columns.len() && fields.next().is_none() {
            return None;
        }
        cells.resize(start + columns.len(), T::BAD);
        let checked = check_width(layout, columns, record, cells.len() / 16 > piece.len());
        checked.err().map(|error| layout.error(piece.start + offset, error.to_string()))
    });
    fault.map_or(Ok(cells), Err)
}

/// The number in a field that ends in a comment.
#[cold]
fn before_remark<T: Cell>(field: &[u8], layout: &Layout) -> T {
    let remark = field.windows(2).position(|pair| pair == b" #");
    remark.map_or(T::BAD, |end| T::parse(&field[..end], layout.decimal_comma))
}

/// A row may lack trailing text or have more of it. Any other difference in length means that its
/// numbers may be in the wrong columns.
fn check_width(layout: &Layout, columns: &[Column], record: &ByteRecord, mostly_padding: bool) -> Result<()> {
    let fields = || layout.dialect.fields(record).map(<[u8]>::trim_ascii);
    let (count, width) = (fields().count(), columns.len());
    let harmless = match fields().skip(width).find(|field| !field.is_empty()) {
        None => !mostly_padding && columns.iter().skip(count).all(|column| column.is_text),
        Some(extra) if layout.dialect.delimiter == b' ' => {
            columns[width - 1].is_text || !f64::resembles(&String::from_utf8_lossy(extra))
        }
        Some(extra) => is_comment(extra),
    };
    ensure!(harmless, Invalid, "the table has {width} columns, but this row has {count}");
    Ok(())
}
