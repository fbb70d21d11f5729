//! The one copy of an [`Array`]: from its owner's layout and type into cells, row after row.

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

/// The cells of some columns, row after row, if they are all text.
pub fn texts(array: &Array, columns: &[usize], width: usize) -> Option<Vec<String>> {
    let columns = columns.iter().map(|&column| labels(array, column, width)).collect::<Option<Vec<_>>>()?;
    let of_row = |row| columns.iter().map(move |labels| labels.text(row).into());
    Some((0..columns.first()?.places.len()).flat_map(of_row).collect())
}

/// The cells of a column, if it is text.
pub fn labels(array: &Array, column: usize, width: usize) -> Option<Labels> {
    let block = &array.blocks[column % array.blocks.len()];
    let names = block.labels.as_deref()?.into();
    let mut places = vec![0u32; block.axes.iter().map(|axis| axis.0).product()];
    if !places.is_empty() {
        scalar::convert(Gather { block, cells: &mut places, step: 1 }, &block.kind).ok()?;
    }
    if array.blocks.len() < width {
        places = places.into_iter().skip(column).step_by(width).collect();
    }
    Some(Labels::new(places, names))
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
        let reach = |&(length, stride): &(usize, isize)| (length as i128 - 1) * stride as i128;
        let origin = -block.axes.iter().map(|axis| reach(axis).min(0)).sum::<i128>();
        let needed = block.axes.iter().map(|axis| reach(axis).abs()).sum::<i128>() + SIZE as i128;
        let mut size = 0;
        block.buffer.lend(&mut |bytes| {
            size = bytes.len() as i128;
            if size < needed {
                return;
            }
            cells.par_chunks_mut(RUN * step).enumerate().for_each(|(run, cells)| {
                let mut cursor = Cursor::at(&block.axes, run * RUN, origin as isize);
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
