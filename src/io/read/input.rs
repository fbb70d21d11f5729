//! Where a file's bytes come from.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::array::Array;
use super::content::{ArraySource, Content};
use crate::error::Result;

/// A file on disk or in memory, or an array. Strings and paths convert into one on disk.
#[derive(Clone, PartialEq, Eq)]
pub enum Input {
    /// A file on disk.
    Path(PathBuf),
    /// The bytes that such a file would hold.
    Memory {
        /// What messages call it.
        name: String,
        /// Its content, in any format that a file may have.
        bytes: Arc<[u8]>,
    },
    /// Numbers that need no parsing.
    Array(Array),
}

impl Input {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Memory { name, .. } => Path::new(name),
            Self::Array(array) => Path::new(array.name()),
        }
    }

    /// Hands the content to `read`, and names this input in any error that is not about another.
    pub(super) fn open<T>(&self, read: impl FnOnce(Content) -> Result<T>) -> Result<T> {
        let open = || match self {
            Self::Path(path) => {
                let mut file = File::open(path)?;
                let size = file.metadata()?.len();
                read(Content::of_stream(&mut file, size)?)
            }
            Self::Memory { bytes, .. } => read(Content::of_memory(&mut &**bytes)?),
            Self::Array(array) => read(Content::Array(ArraySource::Memory(array))),
        };
        open().map_err(|error| error.or_in_file(self.name()))
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => out.debug_tuple("Path").field(path).finish(),
            Self::Memory { name, .. } => {
                out.debug_struct("Memory").field("name", name).finish_non_exhaustive()
            }
            Self::Array(array) => array.fmt(out),
        }
    }
}

impl From<Array> for Input {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl From<&Path> for Input {
    fn from(path: &Path) -> Self {
        Self::Path(path.into())
    }
}

impl From<String> for Input {
    fn from(path: String) -> Self {
        Self::Path(path.into())
    }
}

impl From<&str> for Input {
    fn from(path: &str) -> Self {
        Self::Path(path.into())
    }
}
