//! Scene files: meshes, instances, cameras, style and animation in TOML. A lone mesh is the simplest
//! such scene, so the command's flags and a file's keys are the same settings.

mod cameras;
mod close_up;
mod contents;
mod lighting;
mod load;
mod look;
mod ndim;
mod settings;
mod source;
mod value;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

pub use self::lighting::TraceSettings;
use self::lighting::{FloorTable, LightTable, LightingTables, SphereTable};
pub use self::load::Shot;
pub use self::ndim::NdimSettings;
pub use self::settings::{
    AnimationSettings, Camera3Settings, Camera4Settings, InstanceSettings, MeshSettings, PictureSettings,
    Settings,
};
pub use self::source::Source;
pub use self::value::{Bend, Setting, SweepRange};
use crate::error::{Error, Result, ensure};

/// The newest version of the format.
const VERSION: u32 = 1;

/// A scene as it is described, before any mesh is read.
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
/// let image = hyperslice::Headless::new(Default::default())?.render(&shot.scene, &shot.frame, shot.spec)?;
/// assert_eq!(image.size.x, 320);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SceneFile {
    meshes: Vec<(String, MeshSettings)>,
    /// Each with the number of its mesh.
    instances: Vec<(usize, InstanceSettings)>,
    /// Those of `mesh` and `instance` come from flags alone.
    settings: Settings,
    lighting: LightingTables,
}

/// The file as TOML has it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tables {
    #[serde(rename = "version")]
    _version: u32,
    mesh: BTreeMap<Spanned<String>, MeshSettings>,
    instance: Vec<Spanned<InstanceSettings>>,
    camera4: Camera4Settings,
    camera3: Camera3Settings,
    picture: PictureSettings,
    animation: AnimationSettings,
    trace: TraceSettings,
    light: Vec<Spanned<LightTable>>,
    sphere: Vec<Spanned<SphereTable>>,
    floor: Option<Spanned<FloorTable>>,
}

/// Read first, so that a newer file is refused for its version and not for some new key.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

impl SceneFile {
    /// Reads a `.toml` scene. Any other input is a scene of one mesh: a [shape](crate::shapes::parse), a
    /// file, or `-` for standard input.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        let path = input.as_ref();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let mesh = MeshSettings { input: Some(path.into()), ..MeshSettings::default() };
            return Ok(Self {
                meshes: vec![(path.display().to_string(), mesh)],
                instances: vec![Default::default()],
                ..Self::default()
            });
        }
        let folder = path.parent().unwrap_or(path);
        let parse = |bytes: Vec<u8>| Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, folder);
        std::fs::read(path).map_err(Error::from).and_then(parse).map_err(|error| error.in_file(path))
    }

    /// Reads the text of a scene whose paths start from `folder`. An error names its line.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let fault = |span: Range<usize>, message: String| Error::Syntax {
            line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
            message: message.into(),
        };
        let of_toml = |error: toml::de::Error| {
            fault(error.span().unwrap_or_default(), error.message().replace("unknown field", "unknown key"))
        };
        let Versioned { version } = toml::from_str(text).map_err(of_toml)?;
        if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version.get_ref())) {
            return Err(fault(
                version.span(),
                format!("this hyperslice reads version {VERSION}, not {version}"),
            ));
        }
        let Tables {
            mesh, instance, camera4, camera3, picture, animation, trace, light, sphere, floor, ..
        } = toml::from_str(text).map_err(of_toml)?;

        ensure!(
            !(mesh.is_empty() && sphere.is_empty()),
            Invalid,
            "the scene has no mesh; give it a [mesh.NAME] table with an `input`"
        );
        let mut meshes = Vec::new();
        for (name, mut settings) in mesh {
            if settings.input.as_ref().is_none_or(|input| input.as_os_str().is_empty()) {
                return Err(fault(
                    name.span(),
                    format!("the mesh `{name}` needs an `input`: a shape or a file"),
                ));
            }
            settings.start_paths_from(folder.as_ref());
            meshes.push((name.into_inner(), settings));
        }
        let mut instances = Vec::new();
        for table in instance {
            let named = table.get_ref().mesh.as_ref();
            let found = match named {
                Some(name) => meshes.binary_search_by(|(other, _)| other.cmp(name.get_ref())).ok(),
                None => (meshes.len() == 1).then_some(0),
            };
            let Some(mesh) = found else {
                let names: Vec<_> = meshes.iter().map(|(name, _)| name).collect();
                let message =
                    format!("an instance's `mesh` must name a [mesh.NAME] table; there are {names:?}");
                return Err(fault(named.map_or(table.span(), Spanned::span), message));
            };
            table.get_ref().transform().map_err(|error| fault(table.span(), error.to_string()))?;
            instances.push((mesh, table.into_inner()));
        }
        if instances.is_empty() {
            instances.extend((0..meshes.len()).map(|mesh| (mesh, InstanceSettings::default())));
        }
        let settings = Settings { camera4, camera3, picture, animation, ..Settings::default() };
        let lighting = LightingTables::new(trace, &light, &sphere, floor, fault)?;
        Ok(Self { meshes, instances, settings, lighting })
    }

    /// The same scene, with these settings in place of its own.
    pub fn with(mut self, flags: &Settings) -> Self {
        let Settings { mesh, ndim, instance, camera4, camera3, picture, animation } = &mut self.settings;
        mesh.take_from(&flags.mesh);
        ndim.take_from(&flags.ndim);
        instance.take_from(&flags.instance);
        camera4.take_from(&flags.camera4);
        camera3.take_from(&flags.camera3);
        picture.take_from(&flags.picture);
        animation.take_from(&flags.animation);
        self
    }

    /// What is set for the scene as a whole.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Reads or makes each mesh in turn, and gives its name.
    pub fn sources(&self) -> impl Iterator<Item = Result<(&str, Source)>> {
        self.meshes.iter().map(|(name, settings)| {
            let mut settings = settings.clone();
            settings.take_from(&self.settings.mesh);
            Ok((name.as_str(), settings.read()?))
        })
    }
}

impl MeshSettings {
    fn start_paths_from(&mut self, folder: &Path) {
        let is_file = |path: &&mut PathBuf| !source::names_shape(path) && **path != Path::new("-");
        // The values may be a column of the vertices' table, which is no path.
        let has_file = |values: &&mut PathBuf| {
            let before_column = values.to_str().and_then(|text| text.rsplit_once(':'));
            folder.join(&**values).is_file()
                || before_column.is_some_and(|(file, _)| folder.join(file).is_file())
        };
        let paths = [
            self.input.as_mut().filter(is_file),
            self.values.as_mut().filter(has_file),
            self.edges.as_mut(),
            self.tets.as_mut(),
            self.pentatopes.as_mut(),
        ];
        paths.into_iter().flatten().for_each(|path| *path = folder.join(&path));
    }
}
