//! The tetrahedra that a level set has in one hypercube, for each way that the 16 corners lie about the level.
//!
//! Vertices are on the hypercube's edges only. Each square joins its own in segments, each cube closes those
//! into polygons, and the polygons of the eight cubes bound polyhedra. Squares and cubes decide from their own
//! corners alone, so neighbours agree. A polygon is fanned and a polyhedron coned from its first vertex.
//!
//! No diagonal of a polygon lies in a square, and no inner side of a tetrahedron lies in a cube. So the section at
//! a time step is a closed marching cubes surface, with no sheet in it twice. A polyhedron that has no vertex
//! from which that holds is coned from a new one in its middle.

use std::sync::{LazyLock, OnceLock};

use crate::mesh::corners::triangles_of;

/// The most vertices in a case: one on each edge, and a few centres.
pub(super) const MOST_VERTICES: usize = 64;

/// Bit k of a corner's number is its coordinate along axis k.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    /// The end with the lower coordinate.
    pub corner: u8,
    pub axis: u8,
}

impl Edge {
    fn between(a: u8, b: u8) -> Self {
        Self { corner: a & b, axis: (a ^ b).trailing_zeros() as u8 }
    }

    /// Twice the coordinates of its middle, w first. Neighbours put the edges that they share in the same order.
    fn middle(self) -> [u8; 4] {
        [3, 2, 1, 0].map(|axis| 2 * (self.corner >> axis & 1) + u8::from(axis == self.axis))
    }

    /// A bit for each of the three cubes that it is in.
    fn cubes(self) -> u8 {
        let others = (0..4).filter(|&axis| axis != self.axis);
        others.map(|axis| 1 << (2 * axis + (self.corner >> axis & 1))).sum()
    }
}

#[derive(Debug, Default)]
pub(super) struct Case {
    /// Those that the level crosses.
    pub edges: Vec<Edge>,
    /// Further vertices, each in the middle of those on some of the `edges`.
    pub centers: Vec<Vec<u8>>,
    /// They face the corners that are above. Vertices are numbered through `edges` and then `centers`.
    pub tetrahedra: Vec<[u8; 4]>,
}

/// Part of a polygon, counter-clockwise seen from outside its polyhedron.
struct Triangle {
    corners: [u8; 3],
    /// The bit of its cube.
    cube: u8,
}

impl Case {
    /// `above` has a bit for each corner. A smooth field needs few of the cases, so each is made on first use.
    #[inline]
    pub fn of(above: u16) -> &'static Self {
        static CASES: LazyLock<Vec<OnceLock<Box<Case>>>> =
            LazyLock::new(|| (0..=u16::MAX).map(|_| OnceLock::new()).collect());
        CASES[usize::from(above)].get_or_init(|| Box::new(Self::new(above)))
    }

    /// The triangles in the cube at the least w, given that cube's corners alone. They turn as the sides of tetrahedra do.
    pub fn floor(above: u8) -> impl Iterator<Item = [Edge; 3]> {
        let case = Self::of(u16::from_le_bytes([above; 2]));
        let in_floor = |vertex: u32| case.edges.get(vertex as usize).copied().filter(|edge| edge.corner < 8);
        let sides = case.tetrahedra.iter().flat_map(|corners| triangles_of(corners.map(u32::from)));
        sides.filter_map(move |[a, b, c]| Some([in_floor(a)?, in_floor(b)?, in_floor(c)?]))
    }

    fn new(above: u16) -> Self {
        let is_above = |corner: u8| above >> corner & 1 == 1;
        let is_crossed = |&Edge { corner, axis }: &Edge| is_above(corner) != is_above(corner | 1 << axis);
        let all = (0..64).map(|edge| Edge { corner: edge / 4, axis: edge % 4 });
        let mut case = Self { edges: all.filter(is_crossed).collect(), ..Self::default() };
        case.edges.sort_by_key(|edge| edge.middle());

        let mut triangles = Vec::new();
        for cube in 0..8 {
            for polygon in polygons(cube, is_above) {
                triangles.extend(case.fan(&polygon).map(|corners| Triangle { corners, cube: 1 << cube }));
            }
        }
        while !triangles.is_empty() {
            case.cone(&take_polyhedron(&mut triangles));
        }
        case
    }

    fn fan(&self, polygon: &[Edge]) -> impl Iterator<Item = [u8; 3]> + use<> {
        let squares_at = |apex: Edge| {
            polygon.iter().filter(|other| (other.cubes() & apex.cubes()).count_ones() == 2).count()
        };
        // A vertex always shares a square with its two neighbours.
        let apexes = (0..polygon.len()).filter(|&apex| squares_at(polygon[apex]) == 2);
        let apex =
            apexes.min_by_key(|&apex| polygon[apex].middle()).expect("every polygon has such a vertex");
        let number = |edge: &Edge| self.edges.partition_point(|other| other.middle() < edge.middle()) as u8;
        let ring: Vec<u8> = polygon[apex..].iter().chain(&polygon[..apex]).map(number).collect();
        (2..ring.len()).map(move |last| [ring[0], ring[last - 1], ring[last]])
    }

    fn cone(&mut self, polyhedron: &[Triangle]) {
        let mut vertices: Vec<u8> = polyhedron.iter().flat_map(|triangle| triangle.corners).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let bases = |apex: u8| polyhedron.iter().filter(move |triangle| !triangle.corners.contains(&apex));
        let is_clear =
            |&apex: &u8| bases(apex).all(|base| base.cube & self.edges[usize::from(apex)].cubes() == 0);
        let apex = vertices.iter().copied().filter(is_clear).min_by_key(|&apex| bases(apex).count());
        let apex = apex.unwrap_or_else(|| {
            self.centers.push(vertices);
            (self.edges.len() + self.centers.len() - 1) as u8
        });
        self.tetrahedra.extend(bases(apex).map(|&Triangle { corners: [a, b, c], .. }| [apex, a, b, c]));
    }
}

/// Cube 2k + s has the corners whose coordinate k is s. Where a square's corners alternate, those above are joined.
fn polygons(cube: u8, is_above: impl Fn(u8) -> bool) -> Vec<Vec<Edge>> {
    let (fixed, side) = (cube / 2, cube % 2);
    let axes = [0, 1, 2].map(|axis| axis + u8::from(axis >= fixed));
    let mut segments = Vec::new();
    for square in 0..6 {
        let [normal, u, v] = [0, 1, 2].map(|turn| axes[(square / 2 + turn) % 3]);
        let is_far = square as u8 % 2;
        let mut ring =
            [0, 1 << u, 1 << u | 1 << v, 1 << v].map(|step| side << fixed | is_far << normal | step);
        if (is_far + fixed + side) % 2 == 1 {
            ring.reverse();
        }
        let side_after = |corner: usize| Edge::between(ring[corner % 4], ring[(corner + 1) % 4]);
        for start in (0..4).filter(|&corner| is_above(ring[corner]) && !is_above(ring[(corner + 1) % 4])) {
            let end = (start + 1..start + 4).find(|&corner| is_above(ring[(corner + 1) % 4]));
            segments.extend(end.map(|end| [side_after(start), side_after(end)]));
        }
    }
    let mut polygons = Vec::new();
    while let Some([first, mut next]) = segments.pop() {
        let mut polygon = vec![first];
        while let Some(place) = segments.iter().position(|&[from, _]| from == next) {
            polygon.push(next);
            next = segments.swap_remove(place)[1];
        }
        polygons.push(polygon);
    }
    polygons
}

/// Removes the first triangle and all that are connected to it.
fn take_polyhedron(triangles: &mut Vec<Triangle>) -> Vec<Triangle> {
    let bits = |triangle: &Triangle| triangle.corners.iter().fold(0u32, |bits, corner| bits | 1 << corner);
    let (mut reached, mut before) = (bits(&triangles[0]), 0);
    while reached != before {
        before = reached;
        reached =
            triangles.iter().map(bits).fold(reached, |all, own| if all & own == 0 { all } else { all | own });
    }
    triangles.extract_if(.., |triangle| bits(triangle) & reached != 0).collect()
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::mesh::corners::{sorted, triangles_of, turns_as_sorted};

    #[test]
    fn every_case_is_closed_inside_its_hypercube_and_has_no_inner_side_in_a_cube() {
        (0..=u16::MAX).into_par_iter().for_each(|above| {
            let Case { edges, centers, tetrahedra } = Case::new(above);
            assert!(edges.len() + centers.len() <= MOST_VERTICES);
            let cubes = |vertex: u32| edges.get(vertex as usize).map_or(0, |edge| edge.cubes());
            let triangles = tetrahedra.iter().flat_map(|corners| triangles_of(corners.map(u32::from)));
            let mut sides: Vec<_> = triangles.map(|side| (sorted(side), turns_as_sorted(side))).collect();
            sides.sort_unstable();
            for uses in sides.chunk_by(|a, b| a.0 == b.0) {
                let [a, b, c] = uses[0].0.map(cubes);
                let is_sound =
                    if a & b & c == 0 { matches!(uses, [(_, false), (_, true)]) } else { uses.len() == 1 };
                assert!(is_sound, "case {above:016b}: {uses:?}");
            }
        });
    }
}
