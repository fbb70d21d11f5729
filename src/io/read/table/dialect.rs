//! Splits the lines of a table into fields, through the `csv` crate.

use csv::ByteRecord;

use super::number::{is_missing, is_number};

/// How a line divides into fields.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    pub quoting: bool,
    /// Whether rows start with text, so that a `#ff0000` before numbers is a label and no comment.
    pub labelled: bool,
}

impl Dialect {
    /// Calls `visit` with the offset and fields of each record, until it returns something.
    pub fn find_record<Found>(
        self,
        text: &[u8],
        mut visit: impl FnMut(usize, &ByteRecord) -> Option<Found>,
    ) -> Option<Found> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter).quoting(self.quoting);
        let mut reader = builder.from_reader(Untabbed { text, active: self.delimiter == b' ' });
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
        let first = record.as_slice().trim_ascii_start().first();
        first.is_some_and(|byte| !matches!(byte, b'#' | b'%') || !self.is_comment(record))
    }

    #[cold]
    fn is_comment(self, record: &ByteRecord) -> bool {
        let first = self.fields(record).next().unwrap_or_default().trim_ascii();
        let numbers = self.fields(record).filter(|field| is_number(&String::from_utf8_lossy(field)));
        let is_label = self.labelled && first.get(1).is_some_and(|&next| next != b' ') && numbers.count() > 1;
        !is_label && !is_missing(first)
    }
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
