//! The 4D grid.

use glam::DVec4;
use rayon::prelude::*;

use super::size::Size;
use crate::error::{Result, ensure};
use crate::mesh::Mesh4;

/// A grid of n⁴ vertices spanning ±0.5, with the 4n³(n − 1) edges between neighbours.
///
/// Along the list of vertices x changes fastest and w slowest. Edges are in the order of their first
/// vertex.
pub fn lattice(n: usize) -> Result<Mesh4> {
    ensure!(n >= 2, Invalid, "lattice:{n} is too small: a side needs at least 2 vertices");
    let side = n as f64;
    Size { vertices: side.powi(4), indices: 8.0 * side.powi(3) * (side - 1.0), ..Size::default() }
        .check(format_args!("lattice:{n}"))?;

    let n = n as u32;
    let strides = [1, n, n.pow(2), n.pow(3)];
    let steps_of = |vertex: u32| strides.map(|stride| vertex / stride % n);
    // The numerator is exact, so opposite vertices mirror each other exactly.
    let ticks: Vec<f64> = (0..n).map(|step| (f64::from(step) - (side - 1.0) / 2.0) / (side - 1.0)).collect();
    let position = |vertex| DVec4::from(steps_of(vertex).map(|step| ticks[step as usize]));
    let vertices = (0..n.pow(4)).into_par_iter().map(position).collect();

    // Every layer of constant w has the same number of edges, except that the last has fewer.
    let layer = strides[3];
    let edges_in_layer = 3 * n.pow(2) * (n - 1) + layer;
    let mut edges = vec![[0; 2]; (4 * layer * (n - 1)) as usize];
    edges.par_chunks_mut(edges_in_layer as usize).zip(0..n).for_each(|(slots, w)| {
        let mut filled = 0;
        for vertex in w * layer..(w + 1) * layer {
            for (step, stride) in steps_of(vertex).into_iter().zip(strides) {
                if step + 1 < n {
                    slots[filled] = [vertex, vertex + stride];
                    filled += 1;
                }
            }
        }
    });
    Mesh4::from_edges(vertices, edges)
}
