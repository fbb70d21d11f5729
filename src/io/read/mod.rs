//! Readers. The content of a file chooses among them, never its name.

mod draft;
mod model;
mod off;
mod options;
mod scanner;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use draft::Draft;
pub use model::{Counts, Format, Model};
pub use options::ReadOptions;
use scanner::Scanner;

use crate::error::{Error, Result};
use crate::mesh::Mesh4;

/// Reads a file of any supported format, with the default options and without its warnings.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<Mesh4> {
    Ok(read_model(path, &ReadOptions::default())?.mesh)
}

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
pub fn read_model_from(mut input: impl Read, _options: &ReadOptions) -> Result<Model> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let mut text = Scanner::new(&text);
    text.find_word();
    let keyword = off::Keyword::parse(text.peek()).ok_or_else(|| text.expected("`4OFF`"))?;
    off::read(text, &keyword)?.finish()
}

/// Opens a file for `read`, and names it in any error that is not about another file.
fn with_file<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Error::from).and_then(read).map_err(|error| match error {
        Error::File { .. } => error,
        _ => error.in_file(path),
    })
}
