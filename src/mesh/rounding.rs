//! What coordinates seem to have been rounded to when they were written.

use glam::DVec4;
use rayon::prelude::*;

/// Whether a number has no more decimals than these, but for the rounding of an f64.
pub(super) fn has_decimals(coordinate: f64, decimals: i32) -> bool {
    let steps = coordinate * 10f64.powi(decimals);
    (steps - steps.round()).abs() <= 1e-6
}

/// The fewest decimals, up to six, that write every coordinate.
pub(super) fn decimals_of(vertices: &[DVec4]) -> Option<i32> {
    let coordinates: &[f64] = bytemuck::cast_slice(vertices);
    (0..=6).find(|&decimals| coordinates.par_iter().all(|&it| has_decimals(it, decimals)))
}

/// Whether every coordinate is an f32.
pub(super) fn is_single(vertices: &[DVec4]) -> bool {
    vertices.par_iter().all(|&vertex| vertex.as_vec4().as_dvec4() == vertex)
}
