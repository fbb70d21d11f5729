//! How flat is flat: the error in the input, read from the hull itself.
//!
//! Two neighbouring facets have five corners, and the least width of those five points says how far
//! they are from one hyperplane. For a polytope the widths fall into two groups with a wide gap between
//! them: rounding inside its cells, and real bends. Points on a curved surface leave no gap, and are
//! then taken as exact. No fixed tolerance serves both, since a fine sphere bends by less than six
//! digits can show.

use rayon::prelude::*;

use super::grid::{Grid, REACH};
use super::quickhull::Facet;
use crate::math::cross;

/// A gap spans at least this ratio.
const LEAST_GAP: f64 = 8.0;
/// With k widths below it, a gap of ratio r arises by chance once in rᵏ hulls.
const LEAST_ODDS: f64 = 1e5;
/// A cell's hyperplane is itself uncertain, so the tolerance is up to this many times the error.
const MARGIN: f64 = 16.0;

/// The distance within which a point counts as lying in a cell's hyperplane.
pub(super) fn tolerance(grid: &Grid, facets: &[Facet]) -> f64 {
    let widths_at = |(number, facet): (usize, &Facet)| {
        let facet = *facet;
        let later = facet.neighbors.into_iter().filter(move |&neighbor| neighbor as usize > number);
        later.filter_map(move |neighbor| width(grid, &facet, &facets[neighbor as usize]))
    };
    let mut widths: Vec<f64> = facets
        .par_iter()
        .enumerate()
        .flat_map_iter(widths_at)
        .filter(|&width| width > grid.least_error)
        .collect();
    widths.extend([grid.least_error, REACH]);
    widths.par_sort_unstable_by(f64::total_cmp);

    let is_gap = |&(below, pair): &(usize, &[f64])| {
        let ratio = pair[1] / pair[0];
        pair[0] <= grid.most_error && ratio >= LEAST_GAP && ratio.powf(below as f64) >= LEAST_ODDS
    };
    let gap = widths.windows(2).enumerate().rfind(is_gap).map_or(&widths[..2], |(_, pair)| pair);
    (gap[0] * gap[1]).sqrt().min(MARGIN * gap[0])
}

/// The height of one of the five corners above the largest tetrahedron that the others form. `None` if
/// some are far more remote than others, since slight bends toward an outlier say nothing about rounding.
fn width(grid: &Grid, facet: &Facet, neighbor: &Facet) -> Option<f64> {
    let apex = neighbor.corners.into_iter().find(|corner| !facet.corners.contains(corner));
    let apex = apex.expect("neighbouring facets differ in one corner");
    let [a, b, c, d] = facet.corners;
    let (five, triangles) = ([a, b, c, d, apex], [[a, b, c], [a, b, d], [a, c, d], [b, c, d]]);
    let remoteness = grid.remoteness(five[grid.anchor(&five)]);
    if five.iter().any(|&corner| grid.remoteness(corner) > LEAST_GAP * remoteness) {
        return None;
    }
    let others = triangles.map(|[a, b, c]| {
        let arm = |corner| grid.point(corner) - grid.point(apex);
        if grid.any_outlier(&five) { grid.normal([apex, a, b, c]) } else { cross(arm(a), arm(b), arm(c)) }
    });
    let own = grid.normal(facet.corners).length_squared();
    let largest = others.iter().map(|normal| normal.length_squared()).fold(own, f64::max);
    Some(facet.height_of(grid.point(apex)).abs() * (own / largest).sqrt() / remoteness)
}
