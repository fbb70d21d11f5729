//! A file that appears whole or not at all, or a stream.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf, is_separator};

use same_file::Handle;

use crate::error::{Error, Result};

/// The path of standard output, or of standard input.
const STANDARD: &str = "-";

/// Writes to a file with no name, which [`commit`](Self::commit) puts in the destination's place. Until then
/// a file that was there is untouched, and neither dropping the `Output` nor an interrupt leaves anything.
///
/// `-` is standard output. It, pipes and devices are streams, which are written directly.
///
/// ```no_run
/// use std::io::Write;
///
/// let mut output = hyperslice::io::Output::create("notes.txt")?;
/// writeln!(output, "all or nothing")?;
/// output.commit()?;
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub struct Output {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Stream(BufWriter<Box<dyn Write + Send + Sync>>),
    File { draft: BufWriter<File>, destination: PathBuf },
}

/// What a path leads to.
enum Target {
    Stdout,
    Stderr,
    /// A pipe, a device, or another open descriptor.
    Stream,
    /// With its symbolic links followed. It need not exist.
    File(PathBuf),
}

impl Output {
    /// Checks that the path can be written, so call it before the work starts.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let sink = Sink::open(path).map_err(|error| Error::from(error).in_file(path))?;
        Ok(Self { path: path.into(), sink })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts what was written in place.
    pub fn commit(self) -> Result<()> {
        self.sink.finish().map_err(|error| Error::from(error).in_file(self.path))
    }

    /// Whether a path is `-`, a pipe or a device.
    pub fn is_stream(path: &Path) -> bool {
        Target::of(path).is_ok_and(|target| !matches!(target, Target::File(_)))
    }

    /// Fails if writing to a path would change one of these inputs, under whatever name or link.
    pub fn check_spares(path: &Path, inputs: &[PathBuf]) -> Result<()> {
        let Some(output) = regular_file(path, Handle::stdout) else { return Ok(()) };
        match inputs.iter().find(|input| regular_file(input, Handle::stdin).as_ref() == Some(&output)) {
            Some(input) => {
                let name = if input == STANDARD { "standard input".into() } else { input.to_string_lossy() };
                Err(Error::Invalid(message!("this is the input {name}; write to another file")).in_file(path))
            }
            None => Ok(()),
        }
    }
}

/// Opening a named pipe would wait for its other end, so the kind of file is looked at first.
fn regular_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == STANDARD {
        return standard().ok().filter(|file| file.as_file().metadata().is_ok_and(|found| found.is_file()));
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if path == STANDARD {
            return Ok(Self::Stdout);
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let unnamed = path.file_name().is_none() || path.to_string_lossy().ends_with(is_separator);
        if unnamed || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder; name a file to write"));
        }
        // `/dev/stdout` leads through the folder of open descriptors to wherever the shell sent it, and that
        // file is not ours to replace. A cycle of links has already failed above.
        let (descriptors, mut path) = (fs::canonicalize("/dev/fd").ok(), path.to_owned());
        loop {
            if descriptors.is_some() && fs::canonicalize(folder_of(&path)).ok() == descriptors {
                return Ok(match path.file_name().and_then(|number| number.to_str()) {
                    Some("1") => Self::Stdout,
                    Some("2") => Self::Stderr,
                    _ => Self::Stream,
                });
            }
            let Ok(link) = fs::read_link(&path) else { break };
            path.pop();
            path.push(link);
        }
        Ok(if existing.is_some_and(|existing| !existing.is_file()) { Self::Stream } else { Self::File(path) })
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let stream: Box<dyn Write + Send + Sync> = match Target::of(path)? {
            Target::Stdout => Box::new(io::stdout()),
            Target::Stderr => Box::new(io::stderr()),
            Target::Stream => Box::new(File::options().append(true).open(path)?),
            Target::File(destination) => {
                // A rename would replace even a file that is protected against writing.
                if destination.exists() {
                    File::options().write(true).open(&destination)?;
                }
                let draft = BufWriter::new(unnamed_file_in(folder_of(&destination), "the folder")?);
                return Ok(Self::File { draft, destination });
            }
        };
        Ok(Self::Stream(BufWriter::new(stream)))
    }

    fn finish(self) -> io::Result<()> {
        let (draft, destination) = match self {
            Self::Stream(mut stream) => return stream.flush(),
            Self::File { draft, destination } => (draft.into_inner()?, destination),
        };
        let replaced = fs::metadata(&destination).ok();
        let settle = |file: &File| match &replaced {
            // Or a crash soon after could leave neither the old contents nor the new.
            Some(old) => file.set_permissions(old.permissions()).and_then(|()| file.sync_data()),
            None => Ok(()),
        };
        settle(&draft)?;
        let copy = |name: &Path| {
            let (mut from, mut to) = (&draft, File::create_new(name)?);
            from.rewind().and_then(|()| io::copy(&mut from, &mut to)).and_then(|_| settle(&to))
        };
        let named = tempfile::Builder::new()
            .prefix(".hyperslice-")
            .make_in(folder_of(&destination), |name| link(&draft, name).or_else(|_| copy(name)))?;
        Ok(named.into_temp_path().persist(destination)?)
    }
}

/// Names a file that has no name, where the file system can.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let descriptor = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file for work in progress, which goes when it is closed.
pub(in crate::io) fn scratch_file() -> io::Result<File> {
    unnamed_file_in(&tempfile::env::temp_dir(), "the temporary folder")
}

fn unnamed_file_in(folder: &Path, what: &str) -> io::Result<File> {
    tempfile::tempfile_in(folder).map_err(|error| {
        let cause = if folder.exists() { error.to_string() } else { "it does not exist".into() };
        io::Error::new(error.kind(), format!("cannot write in {what} {}: {cause}", folder.display()))
    })
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.write(bytes),
            Sink::File { draft, .. } => draft.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.flush(),
            Sink::File { draft, .. } => draft.flush(),
        }
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Output").field("path", &self.path).finish_non_exhaustive()
    }
}
