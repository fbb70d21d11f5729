//! NumPy arrays. The library reads the header; the data are converted as they stream in, so memory
//! grows with the bytes that really come and not with the shape that is promised.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};
use rayon::prelude::*;

use super::super::content::{NPY_MAGIC, reserve};
use super::labels::Labels;
use super::number::Cell;
use super::scalar::{self, Entries, unsupported};
use crate::error::{Error, Result, ensure};
use crate::progress::Meter;

/// A file that is read up to the end of its header.
pub struct Npy<'a> {
    header: NpyHeader,
    stream: &'a mut dyn Read,
}

impl<'a> Npy<'a> {
    /// Reads from just after [`NPY_MAGIC`].
    pub fn open(stream: &'a mut dyn Read) -> Result<Self> {
        Ok(Self { header: read_header(stream)?, stream })
    }

    pub fn shape(&self) -> Vec<usize> {
        self.header.shape().iter().map(|&side| usize::try_from(side).unwrap_or(usize::MAX)).collect()
    }

    pub fn kind(&self) -> Result<TypeStr> {
        if let DType::Plain(kind) = self.header.dtype() { Ok(kind) } else { Err(unsupported("records")) }
    }

    /// Whether the first axis varies fastest in the file.
    pub fn is_fortran(&self) -> bool {
        self.header.order() == Order::Fortran
    }

    /// The entries as the file has them, in `size` bytes each.
    pub fn bytes(self, size: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.each_block(size, |block| reserve(&mut bytes, block.len()).map(|()| bytes.extend(block)))?;
        Ok(bytes)
    }

    /// Every entry, with the last axis varying fastest.
    pub fn cells<T: Cell>(self) -> Result<Vec<T>> {
        let (kind, shape, order) = (self.kind()?, self.shape(), self.header.order());
        by_rows(scalar::convert(self, &kind)?, &shape, order)
    }

    /// The same of an array of strings.
    pub fn labels(self) -> Result<Labels> {
        const LONGEST: u64 = 1 << 16;
        let (kind, shape, order) = (self.kind()?, self.shape(), self.header.order());
        let (length, is_wide) = (kind.size_field(), kind.type_char() == TypeChar::UnicodeStr);
        ensure!(
            (1..=LONGEST).contains(&length),
            Invalid,
            "strings have 1 to {LONGEST} letters, not {length}"
        );
        let number =
            if kind.endianness() == Endianness::Big { u32::from_be_bytes } else { u32::from_le_bytes };
        let letter = |&code: &[u8; 4]| char::from_u32(number(code)).unwrap_or(char::REPLACEMENT_CHARACTER);
        let decode = |bytes: &[u8]| {
            let text: String = match is_wide {
                true => bytes.as_chunks().0.iter().map(letter).collect(),
                false => String::from_utf8_lossy(bytes).into(),
            };
            text.trim_end_matches('\0').trim().to_owned()
        };
        let (size, mut labels) = (length as usize * if is_wide { 4 } else { 1 }, Labels::default());
        self.each_block(size, |block| {
            reserve(&mut labels.places, block.len() / size)?;
            block.chunks_exact(size).for_each(|entry| labels.push(entry, decode));
            Ok(())
        })?;
        Ok(Labels::new(by_rows(labels.places, &shape, order)?, labels.names))
    }

    /// Reads the entries, of `size` bytes each, in blocks.
    fn each_block(self, size: usize, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        /// Small enough to stay in the cache between being read and being converted.
        const BLOCK: usize = 1 << 22;
        let (stream, needed) = (self.stream, self.header.len().saturating_mul(size as u64));
        let meter = Meter::start("reading", needed);
        let (mut block, mut done) = (Vec::new(), 0);
        while done < needed {
            let wanted = ((BLOCK / size * size) as u64).min(needed - done);
            block.clear();
            let got = stream.take(wanted).read_to_end(&mut block)? as u64;
            done += got;
            ensure!(got == wanted, Invalid, "the array's shape needs {needed} bytes, but only {done} follow");
            take(&block)?;
            meter.advance(got);
        }
        let surplus = stream.take(1).read_to_end(&mut block)?;
        ensure!(surplus == 0, Invalid, "more bytes follow the {needed} that the array's shape needs");
        Ok(())
    }
}

fn by_rows<T: Copy>(entries: Vec<T>, shape: &[usize], order: Order) -> Result<Vec<T>> {
    if order == Order::C || entries.is_empty() {
        return Ok(entries);
    }
    let mut cells = Vec::new();
    reserve(&mut cells, entries.len())?;
    append_transposed(&mut cells, &entries, shape, 1);
    Ok(cells)
}

/// `stride` is that of the first axis, which varies fastest in `entries`.
fn append_transposed<T: Copy>(cells: &mut Vec<T>, entries: &[T], shape: &[usize], stride: usize) {
    match *shape {
        [] => cells.push(entries[0]),
        [length] => cells.extend(entries.iter().step_by(stride).take(length)),
        [length, ref rest @ ..] => {
            (0..length)
                .for_each(|at| append_transposed(cells, &entries[at * stride..], rest, stride * length));
        }
    }
}

/// The library trusts the header's length, its nesting and the product of its shape, so those are
/// bounded here first.
fn read_header(stream: &mut dyn Read) -> Result<NpyHeader> {
    const LONGEST: u64 = 1 << 16;
    const MOST_AXES: usize = 64;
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
    let is_sound = !entries.is_nan() && shape.split(',').count() <= MOST_AXES + 1;
    ensure!(is_sound, Invalid, "the .npy header has a damaged shape");
    ensure!(
        entries < 1e18,
        TooLarge,
        "the array's shape needs {entries:e} entries, more than any file holds"
    );
    let header = NpyHeader::from_reader(&*[NPY_MAGIC, &version, &length_bytes, &text].concat());
    header.map_err(|error| Error::Invalid(message!("the .npy header is damaged").caused_by(error)))
}

impl<T: Cell> Entries<T> for Npy<'_> {
    type Output = Vec<T>;

    fn convert<const SIZE: usize>(self, cell: impl Fn([u8; SIZE]) -> T + Sync) -> Result<Vec<T>> {
        let mut cells = Vec::new();
        self.each_block(SIZE, |block| {
            let entries = block.as_chunks::<SIZE>().0;
            reserve(&mut cells, entries.len())?;
            // Touching fresh memory is most of the cost, and threads share it.
            cells.par_extend(entries.par_iter().with_min_len(1 << 15).map(|&bytes| cell(bytes)));
            Ok(())
        })?;
        Ok(cells)
    }
}
