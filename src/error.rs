//! The crate's one error type.

use std::path::PathBuf;

use rayon::iter::ParallelIterator;

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the cause and, where there is one, the mend.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mesh, pose, camera or other argument that makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// Input past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// A face or cell with no well-defined inside. The mesh's wireframe still draws.
    #[error("{0}")]
    Unfillable(String),
    /// Text that does not follow its format.
    #[error("line {line}: {message}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What was expected there.
        message: String,
    },
    /// Reading or writing failed.
    #[error("{0}")]
    Io(std::sync::Arc<std::io::Error>),
    /// Another error, with the file that it is about.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A handle or view that was removed, or that belongs to another scene or renderer.
    #[error("{0}")]
    Handle(String),
    /// There is no adapter, or the device lacks something that the passes need.
    #[error("{0}")]
    Unsupported(String),
    /// The device ran out of memory or was lost.
    #[error("{0}")]
    Device(String),
}

impl Error {
    /// Names the file that this error is about.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::File { path: path.into(), cause: Box::new(self) }
    }

    /// The same, unless it is about another file.
    pub(crate) fn or_in_file(self, path: impl Into<PathBuf>) -> Self {
        if let Self::File { .. } = self { self } else { self.in_file(path) }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.into())
    }
}

/// Gathers results in order, so that which error is reported does not depend on the threads.
pub(crate) fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Returns an [`Error`] of the given kind, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
