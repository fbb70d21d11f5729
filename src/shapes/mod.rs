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
mod ndim;
mod product;
mod shell;
mod size;
mod smooth;
mod tesseract;
mod wythoff;

pub use hopf::hopf;
pub use lattice::lattice;
pub use names::{parse, parse_n, usages};
pub use ndim::{e8, hypercube, orthoplex, simplex};
pub use product::{clifford_torus, duoprism};
pub use smooth::{duocylinder, hypersphere, spheritorus};
pub use tesseract::tesseract;
pub use wythoff::wythoff;
