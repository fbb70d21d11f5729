//! What a file cannot say about itself.

use std::path::PathBuf;

use glam::DVec4;

use super::input::Input;
use crate::contour::{Contours, Layout};
use crate::error::{Result, ensure};
use crate::message::Key;

/// How to read a file. Messages refer to each field by the setting of the same name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// A table with two vertex indices a row.
    pub edges: Option<Input>,
    /// A table with three vertex indices a row.
    pub faces: Option<Input>,
    /// A table with four vertex indices a row.
    pub tets: Option<Input>,
    /// A table with five vertex indices a row, and perhaps an attribute after them.
    pub pentatopes: Option<Input>,
    /// A table with a row for each vertex, which lists the rows of its neighbours.
    pub neighbors: Option<Input>,
    /// Which rows of a table to join in order. By default only an array of three axes is paths.
    pub paths: Option<Paths>,
    /// A number or a class for each vertex: the name or number of a column in the table of vertices or, where
    /// there is no such column, a table of its own. `:COLUMN` after a table's path or name chooses in that
    /// table. Of several with commas between, the first gives the mesh's values and the others its fields.
    pub values: Option<Input>,
    /// Whether the values are classes even if they are numbers. Text and booleans always are.
    pub classes: bool,
    /// Where the relative paths of those tables start. Empty for the working folder.
    pub folder: PathBuf,
    /// The columns that hold x, y, z and w, by name or by number from 1. May be left empty where
    /// the table leaves no doubt.
    pub columns: Vec<String>,
    /// Takes so many principal components of those columns as the coordinates. With `rescale`, the columns are
    /// stretched before, as the components are after.
    pub pca: Option<u32>,
    /// Whether the tables of indices call the first vertex 1.
    pub one_based: bool,
    /// Whether to stretch each axis so that the vertices span −1 to 1 on it.
    pub rescale: bool,
    /// Sweeps a 3D mesh from w = −depth/2 to +depth/2.
    pub extrude: Option<f64>,
    /// The settings `iso` and `plane`: what to take from a grid, or from the values on pentatopes. Given neither, a
    /// grid chooses a level.
    pub contours: Contours,
    /// A grid's steps along x, y, z and w.
    pub spacing: Option<DVec4>,
    /// Where a grid's first sample is.
    pub origin: Option<DVec4>,
    /// What the axes of a grid's array are.
    pub layout: Option<Layout>,
}

/// Which rows of a table are joined into paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Paths {
    /// None, even in an array of three axes.
    Off,
    /// Each to the next, up to a missing row.
    Rows,
    /// The same, but a change in the column of this name or number also starts a new path.
    By(String),
}

impl ReadOptions {
    /// The files on disk that these options read. A file that `values` names is among them even if a
    /// column of that name is then read in its place.
    pub fn files(&self) -> Vec<PathBuf> {
        let indices =
            [&self.edges, &self.faces, &self.tets, &self.pentatopes, &self.neighbors].into_iter().flatten();
        let values = self.value_sources().into_iter().flat_map(|source| source.tables);
        let inputs = indices.map(|input| self.locate(input)).chain(values.map(|(input, _)| input));
        inputs.filter_map(|input| input.file()).collect()
    }

    pub(super) fn check_for_grid(&self) -> Result<()> {
        let Self { values, classes, folder, rescale, contours, spacing, origin, layout, .. } = self.clone();
        let own =
            Self { values, classes, folder, rescale, contours, spacing, origin, layout, ..Self::default() };
        let keys = ["iso", "plane", "spacing", "origin", "layout", "values", "classes", "rescale"];
        let keys = keys.map(|key| Key(key).to_string()).join(", ");
        ensure!(
            *self == own,
            Invalid,
            "this is a grid, and of the settings for reading only {keys} and {} apply to it",
            Key("hull")
        );
        Ok(())
    }

    pub(super) fn check_for_mesh(&self) -> Result<()> {
        for (key, is_given) in [
            ("spacing", self.spacing.is_some()),
            ("origin", self.origin.is_some()),
            ("layout", self.layout.is_some()),
        ] {
            ensure!(!is_given, Invalid, "{} is for grids: arrays with four axes, and NIfTI", Key(key));
        }
        Ok(())
    }

    /// Whether any table may come with the main file.
    pub(super) fn has_tables(&self) -> bool {
        self.edges.is_some()
            || self.neighbors.is_some()
            || self.faces.is_some()
            || self.tets.is_some()
            || self.pentatopes.is_some()
            || self.value_sources().iter().any(|source| !source.tables.is_empty())
    }

    pub(super) fn asks_for_paths(&self) -> bool {
        self.paths.as_ref().is_some_and(|paths| *paths != Paths::Off)
    }

    pub(super) fn locate(&self, input: &Input) -> Input {
        match input {
            Input::Path(path) => Input::Path(self.folder.join(path)),
            Input::Memory { .. } | Input::Array(_) => input.clone(),
        }
    }

    /// All of `values`, as one column of the table of vertices.
    pub(super) fn values_column(&self) -> Option<&str> {
        if let Input::Path(path) = self.values.as_ref()? { path.to_str() } else { None }
    }
}
