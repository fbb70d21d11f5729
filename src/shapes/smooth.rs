//! Curved solids, each the boundary of a 4D grid bent into shape.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DVec2, DVec4, Vec4Swizzles};

use super::shell::Shell;
use crate::error::Result;
use crate::mesh::Mesh4;

/// The unit 3-sphere as 48n³ tetrahedra, with 4n edges round a great circle.
pub fn hypersphere(n: usize) -> Result<Mesh4> {
    Shell::of_box("hypersphere", n)?.bend(|point| [even_angles(point).normalize(); 2])
}

/// The boundary of the product of unit discs in XY and ZW, as 48n³ tetrahedra with 4n edges round
/// each circle.
pub fn duocylinder(n: usize) -> Result<Mesh4> {
    Shell::of_box("duocylinder", n)?.bend(|point| {
        let vertex = DVec4::from((to_disc(point.xy()), to_disc(point.zw())));
        // Where the two walls meet there is a ridge, which has no normal.
        let [first, second] =
            [point.xy(), point.zw()].map(|square| f64::from(square.abs().max_element() == 1.0));
        [vertex, vertex * DVec4::new(first, first, second, second) * (first - second).abs()]
    })
}

/// The points at 0.5 from the unit circle in XZ, as 288n³ tetrahedra with 4n edges round the tube and
/// 8n along it.
pub fn spheritorus(n: usize) -> Result<Mesh4> {
    Shell::of_ring("spheritorus", n, 8)?.bend(|point| {
        let tube = 0.5 * even_angles(point).xyz().normalize();
        let outward = DVec2::from_angle(PI * point.w);
        [1.0 + tube.x, tube.x]
            .map(|radius| DVec4::new(radius * outward.x, tube.y, radius * outward.y, -tube.z))
    })
}

/// Close to tan(πx/4), so that equal steps along a cube's side span nearly equal angles at its centre.
fn even_angles(point: DVec4) -> DVec4 {
    point * (FRAC_PI_4 + (1.0 - FRAC_PI_4) * point * point)
}

/// Maps concentric squares to circles, keeping their points evenly spaced.
fn to_disc(point: DVec2) -> DVec2 {
    let in_quarter = |p: DVec2| p.x * DVec2::from_angle(FRAC_PI_4 * p.y / p.x);
    let swapped = |p: DVec2| DVec2::new(p.y, p.x);
    if point == DVec2::ZERO {
        point
    } else if point.x.abs() >= point.y.abs() {
        in_quarter(point)
    } else {
        swapped(in_quarter(swapped(point)))
    }
}
