//! Fibres of the Hopf map.
//!
//! A point of the 3-sphere is a pair of complex numbers, here x + iz and y + iw, and its fibre is the
//! great circle traced by turning both at the same rate. The fibres over one circle of latitude of
//! the base sphere fill a torus, which a perspective view from +W shows lying round the Y axis.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DVec2, DVec4};
use rayon::prelude::*;

use super::size::Size;
use crate::error::{Result, ensure};
use crate::mesh::Mesh4;

/// More nested tori than this blur into fog.
const MOST_TORI: usize = 3;
/// The share of each torus that is drawn. The gap shows the tori inside it.
const SWEEP: f64 = 0.75;

/// Linked great circles of the unit 3-sphere, on up to three nested tori. Each has `edges_each` edges.
pub fn hopf(fibres: usize, edges_each: usize) -> Result<Mesh4> {
    let name = format_args!("hopf:{fibres},{edges_each}");
    ensure!(fibres >= 1 && edges_each >= 3, Invalid, "{name} is too small: it needs a fibre of 3 edges");
    let count = fibres as f64 * edges_each as f64;
    Size { vertices: count, indices: 2.0 * count, ..Size::default() }.check(name)?;

    let starts: Vec<_> = (0..fibres).into_par_iter().map(|fibre| start_of(fibre, fibres)).collect();
    let turn = |step| DVec2::from_angle(TAU * step as f64 / edges_each as f64);
    let turns: Vec<_> = (0..edges_each).into_par_iter().map(turn).collect();
    let (count, each) = (count as u32, edges_each as u32);
    let position = |vertex: u32| {
        let [xz, yw] = starts[(vertex / each) as usize].map(|z| z.rotate(turns[(vertex % each) as usize]));
        DVec4::new(xz.x, yw.x, xz.y, yw.y)
    };
    let edge = |from: u32| [from, if (from + 1).is_multiple_of(each) { from + 1 - each } else { from + 1 }];
    Mesh4::from_edges(
        (0..count).into_par_iter().map(position).collect(),
        (0..count).into_par_iter().map(edge).collect(),
    )
}

/// A point of the fibre, as its two complex numbers.
fn start_of(fibre: usize, fibres: usize) -> [DVec2; 2] {
    let tori = (fibres.isqrt() / 3).clamp(1, MOST_TORI);
    let along = (fibre as f64 + 0.5) * tori as f64 / fibres as f64;
    // Past the torus that halves the sphere, a perspective view shows columns rather than rings.
    let radii = DVec2::from_angle(FRAC_PI_4 * (along.floor() + 1.0) / tori as f64);
    [radii.x * DVec2::from_angle(TAU * SWEEP * along.fract()), radii.y * DVec2::X]
}
