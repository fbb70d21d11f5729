//! Splits the lines of a table into fields, through the `csv` crate.

use csv::ByteRecord;

use super::number::is_number;

/// The number of rows that are looked at.
const SAMPLE: usize = 256;

/// How a line divides into fields.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    pub quoting: bool,
}

impl Dialect {
    /// Calls `visit` with the offset and fields of each record, until it returns something.
    pub fn find_record<Found>(
        self,
        text: &[u8],
        mut visit: impl FnMut(usize, &ByteRecord) -> Option<Found>,
    ) -> Option<Found> {
        let input = Untabbed { text, active: self.delimiter == b' ' };
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .quoting(self.quoting)
            .from_reader(input);
        let mut record = ByteRecord::new();
        // Reading bytes from memory into rows of any length cannot fail.
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let breaks = text[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            if let Some(found) = visit(start + breaks, &record) {
                return Some(found);
            }
        }
        None
    }

    #[inline]
    pub fn fields(self, record: &ByteRecord) -> impl Iterator<Item = &[u8]> {
        record.iter().filter(move |field| self.delimiter != b' ' || !field.is_empty())
    }

    /// Whether a record is neither blank nor a comment.
    #[inline]
    pub fn is_row(self, record: &ByteRecord) -> bool {
        let all = record.as_slice().trim_ascii_start();
        let first = || self.fields(record).next().unwrap_or_default().trim_ascii();
        all.first().is_some_and(|byte| !(matches!(byte, b'#' | b'%') && is_comment(first())))
    }

    /// Spaces count for less, since they also find the numbers within labels.
    pub fn score(self, sample: &[Line]) -> usize {
        sample.iter().map(|line| line.numbers).sum::<usize>() * if self.delimiter == b' ' { 2 } else { 3 }
    }

    pub fn sample(self, text: &str) -> Vec<Line> {
        let (mut lines, mut rows) = (Vec::new(), 0);
        self.find_record(text.as_bytes(), |offset, record| {
            let field = |field| String::from_utf8_lossy(field).trim().to_owned();
            let mut fields: Vec<_> = self.fields(record).map(field).collect();
            let is_row = self.is_row(record);
            let remark = fields.iter().position(|field| is_row && self.delimiter == b' ' && field == "#");
            fields.truncate(remark.unwrap_or(usize::MAX));
            fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
            let numbers = fields.iter().filter(|field| is_row && is_number(field)).count();
            lines.push(Line { offset, fields, numbers, is_row });
            rows += usize::from(is_row);
            (rows == SAMPLE).then_some(())
        });
        lines
    }
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is a bad cell, not a comment.
pub(super) fn is_comment(field: &[u8]) -> bool {
    let is_error = field == b"#N/A" || (matches!(field, [b'#', .., b'!' | b'?']) && !field.contains(&b' '));
    matches!(field, [b'#' | b'%', ..]) && !is_error
}

/// Turns tabs into spaces on the way to the parser, which knows one delimiter only.
struct Untabbed<'a> {
    text: &'a [u8],
    active: bool,
}

impl std::io::Read for Untabbed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.text.read(buffer)?;
        if self.active {
            buffer[..length].iter_mut().for_each(|byte| *byte = if *byte == b'\t' { b' ' } else { *byte });
        }
        Ok(length)
    }
}

/// A line of the sample.
pub(super) struct Line {
    pub offset: usize,
    /// Trimmed, and without the empty ones at the end.
    pub fields: Vec<String>,
    pub numbers: usize,
    pub is_row: bool,
}
