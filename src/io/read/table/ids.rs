//! What other tables call the vertices.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::column::Column;
use super::{Cell, Table};
use crate::error::Result;
use crate::message::Key;

#[derive(Clone, PartialEq)]
pub enum Ids {
    /// The vertices go by their rows.
    Absent,
    /// The ids count the rows, from this number.
    From(u32),
    Numbers(FxHashMap<u32, u32>),
    /// Ids that are no indices: words, or numbers of any size.
    Names(FxHashMap<String, u32>),
}

/// The row of each id, or else the first row that repeats one.
fn rows<Id: Eq + Hash>(ids: impl Iterator<Item = Option<Id>>) -> Result<FxHashMap<Id, u32>, u32> {
    let mut rows = FxHashMap::default();
    let repeated = (0..).zip(ids).find_map(|(row, id)| rows.insert(id?, row).map(|_| row));
    repeated.map_or(Ok(rows), Err)
}

impl Table<'_, f64> {
    /// Finds the columns that are ids by their content as well as by their names.
    pub(super) fn mark_unique_columns(&mut self) {
        for at in self.columns_where(Column::suggests_ids) {
            let is_whole = self.columns[at].is_text || self.column(at).all(|id| id.fract() == 0.0);
            self.columns[at].is_unique = is_whole && Ids::of(self, at).is_ok();
        }
    }
}

impl Ids {
    pub fn of(table: &Table<f64>, column: usize) -> Result<Self> {
        const REPEATED: &str = "is the id of two vertices; if it is no id, rename the column";
        let numbers = || table.column(column).map(|id| (!id.is_nan()).then(|| u32::from_float(id)));
        let names = numbers().flatten().any(u32::is_bad).then(|| table.texts(&[column])).flatten();
        let ids = match (table.counts_from(column), names) {
            (Some(first), _) => Ok(Self::From(first)),
            (_, None) => rows(numbers()).map(Self::Numbers),
            (_, Some(ids)) => rows(ids.into_iter().map(|id| (!id.is_empty()).then_some(id))).map(Self::Names),
        };
        ids.map_err(|row| table.error((row as usize, column), REPEATED))
    }

    pub fn is_name(&self, field: &str) -> bool {
        matches!(self, Self::Names(rows) if rows.contains_key(field))
    }

    /// The rows, among `count`, that the cells in some columns refer to.
    pub fn find(&self, table: Table<u32>, columns: &[usize], count: usize, from_1: bool) -> Result<Vec<u32>> {
        let unknown = |at| table.error(at, "is not in the id column of the vertices");
        let first = match self {
            Self::Absent => from_1.into(),
            Self::From(first) => u32::from(from_1).max(*first),
            Self::Numbers(rows) => match table.find_cell(columns, |id| !rows.contains_key(&id)) {
                Some(at) => return Err(unknown(at)),
                None => return Ok(table.select(columns)?.into_iter().map(|id| rows[&id]).collect()),
            },
            Self::Names(rows) => {
                let ids = table.texts(columns).ok_or_else(|| unknown((0, columns[0])))?;
                let places = (0..).flat_map(|row| columns.iter().map(move |&column| (row, column)));
                let row = |(at, id)| rows.get::<String>(&id).copied().ok_or_else(|| unknown(at));
                return places.zip(ids).map(row).collect();
            }
        };
        let stray = |first| table.find_cell(columns, move |id: u32| id.wrapping_sub(first) as usize >= count);
        if let Some(at) = stray(first) {
            table.check(columns)?;
            let hint = match (self, stray(1 - first), Key("one-based")) {
                (Self::From(1), ..) => return Err(unknown(at)),
                (_, None, key) if from_1 => format!("; if the first vertex is 0, leave out {key}"),
                (_, None, key) => format!("; if the first vertex is 1, pass {key}"),
                _ => String::new(),
            };
            let complaint =
                format!("is out of range: there are {count} vertices, numbered from {first}{hint}");
            return Err(table.error(at, complaint));
        }
        let rows = table.select(columns)?;
        Ok(if first == 0 { rows } else { rows.into_iter().map(|row| row - 1).collect() })
    }
}
