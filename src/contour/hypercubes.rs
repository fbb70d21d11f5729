//! Marching hypercubes. The nodes say how many vertices and tetrahedra each block has, so every thread then writes
//! straight into the finished lists.

use bytemuck::zeroed_vec;
use glam::{DMat4, DVec4, Vec4};
use rayon::prelude::*;

use super::cases::{Case, Edge, MOST_VERTICES};
use super::contours::CutPlane;
use super::gaps::Rim;
use super::lattice::{Lattice, Point, ScalarField, coordinates};
use super::nodes::{Block, Nodes};
use super::surface::{Surface, direction};
use crate::error::Result;
use crate::math::Affine4;

/// A share of the way along the edge from a point along an axis.
pub(super) type Crossing = (Point, usize, f64);

/// A field that the vertices take a value of. Each is the mean of some crossings, and is nearest to the first.
pub(super) type Carried<'a> = Box<dyn Fn(&[Crossing]) -> f64 + Sync + 'a>;

pub(super) struct Marching<'a> {
    pub lattice: &'a Lattice,
    /// From a point's coordinates to its position.
    pub placement: Affine4,
    pub field: &'a dyn ScalarField,
    pub level: f64,
    pub carried: &'a [Carried<'a>],
}

/// One block's share of a [`Surface`].
struct Part<'a> {
    vertices: &'a mut [DVec4],
    normals: &'a mut [Vec4],
    fields: Vec<&'a mut [f64]>,
    tetrahedra: &'a mut [[u32; 4]],
}

struct Vertex {
    /// In the lattice's coordinates.
    place: DVec4,
    normal: DVec4,
    /// Where its values come from.
    crossing: Crossing,
}

impl Marching<'_> {
    /// Samples from `threshold` up count as above the level.
    pub fn surface(&self, threshold: f64) -> Result<Surface> {
        let nodes = Nodes::find(self.lattice, self.field, threshold)?;
        let total =
            |count: fn(&Block) -> usize| nodes.blocks.iter().map(count).fold(0, usize::saturating_add);
        let (vertices, tetrahedra) = (total(|block| block.vertices), total(|block| block.tetrahedra));
        Surface::check_size(vertices, self.carried.len(), tetrahedra)?;
        let mut surface = Surface {
            vertices: zeroed_vec(vertices),
            normals: zeroed_vec(vertices),
            fields: self.carried.iter().map(|_| zeroed_vec(vertices)).collect(),
            tetrahedra: zeroed_vec(tetrahedra),
        };

        fn take<'a, T>(list: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            list.split_off_mut(..count).unwrap_or_default()
        }
        let mut rest = Part {
            vertices: &mut surface.vertices,
            normals: &mut surface.normals,
            fields: surface.fields.iter_mut().map(Vec::as_mut_slice).collect(),
            tetrahedra: &mut surface.tetrahedra,
        };
        let part = |block: &Block| Part {
            vertices: take(&mut rest.vertices, block.vertices),
            normals: take(&mut rest.normals, block.vertices),
            fields: rest.fields.iter_mut().map(|values| take(values, block.vertices)).collect(),
            tetrahedra: take(&mut rest.tetrahedra, block.tetrahedra),
        };
        let parts: Vec<Part> = nodes.blocks.iter().map(part).collect();
        parts.into_par_iter().zip(&nodes.blocks).for_each(|(mut part, block)| {
            self.write_vertices(block, &mut part);
            self.write_tetrahedra(&nodes, block, part.tetrahedra);
        });
        if nodes.has_gaps {
            let last = self.lattice.shape.map(|side| side - 1);
            let [from, to] = [[0; 4], last].map(|point| self.placement.transform_point(coordinates(point)).w);
            surface.overhang_gaps(self.bare_rims(&nodes), [from.min(to), from.max(to)])?;
            surface.drop_unused();
        }
        Ok(surface)
    }

    /// The triangles of each time step that have no hypercube toward the next.
    fn bare_rims(&self, nodes: &Nodes) -> Vec<Rim> {
        let matrix = self.placement.matrix;
        let (is_mirrored, is_end) = (matrix.determinant() < 0.0, matrix.w_axis.w < 0.0);
        let floors = nodes.blocks.iter().flat_map(|block| &block.floors);
        let triangles = floors.flat_map(|&(point, above)| {
            Case::floor(above).map(move |edges| edges.map(|edge| nodes.vertex(point, edge)))
        });
        triangles
            .map(|[a, b, c]| Rim::bare(if is_mirrored { [a, c, b] } else { [a, b, c] }, is_end))
            .collect()
    }

    fn write_vertices(&self, block: &Block, part: &mut Part) {
        let (normal_matrix, mut written) = (self.placement.matrix.inverse().transpose(), 0);
        let mut push = |place: DVec4, normal: DVec4, crossings: &[Crossing]| {
            part.vertices[written] = self.placement.transform_point(place);
            part.normals[written] = normal.as_vec4();
            part.fields
                .iter_mut()
                .zip(self.carried)
                .for_each(|(values, carried)| values[written] = carried(crossings));
            written += 1;
        };
        for node in &block.nodes {
            let (number, mut edges) = (block.first_point + usize::from(node.place), node.edges);
            while edges != 0 {
                let vertex = self.vertex(number, edges.trailing_zeros() as usize, &normal_matrix);
                push(vertex.place, vertex.normal, &[vertex.crossing]);
                edges &= edges - 1;
            }
            let case = Case::of(node.above);
            for around in &case.centers {
                let on_edge = |&edge: &u8| {
                    let Edge { corner, axis } = case.edges[usize::from(edge)];
                    self.vertex(
                        number + self.lattice.corners[usize::from(corner)],
                        axis.into(),
                        &normal_matrix,
                    )
                };
                let (place, normal, crossings) = center(around.iter().map(on_edge).collect());
                push(place, normal, &crossings);
            }
        }
    }

    #[inline]
    fn vertex(&self, number: usize, axis: usize, normal_matrix: &DMat4) -> Vertex {
        let point = self.lattice.point(number);
        let (share, gain) = self.field.crossing(point, axis, self.level);
        Vertex {
            place: coordinates(point) + DVec4::AXES[axis] * share,
            normal: direction(*normal_matrix * (gain / gain.abs().max_element())),
            crossing: (point, axis, share),
        }
    }

    fn write_tetrahedra(&self, nodes: &Nodes, block: &Block, out: &mut [[u32; 4]]) {
        let is_mirrored = self.placement.matrix.determinant() < 0.0;
        let (mut out, mut numbers) = (out.iter_mut(), [0; MOST_VERTICES]);
        for &node in &block.nodes {
            let (point, case) = (block.first_point + usize::from(node.place), Case::of(node.above));
            for (number, &edge) in numbers.iter_mut().zip(&case.edges) {
                *number = nodes.vertex(point, edge);
            }
            for center in 0..case.centers.len() {
                numbers[case.edges.len() + center] =
                    block.vertex(node) + node.edges.count_ones() + center as u32;
            }
            for (corners, slot) in case.tetrahedra.iter().zip(&mut out) {
                let [a, b, c, d] = corners.map(|corner| numbers[usize::from(corner) % MOST_VERTICES]);
                *slot = if is_mirrored { [a, b, d, c] } else { [a, b, c, d] };
            }
        }
    }
}

/// The place and the normal in the middle of some vertices, and their crossings with the nearest first.
fn center(mut around: Vec<Vertex>) -> (DVec4, DVec4, Vec<Crossing>) {
    let place = around.iter().map(|vertex| vertex.place).sum::<DVec4>() / around.len() as f64;
    let distance = |which: &usize| around[*which].place.distance_squared(place);
    let nearest = (0..around.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
    let normal =
        around.iter().map(|vertex| vertex.normal).sum::<DVec4>().normalize_or(around[nearest].normal);
    around.swap(0, nearest);
    (place, normal, around.iter().map(|vertex| vertex.crossing).collect())
}

/// The height of a lattice's points above a plane. It cannot pinch, so its vertices may lie on the samples.
pub(super) struct Height {
    gain: DVec4,
    at_origin: f64,
    rounding: f64,
}

impl Height {
    pub fn new(plane: CutPlane, lattice: &Lattice, placement: Affine4) -> Self {
        Self {
            gain: placement.matrix.transpose() * plane.normal,
            at_origin: plane.normal.dot(placement.offset) - plane.offset,
            rounding: plane.rounding(lattice.reach(placement)),
        }
    }

    #[inline]
    fn at(&self, place: DVec4) -> f64 {
        let height = self.gain.dot(place) + self.at_origin;
        if height.abs() <= self.rounding { 0.0 } else { height }
    }
}

impl ScalarField for Height {
    fn read(&self, lattice: &Lattice, first: usize, out: &mut [f64]) {
        let axis = lattice.order[0];
        lattice.fill_runs(first, lattice.shape[axis], out, |point, run| {
            let (start, step) = (coordinates(point), DVec4::AXES[axis]);
            run.iter_mut().zip(0..).for_each(|(height, k)| *height = self.at(start + step * f64::from(k)));
        });
    }

    fn crossing(&self, point: Point, axis: usize, _level: f64) -> (f64, DVec4) {
        let [from, to] = [DVec4::ZERO, DVec4::AXES[axis]].map(|step| self.at(coordinates(point) + step));
        (from / (from - to), self.gain)
    }
}
