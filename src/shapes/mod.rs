//! Generated meshes.
//!
//! ```
//! let lattice = hyperslice::shapes::parse("lattice:3").expect("the name is a shape's")?;
//! assert_eq!(lattice.vertices().len(), 81);
//! # Ok::<(), hyperslice::Error>(())
//! ```

mod hopf;
mod lattice;
mod names;
mod size;
mod tesseract;

pub use hopf::hopf;
pub use lattice::lattice;
pub use names::{CATALOG, Entry, parse};
pub use size::MAX_BYTES;
pub use tesseract::tesseract;
