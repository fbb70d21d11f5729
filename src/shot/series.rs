//! Sections as files: one, or a numbered series with the `.pvd` that ParaView plays.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Shot;
use crate::error::{Error, Result, ensure};
use crate::headless::Headless;
use crate::io::{MeshFormat, Numbered, Output, write_collection};
use crate::message::Key;
use crate::progress::Meter;

/// Where sections go.
#[derive(Debug)]
pub(super) struct SectionFiles {
    format: MeshFormat,
    path: PathBuf,
    files: Numbered,
    /// The `.pvd` of a series of `.vtu` files.
    collection: Option<Output>,
}

impl SectionFiles {
    /// `is_collection` says that the path is that of the `.pvd`, and the numbered files take their names from it.
    pub fn create(
        format: MeshFormat,
        path: &Path,
        is_collection: bool,
        frames: Option<Range<u32>>,
        inputs: &[PathBuf],
    ) -> Result<Self> {
        let range = frames.clone().unwrap_or(0..1);
        let is_series = is_collection || range.len() > 1;
        ensure!(
            !(is_series && Output::is_stream(path)),
            Invalid,
            "a series of sections needs files, not a stream"
        );
        let (path, collection) = match Numbered::without_number(path) {
            Some(_) if is_collection => {
                return Err(Error::Invalid("a .pvd has no number in its name".into()));
            }
            Some(plain) => {
                (path.into(), (format == MeshFormat::Vtu).then(|| plain.with_added_extension("pvd")))
            }
            None if is_collection => (Numbered::beside(path, "vtu"), Some(path.into())),
            None if is_series && format == MeshFormat::Vtu => {
                (Numbered::beside(path, "vtu"), Some(path.with_extension("pvd")))
            }
            None => (path.into(), None),
        };
        Numbered::check_spares(&path, range.clone(), inputs)?;
        collection.iter().try_for_each(|path| Output::check_spares(path, inputs))?;
        let files = Numbered::create(&path, range)?;
        Ok(Self { format, path, files, collection: collection.map(Output::create).transpose()? })
    }
}

impl Shot {
    /// Writes the section of each frame, or of this moment. `raw` is the path whose passes cut, in place of the
    /// exact route.
    pub(super) fn record_sections(
        &mut self,
        SectionFiles { format, path, mut files, collection }: SectionFiles,
        frames: Option<Range<u32>>,
        mut raw: Option<&mut Headless>,
    ) -> Result<()> {
        let range = frames.clone().unwrap_or(0..1);
        let meter = Meter::start("cutting", if range.len() > 1 { range.len() as u64 } else { 0 });
        let (mut listed, mut empty) = (Vec::new(), Vec::new());
        for number in range.clone() {
            if frames.is_some() {
                self.seek_frame(number)?;
            }
            // The work comes first, so that its faults name the mesh and not the file.
            let cut = self.cut_for(format, raw.as_deref_mut())?;
            empty.extend(cut.is_empty().then_some(number));
            files.write_with(number, |output| self.write_cut(output, cut))?;
            let name = Numbered::path(&path, number).file_name().unwrap_or_default().to_string_lossy().into();
            listed.push((self.seconds, name));
            meter.advance(1);
        }
        files.finish()?;
        match empty[..] {
            _ if empty.len() == range.len() => self.warn_of_empty_slice(),
            // A player shows an empty step, but a slicer refuses an empty file.
            [first, ..] if format == MeshFormat::Stl => self.warn([warning!(
                Unseen,
                "{} of the {} sections are empty, the first in frame {first}: the hyperplane misses the scene there, or \
                 only touches it",
                empty.len(),
                range.len()
            )]),
            _ => {}
        }
        self.warn_of_short_series(range)?;
        let Some(mut output) = collection else { return Ok(()) };
        write_collection(&mut output, &listed).map_err(|error| error.in_file(output.path()))?;
        output.commit()
    }

    /// A few frames of a sweep that takes its usual time hardly differ.
    fn warn_of_short_series(&mut self, frames: Range<u32>) -> Result<()> {
        let time = &self.file.settings.animation;
        let is_timed = time.sweep_period.or(time.r#loop).or(time.time).is_some() || frames.start > 0;
        let Some(sweep) = self.animation.sweep.filter(|_| !is_timed && frames.len() > 1) else {
            return Ok(());
        };
        let seconds = time.time_of(frames.end)?;
        if seconds < sweep.period_s / 4.0 {
            self.warn([warning!(
                Unseen,
                "these frames are the first {seconds:.2} s of a sweep of {} s; {} spreads them from end to end",
                sweep.period_s,
                Key("sweep-ease").set(false)
            )]);
        }
        Ok(())
    }
}
