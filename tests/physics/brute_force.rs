//! The signed distance between two hulls, from every pair of simplices that their points span.

use hyperslice::glam::{DMat4, DVec4};

/// The gap, or the negative of the depth.
pub fn signed_distance(a: &[DVec4], b: &[DVec4]) -> f64 {
    let (mut gap, mut widest) = (f64::INFINITY, f64::NEG_INFINITY);
    let of_b = subsets(b);
    for own in subsets(a) {
        for other in of_b.iter().filter(|other| own.len() + other.len() <= 5) {
            // Unused columns stay zero.
            let mut edges = DMat4::ZERO;
            let sides = own[1..].iter().map(|&p| own[0] - p).chain(other[1..].iter().map(|&p| p - other[0]));
            sides.enumerate().for_each(|(column, edge)| *edges.col_mut(column) = edge);
            gap = gap.min(between_interiors(edges, other[0] - own[0], [own.len() - 1, other.len() - 1]));
            if own.len() + other.len() == 5 {
                let normal = DVec4::AXES.map(|w_axis| DMat4 { w_axis, ..edges }.determinant());
                if let Some(normal) = DVec4::from_array(normal).try_normalize() {
                    widest = widest.max(gap_along(normal, a, b)).max(gap_along(-normal, a, b));
                }
            }
        }
    }
    if widest > 0.0 { gap } else { widest }
}

/// How far all of `b` lies beyond all of `a`.
pub fn gap_along(normal: DVec4, a: &[DVec4], b: &[DVec4]) -> f64 {
    let least =
        |points: &[DVec4], way: DVec4| points.iter().map(|p| p.dot(way)).fold(f64::INFINITY, f64::min);
    least(b, normal) + least(a, -normal)
}

/// By the normal equations; infinite if the nearest points of the two flats are outside the simplices.
fn between_interiors(edges: DMat4, offset: DVec4, [first, second]: [usize; 2]) -> f64 {
    let mut gram = edges.transpose() * edges;
    (first + second..4).for_each(|unused| gram.col_mut(unused)[unused] = 1.0);
    if gram.determinant() <= 1e-13 * gram.diagonal().element_product() {
        return f64::INFINITY;
    }
    let shares = gram.inverse() * -(edges.transpose() * offset);
    let sum = |range: std::ops::Range<usize>| range.map(|k| shares[k]).sum::<f64>();
    let is_inside = shares.min_element() >= -1e-12 && sum(0..first).max(sum(first..4)) <= 1.0 + 1e-12;
    if is_inside { (offset + edges * shares).length() } else { f64::INFINITY }
}

/// Those of one to four points.
fn subsets(points: &[DVec4]) -> Vec<Vec<DVec4>> {
    let masks = (1u32..1 << points.len()).filter(|mask| mask.count_ones() <= 4);
    masks.map(|mask| (0..points.len()).filter(|k| mask >> k & 1 == 1).map(|k| points[k]).collect()).collect()
}
