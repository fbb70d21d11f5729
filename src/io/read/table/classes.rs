//! A column as a field: a quantity, or classes.

use rustc_hash::FxHashSet;

use super::labels::Labels;
use super::{Cell, Table, csv, strided};
use crate::error::Result;
use crate::mesh::Field;

/// What a column of classes is often called.
const HEADINGS: &str = "class classes label labels target species category cluster group type kind";

/// The most classes of a column that colours without being asked for.
const MOST_UNASKED: usize = 20;

impl Table<'_, f64> {
    /// Text and flags are classes in any case. The name is empty if the column has none.
    pub(super) fn field(&self, column: usize, as_classes: bool) -> Result<Field> {
        let heading = &self.columns[column];
        let (values, classes) = if as_classes || heading.is_text || heading.is_flag {
            self.classes(column)?
        } else {
            self.check(&[column])?;
            (self.column(column).collect(), Vec::new())
        };
        Ok(Field { name: heading.name.clone(), values, classes })
    }

    /// Whether equal numbers in a column mean equal cells. Long ids have more digits than a double.
    pub(super) fn is_exact(&self, column: usize) -> bool {
        self.find_inexact(column).is_none()
    }

    fn find_inexact(&self, column: usize) -> Option<(usize, usize)> {
        self.find_cell(&[column], |cell| cell.abs() >= (1u64 << f64::MANTISSA_DIGITS) as f64)
    }

    /// The class of each row, and the classes' names.
    pub(super) fn classes(&self, column: usize) -> Result<(Vec<f64>, Vec<String>)> {
        let is_worded = self.columns[column].is_text || !self.is_exact(column);
        if is_worded && let Some(labels) = self.labels(column) {
            return Ok(labels.into_classes());
        }
        self.check(&[column])?;
        if let Some(at) = self.find_inexact(column) {
            return Err(
                self.error(at, "has too many digits to tell it from its neighbours; save the column as text")
            );
        }
        Ok(numbered_classes(|| self.column(column), self.columns[column].is_flag))
    }

    fn labels(&self, column: usize) -> Option<Labels> {
        let of_file = || {
            let Labels { places, names, .. } = self.labels.as_ref()?;
            let own = places.iter().skip(column).step_by(self.columns.len());
            Some(Labels::new(own.copied().collect(), names.clone()))
        };
        let of_text = self.origin.map(|layout| csv::labels(&layout, column));
        of_text.or_else(of_file).or_else(|| strided::labels(self.array?, column, self.columns.len()))
    }

    /// Of some columns, the one that puts the rows into a few groups, as species do in a table of flowers.
    pub(super) fn evident_classes(&self, mut columns: Vec<usize>) -> Option<(usize, Field)> {
        columns.retain(|&at| !self.columns[at].is_time());
        columns.retain(|&at| self.origin.is_none_or(|text| csv::samples_few(&text, at, MOST_UNASKED)));
        columns.sort_by_key(|&at| !self.columns[at].is_called(HEADINGS));
        let mut fields = columns.into_iter().filter_map(|at| Some((at, self.field(at, true).ok()?)));
        fields.find(|(_, field)| (2..=MOST_UNASKED.min(self.rows() / 3)).contains(&field.classes.len()))
    }

    /// Of some columns, the one to take classes from if none is named: by its heading, or else the last, if
    /// it has whole numbers.
    pub(super) fn likely_classes(&self, columns: &[usize]) -> Option<usize> {
        let is_whole =
            |&at: &usize| self.column(at).all(|cell| cell.is_nan() || cell.is_bad() || cell.fract() == 0.0);
        self.headed_as_classes(columns)
            .or(columns.last().copied().filter(|at| columns.len() > 4 && is_whole(at)))
    }

    pub(super) fn headed_as_classes(&self, columns: &[usize]) -> Option<usize> {
        columns.iter().copied().find(|&at| self.columns[at].is_called(HEADINGS))
    }
}

/// The class of each number, and the classes' names.
pub fn numbered_classes<I: Iterator<Item = f64>>(
    numbers: impl Fn() -> I,
    is_flag: bool,
) -> (Vec<f64>, Vec<String>) {
    // Adding zero makes −0 the same as 0.
    let cells = || numbers().map(|cell| cell + 0.0);
    let distinct: FxHashSet<_> = cells().filter(|cell| !cell.is_nan()).map(f64::to_be_bytes).collect();
    let mut numbers: Vec<_> = distinct.into_iter().map(f64::from_be_bytes).collect();
    numbers.sort_unstable_by(f64::total_cmp);
    let class = |cell: f64| numbers.binary_search_by(|number| number.total_cmp(&cell));
    let name = |&number: &f64| match is_flag {
        true => if number == 0.0 { "False" } else { "True" }.into(),
        // A single-precision 0.1 is named as it was typed.
        false if number.fract() != 0.0 && f64::from(number as f32) == number => (number as f32).to_string(),
        false => number.to_string(),
    };
    let values = cells().map(|cell| class(cell).map_or(f64::NAN, |class| class as f64));
    (values.collect(), numbers.iter().map(name).collect())
}
