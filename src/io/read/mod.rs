//! Readers. The content of a file chooses among them, never its name.

mod archive;
mod array;
mod attach;
mod content;
mod detect;
mod draft;
mod fields;
pub(crate) mod files;
mod finish;
mod foreign;
mod fourdo;
mod geomview;
mod input;
mod keyword;
mod level_sets;
mod mfem;
mod missing;
mod model;
mod nifti;
mod obj;
mod off;
mod options;
mod positions;
mod revalue;
mod samples;
mod scanner;
mod stl;
mod table;
mod value_sources;

use std::io::Read;
use std::path::Path;

pub use array::{Array, Buffer};
use content::Content;
#[cfg(feature = "shot")]
pub(super) use content::text_of;
use draft::Draft;
pub use files::Files;
use finish::finish;
pub use input::Input;
pub use model::{Counts, Format, GridInfo, Model};
pub use options::{Paths, ReadOptions};
pub(crate) use positions::read_positions;
pub(crate) use revalue::revalue;
pub use table::natural_order;

use crate::contour::Grid4;
use crate::error::Result;

/// Reads a file of any supported format. An error names the file at fault.
pub fn read_model(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Model> {
    read_input(&path.as_ref().into(), options)
}

/// Reads any supported format from disk or from memory. An error names the input at fault.
///
/// ```
/// use hyperslice::io::{Input, ReadOptions, read_input};
///
/// let table = |name: &str, text: &str| Input::Memory { name: name.into(), bytes: text.as_bytes().into() };
/// let options = ReadOptions { edges: Some(table("edges", "0,1\n")), ..ReadOptions::default() };
/// let model = read_input(&table("vertices", "0,0,0,0\n1,2,3,4\n"), &options)?;
/// assert_eq!(model.mesh.edges(), [[0, 1]]);
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub fn read_input(input: &Input, options: &ReadOptions) -> Result<Model> {
    input.open(|content| finish(detect::read(content, options)?, options))
}

/// Reads any supported format from a stream, such as standard input.
///
/// ```
/// use hyperslice::io::{ReadOptions, read_model_from};
///
/// let triangle = "4OFF\n3 1 3 0\n0 0 0 0\n1 0 0 0\n0 0 0 1\n3 0 1 2\n";
/// let model = read_model_from(triangle.as_bytes(), &ReadOptions::default())?;
/// assert_eq!(model.counts().edges, 3);
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub fn read_model_from(mut input: impl Read, options: &ReadOptions) -> Result<Model> {
    archive::unpack(Content::of_stream(&mut input, 0)?, None, |content| {
        finish(detect::read(content, options)?, options)
    })
}

/// Does for a borrowed grid what reading does for a 4D array. `colors` takes the place of the option `values`.
pub fn read_grid(grid: Grid4, colors: Option<Grid4>, options: &ReadOptions) -> Result<Model> {
    finish(level_sets::of_grid(grid, colors.as_slice(), &[], Format::Npy, options)?, options)
}
