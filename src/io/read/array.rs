//! Numbers that are in memory already, in whatever layout their owner has them.

use std::fmt;
use std::sync::Arc;

use npyz::{AutoSerialize, DType, TypeStr};

use crate::error::{Error, Result, ensure};

/// Memory that an [`Array`] reads and its host may keep.
pub trait Buffer: Send + Sync {
    /// Lends the bytes to `reader`, once.
    fn lend(&self, reader: &mut (dyn FnMut(&[u8]) + Send));
}

impl<T: bytemuck::Pod + Send + Sync> Buffer for Vec<T> {
    fn lend(&self, reader: &mut (dyn FnMut(&[u8]) + Send)) {
        reader(bytemuck::cast_slice(self));
    }
}

/// An array or a data frame, as an [`Input`](super::Input). It is read as a `.npy` file of that shape is, or a
/// table with those headings. Clones share the numbers, and reading makes the only copy.
///
/// ```
/// use hyperslice::io::{Array, ReadOptions, read_input};
///
/// let vertices = Array::new("vertices", &[2, 4], vec![0.0f32, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0])?;
/// let edges = Array::new("edges", &[1, 2], vec![0u32, 1])?;
/// let model = read_input(&vertices.into(), &ReadOptions { edges: Some(edges.into()), ..Default::default() })?;
/// assert_eq!(model.mesh.edges(), [[0, 1]]);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone)]
pub struct Array {
    name: String,
    shape: Vec<usize>,
    /// One for the whole array, or one for each column of a frame.
    pub(super) blocks: Arc<[Block]>,
}

/// Numbers of one type in one buffer.
#[derive(Clone)]
pub(super) struct Block {
    /// Empty unless it is a column of a frame.
    pub heading: String,
    pub kind: TypeStr,
    /// The length of each axis, and the bytes from one entry to the next along it.
    pub axes: Vec<(usize, isize)>,
    pub buffer: Arc<dyn Buffer>,
    /// The texts that the numbers stand for, if they do.
    pub labels: Option<Arc<[String]>>,
    /// Whether classes keep the order of those.
    pub is_ordered: bool,
}

impl Array {
    /// The last axis varies fastest in `entries`. Messages call the array `name`.
    pub fn new<T>(name: &str, shape: &[usize], entries: Vec<T>) -> Result<Self>
    where
        T: AutoSerialize + bytemuck::Pod + Send + Sync,
    {
        let (count, needed) = (entries.len(), shape.iter().fold(1usize, |n, &side| n.saturating_mul(side)));
        ensure!(count == needed, Invalid, "{name}: the shape {shape:?} needs {needed} entries, not {count}");
        let DType::Plain(kind) = T::default_dtype() else {
            return Err(Error::Invalid(message!("{name}: the entries must be plain numbers")));
        };
        let stride = |axis| shape[axis + 1..].iter().fold(size_of::<T>(), |n, &side| n.saturating_mul(side));
        let axes: Vec<_> = (0..shape.len()).map(|axis| (shape[axis], stride(axis) as isize)).collect();
        Self::strided(name, &kind.to_string(), &axes, Arc::new(entries))
    }

    /// Any layout. `kind` is NumPy's name of a type, such as `<f4`, and each axis has a length and a stride in
    /// bytes, which may be negative or zero. The buffer starts at the entry with the lowest address.
    pub fn strided(name: &str, kind: &str, axes: &[(usize, isize)], buffer: Arc<dyn Buffer>) -> Result<Self> {
        let unknown = |_| Error::Invalid(message!("{name}: `{kind}` is not a type of number"));
        let (kind, shape) = (kind.parse().map_err(unknown)?, axes.iter().map(|axis| axis.0).collect());
        let block = Block {
            heading: String::new(),
            kind,
            axes: axes.into(),
            buffer,
            labels: None,
            is_ordered: false,
        };
        Ok(Self { name: name.into(), shape, blocks: [block].into() })
    }

    /// A data frame. The columns have one shape, and their names are the headings. Columns of two axes are those of
    /// paths, and columns of four are grids.
    pub fn frame(name: &str, columns: &[Self]) -> Result<Self> {
        let rows = columns.first().map_or(&[0][..], |column| &column.shape);
        let block = |column: &Self| {
            let (heading, shape) = (&column.name, &column.shape);
            ensure!(!shape.is_empty(), Invalid, "{name}: `{heading}` is one entry, and not a column");
            ensure!(shape == rows, Invalid, "{name}: `{heading}` has shape {shape:?}, and not {rows:?}");
            Ok(Block { heading: heading.clone(), ..column.blocks[0].clone() })
        };
        let blocks = columns.iter().map(block).collect::<Result<_>>()?;
        Ok(Self { name: name.into(), shape: [rows, &[columns.len()]].concat(), blocks })
    }

    /// The columns of a frame, or else the array itself.
    pub(super) fn columns(&self) -> Vec<Self> {
        let column = |block: &Block| Self {
            name: if block.heading.is_empty() { &self.name } else { &block.heading }.clone(),
            shape: block.axes.iter().map(|axis| axis.0).collect(),
            blocks: [block.clone()].into(),
        };
        self.blocks.iter().map(column).collect()
    }

    /// An array of text, in which each number is a place among `labels`. Any other number is an empty cell.
    /// Classes are sorted by name, unless `is_ordered`.
    pub fn labelled(self, labels: Vec<String>, is_ordered: bool) -> Self {
        let labels = Some(labels.into());
        let label = |block: &Block| Block { labels: labels.clone(), is_ordered, ..block.clone() };
        Self { blocks: self.blocks.iter().map(label).collect(), ..self }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of each axis. A frame has rows and columns.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }
}

/// Arrays are equal if one is a clone of the other.
impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blocks, &other.blocks)
    }
}

impl Eq for Array {}

impl fmt::Debug for Array {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Array")
            .field("name", &self.name)
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
