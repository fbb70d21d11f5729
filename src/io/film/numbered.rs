//! File names with a frame's number in them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::io::Output;

/// A file for each frame. In the file's name, `%d` stands for the frame's number and `%04d` for the same
/// with zeros in front. Any other `%` is itself.
#[derive(Clone, Debug)]
pub struct Numbered {
    path: PathBuf,
}

impl Numbered {
    /// Checks that the first file can be written, and that the frames' names differ.
    pub fn create(path: impl Into<PathBuf>, frames: Range<u32>) -> Result<Self> {
        let names = Self { path: path.into() };
        if frames.len() > 1 && !Self::is_pattern(&names.path) {
            let message = format!("{} frames need a name with a number, such as f_%04d.png", frames.len());
            return Err(Error::Invalid(message.into()).in_file(names.path));
        }
        // Opening a named pipe twice would end its reader's stream early.
        let first = names.path(frames.start);
        if !first.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            Output::create(first)?;
        }
        Ok(names)
    }

    /// Whether a file's name has a place for a number.
    pub fn is_pattern(path: &Path) -> bool {
        split(path).is_some()
    }

    /// The file of a frame.
    pub fn path(&self, frame: u32) -> PathBuf {
        match split(&self.path) {
            Some((before, width, after)) => {
                self.path.with_file_name(format!("{before}{frame:0width$}{after}"))
            }
            None => self.path.clone(),
        }
    }
}

/// The name before the number, the number's least width, and the name after it.
fn split(path: &Path) -> Option<(&str, usize, &str)> {
    let name = path.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(place, _)| {
        let (digits, after) = name[place + 1..].split_once('d')?;
        // No file system takes a longer name than a byte can count.
        let width: u8 = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse().ok()? };
        Some((&name[..place], width.into(), after))
    })
}
