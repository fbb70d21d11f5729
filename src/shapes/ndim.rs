//! Polytopes of more than four dimensions, each with its Coxeter-plane view.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use crate::error::Result;
use crate::math::ndim::{CameraN, check_dimension, dot, unit_axis};
use crate::memory::ensure_room;
use crate::mesh::{MeshData, MeshN};

/// A hypercube's squares soon far outnumber its edges, so above this dimension it has edges alone.
const LAST_WITH_SQUARES: usize = 14;

/// The N-cube with corners at ±0.5: 2ᴺ vertices, N·2ᴺ⁻¹ edges and, up to 14 dimensions, its squares.
/// Bit k of a vertex's number gives its sign on axis k.
pub fn hypercube(dimension: usize) -> Result<MeshN> {
    check_dimension(dimension)?;
    // A vertex has its coordinates, half as many edges, and a stand-in in 4D.
    let bytes = 2f64.powi(dimension as i32) * (12 * dimension + 32) as f64;
    ensure_room(bytes, format_args!("hypercube:{dimension}"))?;
    let (vertices, bits) = (0..1u32 << dimension, (0..dimension).map(|axis| 1u32 << axis));
    let mut coordinates = Vec::with_capacity(vertices.len() * dimension);
    let mut data =
        MeshData { edges: Vec::with_capacity(vertices.len() * dimension / 2), ..MeshData::default() };
    for vertex in vertices {
        coordinates.extend(bits.clone().map(|bit| if vertex & bit == 0 { -0.5 } else { 0.5 }));
        let onward = bits.clone().filter(|bit| vertex & bit == 0);
        data.edges.extend(onward.clone().map(|bit| [vertex, vertex | bit]));
        if dimension <= LAST_WITH_SQUARES {
            for (a, b) in
                onward.clone().flat_map(|a| onward.clone().filter(move |&b| b > a).map(move |b| (a, b)))
            {
                data.faces.push([vertex, vertex | a, vertex | a | b, vertex | b]);
            }
        }
    }
    Ok(MeshN::new(dimension, coordinates, data)?.with_coxeter_view(CameraN::oblique(dimension)?))
}

/// The regular simplex, with its N + 1 vertices on the unit sphere, its edges and its triangles.
pub fn simplex(dimension: usize) -> Result<MeshN> {
    check_dimension(dimension)?;
    // In the Fourier basis, whose first plane is the Coxeter plane. An odd dimension ends on a lone cosine.
    let coordinate = |vertex: usize, axis: usize| {
        let (sin, cos) = (TAU * (vertex * (axis / 2 + 1)) as f64 / (dimension + 1) as f64).sin_cos();
        let wave = match axis % 2 {
            0 if axis + 1 == dimension => FRAC_1_SQRT_2 * cos,
            0 => cos,
            _ => sin,
        };
        wave * (2.0 / dimension as f64).sqrt()
    };
    let vertex = |vertex| (0..dimension).map(|axis| coordinate(vertex, axis)).collect();
    let vertices: Vec<_> = (0..=dimension).map(vertex).collect();
    triangulated(&vertices, |_| true, CameraN::along_axes(dimension)?)
}

/// The cross-polytope, with vertices at ±1 on each axis, its edges and its triangles.
pub fn orthoplex(dimension: usize) -> Result<MeshN> {
    check_dimension(dimension)?;
    let pole = |axis, sign: f64| unit_axis(axis, dimension).iter().map(|number| sign * number).collect();
    let vertices: Vec<_> = (0..dimension).flat_map(|axis| [pole(axis, 1.0), pole(axis, -1.0)]).collect();
    triangulated(&vertices, |product| product == 0.0, CameraN::oblique(dimension)?)
}

/// The polytope 4₂₁ of the roots of E₈, each of length √2: 240 vertices, 6,720 edges and 60,480 triangles.
pub fn e8() -> Result<MeshN> {
    let digits = |base: u32, number: u32| (0..8).map(move |axis| f64::from(number / base.pow(axis) % base));
    let whole = (0..3u32.pow(8)).map(|number| digits(3, number).map(|digit| digit - 1.0).collect());
    let even = (0..256u32).filter(|number| number.count_ones().is_multiple_of(2));
    let halves = even.map(|number| digits(2, number).map(|digit| digit - 0.5).collect());
    let roots: Vec<Vec<f64>> = whole.chain(halves).filter(|root: &Vec<_>| dot(root, root) == 2.0).collect();
    triangulated(&roots, |product| product == 1.0, e8_coxeter_view()?)
}

/// The product of the reflections in the simple roots has order 30, and turns one plane by 1/30 of a turn
/// and another by 11/30. The Fourier components of an orbit at those frequencies span the two planes.
fn e8_coxeter_view() -> Result<CameraN> {
    let pair = |axis: usize, sign: f64| {
        let mut root = unit_axis(axis + 1, 8);
        root[axis] = sign;
        root
    };
    let halves = vec![0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, 0.5];
    let simple: Vec<_> =
        [halves, pair(0, 1.0)].into_iter().chain((0..6).map(|axis| pair(axis, -1.0))).collect();
    let reflect = |point: Vec<f64>, root: &Vec<f64>| {
        point.iter().zip(root).map(|(number, along)| number - dot(&point, root) * along).collect()
    };
    let turn = |point: &Vec<f64>| Some(simple.iter().fold(point.clone(), reflect));
    let orbit: Vec<_> = std::iter::successors(Some(simple[0].clone()), turn).take(30).collect();
    let component = |frequency: f64, wave: fn(f64) -> f64| {
        let term = |step: usize, axis: usize| wave(TAU * frequency * step as f64 / 30.0) * orbit[step][axis];
        (0..8).map(|axis| (0..30).map(|step| term(step, axis)).sum()).collect()
    };
    let [[x, y], [z, w]] =
        [1.0, 11.0].map(|frequency| [f64::cos, f64::sin].map(|wave| component(frequency, wave)));
    CameraN::showing([x, y, z, w])
}

/// A polytope in which any three neighbours make a face. Vertices are neighbours by their dot product.
fn triangulated(vertices: &[Vec<f64>], joins: fn(f64) -> bool, coxeter_view: CameraN) -> Result<MeshN> {
    let joined = |a: u32, b: u32| joins(dot(&vertices[a as usize], &vertices[b as usize]));
    let (count, mut data) = (vertices.len() as u32, MeshData::default());
    for a in 0..count {
        for b in (a + 1..count).filter(|&b| joined(a, b)) {
            data.edges.push([a, b]);
            (b + 1..count).filter(|&c| joined(a, c) && joined(b, c)).for_each(|c| data.faces.push([a, b, c]));
        }
    }
    Ok(MeshN::new(coxeter_view.dimension(), vertices.concat(), data)?.with_coxeter_view(coxeter_view))
}
