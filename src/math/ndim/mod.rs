//! Poses and cameras above four dimensions. Vectors are slices, and axes are numbered from 0.

mod camera;
mod descent;
mod transform;
mod vector;

pub use camera::CameraN;
pub use descent::Descent;
pub(crate) use descent::{ProjectionN, Region};
pub use transform::{TransformN, Turn};
pub(crate) use vector::{distance, dot, orthonormal, unit_axis};

use super::MAX_COORDINATE;
use crate::error::{Result, ensure};

/// The most coordinates that a vertex may have.
pub const MAX_DIMENSION: usize = 24;

pub(crate) fn check_dimension(dimension: usize) -> Result<()> {
    ensure!(dimension >= 4, Invalid, "{dimension} dimensions are too few; there may be 4 to {MAX_DIMENSION}");
    ensure!(
        dimension <= MAX_DIMENSION,
        TooLarge,
        "{dimension} dimensions are too many; the limit is {MAX_DIMENSION}"
    );
    Ok(())
}

fn check_vector(name: &str, vector: &[f64], dimension: usize) -> Result<()> {
    let given = vector.len();
    ensure!(given == dimension, Invalid, "{name} has {given} numbers, but there are {dimension} dimensions");
    ensure!(
        vector.iter().all(|number| number.abs() <= MAX_COORDINATE),
        Invalid,
        "{name} {vector:?} must be finite and within ±{MAX_COORDINATE:e}"
    );
    Ok(())
}
