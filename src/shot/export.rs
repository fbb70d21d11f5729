//! A shot's results as files.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Shot;
use super::effects::{Medium, Purpose};
use super::series::SectionFiles;
use super::trace::STEPS;
use crate::error::{Error, Result, ensure};
use crate::headless::{Backend, Headless};
use crate::io::{Film, FilmFormat, MeshFormat, Numbered, Output, SceneFile, write_4off};
use crate::math::Camera3;
use crate::message::Key;
use crate::progress::{Meter, Progress};
use crate::scene::{Frame, Show};
use crate::settings::Task;

/// A file, numbered files or a stream, waiting for a result. It is made before any mesh is read, so that a bad
/// path costs no work.
///
/// ```no_run
/// use hyperslice::io::SceneFile;
/// use hyperslice::settings::Task;
/// use hyperslice::{Export, Shot};
///
/// let file = SceneFile::open("examples/tesseract.toml")?;
/// let export = Export::create(&file, Task::Render, "tesseract.gif")?;
/// let mut headless = hyperslice::Headless::new(export.backend())?;
/// Shot::new(&file)?.export(export, &mut headless)?;
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Debug)]
pub struct Export {
    path: PathBuf,
    purpose: Purpose,
    /// `None` for the shot's present moment.
    frames: Option<Range<u32>>,
    backend: Option<Backend>,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Film(Box<Film>),
    Svgs(Numbered),
    Sections(Box<SectionFiles>),
    Projections(Numbered, MeshFormat),
    Mesh(Output),
}

/// What tracing took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceEffort {
    /// For each pixel.
    pub samples: u32,
    /// In all frames, shadow rays included.
    pub rays: u64,
}

impl Export {
    /// Checks that the result of a task can be written to a path, and that this would change none of the
    /// scene's inputs. The path's extension, or the setting `format`, chooses the format.
    pub fn create(file: &SceneFile, task: Task, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::check(file, task, path).map_err(|error| error.or_in_file(path))
    }

    /// The backend that the settings ask for, or the CPU path if the result does not come from the passes.
    pub fn backend(&self) -> Backend {
        self.backend.unwrap_or(Backend::Cpu)
    }

    /// Whether the result comes from the passes, so that it matters which path runs them.
    pub fn uses_passes(&self) -> bool {
        self.backend.is_some()
    }

    fn check(file: &SceneFile, task: Task, path: &Path) -> Result<Self> {
        let (output, time) = (&file.settings.output, &file.settings.animation);
        let own = path.extension().map(|extension| extension.to_string_lossy());
        let usual = match task {
            Task::Convert => "off",
            _ if !Output::is_stream(path) => "",
            Task::Slice | Task::Project => "obj",
            _ => "png",
        };
        let extension = output
            .format
            .as_deref()
            .or(own.as_deref())
            .unwrap_or(usual)
            .trim_start_matches('.')
            .to_ascii_lowercase();
        let medium = medium(task, &extension)?;
        // Flat, the projection is a picture.
        let is_flat_projection = task == Task::Project && medium == Medium::Svg;
        let task = if is_flat_projection { Task::Render } else { task };
        let film_format = extension.parse::<FilmFormat>().ok();
        let is_raw = task == Task::Slice && output.raw == Some(true);
        let (raw, fields) = (Key("raw"), Key("fields"));
        ensure!(
            !(is_raw && medium == Medium::Section(MeshFormat::Vtu)),
            Invalid,
            "the passes cut no volumes and carry no fields, so {raw} cannot write this"
        );
        ensure!(
            !is_raw || output.fields.is_none(),
            Invalid,
            "{fields} come from the exact section; leave out {raw}"
        );

        // A plain picture of a scene file is one frame, even if the file gives the frames of its film.
        let is_single =
            !matches!(film_format, Some(format) if format != FilmFormat::Png) && extension != "pvd";
        let frames = match task != Task::Convert && (!is_single || Numbered::is_pattern(path)) {
            true => Some(time.frame_range()?),
            false => file.overrides.animation.frames.clone(),
        };
        let (time_key, frames_key) = (Key("time"), Key("frames"));
        ensure!(
            task != Task::Convert || frames.is_none(),
            Invalid,
            "this is one mesh; choose its moment with {time_key}, not {frames_key}"
        );

        let (range, inputs) = (frames.clone().unwrap_or(0..1), file.inputs());
        if is_single && task != Task::Convert {
            Numbered::check_spares(path, range.clone(), &inputs)?;
        } else {
            Output::check_spares(path, &inputs)?;
        }
        let sink = match (medium, film_format) {
            (Medium::Pixels, Some(format)) => Sink::Film(
                Film::create_as(format, path, range, time.frame_rate()?, file.settings.picture.spec())?
                    .into(),
            ),
            (Medium::Svg, _) => Sink::Svgs(Numbered::create(path, range)?),
            (Medium::Section(format), _) if task == Task::Project => {
                let is_series = range.len() > 1 && Output::is_stream(path);
                ensure!(!is_series, Invalid, "a series of projections needs files, not a stream");
                Sink::Projections(Numbered::create(path, range)?, format)
            }
            (Medium::Section(format), _) => Sink::Sections(
                SectionFiles::create(format, path, extension == "pvd", frames.clone(), &inputs)?.into(),
            ),
            _ => Sink::Mesh(Output::create(path)?),
        };
        let backend = (medium == Medium::Pixels || is_raw).then(|| output.backend.unwrap_or_default());
        let purpose = Purpose { task, medium, is_film: frames.is_some(), is_flat_projection };
        Ok(Self { path: path.into(), purpose, frames, backend, sink })
    }
}

fn medium(task: Task, extension: &str) -> Result<Medium> {
    let formats = [task.formats(), task.film_formats()].concat();
    let result = match task {
        Task::Convert if matches!(extension, "off" | "4off") => return Ok(Medium::Memory),
        Task::Convert => {
            return Err(Error::Invalid("a 4D mesh is written as 4OFF, so the name must end in .off".into()));
        }
        Task::View => return Err(Error::Invalid("a live view is no file".into())),
        Task::Render => "a picture",
        Task::Trace => "a traced picture",
        Task::Slice => "a section",
        Task::Project => "a projection",
    };
    let (others, last) = formats.split_at(formats.len() - 1);
    let (others, last) = (others.join(", ."), last.concat());
    ensure!(formats.contains(&extension), Invalid, "the name of {result} must end in .{others} or .{last}");
    match extension {
        "svg" => Ok(Medium::Svg),
        "pvd" => Ok(Medium::Section(MeshFormat::Vtu)),
        _ if matches!(task, Task::Render | Task::Trace) => Ok(Medium::Pixels),
        _ => extension.parse().map(Medium::Section),
    }
}

impl SceneFile {
    /// Writes the [text](Self::to_toml) to a path. That may be the file that the scene was read from, but none that
    /// its meshes are.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, mut inputs) = (path.as_ref(), self.inputs());
        inputs.retain(|input| Some(input.as_path()) != self.path());
        let write = || {
            Output::check_spares(path, &inputs)?;
            let mut output = Output::create(path)?;
            output.write_all(self.to_toml(path.parent().unwrap_or(path))?.as_bytes())?;
            output.commit()
        };
        write().map_err(|error: Error| error.or_in_file(path))
    }
}

impl Shot {
    /// Like [`new`](Self::new), for a host that will make this export, may probe it, and then drops the shot.
    /// For a single picture of a section it fills only the cells that are cut, so it refuses any other picture.
    pub fn for_export(file: &SceneFile, export: &Export) -> Result<Self> {
        let mut shot = Self::new(file)?;
        if export.purpose.is_flat_projection {
            shot.set_show(Show::Wire)?;
        }
        let style = &shot.frame.style;
        let is_still = export.frames.is_none() && shot.animation.sweep.is_none();
        if is_still
            && export.purpose.task == Task::Render
            && style.glass.is_none()
            && style.steady_radius.is_none()
        {
            // The sides of cells are told from the whole filling.
            shot.shrink_cells()?;
            shot.scene.fill_only_at(&shot.hyperplane);
            shot.only_still = Some((shot.hyperplane, shot.seconds));
        }
        Ok(shot)
    }

    /// Writes the result of a task: a picture or a film, a section, or the mesh. See [`Export::create`].
    pub fn save(&mut self, task: Task, path: impl AsRef<Path>, headless: &mut Headless) -> Result<()> {
        self.export(Export::create(&self.file, task, path)?, headless).map(drop)
    }

    /// Goes to an export's first frame, and adds the warnings that are known before the work. It is for a host
    /// that shows them early; [`export`](Self::export) does not need it.
    pub fn prepare(&mut self, export: &Export) -> Result<()> {
        if let Some(frames) = &export.frames {
            self.seek_frame(frames.start)?;
        }
        match export.purpose.is_flat_projection {
            true => self.showing_wires(|shot| shot.prepare_for(export.purpose)),
            false => self.prepare_for(export.purpose),
        }
    }

    /// Makes a result and writes it.
    pub fn export(&mut self, export: Export, headless: &mut Headless) -> Result<Option<TraceEffort>> {
        match export.purpose.is_flat_projection {
            true => self.showing_wires(|shot| shot.write(export, headless)),
            false => self.write(export, headless),
        }
    }

    fn write(&mut self, export: Export, headless: &mut Headless) -> Result<Option<TraceEffort>> {
        self.prepare(&export)?;
        let Export { path, purpose, frames, sink, backend } = export;
        match sink {
            Sink::Film(film) if purpose.task == Task::Trace => {
                return self.record_traced(*film, frames, headless).map(Some);
            }
            Sink::Film(film) => self.record(*film, frames, headless)?,
            Sink::Svgs(files) => self.record_svgs(files, frames).map_err(|error| error.or_in_file(path))?,
            Sink::Sections(files) => self.record_sections(*files, frames, backend.map(|_| headless))?,
            Sink::Projections(files, format) => self.record_projections(files, format, frames)?,
            Sink::Mesh(mut output) => {
                let written = write_4off(&mut output, &*self.mesh()?);
                self.warn(written.map_err(|error| error.in_file(&path))?);
                output.commit()?;
            }
        }
        Ok(None)
    }

    pub(super) fn seek_frame(&mut self, frame: u32) -> Result<()> {
        Progress::check()?;
        self.seek(self.file.settings.animation.time_of(frame)?)
    }

    /// Goes to a frame of a film, if there is a film, and gives it the 3D camera of the first.
    fn film_frame(&mut self, number: Option<u32>, camera3: Camera3) -> Result<Frame> {
        number.map(|number| self.seek_frame(number)).transpose()?;
        Ok(Frame { camera3, ..self.frame.clone() })
    }

    fn record(&mut self, film: Film, frames: Option<Range<u32>>, headless: &mut Headless) -> Result<()> {
        let (camera3, meter) = (self.still_frame(headless)?.camera3, &frame_meter(frames.as_ref()));
        film.record(|number| {
            let frame = self.film_frame(frames.as_ref().map(|_| number), camera3)?;
            let finish = self.start_picture(&frame, headless)?;
            Ok(move || finish().inspect(|_| meter.advance(1)))
        })
    }

    fn record_svgs(&mut self, mut files: Numbered, frames: Option<Range<u32>>) -> Result<()> {
        let camera3 = self.still_frame(&mut Headless::new(Backend::Cpu)?)?.camera3;
        let meter = frame_meter(frames.as_ref());
        for number in frames.clone().unwrap_or(0..1) {
            let frame = self.film_frame(frames.as_ref().map(|_| number), camera3)?;
            files.write(number, &self.draw_svg(&frame)?)?;
            meter.advance(1);
        }
        files.finish()
    }

    fn record_traced(
        &mut self,
        film: Film,
        frames: Option<Range<u32>>,
        headless: &mut Headless,
    ) -> Result<TraceEffort> {
        let mut setup = self.trace_setup_for(headless)?;
        let mut effort = TraceEffort { samples: setup.spec.samples, rays: 0 };
        let meter = Meter::start("tracing", STEPS * frames.as_ref().map_or(1, |frames| frames.len() as u64));
        film.record(|number| {
            if frames.is_some() {
                self.seek_frame(number)?;
            }
            let traced = self.trace_with(&mut setup, headless, &meter)?;
            effort.rays += traced.rays;
            Ok(|| Ok(traced.image))
        })?;
        Ok(effort)
    }
}

fn frame_meter(frames: Option<&Range<u32>>) -> Meter {
    Meter::start("drawing", frames.map(|frames| frames.len() as u64).filter(|&count| count > 1).unwrap_or(0))
}
