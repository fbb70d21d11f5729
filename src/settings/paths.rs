//! The files that the settings of a mesh name.

use std::path::{Path, PathBuf, absolute};

use super::mesh_input::MeshInput;
use super::tables::MeshSettings;
use crate::contour::Contours;
use crate::error::{Error, Result};
use crate::io::{Input, ReadOptions};

impl MeshSettings {
    pub(crate) fn checked_input(&self, name: &str) -> Result<&MeshInput> {
        let input = self.input.as_ref().filter(|input| !input.name().as_os_str().is_empty());
        input.ok_or_else(|| Error::Invalid(message!("the mesh `{name}` needs an `input`: a shape or a file")))
    }

    /// Those on disk, but for `values`, which may be a column.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let input = if let Some(MeshInput::File(input)) = &mut self.input { Some(input) } else { None };
        let inputs = [
            input,
            self.edges.as_mut(),
            self.faces.as_mut(),
            self.tets.as_mut(),
            self.pentatopes.as_mut(),
            self.neighbors.as_mut(),
        ];
        inputs.into_iter().filter_map(|input| if let Input::Path(path) = input? { Some(path) } else { None })
    }

    /// The stretch of `rescale` comes later, since it may span several meshes.
    pub(crate) fn read_options(&self) -> ReadOptions {
        let folder = self.values.as_ref().and(self.values_folder.clone()).unwrap_or_default();
        let locate = |table: &Option<Input>| match table {
            Some(Input::Path(path)) => Some(relative_to(&folder, path).into()),
            other => other.clone(),
        };
        ReadOptions {
            edges: locate(&self.edges),
            faces: locate(&self.faces),
            tets: locate(&self.tets),
            pentatopes: locate(&self.pentatopes),
            neighbors: locate(&self.neighbors),
            paths: self.paths.clone(),
            pca: self.pca,
            // Columns are evened out before their components are taken, which only the reader can do.
            rescale: self.pca.is_some() && self.rescale == Some(true),
            values: self.values.clone(),
            classes: self.classes.unwrap_or_default(),
            columns: self.columns.clone().unwrap_or_default().into(),
            one_based: self.one_based.unwrap_or_default(),
            extrude: self.extrude,
            contours: Contours { levels: self.iso.clone().unwrap_or_default().into(), plane: self.plane },
            spacing: self.spacing,
            origin: self.origin,
            layout: self.layout,
            folder,
        }
    }

    /// The same settings, with paths that start from an absolute `folder`.
    pub(crate) fn seen_from(&self, folder: &Path) -> Result<Self> {
        let mut mesh = self.clone();
        for path in mesh.paths_mut() {
            *path = relative_to(folder, &absolute(&path)?);
        }
        // A file that has a shape's name keeps a folder in front.
        if let Some(MeshInput::File(Input::Path(path))) = &mut mesh.input
            && !matches!(path.as_path().into(), MeshInput::File(_))
        {
            *path = Path::new(".").join(&path);
        }
        let options = self.read_options();
        if let Some(Input::Path(list)) = &mut mesh.values {
            let mut entries = Vec::new();
            for source in options.value_sources() {
                let text = source.text.unwrap_or_default();
                let is_file = !source.tables.is_empty();
                entries.push(if is_file {
                    relative_to(folder, &absolute(options.folder.join(text))?)
                } else {
                    text
                });
            }
            if entries.iter().ne(options.value_sources().iter().filter_map(|source| source.text.as_ref())) {
                *list = Vec::from_iter(entries.iter().map(|path| path.as_os_str())).join(",".as_ref()).into();
            }
        }
        Ok(mesh)
    }
}

/// A path that leads from `folder` to where `path` leads from the working folder.
fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    path.strip_prefix(folder).map(Path::to_owned).or_else(|_| absolute(path)).unwrap_or_else(|_| path.into())
}
