//! The way in which an edge goes through the hyperplane.

/// Which of the edges that meet the hyperplane are kept. An edge runs from its first vertex to its second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Crossing {
    /// All of them.
    #[default]
    Both,
    /// Those along which the view's w grows.
    Up,
    /// Those along which it falls.
    Down,
}

choices!(Crossing { Both: "both", Up: "up", Down: "down" });

impl Crossing {
    /// An edge is left out if this times its rise is negative.
    pub(crate) fn sign(self) -> i8 {
        match self {
            Self::Both => 0,
            Self::Up => 1,
            Self::Down => -1,
        }
    }
}
