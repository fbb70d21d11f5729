//! The two kinds of cell, and the ways in which people spell them.

use super::super::scanner::parse_typeset;
use crate::math::MAX_COORDINATE;

/// What a table holds: coordinates and values as `f64`, where NaN is a missing number, and indices as `u32`.
pub trait Cell: bytemuck::Pod + Default + Into<f64> + Send + Sync {
    /// Stands for whatever is not such a number.
    const BAD: Self;
    /// What a message says of a bad cell.
    const COMPLAINT: &str;
    const IS_INDEX: bool;

    fn is_bad(self) -> bool;
    fn from_float(number: f64) -> Self;
    fn parse(field: &[u8], decimal_comma: bool) -> Self;
    fn from_integer(number: i64) -> Self {
        Self::from_float(number as f64)
    }
}

impl Cell for f64 {
    const BAD: Self = f64::INFINITY;
    const COMPLAINT: &str = "is not a plain number within ±1e30, with the table's one decimal mark";
    const IS_INDEX: bool = false;

    fn is_bad(self) -> bool {
        self.abs() > MAX_COORDINATE
    }

    fn from_float(number: f64) -> Self {
        number
    }

    #[inline]
    fn parse(field: &[u8], comma: bool) -> Self {
        parse_number(field, comma).unwrap_or_else(|| if is_missing(field) { f64::NAN } else { Self::BAD })
    }
}

impl Cell for u32 {
    const BAD: Self = u32::MAX;
    const COMPLAINT: &str = "is not an index: a whole number, not negative and below 2³²";
    const IS_INDEX: bool = true;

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
}

#[inline]
pub fn parse_number(field: &[u8], decimal_comma: bool) -> Option<f64> {
    // Exchanging the marks, and not just replacing one, makes a point among decimal commas an error.
    let swap = |&b: &u8| if decimal_comma && matches!(b, b',' | b'.') { b ^ b',' ^ b'.' } else { b };
    let (field, mut buffer) = (field.trim_ascii(), [0; 32]);
    let plain = if decimal_comma {
        buffer.iter_mut().zip(field).for_each(|(to, from)| *to = swap(from));
        buffer.get(..field.len())
    } else {
        Some(field)
    };
    let may_be_number = || field.iter().any(u8::is_ascii_digit) && !field[0].is_ascii_alphabetic();
    let unusual = || may_be_number().then(|| parse_unusual(field.iter().map(swap)))?;
    plain.and_then(|plain| fast_float2::parse(plain).ok()).or_else(unusual)
}

/// Reads typeset numbers, and marks between thousands. A lone comma is one only beside a decimal point.
#[cold]
fn parse_unusual(field: impl Iterator<Item = u8>) -> Option<f64> {
    let field = String::from_utf8(field.collect()).ok()?;
    let field = field.trim().trim_matches('"');
    let (whole, fraction) = field.split_at(field.find('.').unwrap_or(field.len()));
    let commas_group = !fraction.is_empty() || whole.matches(',').count() > 1;
    let is_mark = |c: char| matches!(c, '\u{a0}' | '\u{202f}' | '\'') || (c == ',' && commas_group);
    let groups: Vec<_> = whole.split(is_mark).collect();
    let in_threes = (1..=4).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    parse_typeset(field).or_else(|| parse_typeset(&in_threes.then(|| groups.concat() + fraction)?))
}

/// Whether a field is a number with either decimal mark.
pub fn is_number(field: &str) -> bool {
    [false, true].iter().any(|&comma| parse_number(field.as_bytes(), comma).is_some())
}

/// Whether a field is empty, or is what some program writes for a number that it lacks.
pub fn is_missing(field: &[u8]) -> bool {
    let words = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "missing", "\\n", "?", "-", "--"];
    let field = field.trim_ascii();
    let is_formula_error = || matches!(field, [b'#', b'A'..=b'Z', .., b'!' | b'?']) && !field.contains(&b' ');
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(field)) || is_formula_error()
}

/// Whether a field is meant as a `T`, even if a unit or a currency spoils it. Dates and times of day are
/// text, and among indices so are fractions, which are weights or lengths.
pub fn resembles<T: Cell>(field: &str) -> bool {
    let unsigned = field.trim_start_matches(['+', '-', '−', '.', '(', '$', '€', '£']);
    let amount = unsigned.trim_end_matches(|c: char| !c.is_ascii_digit()).replace([' ', ','], "");
    let is_fraction = |comma| parse_number(field.as_bytes(), comma).is_some_and(|n| n.fract().abs() > 0.0);
    (is_number(field) || is_number(&amount))
        && !(T::IS_INDEX && !may_be_grouped(field) && (is_fraction(false) || is_fraction(true)))
}

/// Whether a comma in a field could be marking thousands, as in `12,345`.
pub fn may_be_grouped(field: &str) -> bool {
    let (head, tail) = field.trim().trim_start_matches(['+', '-']).split_once(',').unwrap_or_default();
    let all_digits = head.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_digit());
    all_digits && (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
}
