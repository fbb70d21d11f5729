//! A file for each frame, with the frame's number in its name.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::io::write::Output;

/// In a file's name, `%d` stands for the frame's number and `%04d` for the same with zeros in front. Any
/// other `%` is itself, and so is a `%d` that starts a word, as in `50%done.png`.
#[derive(Debug)]
pub(crate) enum Numbered {
    Pattern(PathBuf),
    /// A file for one frame, or a stream for all in turn.
    Single(Output),
}

impl Numbered {
    /// Checks that the first file can be written, and that the frames' names differ.
    pub fn create(path: &Path, frames: Range<u32>) -> Result<Self> {
        if Self::is_pattern(path) {
            return Output::create(Self::path(path, frames.start)).map(|_| Self::Pattern(path.into()));
        }
        if frames.len() > 1 && !Output::is_stream(path) {
            let fault = message!("{} frames need a name with a number, such as f_%04d.png", frames.len());
            return Err(Error::Invalid(fault).in_file(path));
        }
        Output::create(path).map(Self::Single)
    }

    /// Whether a file's name has a place for a number.
    pub fn is_pattern(path: &Path) -> bool {
        split(path).is_some()
    }

    /// The file of a frame.
    pub fn path(path: &Path, frame: u32) -> PathBuf {
        match split(path) {
            Some((before, width, after)) => path.with_file_name(format!("{before}{frame:0width$}{after}")),
            None => path.into(),
        }
    }

    pub fn write(&mut self, frame: u32, bytes: &[u8]) -> Result<()> {
        let write = |output: &mut Output| {
            output.write_all(bytes).map_err(|error| Error::from(error).in_file(output.path()))
        };
        match self {
            Self::Pattern(path) => {
                let mut output = Output::create(Self::path(path, frame))?;
                write(&mut output).and_then(|()| output.commit())
            }
            Self::Single(output) => write(output),
        }
    }

    pub fn finish(self) -> Result<()> {
        if let Self::Single(output) = self { output.commit() } else { Ok(()) }
    }
}

/// The name before the number, the number's least width, and the name after it.
fn split(path: &Path) -> Option<(&str, usize, &str)> {
    let name = path.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(place, _)| {
        let (digits, after) = name[place + 1..].split_once('d')?;
        // No file system takes a longer name than a byte can count.
        let width: u8 = match digits {
            "" => (!after.starts_with(char::is_alphabetic)).then_some(0)?,
            _ => digits.strip_prefix('0')?.parse().ok()?,
        };
        Some((&name[..place], width.into(), after))
    })
}
