//! Principal components.
//!
//! The rows are centred first, so an offset costs no digits. The leading eigenvectors then come from the Gram
//! matrix of the table's shorter side. That matrix squares the ratios between spreads, so a *round* trusts only
//! the components near its first. It takes those out of the data, and the next round starts from what is left.

mod lanczos;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::progress::{Meter, Progress};

/// Rows for one task. Sums are taken over runs of this length, so they do not depend on the number of threads.
const RUN: usize = 1 << 10;

/// What is left of a column is rounding once its sum of squares has shrunk to this share.
const SPENT: f64 = 1e-24;

pub(crate) struct Components {
    /// The coordinates of each row in turn. They are NaN for a row that lacks a number.
    pub scores: Vec<f64>,
    /// How much of the variance they hold, from 0 to 1.
    pub share: f64,
}

/// The first `count` components of rows that have `width` numbers each. The greatest weight in each is positive.
/// With `even`, every column is first stretched to the same range.
pub(crate) fn components(mut cells: Vec<f64>, width: usize, count: usize, even: bool) -> Result<Components> {
    let rows = cells.len() / width;
    let needed = bytes_of::<f64>(rows.min(width).pow(2)) + bytes_of::<[f64; 2]>(rows * count);
    ensure_room(needed, "finding the principal components")?;
    let is_whole = center(&mut cells, width, even);
    let mut data = Array2::from_shape_vec((rows, width), cells).expect("the rows are whole");
    let (mut scores, mut found) = (Array2::zeros((rows, count)), 0);

    let squares = column_squares(&data);
    let mut is_left = squares.iter().any(|&square| square > 0.0);
    while is_left && found < count {
        Progress::check()?;
        let axes = leading_axes(data.view(), count - found);
        let (next, parts) = (found + axes.nrows(), data.axis_chunks_iter_mut(Axis(0), RUN));
        let own =
            scores.slice_axis_mut(Axis(1), (found..next).into()).into_axis_chunks_iter_mut(Axis(0), RUN);
        Vec::from_iter(parts.zip(own)).into_par_iter().for_each(|(mut part, mut scores)| {
            general_mat_mul(1.0, &part, &axes.t(), 0.0, &mut scores);
            if next < count {
                general_mat_mul(-1.0, &scores, &axes, 1.0, &mut part);
            }
        });
        found = next;
        is_left = found < count && clear_spent_columns(&mut data, &squares);
    }

    let total: f64 = squares.iter().sum();
    let share = if total > 0.0 { scores.iter().map(|score| score * score).sum::<f64>() / total } else { 1.0 };
    let mut scores = scores.into_raw_vec_and_offset().0;
    let lacking = scores.chunks_exact_mut(count).zip(is_whole).filter(|(_, is_whole)| !is_whole);
    lacking.for_each(|(row, _)| row.fill(f64::NAN));
    Ok(Components { scores, share })
}

/// Says which rows have every number. The others become zeros, which count for nothing.
fn center(cells: &mut [f64], width: usize, even: bool) -> Vec<bool> {
    let has_all = |row: &[f64]| !row.iter().fold(false, |any, cell| any | cell.is_nan());
    let is_whole: Vec<bool> = cells.par_chunks_exact(width).with_min_len(RUN).map(has_all).collect();
    let first = is_whole.iter().position(|&is_whole| is_whole).unwrap_or(0);
    let origin: Vec<f64> = cells.iter().skip(first * width).take(width).copied().collect();

    // The sum, the least and the greatest of each column's offsets from a row of the table.
    let none = || vec![[0.0f64; 3]; width];
    let join = |total: &mut [f64; 3], [sum, min, max]: [f64; 3]| {
        *total = [total[0] + sum, total[1].min(min), total[2].max(max)];
    };
    let of_run = |(cells, is_whole): (&[f64], &[bool])| {
        let mut totals = none();
        for (row, _) in cells.chunks_exact(width).zip(is_whole).filter(|(_, is_whole)| **is_whole) {
            let offsets = row.iter().zip(&origin).map(|(cell, origin)| [cell - origin; 3]);
            totals.iter_mut().zip(offsets).for_each(|(total, offset)| join(total, offset));
        }
        totals
    };
    let mut totals = none();
    for run in cells.par_chunks(RUN * width).zip(is_whole.par_chunks(RUN)).map(of_run).collect::<Vec<_>>() {
        totals.iter_mut().zip(run).for_each(|(total, part)| join(total, part));
    }

    let count = is_whole.iter().filter(|&&is_whole| is_whole).count() as f64;
    let map = |(&[sum, min, max], &origin): (&[f64; 3], &f64)| {
        [origin, sum / count, if even && max > min { 2.0 / (max - min) } else { 1.0 }]
    };
    let maps: Vec<_> = totals.iter().zip(&origin).map(map).collect();
    cells.par_chunks_exact_mut(width).zip(&is_whole).with_min_len(RUN).for_each(|(row, &is_whole)| {
        for (cell, [origin, mean, scale]) in row.iter_mut().zip(&maps) {
            *cell = if is_whole { (*cell - origin - mean) * scale } else { 0.0 };
        }
    });
    is_whole
}

fn column_squares(data: &Array2<f64>) -> Array1<f64> {
    let of_run = |run: ArrayView2<f64>| run.fold_axis(Axis(0), 0.0, |sum, cell| sum + cell * cell);
    let runs: Vec<_> =
        Vec::from_iter(data.axis_chunks_iter(Axis(0), RUN)).into_par_iter().map(of_run).collect();
    runs.into_iter().fold(Array1::zeros(data.ncols()), |sum, run| sum + run)
}

/// Says whether any column is left.
fn clear_spent_columns(data: &mut Array2<f64>, at_first: &Array1<f64>) -> bool {
    let kept = column_squares(data).into_iter().zip(at_first).map(|(now, at_first)| now > SPENT * at_first);
    let kept = Array1::from_iter(kept.map(f64::from));
    *data *= &kept;
    kept.sum() > 0.0
}

/// The directions of one round's components, a row each.
fn leading_axes(data: ArrayView2<f64>, most: usize) -> Array2<f64> {
    let is_wide = data.nrows() < data.ncols();
    let vectors = lanczos::leading_eigenvectors(gram(if is_wide { data.t() } else { data }).view(), most);
    let mut axes = if is_wide { vectors.dot(&data) } else { vectors };
    for mut axis in axes.rows_mut() {
        let greatest =
            axis.fold(0.0f64, |most, &weight| if weight.abs() > most.abs() { weight } else { most });
        let length = axis.dot(&axis).sqrt().max(f64::MIN_POSITIVE);
        axis /= length.copysign(greatest);
    }
    axes
}

/// The products of each two columns. A task finds a strip of the upper triangle.
fn gram(data: ArrayView2<f64>) -> Array2<f64> {
    const STRIP: usize = 96;
    let size = data.ncols();
    let meter = Meter::start("finding the principal components", size.div_ceil(STRIP) as u64);
    let mut gram = Array2::zeros((size, size));
    let fill = |(strip, mut rows): (usize, ArrayViewMut2<f64>)| {
        let onward = (strip * STRIP..).into();
        let rest = data.slice_axis(Axis(1), onward);
        let own = rest.slice_axis(Axis(1), (..rows.nrows()).into());
        general_mat_mul(1.0, &own.t(), &rest, 0.0, &mut rows.slice_axis_mut(Axis(1), onward));
        meter.advance(1);
    };
    // In order, so that the longest strips start first.
    gram.axis_chunks_iter_mut(Axis(0), STRIP).enumerate().par_bridge().for_each(fill);
    (0..size).for_each(|row| (0..row).for_each(|column| gram[[row, column]] = gram[[column, row]]));
    gram
}
