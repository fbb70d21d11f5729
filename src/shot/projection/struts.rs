//! A closed ball for each vertex and a closed tube for each edge.
//!
//! A tube ends inside its balls, so the solids overlap and a slicer or a boolean union makes one body of them.
//! Programs weld vertices by position, and edges often coincide in a projection. So each solid is twisted by an
//! angle of its own, and no two have a vertex in common.

use std::f64::consts::{GOLDEN_RATIO, TAU};

use glam::{DQuat, DVec3, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::wire::Wire;
use crate::cpu::clip::Corner;
use crate::error::Result;
use crate::math::polygon::sides;
use crate::memory::ensure_room;
use crate::mesh::{Color, Mesh3};
use crate::plan::shading::WIRE_RADIUS;

/// For up to so many solids: the even number of a tube's sides, and how often the faces of a ball's icosahedron are split.
const DETAIL: [(usize, u32, u32); 3] = [(2_500, 16, 2), (12_000, 10, 1), (usize::MAX, 6, 0)];
/// A ball's radius over its tubes'. Even a plain icosahedron then holds their ends.
const BALL: f64 = 1.3;
/// A tube stops up to this share of its radius short of a ball's centre.
const MOST_INSET: f64 = 0.2;
/// A piece shorter than this share of its radius has no direction worth following.
const LEAST_LENGTH: f64 = 1e-3;
/// About what a vertex takes, with its faces, on its way to a file.
const VERTEX_BYTES: f64 = 250.0;

/// `colors` are those of the nodes, and `radius` is that of a tube halfway through the scene's depth in W.
pub(super) fn around(wire: &Wire, colors: &[Color], radius: f64) -> Result<Mesh3> {
    let count = wire.joints + wire.paths.len();
    let (_, around, splits) = DETAIL.into_iter().find(|&(most, ..)| count <= most).unwrap_or_default();
    let (corners, triangles) = icosphere(splits);
    let vertices = wire.joints * corners.len() + wire.paths.as_flattened().len() * around as usize;
    ensure_room(VERTEX_BYTES * vertices as f64, "the struts")?;

    let [least, slope] = WIRE_RADIUS.map(f64::from);
    let radius_at = |node: &Corner| radius * (least + slope * node.w_depth);
    let share_of = |number: usize| ((number + 1) as f64 * GOLDEN_RATIO).fract();
    let mut mesh = Mesh3::default();
    for (number, joint) in wire.nodes[..wire.joints].iter().enumerate() {
        let twist = DQuat::from_axis_angle(DVec3::new(2.0, 3.0, 6.0) / 7.0, TAU * share_of(number));
        let (first, size) = (mesh.vertices.len() as u32, BALL * radius_at(joint));
        mesh.vertices.extend(corners.iter().map(|&corner| joint.place.xyz() + twist * corner * size));
        mesh.vertex_colors.resize(mesh.vertices.len(), Some(colors[number]));
        triangles.iter().for_each(|triangle| mesh.faces.push(triangle.map(|corner| first + corner)));
    }
    let mut rings = Vec::new();
    for (number, path) in wire.paths.iter().enumerate() {
        rings.clear();
        rings.extend(path.iter().map(|&node| {
            let (color, node) = (colors[node as usize], &wire.nodes[node as usize]);
            Ring { center: node.place.xyz(), radius: radius_at(node), color }
        }));
        rings.dedup_by(|next, last| next.center.distance(last.center) < LEAST_LENGTH * last.radius);
        // An edge that is seen end on lies wholly inside its balls.
        if rings.len() > 1 {
            add_tube(&mut mesh, &mut rings, around, share_of(number));
        }
    }
    Ok(mesh)
}

#[derive(Clone, Copy)]
struct Ring {
    center: DVec3,
    radius: f64,
    color: Color,
}

/// `share`, from 0 to 1, sets the tube's twist and how far short it stops.
fn add_tube(mesh: &mut Mesh3, rings: &mut [Ring], around: u32, share: f64) {
    let last = rings.len() - 1;
    for (end, next) in [(0, 1), (last, last - 1)] {
        let way = rings[next].center - rings[end].center;
        let inset = (0.5 + 0.5 * share) * (MOST_INSET * rings[end].radius / way.length()).min(0.25);
        rings[end].center += way * inset;
    }
    let along = |piece: usize| (rings[piece + 1].center - rings[piece].center).normalize();
    let first = mesh.vertices.len() as u32;
    let mut across = along(0).any_orthonormal_vector();
    for (place, ring) in rings.iter().enumerate() {
        let (before, after) = (along(place.saturating_sub(1)), along(place.min(last - 1)));
        let axis = (before + after).normalize_or(after);
        across = across.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        mesh.vertices.extend((0..around).map(|side| {
            let (sin, cos) = (TAU * (f64::from(side) + share) / f64::from(around)).sin_cos();
            ring.center + (across * cos + axis.cross(across) * sin) * ring.radius
        }));
        mesh.vertex_colors.resize(mesh.vertices.len(), Some(ring.color));
    }
    let corner = |ring: usize, side: u32| first + ring as u32 * around + side % around;
    for (ring, side) in (0..last).flat_map(|ring| (0..around).map(move |side| (ring, side))) {
        mesh.faces.push([
            corner(ring, side),
            corner(ring, side + 1),
            corner(ring + 1, side + 1),
            corner(ring + 1, side),
        ]);
    }
    // Some readers take no face of more than four corners.
    for side in (1..around - 1).step_by(2) {
        mesh.faces.push([0, side + 2, side + 1, side].map(|side| corner(0, side)));
        mesh.faces.push([0, side, side + 1, side + 2].map(|side| corner(last, side)));
    }
}

/// A unit icosahedron whose faces are split in four, so many times over.
fn icosphere(splits: u32) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let rectangle =
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[a, b]| [0.0, a, b * GOLDEN_RATIO]);
    let turned =
        |[a, b, c]: [f64; 3]| [[a, b, c], [c, a, b], [b, c, a]].map(|it| DVec3::from(it).normalize());
    let mut corners: Vec<DVec3> = rectangle.into_iter().flat_map(turned).collect();
    let is_face = |triangle: &[u32; 3]| {
        let points = triangle.map(|corner| corners[corner as usize]);
        sides(&points).all(|[a, b]| a.dot(b) > 0.0) && points[0].dot(points[1].cross(points[2])) > 0.1
    };
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let mut triangles: Vec<[u32; 3]> = triples.filter(is_face).collect();
    for _ in 0..splits {
        let mut middles = FxHashMap::default();
        let split = |[a, b, c]: [u32; 3]| {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                    corners.push((corners[from as usize] + corners[to as usize]).normalize());
                    corners.len() as u32 - 1
                })
            });
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(split).collect();
    }
    (corners, triangles)
}
