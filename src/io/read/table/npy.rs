//! NumPy arrays. The library reads the header; the data are converted as they stream in, so memory
//! grows with the bytes that really come and not with the shape that is promised.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};
use rayon::prelude::*;

use super::super::content::{NPY_MAGIC, reserve};
use super::{Cell, Column, Table};
use crate::error::{Error, Result, ensure};
use crate::progress::Meter;

/// Reads from just after [`NPY_MAGIC`].
pub fn read<T: Cell>(stream: &mut dyn Read) -> Result<Table<'static, T>> {
    const WIDEST: u64 = 1 << 16;
    let header = read_header(stream)?;
    let shape = header.shape();
    let (rows, width) = (shape.first().map_or(0, |&n| n as usize), shape.get(1).copied().unwrap_or(1));
    let wanted = format!("a table has a row an element and 1 to {WIDEST} columns; reshape or transpose it");
    let is_table = matches!((shape.len(), width), (1 | 2, 1..=WIDEST));
    ensure!(is_table, Invalid, "the array has shape {shape:?}, but {wanted}");
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported("records")) };
    let mut cells = read_cells(stream, &kind, header.len())?;
    if header.order() == Order::Fortran {
        let by_column = std::mem::take(&mut cells);
        reserve(&mut cells, by_column.len())?;
        (0..rows).for_each(|row| cells.extend(by_column[row..].iter().step_by(rows)));
    }
    Ok(Table { cells, columns: vec![Column::default(); width as usize], ..Table::default() })
}

/// The library trusts the header's length, its nesting and the product of its shape, so those are
/// bounded here first.
fn read_header(stream: &mut dyn Read) -> Result<NpyHeader> {
    const LONGEST: u64 = 1 << 16;
    let mut take = |length: u64| -> Result<Vec<u8>> {
        let mut part = Vec::new();
        stream.take(length).read_to_end(&mut part)?;
        ensure!(part.len() as u64 == length, Invalid, "the file ends within its .npy header");
        Ok(part)
    };
    let version = take(2)?;
    let length_bytes = take(if version[0] == 1 { 2 } else { 4 })?;
    let length = length_bytes.iter().rev().fold(0, |length, &byte| length << 8 | u64::from(byte));
    ensure!(length <= LONGEST, TooLarge, "the .npy header needs {length} bytes; the limit is {LONGEST}");
    // Python 2 wrote an `L` after each side.
    let text: Vec<_> = take(length)?.into_iter().map(|byte| if byte == b'L' { b' ' } else { byte }).collect();
    if text.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err(unsupported("records"));
    }
    let shape = String::from_utf8_lossy(text.split(|byte| b"[()]".contains(byte)).nth(1).unwrap_or_default());
    let sides = shape.split(',').map(str::trim).filter(|side| !side.is_empty());
    let entries: f64 = sides.map(|side| side.parse::<u128>().map_or(f64::NAN, |n| n.max(1) as f64)).product();
    ensure!(!entries.is_nan(), Invalid, "the .npy header has a damaged shape");
    ensure!(
        entries < 1e18,
        TooLarge,
        "the array's shape needs {entries:e} entries, more than any file holds"
    );
    let header = NpyHeader::from_reader(&*[NPY_MAGIC, &version, &length_bytes, &text].concat());
    header.map_err(|error| Error::Invalid(message!("the .npy header is damaged").caused_by(error)))
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::Invalid(message!("the array holds {what}; save it as float32, float64 or an integer type"))
}

fn read_cells<T: Cell>(stream: &mut dyn Read, kind: &TypeStr, count: u64) -> Result<Vec<T>> {
    let big_endian = kind.endianness() == Endianness::Big;
    macro_rules! read_as {
        ($number:ty, $cell:expr) => {
            convert(stream, count, big_endian, |bytes| $cell(<$number>::from_le_bytes(bytes).into()))
        };
    }
    let unsigned = |n: u64| n.try_into().map_or_else(|_| T::from_float(n as f64), T::from_integer);
    match (kind.type_char(), kind.size_field()) {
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
        (TypeChar::Object, _) => Err(unsupported("Python objects")),
        _ => Err(unsupported(format_args!("the type `{kind}`"))),
    }
}

fn convert<T: Send, const SIZE: usize>(
    stream: &mut dyn Read,
    count: u64,
    big_endian: bool,
    cell: impl Fn([u8; SIZE]) -> T + Sync,
) -> Result<Vec<T>> {
    /// Small enough to stay in the cache between being read and being converted.
    const BLOCK: u64 = 1 << 22;
    let needed = count * SIZE as u64;
    let meter = Meter::start("reading", needed);
    let (mut cells, mut block, mut done) = (Vec::new(), Vec::new(), 0);
    while done < needed {
        let wanted = BLOCK.min(needed - done);
        block.clear();
        let got = stream.take(wanted).read_to_end(&mut block)? as u64;
        done += got;
        ensure!(got == wanted, Invalid, "the array's shape needs {needed} bytes, but only {done} follow");
        let entries = block.as_chunks_mut::<SIZE>().0;
        if big_endian {
            entries.iter_mut().for_each(|bytes| bytes.reverse());
        }
        reserve(&mut cells, entries.len())?;
        // Touching fresh memory is most of the cost, and threads share it.
        cells.par_extend(entries.par_iter().with_min_len(1 << 15).map(|&bytes| cell(bytes)));
        meter.advance(got);
    }
    let surplus = stream.take(1).read_to_end(&mut block)?;
    ensure!(surplus == 0, Invalid, "more bytes follow the {needed} that the array's shape needs");
    Ok(cells)
}
