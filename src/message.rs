//! Text for users, in which settings are named so that each host can spell them its own way.
//!
//! A message is written with `format!` syntax. A [`Key`] displays between Unicode noncharacters, which
//! the standard sets aside for such use, and [`Message::spell`] replaces them.

use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};
use std::sync::Arc;

const KEY_START: char = '\u{fdd0}';
const KEY_VALUE: char = '\u{fdd1}';
const KEY_END: char = '\u{fdd2}';

/// Makes a [`Message`] as `format!` makes a string.
macro_rules! message {
    ($($text:tt)+) => { $crate::Message::from(format!($($text)+)) };
}

/// Makes a [`Warning`] of the given [`WarningKind`], with a formatted message.
macro_rules! warning {
    ($kind:ident, $($text:tt)+) => {
        $crate::Warning { kind: $crate::WarningKind::$kind, message: message!($($text)+) }
    };
}

/// Names a setting inside a message, by its key in a scene file: `message!("set {}", Key("one-based"))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub &'static str);

impl Key {
    /// The setting together with a value for it.
    pub fn set(self, value: impl Display) -> impl Display {
        format!("{KEY_START}{}{KEY_VALUE}{value}{KEY_END}", self.0)
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{KEY_START}{}{KEY_END}", self.0)
    }
}

/// The text of an error or a warning. It displays settings as a scene file has them.
#[derive(Clone)]
pub struct Message {
    marked: String,
    source: Option<Arc<dyn Error + Send + Sync>>,
}

impl Message {
    /// The text, with each setting as `spelling` gives it from its key and the value that is advised, if any.
    ///
    /// ```
    /// # use hyperslice::Message;
    /// fn for_a_shell(message: &Message) -> String {
    ///     message.spell(|key, value| format!("--{key}{}", value.map(|v| format!(" {v}")).unwrap_or_default()))
    /// }
    /// ```
    pub fn spell(&self, spelling: impl Fn(&str, Option<&str>) -> String) -> String {
        let mut parts = self.marked.split(KEY_START);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| match part.split_once(KEY_END) {
            Some((setting, after)) => match setting.split_once(KEY_VALUE) {
                Some((key, value)) => text + &spelling(key, Some(value)) + after,
                None => text + &spelling(setting, None) + after,
            },
            None => text + part,
        })
    }

    /// Whether it names a setting.
    pub(crate) fn names(&self, key: Key) -> bool {
        [KEY_VALUE, KEY_END].iter().any(|end| self.marked.contains(&format!("{KEY_START}{}{end}", key.0)))
    }

    /// The text to put inside another message, which keeps its settings.
    pub(crate) fn marked(&self) -> &str {
        &self.marked
    }

    /// Keeps another library's error, for [`Error::source`].
    pub(crate) fn caused_by(self, source: impl Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    pub(crate) fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

impl From<String> for Message {
    fn from(marked: String) -> Self {
        Self { marked, source: None }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.marked == other.marked
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.pad(&self.spell(|key, value| match value {
            Some(value) => format!("`{key} = {value}`"),
            None => format!("`{key}`"),
        }))
    }
}

impl Debug for Message {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.to_string(), out)
    }
}

/// Something that the user should know about a result. It displays as its message.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// What sort of thing it is.
    pub kind: WarningKind,
    /// One sentence.
    pub message: Message,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The input left a choice open, and this is the one that was made.
    Assumed,
    /// Part of the input is not in the result.
    LeftOut,
    /// A setting changes nothing in the result.
    NoEffect,
    /// The result is empty, or its subject is out of sight or too small to see.
    Unseen,
    /// The work was done in another way than the usual one.
    Fallback,
    /// The result is right, but bounds no plain solid.
    Unprintable,
}

impl Warning {
    /// Names the file or mesh that this warning is about.
    pub(crate) fn about(self, name: impl Display) -> Self {
        Self { message: message!("{name}: {}", self.message.marked()), ..self }
    }
}

impl Display for Warning {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.message, out)
    }
}
