//! The value of `cells`.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, ensure};

/// Which cells of a projection are drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// By the way that they face.
    pub facing: Facing,
    /// By their numbers in [`Mesh4::cell_kinds`](crate::Mesh4::cell_kinds). None means all.
    pub kinds: Vec<u32>,
}

/// The side of a solid that a cell is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    /// Either.
    #[default]
    All,
    /// The 4D eye sees its outside.
    Front,
    /// It faces away from the eye.
    Back,
}

choices!(Facing { All: "all", Front: "front", Back: "back" });

/// Reads `all`, `front` or `back`, numbers of kinds, or both, with commas between.
impl FromStr for Cells {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut facing, mut kinds) = (None, Vec::new());
        for part in text.split(',').map(str::trim) {
            match (part.parse(), part.parse()) {
                (Ok(kind), _) => kinds.push(kind),
                (_, Ok(side)) => {
                    ensure!(facing.replace(side).is_none(), Invalid, "`{text}` names two sides");
                }
                _ => {
                    let fault =
                        message!("`{part}` is not `all`, `front`, `back` or the number of a kind of cell");
                    return Err(Error::Invalid(fault));
                }
            }
        }
        Ok(Self { facing: facing.unwrap_or_default(), kinds })
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let facing = (self.facing != Facing::All || self.kinds.is_empty()).then(|| self.facing.to_string());
        out.pad(&Vec::from_iter(facing.into_iter().chain(self.kinds.iter().map(u32::to_string))).join(","))
    }
}
