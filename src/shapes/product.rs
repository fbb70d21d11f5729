//! Products of two polygons, one in the XY plane and one in ZW.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use glam::{DVec2, DVec4};

use super::size::Size;
use crate::error::{Result, ensure};
use crate::mesh::{Mesh4, MeshData};

/// The product of a regular `p`-gon in XY and a regular `q`-gon in ZW, with unit edges.
pub fn duoprism(p: usize, q: usize) -> Result<Mesh4> {
    let name = format_args!("duoprism:{p},{q}");
    ensure!(p >= 3 && q >= 3, Invalid, "{name} is too small: a polygon needs at least 3 sides");
    let squares = p as f64 * q as f64;
    Size { vertices: squares, lists: squares, indices: 8.0 * squares }.check(name)?;

    let (p, q) = (p as u32, q as u32);
    let with_unit_edge = |sides| polygon(sides, 0.5 / (PI / f64::from(sides)).sin());
    let mut data = torus(&with_unit_edge(p), &with_unit_edge(q));
    // A square has the number of its first vertex, so one ring of numbers serves for both.
    let p_ring = |j: u32| (0..p).map(move |i| i * q + j);
    let q_ring = |i: u32| (0..q).map(move |j| i * q + j);
    let (p_gons, q_gons) = (p * q, p * q + q);
    for j in 0..q {
        data.faces.push(p_ring(j));
        data.cells.push(p_ring(j).chain([p_gons + j, p_gons + (j + 1) % q]));
    }
    for i in 0..p {
        data.faces.push(q_ring(i));
        data.cells.push(q_ring(i).chain([q_gons + i, q_gons + (i + 1) % p]));
    }
    Mesh4::new(data)
}

/// The flat torus that halves the unit 3-sphere, as n × n squares. It is a surface, with no cells.
pub fn clifford_torus(n: usize) -> Result<Mesh4> {
    let name = format_args!("clifford-torus:{n}");
    ensure!(n >= 3, Invalid, "{name} is too small: a circle needs at least 3 segments");
    let squares = (n as f64).powi(2);
    Size { vertices: squares, lists: squares, indices: 4.0 * squares }.check(name)?;
    let circle = polygon(n as u32, FRAC_1_SQRT_2);
    Mesh4::new(torus(&circle, &circle))
}

/// A regular polygon with one side square to its second axis, on the positive half.
fn polygon(sides: u32, radius: f64) -> Vec<DVec2> {
    let corner = |k| radius * DVec2::from_angle(PI * f64::from(2 * k + 1) / f64::from(sides)).perp();
    (0..sides).map(corner).collect()
}

/// Every pair of corners as a vertex, and every pair of sides as a square.
fn torus(xy: &[DVec2], zw: &[DVec2]) -> MeshData {
    let (p, q) = (xy.len() as u32, zw.len() as u32);
    let position = |vertex: u32| DVec4::from((xy[(vertex / q) as usize], zw[(vertex % q) as usize]));
    let square = |vertex: u32| {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| (vertex / q + i) % p * q + (vertex + j) % q)
    };
    MeshData {
        vertices: (0..p * q).map(position).collect(),
        faces: (0..p * q).map(square).collect(),
        ..MeshData::default()
    }
}
