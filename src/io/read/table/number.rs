//! The two kinds of cell, and the ways in which people spell them.

use super::super::scanner::parse_typeset;
use crate::math::MAX_COORDINATE;

/// What a table holds: coordinates and values as `f64`, indices as `u32`.
pub(in super::super) trait Cell: bytemuck::Pod + Into<f64> + Send + Sync {
    /// Stands for whatever is not such a number.
    const BAD: Self;
    /// What a message says of a bad cell.
    const COMPLAINT: &str;
    /// The same where numbers are not spelled.
    const ARRAY_COMPLAINT: &str = Self::COMPLAINT;

    fn is_bad(self) -> bool;
    fn from_float(number: f64) -> Self;
    fn from_integer(number: i64) -> Self;
    fn parse(field: &[u8], decimal_comma: bool) -> Self;
    /// Whether a field is meant as such a number, even if it cannot be read as one.
    fn resembles(field: &str) -> bool;
}

impl Cell for f64 {
    const BAD: Self = f64::NAN;
    const COMPLAINT: &str = "is not a plain number within ±1e30, with the table's one decimal mark";
    const ARRAY_COMPLAINT: &str = "is NaN, infinite or beyond ±1e30";

    fn is_bad(self) -> bool {
        self.is_nan() | (self.abs() > MAX_COORDINATE)
    }

    fn from_float(number: f64) -> Self {
        number
    }

    fn from_integer(number: i64) -> Self {
        number as f64
    }

    #[inline]
    fn parse(field: &[u8], decimal_comma: bool) -> Self {
        parse_number(field, decimal_comma).unwrap_or(Self::BAD)
    }

    fn resembles(field: &str) -> bool {
        is_number(field) || starts_like_number(field)
    }
}

impl Cell for u32 {
    const BAD: Self = u32::MAX;
    const COMPLAINT: &str = "is not an index: a whole number, not negative and below 2³²";

    fn is_bad(self) -> bool {
        self == Self::BAD
    }

    fn from_float(number: f64) -> Self {
        if f64::from(number as u32) == number { number as u32 } else { Self::BAD }
    }

    fn from_integer(number: i64) -> Self {
        number.try_into().unwrap_or(Self::BAD)
    }

    #[inline]
    fn parse(field: &[u8], decimal_comma: bool) -> Self {
        if (1..=9).contains(&field.len()) && field.iter().all(u8::is_ascii_digit) {
            field.iter().fold(0, |index, digit| index * 10 + u32::from(digit - b'0'))
        } else if may_be_grouped(&String::from_utf8_lossy(field)) {
            Self::BAD
        } else {
            Self::from_float(f64::parse(field, decimal_comma))
        }
    }

    /// Fractions are weights or lengths, not indices gone wrong.
    fn resembles(field: &str) -> bool {
        let fraction = |comma| parse_number(field.as_bytes(), comma).is_some_and(|n| n.fract().abs() > 0.0);
        f64::resembles(field) && (may_be_grouped(field) || !(fraction(false) || fraction(true)))
    }
}

#[inline]
pub(super) fn parse_number(field: &[u8], decimal_comma: bool) -> Option<f64> {
    let field = field.trim_ascii();
    let mut buffer = [0; 32];
    let plain = match buffer.get_mut(..field.len()) {
        _ if !decimal_comma => fast_float2::parse(field).ok(),
        Some(swapped) => {
            swapped.iter_mut().zip(field).for_each(|(to, &from)| *to = swap_marks(from));
            fast_float2::parse(swapped).ok()
        }
        None => None,
    };
    plain.or_else(|| parse_unusual(field, decimal_comma))
}

/// Exchanging the marks, and not just replacing one, makes a point among decimal commas an error.
fn swap_marks(byte: u8) -> u8 {
    match byte {
        b',' => b'.',
        b'.' => b',',
        _ => byte,
    }
}

#[cold]
fn parse_unusual(field: &[u8], decimal_comma: bool) -> Option<f64> {
    if !field.iter().any(u8::is_ascii_digit) {
        return None;
    }
    let field = field.iter().map(|&byte| if decimal_comma { swap_marks(byte) } else { byte }).collect();
    let field = String::from_utf8(field).ok()?;
    let field = field.trim().trim_matches('"');
    parse_typeset(field).or_else(|| parse_typeset(&ungroup(field)?))
}

/// Drops the marks between thousands. A comma is only taken for one beside a decimal point.
fn ungroup(field: &str) -> Option<String> {
    let (whole, fraction) = field.split_at(field.find('.').unwrap_or(field.len()));
    let is_mark = |c: char| matches!(c, '\u{a0}' | '\u{202f}' | '\'') || (c == ',' && !fraction.is_empty());
    let groups: Vec<_> = whole.split(is_mark).collect();
    let in_threes = groups[1..].iter().all(|group| group.len() == 3);
    (in_threes && (1..=4).contains(&groups[0].len())).then(|| groups.concat() + fraction)
}

/// Whether a field is a number with either decimal mark.
pub(super) fn is_number(field: &str) -> bool {
    [false, true].iter().any(|&comma| parse_number(field.as_bytes(), comma).is_some())
}

fn starts_like_number(field: &str) -> bool {
    field
        .trim_start_matches(['+', '-', '−', '.', '(', '$', '€', '£'])
        .starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a comma in a field could be marking thousands, as in `12,345`.
pub(super) fn may_be_grouped(field: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    field.trim().trim_start_matches(['+', '-']).split_once(',').is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && digits(head)
            && digits(tail)
    })
}
