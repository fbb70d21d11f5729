//! Meshes, and what is derived from them once.

#[cfg(feature = "physics")]
mod boundary;
mod bounds;
mod bulk;
pub(crate) mod circuit;
mod color;
mod compose;
pub(crate) mod corners;
mod crossing;
mod extrude;
mod field;
mod fill;
mod filling;
mod hull;
mod identity;
mod index_lists;
mod loose;
mod mesh3;
mod mesh4;
mod mesh_n;
mod moved;
mod parts;
mod polygons;
mod polytope;
mod rank;
mod repair;
mod rim;
mod rounding;
mod rows;
mod section;
mod spacetime;
mod tetrahedra;
mod topology;
mod used;
mod values;

#[cfg(feature = "physics")]
pub(crate) use boundary::outward_tetrahedra;
pub use bounds::Bounds;
pub(crate) use bulk::Bulk;
pub use color::Color;
pub use field::Field;
pub(crate) use field::{check_field, interpolate};
pub(crate) use filling::{AddedVertex, Filling};
pub use index_lists::IndexLists;
pub use mesh_n::MeshN;
pub(crate) use mesh_n::check_coordinates;
pub use mesh3::Mesh3;
pub use mesh4::{Mesh4, MeshData};
pub(crate) use mesh4::{cached, check_positions};
#[cfg(feature = "physics")]
pub(crate) use parts::Parts;
#[cfg(feature = "shot")]
pub(crate) use polygons::Polygon;
pub(crate) use polytope::Apart;
pub use polytope::{CellKind, CellKinds, ColorBy, First};
pub(crate) use rank::Rank;
pub use rows::Element;
pub use section::Volume3;
pub(crate) use tetrahedra::Tetrahedra;
pub use topology::Topology;
pub(crate) use values::ValueStats;
