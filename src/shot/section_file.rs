//! A section as the content of a file.

use std::io::Write;

use super::Shot;
use super::effects::{Medium, Purpose};
use crate::error::Result;
use crate::headless::Headless;
use crate::io::{MeshFormat, write_grid, write_mesh3, write_table};
use crate::mesh::{Mesh3, Volume3};
use crate::settings::Task;

/// What a format holds of a section.
pub(super) struct Cut {
    format: MeshFormat,
    surface: Mesh3,
    volume: Volume3,
}

impl Cut {
    pub fn is_empty(&self) -> bool {
        self.surface.vertices.is_empty() && self.volume.vertices.is_empty()
    }
}

impl Shot {
    /// Writes the exact section of this moment, as `hyperslice slice` would write it to a file of that format.
    pub fn write_section(&mut self, writer: impl Write, format: MeshFormat) -> Result<()> {
        self.prepare_for(Purpose::still(Task::Slice, Medium::Section(format)))?;
        let cut = self.cut_for(format, None)?;
        if cut.is_empty() {
            self.warn_of_empty_slice();
        }
        self.write_cut(writer, cut)
    }

    /// `raw` is the path whose passes cut, in place of the exact route.
    pub(super) fn cut_for(&mut self, format: MeshFormat, raw: Option<&mut Headless>) -> Result<Cut> {
        let (surface, volume) = match raw {
            Some(headless) => (self.cut_raw(headless, format.is_table())?, Volume3::default()),
            None if format.is_table() => (self.cut_edges()?, Volume3::default()),
            None if format == MeshFormat::Vtu => self.cut_volumes()?,
            None => (self.cut_surfaces()?, Volume3::default()),
        };
        if format == MeshFormat::Stl && surface.crosses_itself() {
            self.warn([warning!(
                Unprintable,
                "the section crosses itself, so it is not printable as it is; unite its parts in a mesh editor"
            )]);
        }
        Ok(Cut { format, surface, volume })
    }

    pub(super) fn write_cut(&self, writer: impl Write, Cut { format, surface, volume }: Cut) -> Result<()> {
        let fields = self.file.settings.output.fields.as_deref().unwrap_or_default();
        match format {
            MeshFormat::Vtu => write_grid(writer, surface, volume, Some(self.hyperplane.at)),
            _ if format.is_table() => write_table(writer, format, &surface, fields),
            _ => write_mesh3(writer, format, &surface),
        }
    }
}
