//! Where a file's bytes come from.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive;
use super::array::Array;
use super::content::{ArraySource, Content};
use super::files;
use crate::error::{Result, ensure};

/// A file on disk or in memory, or an array. Strings and paths convert into one on disk.
///
/// `:NAME` after the path or the name of an `.npz` archive chooses one of its arrays.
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

    /// The file on disk that is read, without the name of any array or column in it.
    pub fn file(&self) -> Option<PathBuf> {
        let Self::Path(path) = self else { return None };
        Some(self.split().map_or_else(|| path.clone(), |(file, _)| file.name().into()))
    }

    fn is_archive(&self) -> bool {
        match self {
            Self::Path(path) if let Some(Ok(bytes)) = files::fetched(path) => archive::starts(&bytes),
            Self::Path(path) => archive::is_at(path),
            Self::Memory { bytes, .. } => archive::starts(bytes),
            Self::Array(_) => false,
        }
    }

    /// The file, if it exists, and what follows its name after a colon.
    pub(super) fn split(&self) -> Option<(Self, Option<&str>)> {
        let text = self.name().to_str().unwrap_or_default();
        let Self::Path(path) = self else {
            let part = match text.rsplit_once(".npz") {
                Some((_, rest)) if self.is_archive() => rest.strip_prefix(':'),
                _ => text.rsplit_once(':').map(|(_, part)| part),
            };
            return Some((self.clone(), part));
        };
        let cuts = text.rmatch_indices(':').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
        let mut cuts = [(path.as_path(), None)].into_iter().chain(cuts);
        cuts.find(|(file, _)| files::is_file(file)).map(|(file, part)| (file.into(), part))
    }

    /// The tables that this names, each with the columns that are asked for. None if there is no such file.
    pub(super) fn tables(&self) -> Vec<(Self, Option<String>)> {
        let Some((file, part)) = self.split() else { return Vec::new() };
        let Some(part) = part.filter(|_| file.is_archive()) else {
            return vec![(file, part.map(String::from))];
        };
        let whole = self.name().to_string_lossy();
        let array = |name: &str| {
            let name = format!("{}{}", &whole[..whole.len() - part.len()], name.trim());
            if let Self::Memory { bytes, .. } = self {
                Self::Memory { name, bytes: bytes.clone() }
            } else {
                name.into()
            }
        };
        match part.split_once(':') {
            Some((name, columns)) => vec![(array(name), Some(columns.into()))],
            None => part.split(',').map(|name| (array(name), None)).collect(),
        }
    }

    /// What to call a field that comes from here and has no heading.
    pub(super) fn stem(&self) -> String {
        match self.split() {
            Some((file, Some(array))) if file.is_archive() => array.into(),
            _ => self.name().file_stem().unwrap_or_default().to_string_lossy().into(),
        }
    }

    /// Hands the content to `read`, and names this input in any error that is not about another.
    pub(super) fn open<T>(&self, read: impl FnOnce(Content) -> Result<T>) -> Result<T> {
        let (file, part) = self.split().unwrap_or((self.clone(), None));
        let open = || match &file {
            Self::Path(path) if let Some(bytes) = files::fetched(path) => {
                archive::unpack(Content::of_memory(&mut &*bytes?)?, part, read)
            }
            Self::Path(path) if archive::is_at(path) => archive::open(File::open(path)?, part, read),
            Self::Path(path) => {
                ensure!(
                    part.is_none(),
                    Invalid,
                    "a name may follow only an .npz archive, and this file is none"
                );
                let mut file = File::open(path)?;
                let size = file.metadata()?.len();
                archive::unpack(Content::of_stream(&mut file, size)?, None, read)
            }
            Self::Memory { bytes, .. } => archive::unpack(Content::of_memory(&mut &**bytes)?, part, read),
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
