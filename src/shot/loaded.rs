//! The meshes of a scene file, read and ready for any number of shots.

use std::sync::{Arc, OnceLock};

#[cfg(feature = "physics")]
use super::recipe::LastSimulation;
use super::source::Source;
use super::variables::Variable;
use crate::error::Result;
use crate::io::{GridInfo, SceneFile};
use crate::math::Stretch;
use crate::mesh::{Mesh4, MeshData, MeshN};
use crate::message::{Key, Warning};
use crate::scene::Family;
use crate::settings::MeshSettings;

#[derive(Debug, Default)]
pub(super) struct Loaded {
    /// In the order of their names.
    pub meshes: Vec<LoadedMesh>,
    /// What rescaling made of `at`, to be said if anything is cut.
    pub stretches: Vec<Warning>,
    /// What reading assumed or left out.
    pub warnings: Vec<Warning>,
    /// The first that a mesh was made from.
    pub grid: Option<GridInfo>,
    /// Of the shots' scenes, if there may be more than one.
    pub family: Option<Family>,
    #[cfg(feature = "physics")]
    pub simulation: LastSimulation,
}

#[derive(Debug)]
pub(super) struct LoadedMesh {
    pub name: String,
    pub geometry: Geometry,
    pub value_name: Option<String>,
    pub axis_names: Vec<String>,
    pub variables: Vec<Variable>,
    /// A 4D mesh in the form that a tour turns, once a shot has needed that.
    pub toured: OnceLock<Result<Arc<MeshN>>>,
    /// What it turns about, likewise.
    pub middle: OnceLock<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub(super) enum Geometry {
    Four(Arc<Mesh4>),
    More(Arc<MeshN>),
}

impl Loaded {
    pub fn read(file: &SceneFile) -> Result<Self> {
        let (mut sources, each_stretch, stretches) = file.read_meshes()?;
        drop_unasked_classes(&mut sources, file)?;
        let mut loaded = Self { stretches, ..Self::default() };
        for (((name, settings), source), stretch) in file.meshes.iter().zip(sources).zip(&each_stretch) {
            loaded.add(name, settings, source, stretch).map_err(|error| error.in_file(name))?;
        }
        Ok(loaded)
    }

    fn add(&mut self, name: &str, settings: &MeshSettings, source: Source, stretch: &Stretch) -> Result<()> {
        let (mut value_name, mut axis_names) = (settings.value_name.clone(), settings.axis_names.clone());
        if let Source::File(model) = &source {
            self.warnings.extend(model.warnings.iter().map(|warning| warning.clone().about(name)));
            value_name = model.value_name.clone().or(value_name);
            self.grid = self.grid.take().or_else(|| model.grid.clone());
            axis_names = axis_names.or_else(|| Some(model.axis_names.clone()));
        }
        let axis_names = axis_names.unwrap_or_default();
        let earlier = Stretch(settings.axis_ranges.clone().unwrap_or_default());
        let variables = Variable::all(source.coordinates().0, &axis_names, [&earlier, stretch]);
        let geometry = match source {
            Source::Shape(mesh) => Geometry::Four(mesh),
            Source::ShapeN(mesh) => Geometry::More(mesh),
            Source::File(model) if model.dimension > 4 => Geometry::More(model.into_mesh_n()?.into()),
            Source::File(model) => Geometry::Four(model.mesh.into()),
        };
        self.meshes.push(LoadedMesh {
            name: name.into(),
            geometry,
            value_name,
            axis_names,
            variables,
            toured: OnceLock::new(),
            middle: OnceLock::new(),
        });
        Ok(())
    }
}

/// A picture has one key, so labels that no setting asked for give way to another mesh's quantity.
fn drop_unasked_classes(sources: &mut [Source], file: &SceneFile) -> Result<()> {
    let is_quantity = |mesh: &Mesh4| mesh.value_range().is_some() && mesh.data().classes.is_empty();
    let has_quantity = sources.iter().map(Source::mesh).any(is_quantity);
    for (source, settings) in sources.iter_mut().zip(file.meshes.values()) {
        if let Source::File(model) = source
            && has_quantity
            && !model.mesh.data().classes.is_empty()
            && settings.values.is_none()
            && settings.classes != Some(true)
        {
            let data = std::mem::take(&mut model.mesh).into_data();
            model.mesh = Mesh4::new(MeshData { values: Vec::new(), classes: Vec::new(), ..data })?;
            let name = model.value_name.take().filter(|name| !name.is_empty());
            let column = name.map_or("its column of labels".into(), |name| format!("the column `{name}`"));
            model.warnings.push(warning!(
                LeftOut,
                "{column} is left out, since another mesh is coloured by a quantity; {} keeps it",
                Key("values")
            ));
        }
    }
    Ok(())
}
