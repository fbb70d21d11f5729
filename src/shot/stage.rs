//! A scene that is read once and shot many times.

use std::io::Read;

use bytemuck::allocation::cast_slice_box;

use super::Shot;
use super::describe::describe;
use super::loaded::{Geometry, Loaded, LoadedMesh};
use super::source::{STDIN, Source};
use crate::error::{Error, Result, ensure};
use crate::io::{GridInfo, Input, ReadOptions, SceneFile, read_positions};
use crate::message::Warning;
use crate::scene::Family;
use crate::settings::{MeshInput, MeshSettings, Settings, Table};

/// A scene file whose meshes have been read, for a host that makes shot after shot with other settings. The
/// shots share the meshes, and a renderer clusters and uploads them once, whatever else it draws in between.
///
/// ```
/// use hyperslice::io::SceneFile;
/// use hyperslice::settings::Settings;
/// use hyperslice::{Backend, Headless, Stage};
///
/// let (mut stage, mut headless) = (Stage::new(SceneFile::of("120-cell"))?, Headless::new(Backend::Auto)?);
/// let mut settings = Settings::default();
/// settings.set("size", "160x120")?;
/// for at in ["0", "0.5", "1"] {
///     settings.set("at", at)?;
///     stage.shot(&settings)?.picture(&mut headless)?;
/// }
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Debug)]
pub struct Stage {
    file: SceneFile,
    loaded: Loaded,
    /// The meshes as the latest shot that had other settings for reading wanted them.
    variant: Option<(Reading, Loaded)>,
    /// What came on standard input, which gives it only once.
    piped: Option<Input>,
}

/// All that decides what reading a stage's meshes gives, while its files stay the same.
#[derive(Debug, PartialEq)]
struct Reading {
    texts: Vec<Vec<Option<String>>>,
    options: Vec<ReadOptions>,
}

impl Reading {
    fn of(file: &SceneFile) -> Self {
        let texts =
            |mesh: &MeshSettings| Settings::declarations().iter().map(|it| mesh.text(&it.key)).collect();
        let tables = file.meshes.values().chain([&file.settings.mesh]);
        Self {
            texts: tables.map(texts).collect(),
            options: file.meshes.values().map(MeshSettings::read_options).collect(),
        }
    }
}

impl Stage {
    /// Reads the meshes. The file's overrides become its own settings, which a shot may leave unused.
    pub fn new(file: SceneFile) -> Result<Self> {
        let loaded = Loaded { family: Some(Family::default()), ..Loaded::default() };
        let mut stage = Self { file: SceneFile::default(), loaded, variant: None, piped: None };
        stage.reload(file).map(|()| stage)
    }

    /// Takes another description. Finished meshes that the last one had too stay clustered and uploaded.
    pub fn reload(&mut self, mut file: SceneFile) -> Result<()> {
        let loaded = Loaded { family: self.loaded.family.clone(), ..self.read(&file)? };
        file.overrides = Settings::default();
        (self.file, self.loaded, self.variant) = (file, loaded, None);
        Ok(())
    }

    fn read(&mut self, file: &SceneFile) -> Result<Loaded> {
        let is_piped = |mesh: &MeshSettings| matches!(mesh.input, Some(MeshInput::Stdin));
        if !file.meshes.values().any(is_piped) {
            return Loaded::read(file);
        }
        if self.piped.is_none() {
            let mut bytes = Vec::new();
            std::io::stdin().read_to_end(&mut bytes).map_err(|error| Error::from(error).in_file(STDIN))?;
            self.piped = Some(Input::Memory { name: STDIN.into(), bytes: bytes.into() });
        }
        let mut file = file.clone();
        for mesh in file.meshes.values_mut().filter(|mesh| is_piped(mesh)) {
            mesh.input = self.piped.clone().map(MeshInput::File);
        }
        Loaded::read(&file)
    }

    /// The description.
    pub fn file(&self) -> &SceneFile {
        &self.file
    }

    /// What reading assumed or left out. Shots do not repeat these.
    pub fn warnings(&self) -> &[Warning] {
        &self.loaded.warnings
    }

    /// The same as `Shot::new(&file.with(overrides))`. Only settings for reading make it read again, and only
    /// if they name a file or differ from those of the last shot that had any.
    pub fn shot(&mut self, overrides: &Settings) -> Result<Shot> {
        let file = self.file.clone().with(overrides);
        let reading = Reading::of(&file);
        let names_a_file = !overrides.mesh.read_options().files().is_empty();
        if !names_a_file && reading == Reading::of(&self.file) {
            return Shot::empty(file)?.populated(&self.loaded);
        }
        let mut shot = Shot::empty(file)?;
        let loaded = match self.variant.take().filter(|(last, _)| !names_a_file && *last == reading) {
            Some((_, loaded)) => loaded,
            None => Loaded { family: Some(Family::default()), ..self.read(&shot.file)? },
        };
        let (_, loaded) = self.variant.insert((reading, loaded));
        let news = loaded.warnings.iter().filter(|warning| !self.loaded.warnings.contains(warning));
        shot.warnings.extend(news.cloned());
        shot.populated(loaded)
    }

    /// The same as `Shot::new(&file)`, for another description of the same inputs, such as an
    /// [explorer's](super::Explorer::scene_file). If its settings for reading differ, it becomes the stage's own.
    pub fn reshoot(&mut self, file: SceneFile) -> Result<Shot> {
        if Reading::of(&file) != Reading::of(&self.file) {
            self.reload(file.clone())?;
            self.loaded.family = Some(Family::default());
        }
        let mut shot = Shot::empty(file)?;
        shot.warnings.clone_from(&self.loaded.warnings);
        shot.populated(&self.loaded)
    }

    /// The first grid that a mesh was made from.
    pub fn grid(&self) -> Option<&GridInfo> {
        self.loaded.grid.as_ref()
    }

    /// How many elements the meshes have, in the words of [`Shot::describe`].
    pub fn describe(&self) -> String {
        describe(self.loaded.meshes.iter().map(|mesh| match &mesh.geometry {
            Geometry::Four(mesh) => &**mesh,
            Geometry::More(mesh) => &**mesh.stand_in(),
        }))
    }

    /// A mesh as reading left it.
    pub fn source(&self, name: &str) -> Result<Source> {
        Ok(match self.mesh(name)?.geometry.clone() {
            Geometry::Four(mesh) => Source::Shape(mesh),
            Geometry::More(mesh) => Source::ShapeN(mesh),
        })
    }

    /// A table for another scene file that shares a mesh of this one, and needs no reading.
    pub fn finished(&self, name: &str) -> Result<MeshSettings> {
        let LoadedMesh { geometry, value_name, axis_names, variables, .. } = self.mesh(name)?;
        let shared = &self.file.settings.ndim;
        Ok(MeshSettings {
            input: Some(match geometry.clone() {
                Geometry::Four(mesh) => MeshInput::Mesh(mesh),
                Geometry::More(mesh) => MeshInput::MeshN(mesh),
            }),
            ndim: self.file.meshes[name]
                .ndim
                .clone()
                .or_else(|| (!shared.is_empty()).then(|| shared.clone())),
            value_name: value_name.clone(),
            axis_names: Some(axis_names.clone()),
            axis_ranges: Some(
                variables.iter().map(|variable| [-1.0, 1.0].map(|end| variable.value(end))).collect(),
            ),
            ..MeshSettings::default()
        })
    }

    /// Moves the vertices of a stage's only mesh to the rows of a table, which `rescale` stretches as it did the
    /// first. Renderers refit their clusters, unless the mesh has faces to fill again or normals to drop.
    /// From then on the mesh is a finished one, to which only `hull`, `rescale` and an array of `values` apply.
    pub fn set_vertices(&mut self, table: &Input) -> Result<()> {
        let [LoadedMesh { name, geometry, axis_names, .. }] = &self.loaded.meshes[..] else {
            return Err(Error::Invalid("only a scene of one mesh can move its vertices".into()));
        };
        let (dimension, mesh) = match geometry {
            Geometry::Four(mesh) => (4, mesh),
            Geometry::More(mesh) => (mesh.dimension(), mesh.stand_in()),
        };
        let (coordinates, skipped_rows) = read_positions(table, dimension, axis_names)?;
        ensure!(
            skipped_rows.is_empty() || skipped_rows == mesh.data().skipped_rows,
            Invalid,
            "other rows lack a coordinate than when the mesh was made"
        );
        let (given, count) = (coordinates.len() / dimension, mesh.vertices().len());
        ensure!(given == count, Invalid, "{given} positions were given for a mesh of {count} vertices");

        let (name, own) = (name.clone(), self.file.meshes[name].clone());
        let mut settings = MeshSettings {
            input: None,
            ndim: own.ndim,
            axis_ranges: own.axis_ranges,
            ..self.finished(&name)?
        };
        let mut file = std::mem::take(&mut self.file);
        // An extrusion's depth was never stretched.
        match own.extrude {
            Some(_) => file.settings.mesh.rescale = None,
            None => settings.rescale = own.rescale,
        }
        // With no other owner left, the mesh need not copy its elements.
        drop((own.input, file.meshes.remove(&name), self.variant.take()));
        settings.input = Some(match self.loaded.meshes.remove(0).geometry {
            Geometry::Four(mesh) => {
                mesh.moved(cast_slice_box(coordinates.into_boxed_slice()).into_vec())?.into()
            }
            Geometry::More(mesh) => mesh.moved(coordinates)?.into(),
        });
        file.meshes.insert(name, settings);
        self.reload(file)
    }

    fn mesh(&self, name: &str) -> Result<&LoadedMesh> {
        let found = self.loaded.meshes.iter().find(|mesh| mesh.name == name);
        found.ok_or_else(|| Error::Invalid(message!("the scene has no mesh `{name}`")))
    }
}
