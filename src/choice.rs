//! Enums of options, which parse and print by name.

use crate::error::{Error, Result};

/// Gives an enum a table of its names, `FromStr` and `Display`.
macro_rules! choices {
    ($kind:ty { $($variant:ident: $name:literal),+ $(,)? }) => {
        impl $kind {
            /// Every choice, with its name in lower case.
            pub const NAMED: [(&str, Self); [$($name),+].len()] = [$(($name, Self::$variant)),+];
        }

        /// Reads a name in any letter case.
        impl std::str::FromStr for $kind {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::choice::choose(text, &Self::NAMED)
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad(match self { $(Self::$variant => $name),+ })
            }
        }
    };
}

/// The choice that a text names, in any letter case. The error lists them all.
pub(crate) fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
        Error::Invalid(message!("`{text}` is not one of {}", names.join(", ")))
    })
}
