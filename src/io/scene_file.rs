//! Scene files: meshes, instances, cameras, style and animation in TOML.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::read::{files, text_of};
use crate::error::{Error, Result, ensure};
use crate::scene::{Floor, Frame, Scene};
use crate::settings::{
    AnimationSettings, Camera3Settings, Camera4Settings, FloorSettings, InstanceSettings, LightSettings,
    MeshInput, MeshSettings, NdimSettings, PhysicsSettings, PictureSettings, Settings, SphereSettings,
    TraceSettings,
};

/// The newest version of the format.
const VERSION: u32 = 1;

/// A scene as it is described, before any mesh is read. A lone mesh is the simplest such scene.
///
/// ```
/// use hyperslice::io::SceneFile;
///
/// let text = r#"
///     mesh.cube.input = "tesseract"
///     instance = [{ mesh = "cube", spin = { xw = 10 } }]
///     picture.size = [320, 240]
/// "#;
/// let mut shot = SceneFile::parse(text, ".")?.load()?;
/// shot.seek(2.5)?;
/// let image = shot.picture(&mut hyperslice::Headless::new(Default::default())?)?;
/// assert_eq!(image.size.x, 320);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SceneFile {
    /// By name.
    pub meshes: BTreeMap<String, MeshSettings>,
    /// With none, each mesh is shown once.
    pub instances: Vec<InstanceSettings>,
    /// For the scene as a whole. Of `mesh` only `rescale` counts here, and nothing of `instance`:
    /// [`with`](Self::with) hands the rest to each mesh and instance.
    pub settings: Settings,
    /// For ray tracing.
    pub lights: Vec<LightSettings>,
    /// For ray tracing, and as rigid bodies.
    pub spheres: Vec<SphereSettings>,
    /// For ray tracing, and for rigid bodies to rest on.
    pub floor: Option<FloorSettings>,
    /// For rigid bodies.
    pub physics: Option<PhysicsSettings>,
    /// All that [`with`](Self::with) was given.
    pub(crate) overrides: Settings,
    path: Option<PathBuf>,
}

/// The file as TOML has it.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Tables {
    version: u32,
    rescale: Option<bool>,
    mesh: BTreeMap<Spanned<String>, MeshSettings>,
    #[serde(skip_serializing_if = "NdimSettings::is_empty")]
    ndim: NdimSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instance: Vec<Spanned<InstanceSettings>>,
    #[serde(skip_serializing_if = "Camera4Settings::is_empty")]
    camera4: Camera4Settings,
    #[serde(skip_serializing_if = "Camera3Settings::is_empty")]
    camera3: Camera3Settings,
    #[serde(skip_serializing_if = "PictureSettings::is_empty")]
    picture: PictureSettings,
    #[serde(skip_serializing_if = "AnimationSettings::is_empty")]
    animation: AnimationSettings,
    #[serde(skip_serializing_if = "TraceSettings::is_empty")]
    trace: TraceSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    light: Vec<Spanned<LightSettings>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sphere: Vec<Spanned<SphereSettings>>,
    floor: Option<Spanned<FloorSettings>>,
    physics: Option<PhysicsSettings>,
}

/// Read first, so that a newer file is refused for its version and not for some new key.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

/// Read only to find the line of an unknown mesh.
#[derive(Deserialize)]
struct InstanceKeys {
    instance: Vec<BTreeMap<String, Spanned<toml::Value>>>,
}

impl SceneFile {
    /// A scene of one mesh: a shape's name, a path, a file's bytes or a mesh.
    pub fn of(input: impl Into<MeshInput>) -> Self {
        let input = input.into();
        let name = input.name().display().to_string();
        let mesh = MeshSettings { input: Some(input), ..MeshSettings::default() };
        Self { meshes: [(name, mesh)].into(), ..Self::default() }
    }

    /// Reads a `.toml` scene. Any other input is a scene of one mesh: a [shape](crate::shapes::parse), a
    /// file, or `-` for standard input.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        let path = input.as_ref();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Ok(Self::of(path));
        }
        let folder = path.parent().unwrap_or(path);
        let parse = |bytes: Arc<[u8]>| Self::parse(&text_of(&bytes)?, folder);
        let file = files::read(path).and_then(parse);
        Ok(Self { path: Some(path.into()), ..file.map_err(|error| error.in_file(path))? })
    }

    /// Reads the text of a scene whose paths start from `folder`. An error names its line.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let at = |span: Range<usize>| {
            move |error: Error| Error::Syntax {
                line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
                message: error.message(),
            }
        };
        let of_toml = |error: toml::de::Error| {
            let fault = message!("{}", error.message().replace("unknown field", "unknown key"));
            at(error.span().unwrap_or_default())(Error::Invalid(fault.caused_by(error)))
        };
        let Versioned { version } = toml::from_str(text).map_err(of_toml)?;
        if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version.get_ref())) {
            let fault = message!("this hyperslice reads version {VERSION}, not {version}");
            return Err(at(version.span())(Error::Invalid(fault)));
        }
        let tables: Tables = toml::from_str(text).map_err(of_toml)?;
        ensure!(
            !(tables.mesh.is_empty() && tables.sphere.is_empty()),
            Invalid,
            "the scene has no mesh; give it a [mesh.NAME] table with an `input`"
        );

        let Tables { ndim, camera4, camera3, picture, animation, trace, .. } = tables;
        let mesh = MeshSettings { rescale: tables.rescale, ..MeshSettings::default() };
        let settings =
            Settings { mesh, ndim, camera4, camera3, picture, animation, trace, ..Settings::default() };
        let mut file = Self { settings, physics: tables.physics, ..Self::default() };
        for (name, mut mesh) in tables.mesh {
            mesh.checked_input(name.get_ref()).map_err(at(name.span()))?;
            mesh.paths_mut().for_each(|path| *path = folder.as_ref().join(&path));
            mesh.values_folder = Some(folder.as_ref().into());
            file.meshes.insert(name.into_inner(), mesh);
        }
        for (number, table) in tables.instance.into_iter().enumerate() {
            let (span, instance) = (table.span(), table.into_inner());
            if let Err(error) = file.mesh_of(&instance) {
                let keys: InstanceKeys = toml::from_str(text).map_err(of_toml)?;
                return Err(at(keys.instance[number].get("mesh").map_or(span, Spanned::span))(error));
            }
            instance.transform().and(instance.body_keys()).map_err(at(span))?;
            file.instances.push(instance);
        }
        for table in tables.light {
            table.get_ref().light().map_err(at(table.span()))?;
            file.lights.push(table.into_inner());
        }
        for table in tables.sphere {
            table.get_ref().sphere().and(table.get_ref().body_keys()).map_err(at(table.span()))?;
            file.spheres.push(table.into_inner());
        }
        if let Some(table) = tables.floor {
            table
                .get_ref()
                .floor(Floor::under(&Scene::new(), &Frame::default()))
                .map_err(at(table.span()))?;
            file.floor = Some(table.into_inner());
        }
        Ok(file)
    }

    /// The text of a scene file that describes the same scene, for saving in `folder`. What is in memory is
    /// written as its name.
    pub fn to_toml(&self, folder: impl AsRef<Path>) -> Result<String> {
        fn unplaced<T: Clone>(table: &T) -> Spanned<T> {
            Spanned::new(0..0, table.clone())
        }
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        let mesh = self.meshes.iter().map(|(name, mesh)| Ok((unplaced(name), mesh.seen_from(&folder)?)));
        let Settings { ndim, camera4, camera3, picture, animation, trace, .. } = self.settings.clone();
        let tables = Tables {
            version: VERSION,
            rescale: self.settings.mesh.rescale,
            mesh: mesh.collect::<Result<_>>()?,
            ndim,
            instance: self.instances.iter().map(unplaced).collect(),
            camera4,
            camera3,
            picture,
            animation,
            trace,
            light: self.lights.iter().map(unplaced).collect(),
            sphere: self.spheres.iter().map(unplaced).collect(),
            floor: self.floor.as_ref().map(unplaced),
            physics: self.physics.clone(),
        };
        toml::to_string(&tables).map_err(|error| Error::Invalid(message!("{error}").caused_by(error)))
    }

    /// The file that the scene was read from, if it was.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Every file on disk that the scene is read from, with `-` for standard input.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let of_mesh = |mesh: &MeshSettings| {
            let own = match &mesh.input {
                Some(MeshInput::File(input)) => input.file(),
                Some(input @ MeshInput::Stdin) => Some(input.name().into()),
                _ => None,
            };
            own.into_iter().chain(mesh.read_options().files())
        };
        self.path.iter().cloned().chain(self.meshes.values().flat_map(of_mesh)).collect()
    }

    /// The name of an instance's mesh.
    pub(crate) fn mesh_of(&self, instance: &InstanceSettings) -> Result<&str> {
        let found = match &instance.mesh {
            Some(name) => self.meshes.get_key_value(name),
            None => self.meshes.first_key_value().filter(|_| self.meshes.len() == 1),
        };
        found.map(|(name, _)| name.as_str()).ok_or_else(|| {
            let names: Vec<_> = self.meshes.keys().collect();
            Error::Invalid(message!(
                "an instance's `mesh` must name a [mesh.NAME] table; there are {names:?}"
            ))
        })
    }

    /// Lists an instance of each mesh, if there is none.
    pub(crate) fn list_instances(&mut self) {
        if self.instances.is_empty() {
            let shown = |name: &String| InstanceSettings { mesh: Some(name.clone()), ..Default::default() };
            self.instances.extend(self.meshes.keys().map(shown));
        }
    }
}
