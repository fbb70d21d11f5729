//! Level sets of the values on a mesh of pentatopes.
//!
//! The field is linear in each, so its level set there is a tetrahedron or a prism, with a vertex on each edge from
//! below to above.

use glam::DVec4;
use rayon::prelude::*;

use super::contours::{Contour, Contours};
use super::surface::{Surface, bounded, direction, share_of};
use crate::error::{Result, ensure};
use crate::math::cross;
use crate::mesh::corners::{distinct, packed, sorted, staircase};
use crate::mesh::{Field, Mesh4, MeshData, interpolate};

impl Mesh4 {
    /// The level sets of the values on the mesh's pentatopes, and the plane through them, as one mesh of tetrahedra.
    /// Pentatopes with a corner that has no data are left out of a level set.
    ///
    /// The first of the further [fields](MeshData::fields) becomes its values, and the rest are carried. Without one
    /// it has the mesh's own values, unless there is just one level.
    pub fn contour(&self, contours: &Contours) -> Result<Self> {
        self.contour_data(contours).and_then(|(data, _)| Self::new(data))
    }

    /// Also returns the contours that are empty.
    pub(crate) fn contour_data(&self, contours: &Contours) -> Result<(MeshData, Contours)> {
        let data = self.data();
        ensure!(!data.pentatopes.is_empty(), Invalid, "only a grid or a mesh of pentatopes has level sets");
        let has_quantity = !data.values.is_empty() && data.classes.is_empty();
        ensure!(
            contours.levels.is_empty() || has_quantity,
            Invalid,
            "a level set needs a number at each vertex"
        );

        let shows_own = data.fields.is_empty() && contours.shows_field() && !data.values.is_empty();
        let mut carried: Vec<_> =
            data.fields.iter().map(|field| (&field.values[..], &field.classes)).collect();
        carried.extend(shows_own.then_some((&data.values[..], &data.classes)));
        let (surface, empty) = contours.build(|contour| match contour {
            Contour::Level { level, threshold } => {
                let mut surface =
                    march(data, &data.values, threshold, |ends| share_of(level, ends), &carried)?;
                surface.fields.iter_mut().filter(|_| shows_own).for_each(|values| values.fill(level));
                if data.values.iter().any(|value| value.is_nan()) {
                    surface.overhang_gaps(Vec::new(), [self.bounds().min.w, self.bounds().max.w])?;
                }
                Ok(surface)
            }
            Contour::Plane { plane, threshold } => {
                let height = |vertex: &DVec4| match plane.normal.dot(*vertex) - plane.offset {
                    height if height.abs() <= plane.rounding(vertex.abs()) => 0.0,
                    height => height,
                };
                let heights: Vec<f64> = data.vertices.par_iter().map(height).collect();
                let mut surface =
                    march(data, &heights, threshold, |[from, to]| from / (from - to), &carried)?;
                surface.weld();
                Ok(surface)
            }
        })?;

        let (mut mesh, values) = surface.into_data();
        let mut values = values.into_iter();
        if let Some((first, (_, classes))) = values.next().zip(carried.first()) {
            (mesh.values, mesh.classes) = (first, classes.to_vec());
        }
        let field = |(values, own): (_, &Field)| Field {
            name: own.name.clone(),
            values,
            classes: own.classes.clone(),
        };
        mesh.fields = values.zip(data.fields.iter().skip(1)).map(field).collect();
        Ok((mesh, empty))
    }
}

/// `share` tells from the values at the ends of an edge where on it the level is.
fn march(
    data: &MeshData,
    values: &[f64],
    threshold: f64,
    share: impl Fn([f64; 2]) -> f64 + Sync,
    carried: &[(&[f64], &Vec<String>)],
) -> Result<Surface> {
    let is_above = |vertex: u32| values[vertex as usize] >= threshold;
    let has_data = |corners: &&[u32; 5]| corners.iter().all(|&corner| !values[corner as usize].is_nan());
    let is_cut = |corners: &&[u32; 5]| corners.iter().any(|&corner| is_above(corner) != is_above(corners[0]));
    let cut: Vec<&[u32; 5]> = data.pentatopes.par_iter().filter(is_cut).filter(has_data).collect();
    Surface::check_size(cut.len(), carried.len(), 3 * cut.len())?;
    let pieces = |corners: &[u32; 5]| staircase(*corners, is_above).into_iter().flatten();
    let edges = distinct(cut.par_iter().map(|corners| pieces(corners).flatten()));

    // Each vertex has a run of the edges that start at it.
    let mut starts = vec![0; data.vertices.len() + 1];
    edges.iter().for_each(|&[from, _]| starts[from as usize + 1] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let number = |edge: [u32; 2]| {
        let (edge, [from, _]) = (packed(&sorted(edge)), sorted(edge).map(|end| end as usize));
        (starts[from] + edges[starts[from]..starts[from + 1]].partition_point(|other| packed(other) < edge))
            as u32
    };
    let position = |vertex: u32| data.vertices[vertex as usize];
    let facing_up = |piece: [[u32; 2]; 4]| {
        // The middles of the edges turn as the vertices do, and never coincide.
        let [a, b, c, d] = piece.map(|[from, to]| {
            position(from) - position(piece[0][0]) + (position(to) - position(piece[0][0]))
        });
        let [from, to] = piece[0];
        let is_toward_end = cross(b - a, c - a, d - a).dot(position(to) - position(from)) > 0.0;
        let [a, b, c, d] = piece.map(number);
        if is_toward_end == is_above(to) { [a, b, c, d] } else { [a, b, d, c] }
    };

    let mut is_end = vec![false; data.vertices.len()];
    edges.as_flattened().iter().for_each(|&end| is_end[end as usize] = true);
    let is_near = |corners: &&[u32; 5]| corners.iter().any(|&corner| is_end[corner as usize]);
    let near: Vec<_> = data.pentatopes.par_iter().filter(is_near).filter(has_data).collect();
    let gradients = gradients(&data.vertices, values, &near);

    let ends = |values: &[f64], edge: &[u32; 2]| edge.map(|end| values[end as usize]);
    let crossings = || edges.par_iter().map(|edge| (edge, share(ends(values, edge))));
    let normal = |(&edge, share): (&[u32; 2], f64)| {
        let [from, to] = edge.map(|end| gradients[end as usize]);
        let uphill = (position(edge[1]) - position(edge[0])) * if is_above(edge[1]) { 1.0 } else { -1.0 };
        let mean = from.lerp(to, share);
        let mean = if mean.is_finite() { mean } else { DVec4::ZERO };
        // Across a feature that is one element thick, the mean is zero or points the wrong way, and along a tangent it
        // may by a little. It then takes the edge's own slope.
        let [first, last] = ends(values, &edge).map(bounded);
        let lack = if mean.dot(uphill) > 0.0 { 0.0 } else { (last - first).abs() - mean.dot(uphill) };
        direction(mean + uphill * (lack / uphill.length_squared())).as_vec4()
    };
    let place = |(&[from, to], share): (&[u32; 2], f64)| {
        if share == 1.0 { position(to) } else { position(from) + (position(to) - position(from)) * share }
    };
    let carry = |&(values, classes): &(&[f64], &Vec<String>)| {
        crossings().map(|(edge, share)| interpolate(ends(values, edge), share, !classes.is_empty())).collect()
    };
    Ok(Surface {
        vertices: crossings().map(place).collect(),
        normals: crossings().map(normal).collect(),
        fields: carried.iter().map(carry).collect(),
        tetrahedra: cut.par_iter().flat_map_iter(|corners| pieces(corners).map(facing_up)).collect(),
    })
}

/// At each vertex, the mean of the gradients in the given pentatopes that have it, weighted by their volumes.
fn gradients(vertices: &[DVec4], values: &[f64], pentatopes: &[&[u32; 5]]) -> Vec<DVec4> {
    let weighted = |&&[first, a, b, c, d]: &&[u32; 5]| {
        let value = |corner: u32| bounded(values[corner as usize]);
        let [p, q, r, s] = [a, b, c, d].map(|corner| value(corner) - value(first));
        let [a, b, c, d] = [a, b, c, d].map(|corner| vertices[corner as usize] - vertices[first as usize]);
        let volume = cross(a, b, c).dot(d);
        let sum = cross(a, b, c) * s - cross(a, b, d) * r + cross(a, c, d) * q - cross(b, c, d) * p;
        (sum * volume.signum(), volume.abs())
    };
    let mut sums = vec![(DVec4::ZERO, 0.0); vertices.len()];
    for run in pentatopes.chunks(1 << 16) {
        for (corners, (gradient, volume)) in run.iter().zip(run.par_iter().map(weighted).collect::<Vec<_>>())
        {
            for &corner in *corners {
                let sum = &mut sums[corner as usize];
                *sum = (sum.0 + gradient, sum.1 + volume);
            }
        }
    }
    sums.into_iter().map(|(gradient, volume)| gradient / volume).collect()
}
