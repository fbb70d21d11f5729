//! Every setting, defined once. A scene file's keys, the command's flags and any other host's options are these.
//!
//! ```
//! use hyperslice::settings::Settings;
//!
//! let mut settings = Settings::default();
//! settings.camera4.at = Some(0.1);
//! settings.set("rotate", "xw=20,yw=35")?;
//! assert!(Settings::declarations().iter().any(|setting| setting.key == "one-based" && setting.is_switch));
//! # Ok::<(), hyperslice::Error>(())
//! ```

mod cells;
mod declare;
mod lighting;
mod mesh_input;
mod need;
mod paths;
mod physics;
mod pose;
mod tables;
mod value;

use std::sync::LazyLock;

pub use self::cells::{Cells, Facing};
pub use self::declare::Declaration;
use self::declare::Mark;
pub(crate) use self::declare::Table;
pub use self::lighting::{FloorSettings, LightSettings, SphereSettings};
pub use self::mesh_input::MeshInput;
pub(crate) use self::need::Need;
pub use self::need::Task;
#[cfg(feature = "physics")]
pub(crate) use self::physics::BodyKeys;
pub use self::physics::{Mobility, PhysicsSettings};
pub use self::tables::{
    AnimationSettings, Camera3Settings, Camera4Settings, InstanceSettings, MeshSettings, NdimSettings,
    OutputSettings, PictureSettings, TraceSettings,
};
pub use self::value::{Bend, Pivot, Setting, SweepRange};
use crate::error::{Error, Result};
use crate::io::Input;

macro_rules! groups {
    ($($(#[doc = $about:literal])+ $group:ident: $table:ty,)+) => {
        /// Settings for a scene as a whole. Any may be left out.
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $($(#[doc = $about])+ pub $group: $table,)+
        }

        impl Settings {
            /// Takes every setting that `other` has.
            pub(crate) fn take_from(&mut self, other: &Self) {
                $(if !other.$group.is_empty() {
                    self.$group.take_from(&other.$group);
                })+
            }

            fn tables(&self) -> impl Iterator<Item = &dyn Table> {
                [$(&self.$group as &dyn Table),+].into_iter()
            }

            fn assign(&mut self, key: &str, text: Option<&str>) -> Option<Result<()>> {
                None$(.or_else(|| self.$group.assign(key, text)))+
            }

            /// The field that holds a setting, such as `mesh` or `instance`. Unlike a heading, it is never reworded.
            pub fn table_of(key: &str) -> Option<&'static str> {
                None$(.or_else(|| <$table>::default().is_set(key).map(|_| stringify!($group))))+
            }

            /// Sets a setting that names a file to one in memory, or to an array.
            pub fn set_input(&mut self, key: &str, input: &Input) -> Result<()> {
                let assigned = None$(.or_else(|| self.$group.assign_input(key, input)))+;
                assigned.ok_or_else(|| Error::Invalid(message!("no setting `{key}` takes a table")))
            }
        }
    };
}

groups! {
    /// How the result is made and written. A scene file has no such table.
    output: OutputSettings,
    /// For every mesh.
    mesh: MeshSettings,
    /// For every mesh of more than four dimensions.
    ndim: NdimSettings,
    /// For every instance. `scale` and `translate` act on the whole scene, after each instance's own.
    instance: InstanceSettings,
    /// The 4D camera and the hyperplane.
    camera4: Camera4Settings,
    /// The 3D camera.
    camera3: Camera3Settings,
    /// What is drawn, and how.
    picture: PictureSettings,
    /// Time.
    animation: AnimationSettings,
    /// Ray tracing.
    trace: TraceSettings,
}

impl Settings {
    /// Every setting, group by group.
    pub fn declarations() -> &'static [Declaration] {
        static ALL: LazyLock<Vec<Declaration>> =
            LazyLock::new(|| Settings::default().tables().flat_map(Table::declarations).collect());
        &ALL
    }

    /// Sets a setting by its key, from the text that would follow its flag.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        self.assign(key, Some(text))
            .unwrap_or_else(|| Err(Error::Invalid(message!("there is no setting `{key}`"))))
    }

    /// The text that [`set`](Self::set) would take for a setting, if it is set.
    pub fn get(&self, key: &str) -> Option<String> {
        self.tables().find_map(|table| table.text(key))
    }

    /// Whether a setting says how meshes are read, so that a change of it means reading them again.
    pub fn is_for_reading(key: &str) -> bool {
        MeshSettings::default().is_set(key).is_some()
    }

    /// Those that can show another input in the same way: all but the ones in this input's own units or numbers.
    pub fn portable(&self) -> Self {
        let mut kept = self.clone();
        self.given().filter(|it| it.marks.contains(&Mark::Local)).for_each(|it| kept.unset(&it.key));
        kept.instance.pivot = self.instance.pivot.clone().filter(|pivot| !matches!(pivot, Pivot::Point(_)));
        kept.picture.cells.iter_mut().for_each(|cells| cells.kinds.clear());
        kept
    }

    pub(crate) fn unset(&mut self, key: &str) {
        self.assign(key, None);
    }

    /// The settings that are set.
    pub fn given(&self) -> impl Iterator<Item = &'static Declaration> {
        let are_set: Vec<bool> = self.tables().flat_map(Table::are_set).collect();
        Self::declarations().iter().zip(are_set).filter_map(|(setting, is_set)| is_set.then_some(setting))
    }
}
