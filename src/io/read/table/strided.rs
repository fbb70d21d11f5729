//! The one copy of an [`Array`]: from its owner's layout and type into cells, row after row.

use npyz::{Endianness, TypeChar};
use rayon::prelude::*;

use super::super::array::{Array, Block};
use super::labels::Labels;
use super::number::Cell;
use super::scalar::{self, Entries};
use crate::error::{Result, ensure};
use crate::memory::ensure_room;

/// Every entry, with the last axis varying fastest. Text is [bad](Cell::BAD).
pub fn cells<T: Cell>(array: &Array) -> Result<Vec<T>> {
    let count: f64 = array.shape().iter().map(|&side| side as f64).product();
    ensure_room(count * size_of::<T>() as f64, "reading the array")?;
    let (mut cells, step) = (bytemuck::zeroed_vec(count as usize), array.blocks.len());
    for (first, block) in array.blocks.iter().enumerate().take(cells.len()) {
        match block.labels {
            Some(_) => cells[first..].iter_mut().step_by(step).for_each(|cell| *cell = T::BAD),
            None => scalar::convert(Gather { block, cells: &mut cells[first..], step }, &block.kind)?,
        }
    }
    Ok(cells)
}

/// The cells of some columns, row after row, if they all have [`labels`].
pub fn texts(array: &Array, columns: &[usize], width: usize) -> Option<Vec<String>> {
    let columns = columns.iter().map(|&column| labels(array, column, width)).collect::<Option<Vec<_>>>()?;
    let of_row = |row| columns.iter().map(move |labels| labels.text(row).into());
    Some((0..columns.first()?.places.len()).flat_map(of_row).collect())
}

/// The cells of a column, if it is text or of whole numbers that a double may not hold.
pub fn labels(array: &Array, column: usize, width: usize) -> Option<Labels> {
    let block = &array.blocks[column % array.blocks.len()];
    let count = block.axes.iter().map(|axis| axis.0).product();
    let mut labels = match &block.labels {
        Some(names) => {
            let mut places = vec![0u32; count];
            if !places.is_empty() {
                scalar::convert(Gather { block, cells: &mut places, step: 1 }, &block.kind).ok()?;
            }
            Labels::new(places, names.to_vec())
        }
        None => digits(block, count)?,
    };
    if array.blocks.len() < width {
        labels.places = labels.places.into_iter().skip(column).step_by(width).collect();
    }
    labels.is_ordered = block.is_ordered;
    Some(labels)
}

/// The entries of a block of 64-bit integers, as they would be written.
fn digits(block: &Block, count: usize) -> Option<Labels> {
    if count == 0 || !scalar::is_long_integer(&block.kind) {
        return None;
    }
    let spell = |bytes: [u8; 8]| {
        let is_big = block.kind.endianness() == Endianness::Big;
        let bits = if is_big { u64::from_be_bytes(bytes) } else { u64::from_le_bytes(bytes) };
        if block.kind.type_char() == TypeChar::Int {
            bits.cast_signed().to_string()
        } else {
            bits.to_string()
        }
    };
    let mut labels = Labels::default();
    block.buffer.lend(&mut |bytes| {
        let mut cursor = Cursor::at(&block.axes, 0, origin(block) as isize);
        for _ in 0..count {
            let entry = bytes.get(cursor.offset as usize..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 8]);
            labels.push(entry, |_| spell(*entry));
            cursor.advance();
        }
    });
    Some(labels)
}

/// The bytes from the first entry to the last along an axis.
fn reach(&(length, stride): &(usize, isize)) -> i128 {
    (length as i128 - 1) * stride as i128
}

/// Where the first entry is in a block's buffer.
fn origin(block: &Block) -> i128 {
    -block.axes.iter().map(|axis| reach(axis).min(0)).sum::<i128>()
}

/// Puts the entries of a block into every `step`th cell.
struct Gather<'a, T> {
    block: &'a Block,
    cells: &'a mut [T],
    step: usize,
}

impl<T: Cell> Entries<T> for Gather<'_, T> {
    type Output = ();

    fn convert<const SIZE: usize>(self, cell: impl Fn([u8; SIZE]) -> T + Sync) -> Result<()> {
        const RUN: usize = 1 << 15;
        let Self { block, cells, step } = self;
        let needed = block.axes.iter().map(|axis| reach(axis).abs()).sum::<i128>() + SIZE as i128;
        let mut size = 0;
        block.buffer.lend(&mut |bytes| {
            size = bytes.len() as i128;
            if size < needed {
                return;
            }
            cells.par_chunks_mut(RUN * step).enumerate().for_each(|(run, cells)| {
                let mut cursor = Cursor::at(&block.axes, run * RUN, origin(block) as isize);
                for to in cells.iter_mut().step_by(step) {
                    *to = bytes[cursor.offset as usize..].first_chunk().map_or(T::BAD, |&entry| cell(entry));
                    cursor.advance();
                }
            });
        });
        ensure!(
            size >= needed,
            Invalid,
            "the array's layout needs {needed} bytes, but its buffer has {size}"
        );
        Ok(())
    }
}

/// Walks the entries of a block in order.
struct Cursor<'a> {
    axes: &'a [(usize, isize)],
    index: Vec<usize>,
    /// Of the entry, in bytes.
    offset: isize,
}

impl<'a> Cursor<'a> {
    fn at(axes: &'a [(usize, isize)], mut entry: usize, mut offset: isize) -> Self {
        let mut index = vec![0; axes.len()];
        for (place, &(length, stride)) in index.iter_mut().zip(axes).rev() {
            (entry, *place) = (entry / length, entry % length);
            offset += *place as isize * stride;
        }
        Self { axes, index, offset }
    }

    #[inline]
    fn advance(&mut self) {
        for (place, &(length, stride)) in self.index.iter_mut().zip(self.axes).rev() {
            if *place + 1 < length {
                (*place, self.offset) = (*place + 1, self.offset + stride);
                return;
            }
            (*place, self.offset) = (0, self.offset - *place as isize * stride);
        }
    }
}
