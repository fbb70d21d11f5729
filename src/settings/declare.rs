//! The macro that declares a table of settings, and what it records about each.

use crate::error::Result;
use crate::io::Input;
use crate::settings::need::{Need, Task};

/// What a host needs in order to offer a setting as a flag, a keyword or an attribute.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Its name in a scene file, such as `one-based`.
    pub key: String,
    /// The name of its group, such as "Reading".
    pub heading: &'static str,
    /// What to call its value in a line of usage.
    pub value_name: &'static str,
    /// A sentence or two, with other settings' keys in backticks.
    pub help: &'static str,
    /// Whether it is true or false.
    pub is_switch: bool,
    /// The type of its field, such as `f64` or `Input`, for a host that has types of its own.
    pub type_name: &'static str,
    pub(crate) needs: &'static [Need],
    pub(crate) marks: &'static [Mark],
}

/// What else may be said of a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It is in one input's own units or numbers, or is fitted to that input.
    Local,
}

impl Declaration {
    /// Whether the setting can change the result of a task.
    pub fn concerns(&self, task: Task) -> bool {
        self.needs.iter().all(|need| need.suits(task))
    }
}

/// A group of settings, by key. Each method answers `None` for a key of another table.
pub(crate) trait Table {
    fn declarations(&self) -> Vec<Declaration>;

    fn is_set(&self, key: &str) -> Option<bool>;

    /// Whether each setting is set, in the order of the declarations.
    fn are_set(&self) -> Vec<bool>;

    /// Also `None` for a setting that is not set.
    fn text(&self, key: &str) -> Option<String>;

    /// Reads a value, or with no text unsets it.
    fn assign(&mut self, key: &str, text: Option<&str>) -> Option<Result<()>>;

    /// Also `None` for a setting that takes no file.
    fn assign_input(&mut self, key: &str, input: &Input) -> Option<()>;
}

pub(super) fn key_of(field: &str) -> String {
    field.trim_start_matches("r#").replace('_', "-")
}

/// Whether `key` is that of a field. A shot asks this thousands of times, so it allocates nothing.
pub(super) fn is_key_of(key: &str, field: &str) -> bool {
    let field = field.strip_prefix("r#").unwrap_or(field);
    key.len() == field.len()
        && key.bytes().eq(field.bytes().map(|byte| if byte == b'_' { b'-' } else { byte }))
}

/// Declares a table of a scene file under a heading. Each setting has its help, the name of its value, its
/// type, what it [needs](Need) in order to have an effect, and perhaps a [`Mark`]. Fields after a semicolon are for
/// scene files only.
macro_rules! settings {
    (
        $(#[doc = $about:literal])+
        $table:ident under $heading:literal {
            $($(#[doc = $help:literal])+ $field:ident $value_name:literal: $kind:ty [$($need:ident),*] $($mark:ident)?,)+
            $(; $($(#[$meta:meta])* $key:ident: $key_kind:ty,)+)?
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table of settings")]
        pub struct $table {
            $($(
                $(#[$meta])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $key: Option<$key_kind>,
            )+)?
            $(
                $(#[doc = $help])+
                #[serde(with = "super::value", skip_serializing_if = "Option::is_none")]
                pub $field: Option<$kind>,
            )+
        }

        impl $table {
            /// Takes every setting that `other` has.
            pub(crate) fn take_from(&mut self, other: &Self) {
                $(if other.$field.is_some() {
                    self.$field.clone_from(&other.$field);
                })+
            }

            pub(crate) fn is_empty(&self) -> bool {
                $(self.$field.is_none())&&+
            }
        }

        impl super::declare::Table for $table {
            fn declarations(&self) -> Vec<super::declare::Declaration> {
                vec![$(super::declare::Declaration {
                    key: super::declare::key_of(stringify!($field)),
                    heading: $heading,
                    value_name: $value_name,
                    help: concat!($($help),+).trim_ascii(),
                    is_switch: <$kind as super::value::Setting>::IS_SWITCH,
                    type_name: stringify!($kind),
                    needs: &[$(super::need::Need::$need),*],
                    marks: &[$(super::declare::Mark::$mark)?],
                }),+]
            }

            fn is_set(&self, key: &str) -> Option<bool> {
                $(if super::declare::is_key_of(key, stringify!($field)) {
                    return Some(self.$field.is_some());
                })+
                None
            }

            fn are_set(&self) -> Vec<bool> {
                vec![$(self.$field.is_some()),+]
            }

            fn assign_input(&mut self, key: &str, input: &$crate::io::Input) -> Option<()> {
                $(if super::declare::is_key_of(key, stringify!($field)) {
                    return super::value::Setting::of_input(input).map(|value| self.$field = Some(value));
                })+
                None
            }

            fn text(&self, key: &str) -> Option<String> {
                $(if super::declare::is_key_of(key, stringify!($field)) {
                    return self.$field.as_ref().map(super::value::Setting::text);
                })+
                None
            }

            fn assign(&mut self, key: &str, text: Option<&str>) -> Option<$crate::Result<()>> {
                $(if super::declare::is_key_of(key, stringify!($field)) {
                    let value = text.map(<$kind as super::value::Setting>::parse).transpose();
                    return Some(value.map(|value| self.$field = value));
                })+
                None
            }
        }
    };
}
pub(super) use settings;
