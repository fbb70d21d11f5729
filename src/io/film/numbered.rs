//! A file for each frame, with the frame's number in its name.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::io::write::Output;

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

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
            let (count, extension) = (frames.len(), path.extension().unwrap_or("png".as_ref()).display());
            let fault = message!("{count} frames need a name with a number, such as f_%04d.{extension}");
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

    /// A pattern's name without its number, the separator beside that, and its extension.
    pub fn without_number(path: &Path) -> Option<PathBuf> {
        let (before, _, after) = split(path)?;
        let after = after.rsplit_once('.').map_or(after, |(stem, _)| stem);
        let name = before.trim_end_matches(SEPARATORS).to_owned() + after;
        let name = name.trim_matches(SEPARATORS);
        Some(path.with_file_name(if name.is_empty() { "series" } else { name }))
    }

    /// The pattern of files that are named after another.
    pub fn beside(path: &Path, extension: &str) -> PathBuf {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_%04d.{extension}"));
        path.with_file_name(name)
    }

    /// As [`Output::check_spares`], for the file of each frame.
    pub fn check_spares(path: &Path, frames: Range<u32>, inputs: &[PathBuf]) -> Result<()> {
        let frames = frames.take(if Self::is_pattern(path) { usize::MAX } else { 1 });
        frames.map(|frame| Self::path(path, frame)).try_for_each(|path| Output::check_spares(&path, inputs))
    }

    pub fn write(&mut self, frame: u32, bytes: &[u8]) -> Result<()> {
        self.write_with(frame, |output| Ok(output.write_all(bytes)?))
    }

    pub fn write_with(&mut self, frame: u32, write: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
        let write = |output: &mut Output| write(output).map_err(|error| error.in_file(output.path()));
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
