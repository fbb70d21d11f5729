//! Pictures as numbered PNGs, a GIF or an MP4.
//!
//! The caller's thread starts each frame. A thread for each frame in flight waits for its pixels and
//! encodes them, and one more writes the results in order. So rendering, readback and encoding overlap,
//! and the bounded queue between them limits the memory.

mod ffmpeg;
mod gif;
mod numbered;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::{self, ScopedJoinHandle};

use self::ffmpeg::Ffmpeg;
use self::gif::Gif;
pub(crate) use self::numbered::Numbered;
use super::png::write_png;
use super::write::Output;
use crate::error::{Error, Result, ensure};
use crate::image::{Image, ImageSpec};

/// The pixels of the frames in flight take about this much at most.
const QUEUE_BYTES: u64 = 1 << 29;

/// A file, or numbered files, waiting for frames. Each file appears whole or not at all.
///
/// ```no_run
/// use hyperslice::io::{Film, SceneFile};
///
/// let mut shot = SceneFile::open("examples/tesseract.toml")?.load()?;
/// let mut headless = hyperslice::Headless::new(Default::default())?;
/// Film::create("tesseract.gif", 0..50, 25.0, shot.spec)?.record(|frame| {
///     shot.seek(f64::from(frame) / 25.0)?;
///     let pending = headless.start_render(&shot.scene, &shot.frame, shot.spec)?;
///     Ok(|| pending.wait())
/// })?;
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub struct Film {
    path: PathBuf,
    frames: Range<u32>,
    spec: ImageSpec,
    sink: Sink,
}

/// What a [`Film`] is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilmFormat {
    Png,
    Gif,
    Mp4,
}

choices!(FilmFormat { Png: "png", Gif: "gif", Mp4: "mp4" });

enum Sink {
    Pngs(Numbered),
    Gif(Gif),
    Mp4(Ffmpeg),
}

impl Film {
    /// Checks that the film can be written, so call it before the work starts. The path ends in `.gif`,
    /// `.mp4` or `.png`; for more than one PNG it has a place for a number, as in `f_%04d.png`.
    pub fn create(path: impl AsRef<Path>, frames: Range<u32>, fps: f64, spec: ImageSpec) -> Result<Self> {
        let path = path.as_ref();
        let format = path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| {
            Error::Invalid("the name of a film must end in .png, .gif or .mp4".into()).in_file(path)
        })?;
        Self::create_as(format, path, frames, fps, spec)
    }

    pub(crate) fn create_as(
        format: FilmFormat,
        path: &Path,
        frames: Range<u32>,
        fps: f64,
        spec: ImageSpec,
    ) -> Result<Self> {
        ensure!(!frames.is_empty() && fps > 0.0, Invalid, "frames {frames:?} at {fps} a second make no film");
        let sink = match format {
            FilmFormat::Png => Numbered::create(path, frames.clone()).map(Sink::Pngs),
            FilmFormat::Gif => Gif::create(Output::create(path)?, fps, spec).map(Sink::Gif),
            FilmFormat::Mp4 => Ffmpeg::start(Output::create(path)?, fps, spec).map(Sink::Mp4),
        };
        Ok(Self { path: path.into(), frames, spec, sink: sink.map_err(|error| error.or_in_file(path))? })
    }

    /// Calls `start` with each frame's number in turn. What that returns is called on another thread, and
    /// gives the picture.
    pub fn record<Finish>(self, start: impl FnMut(u32) -> Result<Finish>) -> Result<()>
    where
        Finish: FnOnce() -> Result<Image> + Send,
    {
        let Self { path, frames, spec, sink } = self;
        let line = Pipeline { frames, spec, path: &path };
        match sink {
            Sink::Pngs(mut names) => {
                let encode = |image| {
                    let mut bytes = Vec::new();
                    write_png(&mut bytes, &image).map(|()| bytes)
                };
                line.run(start, encode, |frame, bytes| names.write(frame, &bytes))?;
                names.finish()
            }
            Sink::Gif(mut gif) => {
                line.run(
                    start,
                    |image| Ok(gif::encode(&image, spec)),
                    |frame, still| gif.write(frame, still),
                )?;
                gif.finish().map_err(|error| error.or_in_file(&path))
            }
            Sink::Mp4(mut ffmpeg) => {
                line.run(start, Ok, |_, image| ffmpeg.write(&image))?;
                ffmpeg.finish().map_err(|error| error.or_in_file(&path))
            }
        }
    }
}

impl fmt::Debug for Film {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Film")
            .field("path", &self.path)
            .field("frames", &self.frames)
            .finish_non_exhaustive()
    }
}

struct Pipeline<'a> {
    frames: Range<u32>,
    spec: ImageSpec,
    path: &'a Path,
}

impl Pipeline<'_> {
    fn run<Finish: FnOnce() -> Result<Image> + Send, Encoded: Send>(
        self,
        mut start: impl FnMut(u32) -> Result<Finish>,
        encode: impl Fn(Image) -> Result<Encoded> + Sync,
        mut write: impl FnMut(u32, Encoded) -> Result<()> + Send,
    ) -> Result<()> {
        let (size, path) = (self.spec.size, self.path);
        let frame_bytes = 4 * (u64::from(size.x) * u64::from(size.y)).max(1);
        let depth = rayon::current_num_threads().min((QUEUE_BYTES / frame_bytes) as usize);
        let develop = |finish: Finish| {
            let image = finish()?;
            ensure!(
                image.size == size,
                Invalid,
                "a picture of {} is no frame of a film of {size}",
                image.size
            );
            encode(image)
        };
        thread::scope(|scope| {
            let (queue, queued) = mpsc::sync_channel(depth);
            let writer = scope.spawn(move || {
                let in_turn =
                    |(frame, job)| write(frame, outcome(job)?).map_err(|error| error.or_in_file(path));
                queued.into_iter().try_for_each(in_turn)
            });
            for frame in self.frames {
                let (finish, develop) = (start(frame)?, &develop);
                // The writer hangs up when it fails.
                if queue.send((frame, scope.spawn(move || develop(finish)))).is_err() {
                    break;
                }
            }
            drop(queue);
            outcome(writer)
        })
    }
}

fn outcome<T>(job: ScopedJoinHandle<T>) -> T {
    job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
