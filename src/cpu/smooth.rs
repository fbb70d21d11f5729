//! The twin of `cut.wgsl` for the tetrahedra of a smooth mesh. Those round an edge share its point, its normal and its
//! colour, so each cut edge of a cluster is worked out once, eight at a time.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat4, Vec3, Vec4};

use super::lanes::Eight;
use super::normals::{color_of_normal, to_bytes};
use super::pose::Pose;
use crate::accel::PackedNormal;
use crate::accel::clusters::{CLUSTER_PRIMITIVES, Cluster};
use crate::math::cross;
use crate::mesh::Color;
use crate::plan::{NO_VALUE, SectionVertex, ViewUniforms};

const MOST_EDGES: usize = 4 * CLUSTER_PRIMITIVES;
const HASHES: usize = 1 << 11;

/// The numbers of the corners above and below, for each side of a tetrahedron that is cut, in order round its polygon.
/// A triangle repeats its last.
pub(super) type Polygon = [[u8; 2]; 4];

/// The section of one cluster after another.
pub(super) struct SmoothSection {
    /// Where an edge with some hash was last put. It may be from another cluster, so the ends are compared.
    recent: [u8; HASHES],
    /// The vertices above and below.
    edges: [[u8; 2]; MOST_EDGES],
    /// A tetrahedron that has each edge.
    owners: [u8; MOST_EDGES],
    points: [SectionVertex; MOST_EDGES],
}

impl SmoothSection {
    pub fn new() -> Self {
        let (recent, edges, owners, points) =
            ([0; HASHES], [[0; 2]; MOST_EDGES], [0; MOST_EDGES], bytemuck::Zeroable::zeroed());
        Self { recent, edges, owners, points }
    }

    /// Appends the triangles of some of a cluster's tetrahedra.
    #[inline(always)]
    pub fn cut<S: Simd>(
        &mut self,
        simd: S,
        (view, pose): (&ViewUniforms, &Pose),
        (cluster, normals): (Cluster, &[PackedNormal]),
        tetrahedra: impl Iterator<Item = (usize, Polygon)>,
        out: &mut Vec<SectionVertex>,
    ) {
        // A vertex with no normal takes that of each tetrahedron in turn, and then nothing is shared.
        let is_smooth = !normals.iter().fold(false, |any, &normal| any | (normal == PackedNormal::default()));
        let (mut polygons, mut polygon_count, mut count) = ([(0, [0; 4]); CLUSTER_PRIMITIVES], 0, 0);
        for (tetrahedron, polygon) in tetrahedra {
            let (corners, mut places) = (u32::from_le_bytes(cluster.corners()[tetrahedron]), [0; 4]);
            for (place, ends) in places.iter_mut().zip(polygon) {
                let edge = [(corners >> (8 * ends[0])) as u8, (corners >> (8 * ends[1])) as u8];
                let recent = &mut self.recent[(usize::from(edge[0]) * 45 + usize::from(edge[1])) % HASHES];
                let is_known = (usize::from(*recent) < count)
                    & (self.edges[usize::from(*recent)] == edge)
                    & (is_smooth | (usize::from(self.owners[usize::from(*recent)]) == tetrahedron));
                *recent = std::hint::select_unpredictable(is_known, *recent, count as u8);
                (*place, self.edges[count % MOST_EDGES], self.owners[count % MOST_EDGES]) =
                    (*recent, edge, tetrahedron as u8);
                count += usize::from(!is_known);
            }
            polygons[polygon_count % CLUSTER_PRIMITIVES] = (tetrahedron as u8, places);
            polygon_count += 1;
        }
        for first in (0..count).step_by(8) {
            self.find_points(simd, (view, pose), (cluster, normals), first..count.min(first + 8), is_smooth);
        }

        let (sources, has_own_color) = (cluster.sources(), pose.tint.0[3] == 0 && cluster.values().is_none());
        for &(tetrahedron, [a, b, c, d]) in &polygons[..polygon_count] {
            let first = out.len();
            // Writing both triangles and dropping one costs less than asking how many there are.
            out.extend([a, b, c, a, c, d].iter().map(|&place| self.points[usize::from(place)]));
            let (source, color) = (sources[usize::from(tetrahedron)], cluster.color(tetrahedron.into()));
            out[first..first + 6].iter_mut().for_each(|vertex| vertex.source = source);
            if has_own_color && color.0[3] != 0 {
                out[first..].iter_mut().for_each(|vertex| vertex.color = color);
            }
            out.truncate(first + 3 + 3 * usize::from(c != d));
        }
    }

    /// For up to eight edges. Each end has a weight of its own, as in `crossing`.
    #[inline(always)]
    fn find_points<S: Simd>(
        &mut self,
        simd: S,
        (view, pose): (&ViewUniforms, &Pose),
        (cluster, normals): (Cluster, &[PackedNormal]),
        places: std::ops::Range<usize>,
        is_smooth: bool,
    ) {
        let (mut positions, mut facings) = ([[Vec4::ZERO; 8]; 2], [[Vec4::ZERO; 8]; 2]);
        let of_vertex = cluster.positions();
        for (lane, place) in (0..8).zip(places.clone()) {
            for (end, vertex) in self.edges[place].into_iter().enumerate() {
                positions[end][lane] = of_vertex[usize::from(vertex)];
                facings[end][lane] = normals[usize::from(vertex)].unpack();
                if !is_smooth && facings[end][lane] == Vec4::ZERO {
                    facings[end][lane] = flat_normal(pose, cluster, self.owners[place]);
                }
            }
        }
        let (rows, offset) = (pose.matrix.transpose(), pose.offset - Vec4::W * view.at);
        let (above, gap_above) = to_view(Eight::load(simd, &positions[0]), &rows, offset, pose.band);
        let (below, gap_below) = to_view(Eight::load(simd, &positions[1]), &rows, offset, pose.band);
        let gap_above = (gap_above + gap_below).simd_eq(0.0).select(f32x8::splat(simd, 1.0), gap_above);
        let weights = [gap_below / (gap_above + gap_below), gap_above / (gap_above + gap_below)];

        let Eight([x, y, z, _]) = blend([above, below], weights);
        let in_bulk = blend([Eight::load(simd, &facings[0]), Eight::load(simd, &facings[1])], weights);
        let normals = to_bytes(in_bulk.dots(&pose.normal_from_bulk.transpose()))
            | i32::from(SectionVertex::SMOOTH) << 24;
        let colors = match pose.tint.0[3] == 0 && cluster.values().is_none() {
            true => color_of_normal(in_bulk).to_colors().to_array(),
            false => [if pose.tint.0[3] == 0 { 0 } else { pose.tint.to_bits() }; 8],
        };
        let (x, y, z, normals) = (x.to_array(), y.to_array(), z.to_array(), normals.to_array());
        for (lane, point) in self.points[places.start..][..8].iter_mut().enumerate() {
            *point = SectionVertex {
                position: Vec3::new(x[lane], y[lane], z[lane]),
                value: NO_VALUE,
                normal: normals[lane].to_le_bytes().map(u8::cast_signed),
                color: Color(colors[lane].to_le_bytes()),
                instance: pose.instance,
                source: 0,
            };
        }
        if let values @ Some(_) = cluster.values() {
            for ((place, of_above), of_below) in places.zip(weights[0].to_array()).zip(weights[1].to_array())
            {
                let [above, below] = self.edges[place].map(|vertex| pose.value_of(view, values, vertex));
                self.points[place].value = match view.colors.discrete != 0 {
                    true => std::hint::select_unpredictable(of_above > of_below, above, below),
                    false => (above * of_above + below * of_below).clamp(above.min(below), above.max(below)),
                };
            }
        }
    }
}

/// Also gives how far each is from the hyperplane, which is zero for a tie.
#[inline(always)]
fn to_view<S: Simd>(positions: Eight<S>, rows: &Mat4, offset: Vec4, band: f32) -> (Eight<S>, f32x8<S>) {
    let Eight([x, y, z, w]) = positions.dots(rows);
    let gap = (w + offset.w).abs();
    (
        Eight([x + offset.x, y + offset.y, z + offset.z, w]),
        gap.simd_le(band).select(f32x8::splat(w.simd, 0.0), gap),
    )
}

#[inline(always)]
fn blend<S: Simd>([a, b]: [Eight<S>; 2], [of_a, of_b]: [f32x8<S>; 2]) -> Eight<S> {
    let (Eight(a), Eight(b)) = (a.scaled(of_a), b.scaled(of_b));
    Eight([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]])
}

/// A tetrahedron's outward normal in bulk space.
#[cold]
fn flat_normal(pose: &Pose, cluster: Cluster, tetrahedron: u8) -> Vec4 {
    let in_bulk = |vertex: u8| (cluster.positions()[usize::from(vertex)] / pose.semi_axes).as_dvec4();
    let [a, b, c, d] = cluster.corners()[usize::from(tetrahedron)].map(in_bulk);
    cross(b - a, c - a, d - a).normalize_or_zero().as_vec4()
}
