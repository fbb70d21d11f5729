//! Works out how a table of text is laid out, from its first rows.
//!
//! The delimiter is the one that yields the most numbers. The data start at the first row that has
//! about as many numbers as the rows usually do, so that a damaged first row is an error and not a
//! title. The header is the row above them that best fits their width.

use super::super::scanner::line_at;
use super::column::{Column, UNNAMED};
use super::dialect::Dialect;
use super::number::{Cell, is_missing, is_number, may_be_grouped, parse_number, resembles};
use crate::error::{Error, Result};
use crate::message::Warning;

/// Tells the vertices' ids, which count as numbers in the tables that refer to them.
pub type IsId<'a> = &'a dyn Fn(&str) -> bool;

type Found<'a> = (Layout<'a>, Vec<Column>, Vec<Warning>);

struct Line {
    offset: usize,
    /// Trimmed, and without the empty ones at the end.
    fields: Vec<String>,
    numbers: usize,
    is_row: bool,
}

impl Line {
    fn is_data(&self, usual_numbers: usize) -> bool {
        let filled = || self.fields.iter().filter(|field| self.is_row && !field.is_empty());
        let missing = filled().filter(|field| *field != "-" && is_missing(field.as_bytes())).count();
        let words = filled().count().saturating_sub(self.numbers + missing);
        let is_prose = words > self.numbers || (words > 0 && 2 * self.numbers < usual_numbers);
        self.numbers + missing >= usual_numbers || (self.numbers > 0 && !is_prose)
    }
}

pub(super) fn text_of(field: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(field.as_ref()).trim().to_owned()
}

fn sample(text: &str, dialect: Dialect, is_id: IsId) -> (Dialect, Vec<Line>) {
    const ROWS: usize = 256;
    let (mut lines, mut rows) = (Vec::new(), 0);
    dialect.find_record(text.as_bytes(), |offset, record| {
        let is_row = dialect.is_row(record);
        let is_remark = |field: &&[u8]| is_row && dialect.delimiter == b' ' && *field == b"#";
        let mut fields: Vec<_> = dialect.fields(record).take_while(|f| !is_remark(f)).map(text_of).collect();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        let numbers = fields.iter().filter(|field| is_row && (is_number(field) || is_id(field))).count();
        lines.push(Line { offset, fields, numbers, is_row });
        rows += usize::from(is_row);
        (rows == ROWS).then_some(())
    });
    let plain = lines.iter().any(|line| line.fields.first().is_some_and(|f| is_number(f)));
    let unlabelled = Dialect { labelled: false, ..dialect };
    if plain && dialect.labelled { sample(text, unlabelled, is_id) } else { (dialect, lines) }
}

#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub text: &'a str,
    /// The offset of the first row of data.
    pub start: usize,
    pub dialect: Dialect,
    pub decimal_comma: bool,
}

impl<'a> Layout<'a> {
    /// `None` if there is no row of numbers.
    pub fn of<T: Cell>(text: &'a str, is_id: IsId) -> Result<Option<Found<'a>>> {
        // An odd quote would swallow the rows after it.
        let quoting = memchr::memchr_iter(b'"', text.as_bytes()).count().is_multiple_of(2);
        let dialects = b";\t,| ".map(|delimiter| Dialect { delimiter, quoting, labelled: true });
        // Spaces count for less, since they also find the numbers within labels.
        let score = |(dialect, lines): &(Dialect, Vec<Line>)| {
            lines
                .iter()
                .map(|line| line.numbers * if dialect.delimiter == b' ' { 2 } else { 3 })
                .sum::<usize>()
        };
        let samples = dialects.into_iter().rev().map(|dialect| sample(text, dialect, is_id));
        let (dialect, lines) = samples.max_by_key(score).expect("there are five dialects");
        let usual_numbers = most_common(lines.iter().map(|line| line.numbers).filter(|&numbers| numbers > 0));
        let first = lines.iter().position(|line| usual_numbers > 0 && line.is_data(usual_numbers));
        let Some((above, below)) = first.map(|first| lines.split_at(first)) else { return Ok(None) };
        let mut rows: Vec<_> = below.iter().filter(|line| line.is_row && !line.fields.is_empty()).collect();
        let mut columns = columns(dialect, above, &rows, &|field| resembles::<T>(field) || is_id(field));
        let mut warnings = Vec::new();

        // Pandas numbers the columns that have no names, and years rise.
        let (line, indexed) = (line_at(text.as_bytes(), rows[0].offset), rows[0].fields[0].is_empty());
        let names: Option<Vec<u64>> =
            rows[0].fields[indexed.into()..].iter().map(|f| f.parse().ok()).collect();
        let may_head = rows.len() > 1 && rows[0].fields.len() > 1 && above.iter().all(|line| !line.is_row);
        if let Some(names) = names.filter(|names| may_head && names.is_sorted_by(|a, b| a < b)) {
            let counts = names.iter().copied().eq(0..names.len() as u64);
            let above_decimals = rows[1].fields.iter().all(|field| field.contains(['.', ',']));
            if counts && (indexed || above_decimals) {
                warnings.push(warning!(Assumed, "line {line} numbers the columns and is read as a header"));
                rows.remove(0);
                columns = self::columns(dialect, &[], &rows, &|field| resembles::<T>(field) || is_id(field));
                columns[0].name = if indexed { UNNAMED } else { "" }.into();
            } else if !T::IS_INDEX && (above_decimals || (counts && dialect.delimiter != b' ')) {
                warnings.push(warning!(Assumed, "line {line} could be a header but is read as data"));
            }
        }
        let mut layout = Self { text, start: rows[0].offset, dialect, decimal_comma: false };
        layout.decimal_comma = layout.has_decimal_commas(&rows)?;
        warnings.extend(layout.drop_totals());
        Ok(Some((layout, columns, warnings)))
    }

    /// Spreadsheets often end in a row of totals, which is no vertex.
    fn drop_totals(&mut self) -> Option<Warning> {
        const LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
        let is_label = |field: &&[u8]| LABELS.contains(&text_of(field).to_lowercase().trim_end_matches(':'));
        let end = self.text.rfind(|c: char| c.is_ascii_alphanumeric())?;
        let start = self.text[..end].rfind(['\n', '\r']).filter(|&at| at >= self.start)? + 1;
        let label = Self { start, ..*self }.find_row(|_, row| row.into_iter().find(is_label).map(text_of))?;
        // A rating of `average` is a class, which other rows have too.
        let above = Self { text: &self.text[..start], ..*self };
        if above.text[self.start..].contains(&label)
            && above
                .find_row(|_, row| row.iter().any(|field| text_of(field) == label).then_some(()))
                .is_some()
        {
            return None;
        }
        self.text = &self.text[..start];
        Some(warning!(LeftOut, "line {} holds totals and is left out", self.line(start)))
    }

    fn has_decimal_commas(&self, rows: &[&Line]) -> Result<bool> {
        let marked = |mark: char| {
            let has =
                move |f: &&String| f.contains(mark) && parse_number(f.as_bytes(), mark == ',').is_some();
            Vec::from_iter(rows.iter().flat_map(|row| row.fields.iter().filter(has).map(|f| (row.offset, f))))
        };
        let (commas, points, semicolons) = (marked(','), marked('.').len(), self.dialect.delimiter == b';');
        match commas.first() {
            Some(&(offset, field))
                if !semicolons && commas.iter().all(|(_, field)| may_be_grouped(field)) =>
            {
                let message = message!("`{field}` may have a comma for decimals or thousands; use a point");
                Err(Error::Syntax { line: self.line(offset), message })
            }
            None if points == 0 => Ok(semicolons && self.text[self.start..].contains(',')),
            _ => Ok(commas.len() > points),
        }
    }

    pub fn line(&self, offset: usize) -> usize {
        line_at(self.text.as_bytes(), offset)
    }

    /// Calls `visit` with the offset and fields of each row of data, until it returns something.
    fn find_row<T>(&self, mut visit: impl FnMut(usize, Vec<&[u8]>) -> Option<T>) -> Option<T> {
        self.dialect.find_record(&self.text.as_bytes()[self.start..], |offset, record| {
            self.dialect.is_row(record).then(|| visit(offset, self.dialect.fields(record).collect()))?
        })
    }

    /// The line and the text of a cell.
    pub fn locate(&self, row: usize, column: usize) -> Option<(usize, String)> {
        let mut rows = 0..;
        let text = |fields: Vec<&[u8]>| fields.get(column).map(text_of).unwrap_or_default();
        self.find_row(|at, fields| (rows.next()? == row).then(|| (self.line(self.start + at), text(fields))))
    }

    /// The text of some columns, row after row.
    pub fn fields(&self, columns: &[usize]) -> Vec<String> {
        let mut texts = Vec::new();
        self.find_row(|_, fields| {
            texts.extend(columns.iter().map(|&column| fields.get(column).map(text_of).unwrap_or_default()));
            None::<()>
        });
        texts
    }
}

fn columns(dialect: Dialect, above: &[Line], rows: &[&Line], is_datum: IsId) -> Vec<Column> {
    let width = most_common(rows.iter().map(|row| row.fields.len()));
    let is_text = |column: usize| {
        let fields =
            rows.iter().filter_map(|row| row.fields.get(column)).filter(|f| !is_missing(f.as_bytes()));
        2 * fields.clone().filter(|field| is_datum(field)).count() < fields.count().max(1)
    };
    let numeric_width = (0..width).rposition(|column| !is_text(column)).map_or(0, |last| last + 1);
    let counts_rows = rows.iter().zip(1..).all(|(row, number)| row.fields[0].parse() == Ok(number));
    let fit = |line: &Line| {
        let mut names = line.fields.clone();
        let first = names.first_mut()?;
        *first = first.trim_start_matches(['#', '%', ' ']).to_owned();
        if first.is_empty() && !line.is_row && (dialect.delimiter == b' ' || names.len() > width) {
            names.remove(0);
        }
        // R leaves the column of row names out of the header.
        if names.len() + 1 == numeric_width && (is_text(0) || counts_rows) {
            names.insert(0, String::new());
        }
        let widest = if dialect.delimiter == b' ' || !line.is_row { width } else { usize::MAX };
        (numeric_width.max(1)..=widest).contains(&names.len()).then_some(names)
    };
    let filled = |names: &[String]| names.iter().filter(|name| !name.is_empty()).count();
    let merit =
        |names: &Vec<String>| (names.iter().any(|name| name.eq_ignore_ascii_case("x")), filled(names));
    let mut names = above.iter().filter_map(fit).max_by_key(merit).unwrap_or_default();
    if filled(&names) > 0 && names[0].is_empty() {
        names[0] = UNNAMED.into();
    }
    names.resize(names.len().max(width), String::new());
    names
        .into_iter()
        .enumerate()
        .map(|(column, name)| Column { name, is_text: is_text(column), ..Column::default() })
        .collect()
}

/// The number that occurs most often, the greatest among equals, or 0.
fn most_common(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}
