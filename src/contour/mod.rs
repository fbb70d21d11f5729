//! Level sets of scalar fields on grids and on pentatopes. Each is a mesh of tetrahedra that is built once, and
//! then cut as any other.

mod cases;
mod contours;
mod gaps;
mod grid;
mod hypercubes;
mod lattice;
mod layout;
mod nodes;
mod numbers;
mod pentatopes;
mod surface;
mod threshold;

pub use contours::{Contours, CutPlane};
pub use grid::Grid4;
pub use layout::Layout;
pub use numbers::Sample;
