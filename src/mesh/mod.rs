//! Meshes, and what is derived from them once.

mod bounds;
mod bulk;
pub(crate) mod circuit;
mod color;
mod compose;
pub(crate) mod corners;
mod extrude;
mod fill;
mod hull;
mod index_lists;
mod mesh3;
mod mesh4;
mod mesh_n;
mod parts;
mod rank;
mod repair;
mod section;
mod spacetime;
mod tetrahedra;
mod topology;
mod used;

pub use bounds::Bounds;
pub(crate) use bulk::Bulk;
pub use color::Color;
pub(crate) use fill::Filling;
pub use index_lists::IndexLists;
pub use mesh_n::MeshN;
pub(crate) use mesh_n::check_coordinates;
pub use mesh3::Mesh3;
pub use mesh4::{Mesh4, MeshData};
pub(crate) use mesh4::{cached, check_positions};
pub(crate) use rank::Rank;
pub use section::Volume3;
pub(crate) use tetrahedra::Tetrahedra;
pub use topology::Topology;
