//! From a path or a stream to bytes, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::table::npy;
use crate::error::{Error, Result, ensure};

pub(super) enum Input<'a> {
    /// A NumPy array, read up to the end of its magic word.
    Npy(&'a mut dyn Read),
    /// All of any other file.
    Bytes(Vec<u8>),
}

impl<'a> Input<'a> {
    pub fn open(stream: &'a mut dyn Read) -> Result<Self> {
        let mut bytes = Vec::new();
        stream.take(npy::MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == npy::MAGIC {
            return Ok(Self::Npy(stream));
        }
        for (magic, kind) in
            [(&b"PK\x03\x04"[..], "a zip archive, as .npz and .xlsx are"), (b"\x1f\x8b", "gzipped")]
        {
            ensure!(
                !bytes.starts_with(magic),
                Invalid,
                "the file is {kind}; unpack it, or save it as .npy or CSV"
            );
        }
        stream.read_to_end(&mut bytes)?;
        Ok(Self::Bytes(bytes))
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    ensure!(!text.trim_start().is_empty(), Invalid, "the file is empty");
    Ok(text)
}

/// Opens a file for `read`, and names it in any error that is not about another file.
pub(super) fn with_file<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Error::from).and_then(read).map_err(|error| error.or_in_file(path))
}
