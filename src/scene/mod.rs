//! What to draw and how: plain data that either path can render.

mod classes;
mod coloring;
mod contents;
mod doubles;
mod family;
mod frame;
mod framing;
mod instance;
mod instance_index;
mod lighting;
mod mesh_entry;
mod slots;
mod stats;
mod style;
mod summary;

pub use coloring::{Coloring, Colormap, Gradient};
pub use contents::Scene;
pub(crate) use contents::{Change, Revision};
pub(crate) use family::{Family, Shelf};
pub use frame::{Frame, Show};
pub use instance::{Instance, InstanceId, MeshId};
pub(crate) use instance::{Layer, Placed, Role};
pub use lighting::{Floor, Lamp, Light, Lighting, Material, Sight, Sphere, TraceSpec};
pub(crate) use mesh_entry::MeshEntry;
pub(crate) use stats::PrimitiveStats;
pub use style::{EdgeStyle, Glass, Raster, Style, Trail};
pub(crate) use summary::{Summary, ViewExtent};
