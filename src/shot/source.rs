//! From the settings of a mesh to the mesh.

use std::path::Path;

use super::MeshSettings;
use crate::error::{Error, Result, ensure};
use crate::io::{Counts, Model, ReadOptions, read_model, read_model_from};
use crate::mesh::{Mesh4, MeshN, Rank};
use crate::shapes;

/// A mesh of a scene file, by where it came from.
#[derive(Clone, Debug)]
pub enum Source {
    /// It was generated.
    Shape(Mesh4),
    /// It was generated, in more dimensions.
    ShapeN(MeshN),
    /// It was read.
    File(Model),
}

impl Source {
    /// The geometry. Above four dimensions it has the elements, but not where they are drawn.
    pub fn mesh(&self) -> &Mesh4 {
        match self {
            Self::Shape(mesh) | Self::File(Model { mesh, .. }) => mesh,
            Self::ShapeN(mesh) => mesh.stand_in(),
        }
    }

    /// Above four dimensions: how many coordinates a vertex has, and those of each in turn.
    pub fn coordinates(&self) -> Option<(usize, &[f64])> {
        match self {
            Self::ShapeN(mesh) => Some((mesh.dimension(), mesh.coordinates())),
            Self::File(model) if model.dimension > 4 => Some((model.dimension, &model.coordinates)),
            _ => None,
        }
    }

    /// How many elements there are.
    pub fn counts(&self) -> Counts {
        if let Self::File(model) = self { model.counts() } else { Counts::of(self.mesh()) }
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
            edges: self.edges.clone().map(Into::into),
            tets: self.tets.clone().map(Into::into),
            pentatopes: self.pentatopes.clone().map(Into::into),
            values: self.values.clone().map(Into::into),
            columns: self.columns.clone().unwrap_or_default().into(),
            one_based: self.one_based.unwrap_or_default(),
            rescale: self.rescale.unwrap_or_default(),
            extrude: self.extrude,
            ..ReadOptions::default()
        };
        ensure!(
            !names_shape(input) || options == ReadOptions::default(),
            Invalid,
            "{} is a shape, and of the settings for reading only --hull applies to one",
            input.display()
        );
        let name = input.to_str().unwrap_or_default();
        let mut source = match (shapes::parse(name), shapes::parse_n(name)) {
            (Some(mesh), _) => Source::Shape(mesh?),
            (_, Some(mesh)) => Source::ShapeN(mesh?),
            _ => Source::File(read(input, &options)?),
        };
        if self.hull == Some(true) {
            let (Source::Shape(mesh) | Source::File(Model { mesh, dimension: ..=4, .. })) = &mut source
            else {
                let fault = "--hull needs a 4D mesh; `convert` writes the projection of this one as that";
                return Err(Error::Invalid(fault.into()).in_file(input));
            };
            *mesh = mesh.convex_hull().map_err(|error| error.in_file(input))?;
        }
        Ok(source)
    }
}

fn read(input: &Path, options: &ReadOptions) -> Result<Model> {
    if input == Path::new("-") {
        return read_model_from(std::io::stdin().lock(), options)
            .map_err(|error| error.or_in_file("standard input"));
    }
    if input.extension().is_none() && matches!(input.try_exists(), Ok(false)) {
        let shapes: Vec<_> = shapes::usages().map(|(usage, _)| usage).collect();
        let message = format!("there is no such file or shape; the shapes are {}", shapes.join(", "));
        return Err(Error::Invalid(message.into()).in_file(input));
    }
    read_model(input, options)
}

/// Whether an input is a shape, without making it.
pub(super) fn names_shape(input: &Path) -> bool {
    let name = |text: &str| text.split(':').next().unwrap_or_default().trim().to_ascii_lowercase();
    input.to_str().is_some_and(|text| shapes::usages().any(|(usage, _)| name(usage) == name(text)))
}
