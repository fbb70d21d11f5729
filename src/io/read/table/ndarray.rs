//! An array from a `.npy` file or from memory, of which the shape is known before the entries are read.

use npyz::TypeChar;

use super::super::array::{Array, Block};
use super::super::content::ArraySource;
use super::npy::Npy;
use super::{Cell, Column, Table, strided};
use crate::error::{Result, ensure};

pub enum NdArray<'a> {
    Npy(Npy<'a>),
    Memory(&'a Array),
}

impl<'a> NdArray<'a> {
    pub fn open(source: ArraySource<'a>) -> Result<Self> {
        match source {
            ArraySource::Npy(stream) => Npy::open(stream).map(Self::Npy),
            ArraySource::Memory(array) => Ok(Self::Memory(array)),
        }
    }

    pub fn shape(&self) -> Vec<usize> {
        match self {
            Self::Npy(file) => file.shape(),
            Self::Memory(array) => array.shape().into(),
        }
    }

    /// Every entry, with the last axis varying fastest.
    pub fn cells<T: Cell>(self) -> Result<Vec<T>> {
        match self {
            Self::Npy(file) => file.cells(),
            Self::Memory(array) => strided::cells(array),
        }
    }

    /// A column of nothing but the names of vertices does not count as text.
    pub fn table<T: Cell>(self, is_name: &dyn Fn(&str) -> bool) -> Result<Table<'a, T>> {
        self.table_over(1, is_name)
    }

    /// The same, with rows that run over so many of the first axes.
    pub(super) fn table_over<T: Cell>(
        self,
        axes: usize,
        is_name: &dyn Fn(&str) -> bool,
    ) -> Result<Table<'a, T>> {
        const WIDEST: usize = 1 << 16;
        let shape = self.shape();
        let width = shape.get(axes).copied().unwrap_or(1);
        let wanted =
            format!("a table has a row an element and 1 to {WIDEST} columns; reshape or transpose it");
        let is_table = (axes..=axes + 1).contains(&shape.len()) && (1..=WIDEST).contains(&width);
        ensure!(is_table, Invalid, "the array has shape {shape:?}, but {wanted}");
        let is_text = |labels: &[String]| !labels.iter().any(|label| is_name(label));
        let column = |block: &Block| Column {
            name: block.heading.clone(),
            is_text: block.labels.as_deref().is_some_and(is_text),
            is_flag: block.kind.type_char() == TypeChar::Bool,
            ..Column::default()
        };
        let (array, columns) = match self {
            Self::Memory(array) => {
                (Some(array), array.blocks.iter().cycle().take(width).map(column).collect())
            }
            Self::Npy(file)
                if matches!(file.kind()?.type_char(), TypeChar::UnicodeStr | TypeChar::ByteStr) =>
            {
                let labels = file.labels()?;
                let columns = vec![Column { is_text: is_text(&labels.names), ..Column::default() }; width];
                let cells = vec![T::BAD; labels.places.len()];
                return Ok(Table { cells, columns, labels: Some(labels), ..Table::default() });
            }
            Self::Npy(ref file) => {
                let is_flag = file.kind()?.type_char() == TypeChar::Bool;
                (None, vec![Column { is_flag, ..Column::default() }; width])
            }
        };
        let path_length = (axes == 2).then(|| shape[1]);
        Ok(Table { cells: self.cells()?, columns, array, path_length, ..Table::default() })
    }
}
