//! The file system as the readers see it: the disk, or files that a host fetches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};

thread_local! {
    static MOUNTED: RefCell<Option<Files>> = const { RefCell::new(None) };
}

/// Takes the place of the disk for a host that has none, such as a web page. Paths mean what they do on disk, so
/// the readers alone know which files a scene needs; each is fetched when they first miss it, and kept.
///
/// ```
/// use std::path::Path;
///
/// use hyperslice::io::{Files, SceneFile};
///
/// let fetch = async |path: &Path| match path.to_str() {
///     Some("far/scene.toml") => Ok(b"mesh.line.input = 'points.csv'".as_slice().into()),
///     Some("far/points.csv") => Ok(b"0,0,0,0\n1,2,3,4\n".as_slice().into()),
///     _ => Err(std::io::ErrorKind::NotFound.into()),
/// };
/// let mut files = Files::default();
/// let sources = pollster::block_on(files.serve(fetch, || SceneFile::open("far/scene.toml")?.sources()))?;
/// assert_eq!(sources[0].counts().vertices, 2);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Default)]
pub struct Files {
    fetched: BTreeMap<PathBuf, Result<Arc<[u8]>>>,
    missed: Vec<PathBuf>,
}

impl Files {
    /// Fetches those that it has not tried yet. Naming files beforehand spares [`serve`](Self::serve) a round.
    pub async fn fetch(
        &mut self,
        mut fetch: impl AsyncFnMut(&Path) -> io::Result<Arc<[u8]>>,
        paths: Vec<PathBuf>,
    ) {
        for path in paths {
            if let Entry::Vacant(entry) = self.fetched.entry(path) {
                let content = fetch(entry.key()).await.map_err(Error::from);
                entry.insert(content);
            }
        }
    }

    /// Runs work that reads on this thread. While it fails for files that have not been tried, they are fetched
    /// and it runs again.
    pub async fn serve<T>(
        &mut self,
        mut fetch: impl AsyncFnMut(&Path) -> io::Result<Arc<[u8]>>,
        mut work: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        loop {
            let mount = Mount(MOUNTED.replace(Some(std::mem::take(self))));
            let result = work();
            *self = MOUNTED.take().unwrap_or_default();
            drop(mount);
            let missed = std::mem::take(&mut self.missed);
            if result.is_ok() || missed.is_empty() {
                return result;
            }
            self.fetch(&mut fetch, missed).await;
        }
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_set().entries(self.fetched.keys()).finish()
    }
}

/// Puts back what was mounted before, even after a panic.
struct Mount(Option<Files>);

impl Drop for Mount {
    fn drop(&mut self) {
        MOUNTED.set(self.0.take());
    }
}

/// The content of a file, if fetched files are taking the place of the disk.
pub(crate) fn fetched(path: &Path) -> Option<Result<Arc<[u8]>>> {
    MOUNTED.with_borrow_mut(|files| {
        let files = files.as_mut()?;
        Some(files.fetched.get(path).cloned().unwrap_or_else(|| {
            files.missed.push(path.into());
            Err(io::Error::from(ErrorKind::NotFound).into())
        }))
    })
}

/// All of a file.
pub(crate) fn read(path: &Path) -> Result<Arc<[u8]>> {
    fetched(path).unwrap_or_else(|| Ok(std::fs::read(path)?.into()))
}

/// Whether there is something to read: a file, a pipe or a device.
pub(crate) fn is_file(path: &Path) -> bool {
    fetched(path).map_or_else(|| path.exists() && !path.is_dir(), |content| content.is_ok())
}

/// Whether nothing is there, for certain.
pub(crate) fn is_absent(path: &Path) -> bool {
    match fetched(path) {
        Some(content) => matches!(content, Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound),
        None => matches!(path.try_exists(), Ok(false)),
    }
}
