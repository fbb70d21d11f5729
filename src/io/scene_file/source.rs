//! From the settings of a mesh to the mesh.

use std::path::Path;

use super::MeshSettings;
use crate::error::{Error, Result, ensure};
use crate::io::{Counts, Model, ReadOptions, read_model, read_model_from};
use crate::mesh::Mesh4;
use crate::mesh::clusters::Rank;
use crate::shapes;

/// A mesh of a scene file, by where it came from.
#[derive(Clone, Debug)]
pub enum Source {
    /// It was generated.
    Shape(Mesh4),
    /// It was read.
    File(Model),
}

impl Source {
    /// The geometry.
    pub fn mesh(&self) -> &Mesh4 {
        match self {
            Self::Shape(mesh) | Self::File(Model { mesh, .. }) => mesh,
        }
    }

    /// How many elements there are.
    pub fn counts(&self) -> Counts {
        match self {
            Self::File(model) => model.counts(),
            Self::Shape(mesh) => Counts {
                vertices: mesh.vertices().len(),
                edges: mesh.edges().len(),
                faces: mesh.data().faces.len(),
                cells: mesh.cell_count(),
                pentatopes: mesh.data().pentatopes.len(),
            },
        }
    }

    /// Fails, naming the cell, if the mesh has no solid sections for a fault in it.
    pub fn check_filling(&self) -> Result<()> {
        check_filling(self.mesh())
    }
}

pub(super) fn check_filling(mesh: &Mesh4) -> Result<()> {
    mesh.filling_for(Rank::Tetrahedra).map(drop)
}

impl MeshSettings {
    pub(super) fn read(&self) -> Result<Source> {
        let input = self.input.as_deref().unwrap_or(Path::new(""));
        let options = ReadOptions {
            edges: self.edges.clone(),
            tets: self.tets.clone(),
            pentatopes: self.pentatopes.clone(),
            values: self.values.clone(),
            columns: self.columns.clone().unwrap_or_default().into(),
            one_based: self.one_based.unwrap_or_default(),
            rescale: self.rescale.unwrap_or_default(),
            extrude: self.extrude,
        };
        ensure!(
            !names_shape(input) || options == ReadOptions::default(),
            Invalid,
            "{} is a shape, and of the settings for reading only --hull applies to one",
            input.display()
        );
        let mut source = match input.to_str().and_then(shapes::parse) {
            Some(mesh) => Source::Shape(mesh?),
            None => Source::File(read(input, &options)?),
        };
        if self.hull == Some(true) {
            let (Source::Shape(mesh) | Source::File(Model { mesh, .. })) = &mut source;
            *mesh = mesh.convex_hull().map_err(|error| error.in_file(input))?;
        }
        Ok(source)
    }
}

fn read(input: &Path, options: &ReadOptions) -> Result<Model> {
    if input == Path::new("-") {
        return read_model_from(std::io::stdin().lock(), options).map_err(|error| match error {
            Error::File { .. } => error,
            _ => error.in_file("standard input"),
        });
    }
    if input.extension().is_none() && matches!(input.try_exists(), Ok(false)) {
        let shapes: Vec<_> = shapes::CATALOG.iter().map(|entry| entry.usage).collect();
        let message = format!("there is no such file or shape; the shapes are {}", shapes.join(", "));
        return Err(Error::Invalid(message).in_file(input));
    }
    read_model(input, options)
}

/// Whether an input is a shape, without making it.
pub(super) fn names_shape(input: &Path) -> bool {
    let name = |text: &str| text.split(':').next().unwrap_or_default().trim().to_ascii_lowercase();
    input.to_str().is_some_and(|text| shapes::CATALOG.iter().any(|entry| name(entry.usage) == name(text)))
}
