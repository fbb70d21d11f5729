//! From settings to a framed scene, and from that to pictures, sections and films. Every host goes through
//! here, so the same settings give the same bytes in all of them.

mod annotate;
#[cfg(feature = "physics")]
mod bodies;
mod box_framing;
mod cameras;
mod close_up;
mod colors;
mod contents;
mod curved_cells;
mod describe;
mod effects;
mod explorer;
#[cfg(feature = "export")]
mod export;
mod framing;
mod geometry;
mod level_sets;
mod loaded;
mod look;
mod ndim;
mod orbit;
mod overrides;
mod picture;
mod pivot;
mod projection;
mod props;
mod reading;
#[cfg(feature = "physics")]
mod recipe;
mod section_box;
mod section_file;
#[cfg(feature = "export")]
mod series;
mod shrink;
mod source;
mod stage;
mod time;
mod trace;
mod turntable;
mod unseen;
mod value_names;
mod variables;

use rustc_hash::FxHashMap;

use self::close_up::CloseUp;
pub use self::explorer::{Explorer, Gesture, Live, LiveFrame};
#[cfg(feature = "export")]
pub use self::export::{Export, TraceEffort};
use self::loaded::Loaded;
pub use self::orbit::Orbit;
use self::props::Props;
use self::shrink::Shrunken;
pub use self::source::Source;
pub use self::stage::Stage;
pub use self::trace::TraceSetup;
use self::variables::{Chart, Variable};
use crate::animation::Animation;
use crate::error::Result;
use crate::image::ImageSpec;
use crate::io::SceneFile;
use crate::math::{Camera3, Camera4, Hyperplane};
use crate::message::Warning;
use crate::plan::{CanvasLimits, Plan};
use crate::scene::{Frame, Instance, InstanceId, MeshId, Scene, Show, Style};

/// A scene with its settings, as it is at some moment. It gives the picture, the section, the SVG, the traced
/// picture and the film that the command gives.
///
/// ```
/// use hyperslice::io::SceneFile;
/// use hyperslice::settings::Settings;
/// use hyperslice::{Backend, Headless, Shot, shapes};
///
/// let mut settings = Settings::default();
/// settings.set("rotate", "xw=20,yw=35")?;
/// settings.set("at", "0.1")?;
/// settings.set("size", "320x240")?;
///
/// let mut shot = Shot::new(&SceneFile::of(shapes::tesseract()).with(&settings))?;
/// let image = shot.picture(&mut Headless::new(Backend::Auto)?)?;
/// let (svg, section) = (shot.svg()?, shot.section()?);
/// assert!(image.size.x == 320 && svg.contains("<polygon") && section.faces.len() >= 6);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Debug)]
pub struct Shot {
    /// The meshes and their instances.
    pub scene: Scene,
    /// The cameras and the style of pictures. Its `at` follows from the [hyperplane](Self::hyperplane).
    pub frame: Frame,
    /// The size and background to render with. It leaves out the strips of the [annotation](Self::annotation).
    pub spec: ImageSpec,
    /// What [`seek`](Self::seek) changes. Its sweep is measured as the hyperplane is.
    pub animation: Animation,
    /// Each mesh's name.
    pub meshes: Vec<(String, MeshId)>,
    /// What the values that colour the scene are called, if their files agree on a name.
    pub value_name: Option<String>,
    /// What was assumed, left out or without effect. Each call adds its own, unless they are here already.
    pub warnings: Vec<Warning>,
    file: SceneFile,
    hyperplane: Hyperplane,
    seconds: f64,
    /// The 3D camera's direction and lens, before it is fitted.
    aim: Camera3,
    is_framed: bool,
    /// The 3D camera as framing left it, unless a user has taken it over.
    fitted: Option<Camera3>,
    /// The hyperplane and the moment, if the meshes are filled for that one picture alone.
    only_still: Option<(Hyperplane, f64)>,
    /// Instances as they are described, where pictures show something else because a mesh cannot be filled.
    described: FxHashMap<InstanceId, Instance>,
    /// What the frame was then asked to show, and what it shows instead.
    spared: Option<[Show; 2]>,
    props: Props,
    /// What rescaling or a level set made of `at`, to be said if anything is cut.
    stretches: Vec<Warning>,
    /// The lengths of the steps in space, of the first grid that a mesh was made from.
    grid_steps: Option<glam::DVec3>,
    variables: FxHashMap<MeshId, Vec<Variable>>,
    value_names: FxHashMap<MeshId, String>,
    /// What the axes and the caption measure, once a shot that has either is framed.
    chart: Option<Chart>,
    close_up: CloseUp,
    shrunken: Shrunken,
}

impl SceneFile {
    /// Reads the meshes and frames them, so that the shot's `scene`, `frame` and `spec` can go to any renderer.
    /// The cameras suit the whole animation, whatever the time.
    ///
    /// A mesh that cannot be filled shows as a wireframe, with a warning that names the cell.
    pub fn load(&self) -> Result<Shot> {
        let mut shot = Shot::new(self)?;
        shot.frame_once().map(|()| shot)
    }
}

impl Shot {
    /// Reads the meshes and poses them, at the time that the settings give. They are framed when a picture
    /// is first asked for.
    pub fn new(file: &SceneFile) -> Result<Self> {
        let (mut shot, loaded) = (Self::empty(file.clone())?, Loaded::read(file)?);
        shot.warnings.clone_from(&loaded.warnings);
        shot.populated(&loaded)
    }

    /// Checks the settings that need no mesh.
    fn empty(file: SceneFile) -> Result<Self> {
        file.check_unset()?;
        let settings = &file.settings;
        let hyperplane =
            Hyperplane { camera: settings.camera4.camera()?, at: settings.camera4.at.unwrap_or_default() };
        let (aim, style) = (settings.camera3.camera()?, settings.picture.style());
        let style = Style { crossing: settings.camera4.crossing.unwrap_or_default(), ..style };
        let mut shot = Self {
            scene: Scene::new(),
            frame: Frame {
                camera4: hyperplane.camera,
                at: hyperplane.at,
                camera3: aim,
                show: settings.show(),
                style,
            },
            spec: settings.picture.spec(),
            animation: settings.animation()?,
            meshes: Vec::new(),
            value_name: None,
            warnings: Vec::new(),
            hyperplane,
            seconds: settings
                .animation
                .time_of(file.overrides.animation.frames.as_ref().map_or(0, |frames| frames.start))?,
            aim,
            is_framed: false,
            fitted: None,
            only_still: None,
            described: FxHashMap::default(),
            spared: None,
            props: Props::default(),
            stretches: Vec::new(),
            grid_steps: None,
            variables: FxHashMap::default(),
            value_names: FxHashMap::default(),
            chart: None,
            close_up: CloseUp::default(),
            shrunken: Shrunken::default(),
            file,
        };
        // Planning the empty scene finds a bad size, lens or style before the slow part.
        Plan::picture(&shot.scene, &shot.frame, shot.spec.size, false, CanvasLimits::LARGEST)?;
        shot.file.settings.trace_spec().validate()?;
        shot.file.list_instances();
        Ok(shot)
    }

    fn populated(mut self, loaded: &Loaded) -> Result<Self> {
        self.populate(loaded)?;
        if self.file.has_physics() {
            self.add_props()?;
            #[cfg(feature = "physics")]
            self.add_bodies(loaded)?;
        }
        self.apply_turn()?;
        let time = &self.file.settings.animation;
        self.animation.sweep = time.sweep(&self.animation, &self.scene, &self.hyperplane.camera)?;
        if let Some(length_s) = time.r#loop {
            self.animation = self.animation.looped(length_s)?;
        }
        // The pose is still that of time zero, so what this chooses is the same in every part of a film.
        self.suit_level_sets()?;
        self.face_flat_data()?;
        self.seek(self.seconds)?;
        self.warn_of_unlike_units();
        Ok(self)
    }

    /// The description that the shot was made from.
    pub fn file(&self) -> &SceneFile {
        &self.file
    }

    /// Puts the scene, the hyperplane and the frame as they are at a time.
    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        self.animation.apply(seconds, &mut self.scene, &mut self.frame)?;
        self.seconds = seconds;
        if self.animation.sweep.is_some() {
            self.set_at(self.frame.at);
        }
        self.place_cells()
    }

    /// The hyperplane as the settings give it. Sections, `at` and the probe's w are in its camera's coordinates.
    /// Framing never changes it: it fits the frame's own camera, which looks the same way.
    pub fn hyperplane(&self) -> Hyperplane {
        self.hyperplane
    }

    /// Moves the hyperplane.
    pub fn set_at(&mut self, at: f64) {
        self.hyperplane.at = at;
        self.frame.at = self.at_seen_by(&self.frame.camera4);
    }

    /// The hyperplane's w for another camera that looks the same way.
    fn at_seen_by(&self, camera: &Camera4) -> f64 {
        self.hyperplane.at - camera.basis().row(3).dot(camera.center() - self.hyperplane.camera.center())
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}
