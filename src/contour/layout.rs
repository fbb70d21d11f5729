//! What the axes of an array stand for.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, ensure};

/// The letters of an array's axes from the first to the last, such as `tzyx`. `t` is another name for `w`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout([char; 4]);

impl Layout {
    pub(crate) fn is_in_order(self) -> bool {
        self.places().is_sorted()
    }

    /// For each of x, y, z and w, the array's axis that stands for it.
    pub(super) fn places(self) -> [usize; 4] {
        ["x", "y", "z", "wt"]
            .map(|names| self.0.iter().take_while(|&&letter| !names.contains(letter)).count())
    }
}

/// `xyzw`.
impl Default for Layout {
    fn default() -> Self {
        Self(['x', 'y', 'z', 'w'])
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let letters: Vec<char> =
            text.to_lowercase().chars().filter(|letter| !", ".contains(*letter)).collect();
        let layout = Self(letters.try_into().unwrap_or_default());
        ensure!(
            !layout.places().contains(&4),
            Invalid,
            "`{text}` is not a layout such as tzyx: it needs each of x, y, z and w or t once"
        );
        Ok(layout)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&String::from_iter(self.0))
    }
}
