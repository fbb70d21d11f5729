//! A mesh as a polytope: its kinds of cell, its usual orientations, and its cells taken apart.

mod apart;
mod cells;
mod congruence;
mod first;
mod kinds;

pub(crate) use self::apart::Apart;
pub use self::first::First;
pub use self::kinds::{CellKind, CellKinds, ColorBy};
