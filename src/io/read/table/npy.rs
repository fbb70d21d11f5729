//! NumPy arrays. The library reads the header; the data are converted as they stream in, so memory
//! grows with the bytes that really come and not with the shape that is promised.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};
use rayon::prelude::*;

use super::super::content::NPY_MAGIC;
use super::{Cell, Column, Table};
use crate::error::{Error, Result, ensure};

/// The most columns that an array may have.
const MAX_WIDTH: u64 = 1 << 16;

/// Reads from just after [`NPY_MAGIC`].
pub(in super::super) fn read<T: Cell>(stream: &mut dyn Read) -> Result<Table<'static, T>> {
    let header = read_header(stream)?;
    let (rows, width) = match *header.shape() {
        [rows] => (rows, 1),
        [rows, width @ 1..=MAX_WIDTH] => (rows, width),
        ref shape => {
            return Err(Error::Invalid(message!(
                "the array has shape {shape:?}, but a table has a row for each element and 1 to \
                 {MAX_WIDTH} columns; reshape or transpose it"
            )));
        }
    };
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported("records")) };
    let mut cells = read_cells(stream, &kind, header.len())?;
    if header.order() == Order::Fortran {
        let (rows, by_column) = (rows as usize, std::mem::take(&mut cells));
        cells.reserve_exact(by_column.len());
        (0..rows).for_each(|row| cells.extend(by_column[row..].iter().step_by(rows)));
    }
    let columns = vec![Column { name: String::new(), is_text: false }; width as usize];
    Ok(Table { cells, columns, origin: None, warnings: Vec::new() })
}

/// The library trusts the header's length, its nesting and the product of its shape, so those are
/// bounded here first.
fn read_header(stream: &mut dyn Read) -> Result<NpyHeader> {
    const LONGEST: u64 = 1 << 16;
    const CUT_SHORT: &str = "the file ends within its .npy header";
    let mut bytes = NPY_MAGIC.to_vec();
    let mut take = |length: u64| -> Result<Vec<u8>> {
        let mut part = Vec::new();
        ensure!(stream.take(length).read_to_end(&mut part)? as u64 == length, Invalid, "{CUT_SHORT}");
        bytes.extend_from_slice(&part);
        Ok(part)
    };
    let major_version = take(2)?[0];
    let length = take(if major_version == 1 { 2 } else { 4 })?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | u64::from(byte));
    ensure!(length <= LONGEST, TooLarge, "the .npy header needs {length} bytes; the limit is {LONGEST}");
    let text = take(length)?;
    if text.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err(unsupported("records"));
    }
    let shape = text.split(|byte| b"[()]".contains(byte)).nth(1).unwrap_or_default();
    let shape = String::from_utf8_lossy(shape);
    let sides = shape.split(',').map(str::trim).filter(|side| !side.is_empty());
    let entries: f64 =
        sides.map(|side| side.parse::<u128>().map_or(f64::NAN, |side| side.max(1) as f64)).product();
    ensure!(!entries.is_nan(), Invalid, "the .npy header has a damaged shape");
    ensure!(
        entries < 1e18,
        TooLarge,
        "the array's shape needs {entries:e} entries, more than any file holds"
    );
    NpyHeader::from_reader(&*bytes).map_err(|_| Error::Invalid("the .npy header is damaged".into()))
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::Invalid(message!("the array holds {what}; save it as float32, float64 or an integer type"))
}

fn read_cells<T: Cell>(stream: &mut dyn Read, kind: &TypeStr, count: u64) -> Result<Vec<T>> {
    let data = Data { stream, count, big_endian: kind.endianness() == Endianness::Big };
    let integer = T::from_integer;
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 4) => data.convert(|bytes| T::from_float(f32::from_le_bytes(bytes).into())),
        (TypeChar::Float, 8) => data.convert(|bytes| T::from_float(f64::from_le_bytes(bytes))),
        (TypeChar::Int, 1) => data.convert(|bytes| integer(i8::from_le_bytes(bytes).into())),
        (TypeChar::Int, 2) => data.convert(|bytes| integer(i16::from_le_bytes(bytes).into())),
        (TypeChar::Int, 4) => data.convert(|bytes| integer(i32::from_le_bytes(bytes).into())),
        (TypeChar::Int, 8) => data.convert(|bytes| integer(i64::from_le_bytes(bytes))),
        (TypeChar::Uint | TypeChar::Bool, 1) => data.convert(|[byte]| integer(byte.into())),
        (TypeChar::Uint, 2) => data.convert(|bytes| integer(u16::from_le_bytes(bytes).into())),
        (TypeChar::Uint, 4) => data.convert(|bytes| integer(u32::from_le_bytes(bytes).into())),
        (TypeChar::Uint, 8) => data.convert(|bytes| {
            let number = u64::from_le_bytes(bytes);
            number.try_into().map_or_else(|_| T::from_float(number as f64), integer)
        }),
        (TypeChar::Object, _) => Err(unsupported("Python objects")),
        _ => Err(unsupported(format_args!("the type `{kind}`"))),
    }
}

struct Data<'a> {
    stream: &'a mut dyn Read,
    count: u64,
    big_endian: bool,
}

impl Data<'_> {
    fn convert<T: Send, const SIZE: usize>(self, cell: impl Fn([u8; SIZE]) -> T + Sync) -> Result<Vec<T>> {
        /// Small enough to stay in the cache between being read and being converted.
        const BLOCK: u64 = 1 << 22;
        let needed = self.count * SIZE as u64;
        let (mut cells, mut block, mut done) = (Vec::new(), Vec::new(), 0);
        while done < needed {
            let wanted = BLOCK.min(needed - done);
            block.clear();
            let got = self.stream.take(wanted).read_to_end(&mut block)? as u64;
            done += got;
            ensure!(
                got == wanted,
                Invalid,
                "the array's shape needs {needed} bytes, but only {done} follow: the file is cut short"
            );
            let entries = block.as_chunks_mut::<SIZE>().0;
            if self.big_endian {
                entries.iter_mut().for_each(|bytes| bytes.reverse());
            }
            // Touching fresh memory is most of the cost, and threads share it.
            cells.par_extend(entries.par_iter().with_min_len(1 << 15).map(|&bytes| cell(bytes)));
        }
        let surplus = self.stream.take(1).read_to_end(&mut block)?;
        ensure!(surplus == 0, Invalid, "more bytes follow the {needed} that the array's shape needs");
        Ok(cells)
    }
}
