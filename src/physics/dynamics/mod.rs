//! Rigid bodies. A step finds the pairs whose boxes meet, then their contacts, then which bodies sleep; it solves
//! for the impulses, and moves the bodies.

mod body;
mod broad;
mod islands;
mod pair;
mod solver;
mod state;
mod tree;
mod world;

pub use self::body::{Body, BodyKind};
pub use self::world::{BodyId, Touch, World};
