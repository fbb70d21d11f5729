//! From NumPy's types of number to cells.

use std::fmt::Display;

use npyz::{Endianness, TypeChar, TypeStr};

use super::number::Cell;
use crate::error::{Error, Result};

/// A loop over entries, which is compiled for each type of number.
pub trait Entries<T> {
    type Output;

    /// `cell` converts the bytes of one entry.
    fn convert<const SIZE: usize>(self, cell: impl Fn([u8; SIZE]) -> T + Sync) -> Result<Self::Output>;
}

pub fn convert<T: Cell, E: Entries<T>>(entries: E, kind: &TypeStr) -> Result<E::Output> {
    let big_endian = kind.endianness() == Endianness::Big;
    macro_rules! read_as {
        ($number:ty, $cell:expr) => {
            entries.convert(move |bytes| {
                let read = if big_endian {
                    <$number>::from_be_bytes(bytes)
                } else {
                    <$number>::from_le_bytes(bytes)
                };
                $cell(read.into())
            })
        };
    }
    let unsigned = |n: u64| n.try_into().map_or_else(|_| T::from_float(n as f64), T::from_integer);
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 2) => read_as!(half::f16, T::from_float),
        (TypeChar::Float, 4) => read_as!(f32, T::from_float),
        (TypeChar::Float, 8) => read_as!(f64, T::from_float),
        (TypeChar::Int, 1) => read_as!(i8, T::from_integer),
        (TypeChar::Int, 2) => read_as!(i16, T::from_integer),
        (TypeChar::Int, 4) => read_as!(i32, T::from_integer),
        (TypeChar::Int, 8) => read_as!(i64, T::from_integer),
        (TypeChar::Uint | TypeChar::Bool, 1) => read_as!(u8, T::from_integer),
        (TypeChar::Uint, 2) => read_as!(u16, T::from_integer),
        (TypeChar::Uint, 4) => read_as!(u32, T::from_integer),
        (TypeChar::Uint, 8) => read_as!(u64, unsigned),
        (TypeChar::Object, _) => Err(Error::Invalid(message!(
            "the array holds Python objects; before saving, convert the NumPy array with `.astype(float)` or `.astype(str)`"
        ))),
        _ => Err(unsupported(format_args!("the type `{kind}`"))),
    }
}

pub fn is_long_integer(kind: &TypeStr) -> bool {
    matches!(kind.type_char(), TypeChar::Int | TypeChar::Uint) && kind.size_field() == 8
}

pub fn unsupported(what: impl Display) -> Error {
    Error::Invalid(message!("the array holds {what}; save it as float32, float64 or an integer type"))
}
