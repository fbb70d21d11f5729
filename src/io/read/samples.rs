//! The samples of a grid, as its file or its array has them.

use std::borrow::Cow;
use std::sync::Arc;

use super::array::Buffer;
use super::model::Format;
use super::table::NdArray;
use crate::contour::Grid4;
use crate::error::{Error, Result, ensure};
use crate::math::Affine4;

pub(super) enum Storage<'a> {
    Bytes(Cow<'a, [u8]>),
    Lent(Arc<dyn Buffer>),
}

/// The fields mean what they do in [`Grid4::from_bytes`].
pub(super) struct Samples<'a> {
    pub format: Format,
    pub storage: Storage<'a>,
    pub kind: String,
    pub shape: [usize; 4],
    pub first: usize,
    pub strides: [isize; 4],
    /// If the file says.
    pub placement: Option<Affine4>,
    /// With their units, or none.
    pub axis_names: Vec<String>,
    /// The slope and the intercept.
    pub scaling: [f64; 2],
}

/// For entries of some size with the first axis varying fastest.
pub(super) fn fortran_strides(shape: [usize; 4], size: usize) -> [isize; 4] {
    [0, 1, 2, 3]
        .map(|axis| shape[..axis].iter().fold(size, |stride, &side| stride.saturating_mul(side)) as isize)
}

impl Samples<'_> {
    /// The numbers keep their type and their order, and those in memory are not copied.
    pub fn of_array(array: NdArray) -> Result<Self> {
        let sides = array.shape();
        let shape = <[usize; 4]>::try_from(&*sides).map_err(|_| {
            Error::Invalid(message!("the array has shape {sides:?}, but a grid has four axes"))
        })?;
        let (kind, storage, strides) = match array {
            NdArray::Npy(file) => {
                let (kind, is_fortran) = (file.kind()?, file.is_fortran());
                // This refuses a type or a shape before the long part.
                Grid4::from_bytes(&[0; 8], &kind.to_string(), shape, 0, [0; 4])?;
                let (size, reversed) = (kind.size_field() as usize, |[a, b, c, d]: [usize; 4]| [d, c, b, a]);
                let mut strides = fortran_strides(if is_fortran { shape } else { reversed(shape) }, size);
                if !is_fortran {
                    strides.reverse();
                }
                (kind, Storage::Bytes(file.bytes(size)?.into()), strides)
            }
            NdArray::Memory(array) => {
                let block = &array.blocks[0];
                ensure!(block.labels.is_none(), Invalid, "a grid holds numbers, and not text");
                (
                    block.kind.clone(),
                    Storage::Lent(block.buffer.clone()),
                    [0, 1, 2, 3].map(|axis| block.axes[axis].1),
                )
            }
        };
        let backward =
            |axis: usize| strides[axis].min(0).unsigned_abs().saturating_mul(shape[axis].saturating_sub(1));
        let (first, kind) = ((0..4).map(backward).fold(0, usize::saturating_add), kind.to_string());
        Ok(Self {
            format: Format::Npy,
            storage,
            kind,
            shape,
            first,
            strides,
            placement: None,
            axis_names: Vec::new(),
            scaling: [1.0, 0.0],
        })
    }

    pub fn lend<T: Send>(&self, visit: &(dyn Fn(Grid4) -> Result<T> + Sync)) -> Result<T> {
        let of_bytes = |bytes: &[u8]| {
            let [slope, intercept] = self.scaling;
            let grid = Grid4::from_bytes(bytes, &self.kind, self.shape, self.first, self.strides)?;
            visit(
                grid.with_scaling(slope, intercept)
                    .with_placement(self.placement.unwrap_or(grid.placement())),
            )
        };
        match &self.storage {
            Storage::Bytes(bytes) => of_bytes(bytes),
            Storage::Lent(buffer) => {
                let mut result = None;
                buffer.lend(&mut |bytes| result = Some(of_bytes(bytes)));
                result.unwrap_or_else(|| of_bytes(&[]))
            }
        }
    }
}
