//! A cursor over text made of words, lines and `#` comments, shared by all formats but tables.
//!
//! Numbers are parsed in place, without first finding the end of their word, and lines are only
//! counted when a message needs one.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::math::MAX_COORDINATE;
use crate::memory::ensure_room;
use crate::message::Warning;
use crate::progress::Meter;

/// The elements or bytes between two reports of progress.
const BATCH: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// What is still to be read.
    rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text.as_bytes() }
    }

    /// Moves to the next word on this line, and tells whether there is one.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        while let [byte, rest @ ..] = self.rest {
            match byte {
                b'\n' | b'\r' | b'#' => return false,
                ..=b' ' => self.rest = rest,
                _ => return true,
            }
        }
        false
    }

    /// Moves to the next word, on this line or a later one, and tells whether there is one.
    #[inline]
    pub fn find_word(&mut self) -> bool {
        while !self.has_word() {
            match self.rest {
                [] => return false,
                [b'#', ..] => self.skip_line(),
                [_, rest @ ..] => self.rest = rest,
            }
        }
        true
    }

    /// Calls `read` at the first word of each line that is left. It must move past that line's words.
    #[inline]
    pub fn each_line(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut unread = self.rest.len();
        let meter = Meter::start("reading lines", unread as u64);
        while self.find_word() {
            read(self)?;
            if unread - self.rest.len() >= BATCH {
                meter.advance((std::mem::replace(&mut unread, self.rest.len()) - self.rest.len()) as u64);
            }
        }
        Ok(())
    }

    /// Moves to the end of this line.
    pub fn skip_line(&mut self) {
        self.skip(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
    }

    /// Moves past some bytes of the word that [`Self::peek`] gave.
    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
    }

    /// Takes the next word on this line.
    pub fn word(&mut self) -> Option<&'a str> {
        self.has_word().then(|| {
            let start = self.offset();
            self.skip(self.rest.iter().position(ends_word).unwrap_or(self.rest.len()));
            &self.text[start..self.offset()]
        })
    }

    /// The next word on this line, or nothing, without moving.
    pub fn peek(mut self) -> &'a str {
        self.word().unwrap_or_default()
    }

    /// All that is still to be read.
    pub fn rest(&self) -> &'a str {
        &self.text[self.offset()..]
    }

    /// The words left on this line, without moving.
    pub fn words(mut self) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || self.word())
    }

    /// Takes a number that can serve as a coordinate.
    #[inline]
    pub fn number(&mut self, what: &str) -> Result<f64> {
        self.has_word();
        if let Ok((number, length)) = fast_float2::parse_partial::<f64, _>(self.rest)
            && self.rest.get(length).is_none_or(ends_word)
            && number.abs() <= MAX_COORDINATE
        {
            self.skip(length);
            return Ok(number);
        }
        self.unusual_number(what)
    }

    #[cold]
    fn unusual_number(&mut self, what: &str) -> Result<f64> {
        let word = self.peek();
        match parse_typeset(word) {
            Some(number) if number.abs() <= MAX_COORDINATE => {
                self.word();
                Ok(number)
            }
            Some(_) => Err(self.expected(format_args!("{what}, finite and within ±{MAX_COORDINATE:e}"))),
            None if word.contains(',') => Err(self.expected(format_args!("{what}, written without commas"))),
            None => Err(self.expected(what)),
        }
    }

    /// Takes the numbers that make up the rest of this line.
    #[inline]
    pub fn numbers<const COUNT: usize>(&mut self, what: &str) -> Result<[f64; COUNT]> {
        let mut numbers = [0.0; COUNT];
        for number in &mut numbers {
            *number = self.number(what)?;
        }
        self.end_line().map(|()| numbers)
    }

    /// Takes a whole number that is not negative.
    #[inline]
    pub fn count(&mut self, what: &str) -> Result<usize> {
        self.has_word();
        match self.digits() {
            (count, length @ 1..=9) if self.rest.get(length).is_none_or(ends_word) => {
                self.skip(length);
                Ok(count)
            }
            _ => self.unusual_count(what),
        }
    }

    /// The value and the number of the digits at the cursor.
    #[inline]
    fn digits(&self) -> (usize, usize) {
        let (mut value, mut length) = (0usize, 0);
        while let Some(digit @ b'0'..=b'9') = self.rest.get(length) {
            value = value.wrapping_mul(10).wrapping_add(usize::from(digit - b'0'));
            length += 1;
        }
        (value, length)
    }

    /// Long counts, and those that went through floating point, such as `3.0`.
    #[cold]
    fn unusual_count(&mut self, what: &str) -> Result<usize> {
        let word = self.peek();
        match word.parse::<f64>() {
            Ok(count) if count >= 0.0 && count.fract() == 0.0 => {
                self.word();
                Ok(count as usize)
            }
            _ => Err(self.expected(what)),
        }
    }

    /// Takes the index of one of `count` elements.
    #[inline]
    pub fn index(&mut self, element: &str, count: usize) -> Result<u32> {
        let index = self.count("an index")?;
        self.check_index(index, element, count)
    }

    /// Takes an index and the slash that joins it to the next.
    #[inline]
    pub fn index_before_slash(&mut self, element: &str, count: usize) -> Result<u32> {
        let (index, length) = self.digits();
        if !(1..=9).contains(&length) || !matches!(self.rest[length..], [b'/', b'0'..=b'9', ..]) {
            return Err(self.expected("as many indices joined by `/` as the format has"));
        }
        self.skip(length + 1);
        self.check_index(index, element, count)
    }

    #[inline]
    fn check_index(&self, index: usize, element: &str, count: usize) -> Result<u32> {
        match u32::try_from(index) {
            Ok(narrow) if index < count => Ok(narrow),
            _ => Err(self.error(format_args!(
                "{element} index {index} is out of range: there are {count}, numbered from 0"
            ))),
        }
    }

    /// Fails if anything but a comment is left on this line.
    #[inline]
    pub fn end_line(&mut self) -> Result<()> {
        if self.has_word() { Err(self.expected("the end of the line")) } else { Ok(()) }
    }

    /// Numbers past the last element mean that a count is wrong; prose there is harmless.
    pub fn end_file(&mut self, warnings: &mut Vec<Warning>) -> Result<()> {
        if self.find_word() {
            if self.peek().parse::<f64>().is_ok() {
                return Err(self.error("there are more elements than the header counts"));
            }
            warnings.push(warning!(LeftOut, "the text from line {} on is left out", self.line()));
        }
        Ok(())
    }

    /// Fails unless the rest of the text is long enough for `rows` rows of `words` words each.
    pub fn check_room(&self, rows: usize, words: usize, name: &str) -> Result<()> {
        let (needed, left) = ((rows as u128 * 2).saturating_mul(words as u128), self.rest.len());
        if needed <= left as u128 {
            return Ok(());
        }
        Err(self.error(format_args!(
            "{rows} {name} need at least {needed} bytes, but only {left} follow: \
             the count is wrong or the file is cut short"
        )))
    }

    /// Fails unless there is memory for `factor` times the text that is left.
    pub fn check_memory(&self, factor: f64) -> Result<()> {
        ensure_room(factor * self.rest.len() as f64, "reading the mesh")
    }

    /// The line that the cursor is on, counted from 1.
    pub fn line(&self) -> usize {
        line_at(self.text.as_bytes(), self.offset())
    }

    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        Error::Syntax { line: self.line(), message: message!("{message}") }
    }

    /// An error that sets what should come next against what does.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        let found = match self.peek() {
            "" if !{ *self }.find_word() => "the end of the file".into(),
            "" => "the end of the line".into(),
            word => quote(word),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }
}

#[inline]
fn ends_word(byte: &u8) -> bool {
    *byte <= b' ' || *byte == b'#'
}

/// Reads a number that may have a typographic minus or Fortran's `D` for its exponent.
pub(super) fn parse_typeset(word: &str) -> Option<f64> {
    word.replace('−', "-").replace(['D', 'd'], "e").parse().ok()
}

/// The line that holds a byte, counted from 1, whichever way lines end.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    let ends_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    1 + memchr::memchr2_iter(b'\n', b'\r', &text[..offset]).filter(ends_line).count()
}

/// A file's own words, made short and printable for a message.
pub(super) fn quote(word: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = word.chars().take(LONGEST).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// Reads `count` elements in turn. A syntax error says which element it is in.
#[inline]
pub(super) fn each(element: &str, count: usize, mut read: impl FnMut(usize) -> Result<()>) -> Result<()> {
    let meter = Meter::start("reading elements", count as u64);
    for number in 0..count {
        read(number).map_err(|error| within(error, element, number))?;
        if number % BATCH == BATCH - 1 {
            meter.advance(BATCH as u64);
        }
    }
    Ok(())
}

#[cold]
fn within(error: Error, element: &str, number: usize) -> Error {
    match error {
        Error::Syntax { line, message } => {
            Error::Syntax { line, message: message!("{element} {number}: {}", message.marked()) }
        }
        other => other,
    }
}
