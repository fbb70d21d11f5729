//! Works out how a table of text is laid out, from its first rows.
//!
//! The delimiter is the one that yields the most numbers. The data start at the first row that has
//! about as many numbers as the rows usually do, so that a damaged first row is an error and not a
//! title. The header is the row above them that best fits their width.

use std::cmp::Reverse;

use csv::ByteRecord;

use super::super::scanner::line_at;
use super::Column;
use super::dialect::{Dialect, Line};
use super::number::{Cell, may_be_grouped, parse_number};
use crate::error::{Error, Result};

/// What pandas calls its index once it has read it back. It writes the name blank.
const UNNAMED: &str = "Unnamed: 0";
/// What programs write in place of a number that is missing.
const MISSING: [&str; 12] =
    ["NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NULL", "null", "None", "missing", "\\N", "?"];

impl Line {
    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    fn is_data(&self, usual_numbers: usize) -> bool {
        let words = self.filled() - self.numbers;
        let is_prose = words > self.numbers || (words > 0 && 2 * self.numbers < usual_numbers);
        let missing = self.fields.iter().filter(|field| self.is_row && MISSING.contains(&field.as_str()));
        self.numbers + missing.count() >= usual_numbers || (self.numbers > 0 && !is_prose)
    }

    fn starts_blank(&self) -> bool {
        self.fields.first().is_some_and(String::is_empty)
    }

    fn is_all_decimals(&self) -> bool {
        self.fields.iter().all(|field| field.contains(['.', ',']))
    }

    /// Whether this could be the header that pandas gives to columns without names: 0, 1, 2, …
    fn numbers_columns(&self) -> bool {
        let names = &self.fields[self.starts_blank().into()..];
        self.fields.len() > 1 && names.iter().enumerate().all(|(column, name)| *name == column.to_string())
    }

    /// Whether this is whole numbers that rise, as years do.
    fn rises(&self) -> bool {
        let numbers: Option<Vec<u64>> = self.fields.iter().map(|field| field.parse().ok()).collect();
        numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b))
    }
}

pub(super) struct Layout<'a> {
    pub text: &'a [u8],
    /// The offset of the first row of data.
    pub start: usize,
    pub dialect: Dialect,
    pub decimal_comma: bool,
}

impl<'a> Layout<'a> {
    /// `None` if there is no row of numbers.
    pub fn of<T: Cell>(
        text: &'a str,
        warnings: &mut Vec<crate::Warning>,
    ) -> Result<Option<(Self, Vec<Column>)>> {
        // An odd quote would swallow the rows after it.
        let quoting = memchr::memchr_iter(b'"', text.as_bytes()).count().is_multiple_of(2);
        let (dialect, lines) = [b';', b'\t', b',', b'|', b' ']
            .map(|delimiter| Dialect { delimiter, quoting })
            .map(|dialect| (dialect, dialect.sample(text)))
            .into_iter()
            .min_by_key(|(dialect, lines)| Reverse(dialect.score(lines)))
            .expect("there are five dialects");
        let usual_numbers = most_common(lines.iter().map(|line| line.numbers).filter(|&numbers| numbers > 0));
        if usual_numbers == 0 {
            return Ok(None);
        }

        let first = lines.iter().position(|line| line.is_data(usual_numbers)).unwrap_or(0);
        let mut rows: Vec<_> =
            lines[first..].iter().filter(|line| line.is_row && line.filled() > 0).collect();
        let mut above = &lines[..first];
        let mut indexed = false;
        if let [top, next, ..] = *rows
            && above.iter().all(|line| !line.is_row)
        {
            let line = line_at(text.as_bytes(), top.offset);
            if top.numbers_columns() && (top.starts_blank() || next.is_all_decimals()) {
                warnings.push(warning!(Assumed, "line {line} numbers the columns and is read as a header"));
                (above, indexed) = (&[], rows.remove(0).starts_blank());
            } else if (top.numbers_columns() && dialect.delimiter != b' ')
                || (top.rises() && next.is_all_decimals())
            {
                warnings.push(warning!(
                    Assumed,
                    "line {line} could be a header but is read as data; a header of words settles it"
                ));
            }
        }
        let mut columns = columns::<T>(dialect, above, &rows);
        if indexed {
            columns[0].name = UNNAMED.into();
        }
        let mut layout = Self { text: text.as_bytes(), start: rows[0].offset, dialect, decimal_comma: false };
        layout.decimal_comma = layout.has_decimal_commas(&rows)?;
        layout.drop_totals(warnings);
        Ok(Some((layout, columns)))
    }

    /// Spreadsheets often end in a row of totals, which is no vertex.
    fn drop_totals(&mut self, warnings: &mut Vec<crate::Warning>) {
        const LABELS: [&[u8]; 6] = [b"total", b"totals", b"grand total", b"sum", b"mean", b"average"];
        let is_label = |field: &[u8]| {
            let field = field.trim_ascii();
            LABELS.iter().any(|label| field.strip_suffix(b":").unwrap_or(field).eq_ignore_ascii_case(label))
        };
        let end = self.text.iter().rposition(u8::is_ascii_alphanumeric).unwrap_or(0);
        let last = memchr::memrchr2(b'\n', b'\r', &self.text[..end]).map_or(0, |at| at + 1);
        let labelled =
            |_, record: &ByteRecord| Some(self.dialect.is_row(record) && record.iter().any(is_label));
        if last > self.start && self.dialect.find_record(&self.text[last..], labelled) == Some(true) {
            warnings.push(warning!(
                Assumed,
                "line {} holds totals and is left out",
                line_at(self.text, last)
            ));
            self.text = &self.text[..last];
        }
    }

    fn has_decimal_commas(&self, rows: &[&Line]) -> Result<bool> {
        let marked = |mark: char| {
            let fields = rows.iter().flat_map(|row| row.fields.iter().map(|field| (row.offset, field)));
            fields.filter(move |(_, field)| {
                field.contains(mark) && parse_number(field.as_bytes(), mark == ',').is_some()
            })
        };
        let (commas, points) = (marked(',').count(), marked('.').count());
        let semicolons = self.dialect.delimiter == b';';
        match marked(',').next() {
            Some((offset, field)) if !semicolons && marked(',').all(|(_, field)| may_be_grouped(field)) => {
                Err(self.error(
                    offset,
                    format!(
                        "the comma in `{field}` may mark decimals or thousands; save the table with decimal \
                     points and no grouping"
                    ),
                ))
            }
            None if points == 0 => Ok(semicolons && self.text[self.start..].contains(&b',')),
            _ => Ok(commas > points),
        }
    }

    /// The line and the text of a cell.
    pub fn locate(&self, row: usize, column: usize) -> Option<(usize, String)> {
        let mut rows = 0;
        self.dialect.find_record(&self.text[self.start..], |offset, record| {
            rows += usize::from(self.dialect.is_row(record));
            (rows > row).then(|| {
                let field = self.dialect.fields(record).nth(column).unwrap_or_default().trim_ascii();
                (line_at(self.text, self.start + offset), String::from_utf8_lossy(field).into_owned())
            })
        })
    }

    pub fn error(&self, offset: usize, message: String) -> Error {
        Error::Syntax { line: line_at(self.text, offset), message: message.into() }
    }
}

fn columns<T: Cell>(dialect: Dialect, above: &[Line], rows: &[&Line]) -> Vec<Column> {
    let width = most_common(rows.iter().map(|row| row.fields.len()));
    let is_text = |column: usize| {
        let fields =
            || rows.iter().filter_map(|row| row.fields.get(column)).filter(|field| !field.is_empty());
        2 * fields().filter(|field| T::resembles(field)).count() < fields().count().max(1)
    };
    let numeric_width = (0..width).rposition(|column| !is_text(column)).map_or(0, |last| last + 1);
    let fit = |line: &Line| {
        let mut names = line.fields.clone();
        if !line.is_row {
            let first = names.first_mut()?;
            *first = first.trim_start_matches(['#', '%', ' ']).to_owned();
            if first.is_empty() && names.len() > width {
                names.remove(0);
            }
        } else if line.starts_blank() && names.len() >= numeric_width {
            names[0] = UNNAMED.into();
        }
        // R leaves the column of row names out of the header.
        if names.len() + 1 == numeric_width && (is_text(0) || rows[0].fields[0] == "1") {
            names.insert(0, String::new());
        }
        let widest = if dialect.delimiter == b' ' || !line.is_row { width } else { usize::MAX };
        (numeric_width.max(1)..=widest).contains(&names.len()).then_some(names)
    };
    let merit = |names: &Vec<String>| {
        (
            names.iter().any(|name| name.eq_ignore_ascii_case("x")),
            names.iter().filter(|name| !name.is_empty() && *name != UNNAMED).count(),
        )
    };
    let mut names = above.iter().filter_map(fit).max_by_key(merit).unwrap_or_default();
    names.resize(names.len().max(width), String::new());
    names.into_iter().enumerate().map(|(column, name)| Column { name, is_text: is_text(column) }).collect()
}

/// The number that occurs most often, the greatest among equals, or 0.
fn most_common(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}
