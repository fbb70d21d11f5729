//! From the settings of meshes to the meshes.

use std::path::Path;
use std::sync::Arc;

use crate::contour::Grid4;
use crate::error::{Error, Result, ensure};
use crate::io::{
    Counts, Input, Model, ReadOptions, SceneFile, files, read_grid, read_input, read_model_from, revalue,
};
use crate::math::Stretch;
use crate::mesh::{Mesh4, MeshN, Rank};
use crate::message::{Key, Warning};
use crate::settings::{MeshInput, MeshSettings};
use crate::shapes;

/// What messages call it.
pub(super) const STDIN: &str = "standard input";

/// A mesh of a scene file, by where it came from.
#[derive(Clone, Debug)]
pub enum Source {
    /// It was generated, or given in memory.
    Shape(Arc<Mesh4>),
    /// The same, in more dimensions.
    ShapeN(Arc<MeshN>),
    /// It was read.
    File(Box<Model>),
}

impl Source {
    /// The geometry. Above four dimensions it has the elements, but not where they are drawn.
    pub fn mesh(&self) -> &Mesh4 {
        match self {
            Self::Shape(mesh) => mesh,
            Self::ShapeN(mesh) => mesh.stand_in(),
            Self::File(model) => &model.mesh,
        }
    }

    /// How many coordinates a vertex has, at least four, and those of each vertex in turn.
    pub fn coordinates(&self) -> (usize, &[f64]) {
        match self {
            Self::ShapeN(mesh) => (mesh.dimension(), mesh.coordinates()),
            Self::File(model) if model.dimension > 4 => (model.dimension, &model.coordinates),
            _ => (4, bytemuck::cast_slice(self.mesh().vertices())),
        }
    }

    /// The least and the greatest coordinate on each axis.
    pub fn ranges(&self) -> Vec<[f64; 2]> {
        let (width, coordinates) = self.coordinates();
        Stretch::of(coordinates, width).0
    }

    /// How many elements there are.
    pub fn counts(&self) -> Counts {
        if let Self::File(model) = self { model.counts() } else { Counts::of(self.mesh()) }
    }

    /// Fails, naming the cell, if the mesh has no solid sections for a fault in it.
    pub fn check_filling(&self) -> Result<()> {
        check_filling(self.mesh())
    }

    fn stretched(self, stretch: &Stretch, axes: usize) -> Result<Self> {
        let of_mesh = |mesh: Mesh4| {
            let mut data = mesh.into_data();
            stretch.apply(bytemuck::cast_slice_mut(&mut data.vertices), 4, axes.min(4));
            stretch.apply_to_normals(&mut data.normals, axes.min(4));
            Mesh4::new(data)
        };
        Ok(match self {
            Self::Shape(mesh) if mesh.identity.motion != 0 => {
                let mut vertices = mesh.vertices().to_vec();
                stretch.apply(bytemuck::cast_slice_mut(&mut vertices), 4, axes.min(4));
                Self::Shape(mesh.moved(vertices)?.into())
            }
            Self::Shape(mesh) => Self::Shape(of_mesh(Arc::unwrap_or_clone(mesh))?.into()),
            Self::ShapeN(mesh) => {
                let mut coordinates = mesh.coordinates().to_vec();
                stretch.apply(&mut coordinates, axes, axes);
                let stretched = MeshN::new(axes, coordinates, mesh.stand_in().data().clone())?;
                Self::ShapeN(stretched.with_coxeter_view_of(mesh.coxeter_view()).into())
            }
            Self::File(mut model) => {
                model.mesh = of_mesh(model.mesh)?;
                stretch.apply(&mut model.coordinates, axes, axes);
                model.warnings.retain(|warning| !warning.message.names(Key("rescale")));
                Self::File(model)
            }
        })
    }
}

pub(super) fn check_filling(mesh: &Mesh4) -> Result<()> {
    mesh.filling_for(Rank::Tetrahedra).map(drop)
}

impl SceneFile {
    /// Reads or makes each mesh, in the order of their names.
    pub fn sources(&self) -> Result<Vec<Source>> {
        self.read_meshes().map(|(sources, ..)| sources)
    }

    /// Also gives the stretch of each, and says what the stretches made of w.
    pub(super) fn read_meshes(&self) -> Result<(Vec<Source>, Vec<Stretch>, Vec<Warning>)> {
        let as_one = self.settings.mesh.rescale == Some(true);
        // The depth of an extrusion is given in the stretched units.
        let axes = |mesh: &MeshSettings, source: &Source| mesh.extrude.map_or(source.coordinates().0, |_| 3);
        let cover = |stretch: &mut Stretch, mesh: &MeshSettings, source: &Source| {
            let (width, coordinates) = match source {
                Source::File(model) if let Some(domain) = &model.domain => (4, bytemuck::cast_slice(domain)),
                _ => source.coordinates(),
            };
            stretch.cover(coordinates, width, axes(mesh, source));
        };
        let (mut sources, mut told, mut whole) = (Vec::new(), Vec::new(), Stretch::default());
        let mut stretches = Vec::new();
        for (name, mesh) in &self.meshes {
            let rescale = Some(as_one || mesh.rescale == Some(true));
            let mut source = MeshSettings { rescale, ..mesh.clone() }.read(name)?;
            let mut own = Stretch::default();
            if as_one {
                cover(&mut whole, mesh, &source);
            } else if mesh.rescale == Some(true) {
                let axes = axes(mesh, &source);
                cover(&mut own, mesh, &source);
                told.extend(tell(&own).map(|warning| warning.about(name)));
                source = source.stretched(&own, axes)?;
            }
            sources.push(source);
            stretches.push(own);
        }
        if as_one {
            told.extend(tell(&whole));
            stretches.clear();
            let stretch = |(source, mesh): (Source, _)| {
                let axes = axes(mesh, &source);
                stretches.push(Stretch(whole.0[..axes].into()));
                source.stretched(&whole, axes)
            };
            sources = sources.into_iter().zip(self.meshes.values()).map(stretch).collect::<Result<_>>()?;
        }
        // No axis of a turned mesh has the file's units.
        stretches
            .iter_mut()
            .zip(self.meshes.values())
            .filter(|(_, mesh)| mesh.first.is_some())
            .for_each(|(own, _)| own.0.clear());
        let turn = |(source, (name, mesh)): (_, (&String, &MeshSettings))| {
            mesh.as_polytope(source).map_err(|error| error.in_file(name))
        };
        Ok((sources.into_iter().zip(&self.meshes).map(turn).collect::<Result<_>>()?, stretches, told))
    }
}

fn tell(stretch: &Stretch) -> Option<Warning> {
    let &[min, max] = stretch.0.get(3).filter(|&&[min, max]| min < max && [min, max] != [-1.0, 1.0])?;
    let (rescale, at) = (Key("rescale"), Key("at"));
    Some(warning!(
        Assumed,
        "{rescale} takes w from {min} to {max} as −1 to 1, and {at} measures it on that scale"
    ))
}

impl MeshSettings {
    /// A mesh with `color-by` and `first` applied.
    pub(super) fn as_polytope(&self, source: Source) -> Result<Source> {
        if self.first.is_none() && self.color_by.is_none() {
            return Ok(source);
        }
        let is_4d = source.coordinates().0 == 4;
        ensure!(
            is_4d || self.first.is_none(),
            Invalid,
            "{} needs a 4D mesh; convert this one first, which writes its projection as that",
            Key("first")
        );
        let change = |mut mesh: Mesh4| {
            if let Some(rule) = self.color_by.filter(|_| mesh.cell_count() > 0) {
                mesh = mesh.colored_by(rule)?;
            }
            if let Some(first) = self.first { mesh.turned_first(first) } else { Ok(mesh) }
        };
        Ok(match source {
            Source::Shape(mesh) => Source::Shape(change(Arc::unwrap_or_clone(mesh))?.into()),
            Source::File(mut model) if is_4d => {
                model.mesh = change(model.mesh)?;
                if self.first.is_some() {
                    model.axis_names.clear();
                }
                Source::File(model)
            }
            other => other,
        })
    }

    /// The level sets of a borrowed grid, as these settings give them for one that is read.
    pub fn contour(&self, grid: Grid4, colors: Option<Grid4>) -> Result<Model> {
        read_grid(grid, colors, &self.read_options())
    }

    fn read(&self, name: &str) -> Result<Source> {
        let (input, options) = (self.checked_input(name)?, self.read_options());
        let label =
            if let MeshInput::Shape(_) | MeshInput::File(_) = input { input.name() } else { name.as_ref() };
        let is_read = matches!(input, MeshInput::File(_) | MeshInput::Stdin);
        let only_values =
            ReadOptions { values: options.values.clone(), classes: options.classes, ..Default::default() };
        let revalues = !is_read && matches!(options.values, Some(Input::Array(_))) && options == only_values;
        ensure!(
            is_read || revalues || options == ReadOptions::default(),
            Invalid,
            "{} is {}, and of the settings for reading only {}, {}, {} and {} apply to it",
            label.display(),
            if let MeshInput::Shape(_) = input { "a shape" } else { "a finished mesh" },
            Key("first"),
            Key("color-by"),
            Key("hull"),
            Key("rescale")
        );
        let source = match input {
            MeshInput::Mesh(mesh) => Source::Shape(mesh.clone()),
            MeshInput::MeshN(mesh) => Source::ShapeN(mesh.clone()),
            MeshInput::Shape(text) => match (shapes::parse(text), shapes::parse_n(text)) {
                (Some(mesh), _) => Source::Shape(mesh?.into()),
                (_, Some(mesh)) => Source::ShapeN(mesh?.into()),
                _ => return Err(unknown(label)),
            },
            MeshInput::File(Input::Path(path)) if path.extension().is_none() && files::is_absent(path) => {
                return Err(unknown(path));
            }
            MeshInput::File(input) => Source::File(read_input(input, &options)?.into()),
            MeshInput::Stdin => {
                let model = read_model_from(std::io::stdin().lock(), &options);
                Source::File(model.map_err(|error| error.or_in_file(STDIN))?.into())
            }
        };
        let source = match revalues {
            true => {
                let mut model = revalue(source.mesh(), source.coordinates(), &options)?;
                if let Source::ShapeN(mesh) = &source {
                    model.coxeter_view = mesh.coxeter_view().cloned();
                }
                Source::File(model.into())
            }
            false => source,
        };
        if self.hull == Some(true) { hull(source).map_err(|error| error.in_file(label)) } else { Ok(source) }
    }
}

fn hull(source: Source) -> Result<Source> {
    match source {
        Source::Shape(mesh) => Ok(Source::Shape(mesh.convex_hull()?.into())),
        Source::File(mut model) if model.dimension <= 4 => {
            model.mesh = model.mesh.convex_hull()?;
            Ok(Source::File(model))
        }
        _ => Err(Error::Invalid(message!(
            "{} needs a 4D mesh; convert this one first, which writes its projection as that",
            Key("hull")
        ))),
    }
}

fn unknown(input: &Path) -> Error {
    let shapes: Vec<_> = shapes::usages().map(|(usage, _)| usage).collect();
    Error::Invalid(message!("there is no such file or shape; the shapes are {}", shapes.join(", ")))
        .in_file(input)
}
