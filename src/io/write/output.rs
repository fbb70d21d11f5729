//! A file that appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// Writes to a temporary file beside the destination, which [`commit`](Self::commit) renames. Until then
/// a file that was there is untouched, and dropping the `Output` leaves nothing behind.
///
/// ```no_run
/// use std::io::Write;
///
/// let mut output = hyperslice::io::Output::create("notes.txt")?;
/// writeln!(output, "all or nothing")?;
/// output.commit()?;
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// `path` with its symbolic links followed.
    destination: PathBuf,
    /// Those of the file that will be replaced.
    permissions: Option<Permissions>,
    /// Opened by the first write, so that an interrupt during the work before it leaves no litter.
    sink: Option<Sink>,
}

#[derive(Debug)]
struct Sink {
    file: BufWriter<File>,
    /// None for a pipe or a device, which is written directly.
    temporary: Option<TempPath>,
}

impl Output {
    /// Checks that the path can be written, so call it before the work starts.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::check(path).map_err(|error| Error::from(error).in_file(path))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts what was written in place.
    pub fn commit(mut self) -> Result<()> {
        self.finish().map_err(|error| Error::from(error).in_file(self.path))
    }

    fn check(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let unnamed = path.file_name().is_none() || path.to_string_lossy().ends_with(is_separator);
        if unnamed || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder; name a file to write"));
        }
        let mut output = Self { path: path.into(), destination: path.into(), permissions: None, sink: None };
        if let Some(existing) = existing {
            // A rename would replace even a file that is protected against writing.
            let file = File::options().write(true).open(path)?;
            if !existing.is_file() {
                return Ok(Self {
                    sink: Some(Sink { file: BufWriter::new(file), temporary: None }),
                    ..output
                });
            }
            output.permissions = Some(existing.permissions());
        }
        // A cycle of links has already failed above.
        while let Ok(link) = fs::read_link(&output.destination) {
            output.destination.pop();
            output.destination.push(link);
        }
        output.open()?;
        Ok(output)
    }

    fn open(&self) -> io::Result<Sink> {
        let parent = self.destination.parent().filter(|parent| !parent.as_os_str().is_empty());
        let folder = parent.unwrap_or(Path::new("."));
        // `create_new` gives ordinary permissions, where a temporary file's own would be private.
        let created =
            tempfile::Builder::new().prefix(".hyperslice-").make_in(folder, |path| File::create_new(path));
        let (file, temporary) = created
            .map_err(|error| {
                let cause = match error.kind() {
                    ErrorKind::NotFound => "it does not exist".into(),
                    _ => error.to_string(),
                };
                io::Error::new(
                    error.kind(),
                    format!("cannot write in the folder {}: {cause}", folder.display()),
                )
            })?
            .into_parts();
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        Ok(Sink { file: BufWriter::new(file), temporary: Some(temporary) })
    }

    fn finish(&mut self) -> io::Result<()> {
        let Sink { file, temporary } = self.sink.take().map_or_else(|| self.open(), Ok)?;
        let file = file.into_inner()?;
        if self.permissions.is_some() {
            // Or a crash soon after could leave neither the old contents nor the new.
            file.sync_data()?;
        }
        drop(file);
        temporary.map_or(Ok(()), |temporary| Ok(temporary.persist(&self.destination)?))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sink = match &mut self.sink {
            Some(sink) => sink,
            None => self.sink.insert(self.open()?),
        };
        sink.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.as_mut().map_or(Ok(()), |sink| sink.file.flush())
    }
}
