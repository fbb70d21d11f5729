//! Readers. The content of a file chooses among them, never its name.

mod detect;
mod draft;
mod fourdo;
mod input;
mod mfem;
mod model;
mod obj;
mod off;
mod options;
mod scanner;
mod stl;
mod table;

use std::io::Read;
use std::path::Path;

use draft::Draft;
use input::with_file;
pub use model::{Counts, Format, Model};
pub use options::ReadOptions;

use crate::error::Result;

/// Reads a file of any supported format. An error names the file at fault.
pub fn read_model(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Model> {
    with_file(path.as_ref(), |file| read_model_from(file, options))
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
    detect::read(&mut input, options)?.finish(options)
}
