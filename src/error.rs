//! The crate's one error type.

use std::fmt;
use std::path::PathBuf;

use rayon::iter::ParallelIterator;

use crate::message::Message;

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the cause and, where there is one, the mend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A mesh, pose, camera or other argument that makes no sense.
    Invalid(Message),
    /// Input past a stated limit.
    TooLarge(Message),
    /// A face or cell with no well-defined inside. The mesh's wireframe still draws.
    Unfillable(Message),
    /// Text that does not follow its format.
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What was expected there.
        message: Message,
    },
    /// Reading or writing failed.
    Io(std::sync::Arc<std::io::Error>),
    /// Another error, with the file that it is about.
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A handle or view that was removed, or that belongs to another scene or renderer.
    Handle(Message),
    /// There is no adapter, or the device lacks something that the passes need.
    Unsupported(Message),
    /// The device ran out of memory or was lost.
    Device(Message),
    /// The host [cancelled](crate::Progress::cancel) the work.
    Cancelled,
}

impl Error {
    /// The whole text, for a host that [spells](Message::spell) settings its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::Invalid(message)
            | Self::TooLarge(message)
            | Self::Unfillable(message)
            | Self::Handle(message)
            | Self::Unsupported(message)
            | Self::Device(message) => message.clone(),
            Self::Syntax { line, message } => message!("line {line}: {}", message.marked()),
            Self::Cancelled => "the work was cancelled".into(),
            Self::Io(error) => message!("{error}"),
            Self::File { path, cause } => message!("{}: {}", path.display(), cause.message().marked()),
        }
    }

    /// Names the file that this error is about.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::File { path: path.into(), cause: Box::new(self) }
    }

    /// The same, unless it is about another file.
    pub(crate) fn or_in_file(self, path: impl Into<PathBuf>) -> Self {
        if let Self::File { .. } = self { self } else { self.in_file(path) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(out)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Invalid(message)
            | Self::TooLarge(message)
            | Self::Unfillable(message)
            | Self::Handle(message)
            | Self::Unsupported(message)
            | Self::Device(message)
            | Self::Syntax { message, .. } => message.source(),
            Self::Cancelled => None,
            Self::Io(error) => Some(&**error),
            Self::File { cause, .. } => Some(&**cause),
        }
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
            return Err($crate::Error::$kind(message!($($message)+)));
        }
    };
}
pub(crate) use ensure;
