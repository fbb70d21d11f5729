//! Rounds a surface to f32 so that it is still the same surface to a reader that welds by position.
//!
//! A hyperplane that passes close to a vertex leaves triangles that f32 cannot hold. Edges of a few ulps are
//! collapsed where that keeps the topology. Where it would not, or three corners are in line, a vertex moves by a few
//! ulps instead.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::polygon::{fan, sides};
use crate::mesh::Mesh3;
use crate::mesh::corners::sorted;

/// In ulps, the shortest edge that is kept and the least height of a triangle.
const SHORTEST: f64 = 3.0;
const LEAST_HEIGHT: f64 = 0.5;
/// The ulps by which a vertex may move along each axis.
const MOST_MOVE: i32 = 6;

/// The faces as triangles. None is flat, and vertices that were apart are apart. A closed surface faces outward,
/// since a printer takes the side that it faces for the air.
pub(super) fn triangles(mesh: &Mesh3) -> Vec<[Vec3; 3]> {
    let mut surface = Surface::of(mesh);
    surface.collapse_short_edges();
    surface.move_apart();
    let order = if surface.is_inside_out() { [0, 2, 1] } else { [0, 1, 2] };
    let corners = |triangle: &[u32; 3]| order.map(|corner| surface.positions[triangle[corner] as usize]);
    surface.triangles.iter().flatten().map(corners).collect()
}

struct Surface {
    positions: Vec<Vec3>,
    /// `None` once it has collapsed.
    triangles: Vec<Option<[u32; 3]>>,
    /// The median size of each coordinate. One that is nearer to zero is taken to be no finer than that.
    typical: DVec3,
}

/// The triangles at some vertices.
type Stars = FxHashMap<u32, Vec<usize>>;

impl Surface {
    fn is_inside_out(&self) -> bool {
        let (triangles, apex) = (self.triangles.iter().flatten(), self.positions.first());
        let cone = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| self.positions[corner as usize].as_dvec3());
            (a - apex.map_or(a, |apex| apex.as_dvec3())).dot((b - a).cross(c - a))
        };
        let all_sides = |way: fn([u32; 2]) -> [u32; 2]| {
            let mut all: Vec<_> = triangles.clone().flat_map(|triangle| sides(triangle)).map(way).collect();
            all.par_sort_unstable();
            all
        };
        triangles.clone().map(cone).sum::<f64>() < 0.0 && all_sides(|side| side) == all_sides(|[a, b]| [b, a])
    }

    fn of(mesh: &Mesh3) -> Self {
        let mut firsts = FxHashMap::default();
        firsts.reserve(mesh.vertices.len());
        let first_at = |(vertex, place): (u32, &DVec3)| {
            *firsts.entry((place + 0.0).to_array().map(f64::to_bits)).or_insert(vertex)
        };
        let welded: Vec<u32> = (0..).zip(&mesh.vertices).map(first_at).collect();
        let triangles =
            mesh.faces.iter().flat_map(fan).map(|corners| corners.map(|corner| welded[corner as usize]));

        let medians = [0, 1, 2].map(|axis| {
            let mut sizes: Vec<f64> = mesh.vertices.iter().map(|vertex| vertex[axis].abs()).collect();
            sizes.retain(|&size| size > 0.0);
            let middle = sizes.len() / 2;
            (!sizes.is_empty()).then(|| *sizes.select_nth_unstable_by(middle, f64::total_cmp).1)
        });
        let least = medians.into_iter().flatten().reduce(f64::min).unwrap_or(1.0);
        Self {
            positions: mesh.vertices.iter().map(|vertex| vertex.as_vec3()).collect(),
            triangles: triangles.filter(|&[a, b, c]| a != b && b != c && c != a).map(Some).collect(),
            typical: medians.map(|median| median.unwrap_or(least)).into(),
        }
    }

    fn position(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].as_dvec3()
    }

    fn ulp(&self, vertex: u32) -> DVec3 {
        self.position(vertex).abs().max(self.typical) * f64::from(f32::EPSILON)
    }

    fn is_short(&self, [a, b]: [u32; 2]) -> bool {
        (self.position(a) - self.position(b)).abs().cmplt(SHORTEST * self.ulp(a)).all()
    }

    fn is_flat(&self, corners: [u32; 3]) -> bool {
        let ulp = corners.map(|corner| self.ulp(corner)).into_iter().fold(DVec3::INFINITY, DVec3::min);
        let [a, b, c] = corners.map(|corner| self.position(corner));
        let [ab, bc, ca] = [b - a, c - b, a - c].map(|side| side / ulp);
        let longest = ab.length_squared().max(bc.length_squared()).max(ca.length_squared());
        ab.cross(bc).length_squared() <= LEAST_HEIGHT * LEAST_HEIGHT * longest
    }

    fn stars(&self, vertices: impl Iterator<Item = u32>) -> Stars {
        let mut is_wanted = vec![false; self.positions.len()];
        vertices.for_each(|vertex| is_wanted[vertex as usize] = true);
        let mut stars = Stars::default();
        for (triangle, corners) in self.triangles.iter().enumerate() {
            for &corner in corners.iter().flatten().filter(|&&corner| is_wanted[corner as usize]) {
                stars.entry(corner).or_default().push(triangle);
            }
        }
        stars
    }

    fn around<'a>(&'a self, stars: &'a Stars, vertex: u32) -> impl Iterator<Item = [u32; 3]> + 'a {
        stars[&vertex].iter().filter_map(|&triangle| self.triangles[triangle])
    }

    /// A collapse can allow one that was refused, so this goes round until none is left.
    fn collapse_short_edges(&mut self) {
        loop {
            let edges = self.triangles.par_iter().flatten().flat_map_iter(|corners| sides(corners));
            let short: Vec<_> = edges.filter(|&edge| self.is_short(edge)).collect();
            let mut stars = self.stars(short.as_flattened().iter().copied());
            if short.into_iter().filter(|&edge| self.collapse(&mut stars, edge)).count() == 0 {
                return;
            }
        }
    }

    /// Does nothing unless the edge is still there, and its ends have no common neighbour but across its triangles.
    fn collapse(&mut self, stars: &mut Stars, [from, to]: [u32; 2]) -> bool {
        let neighbors =
            |end: u32| self.around(stars, end).flatten().filter(|&other| other != from && other != to);
        let across: Vec<u32> =
            self.around(stars, from).filter(|corners| corners.contains(&to)).flatten().collect();
        let pinches = |other: u32| !across.contains(&other) && neighbors(to).any(|same| same == other);
        if across.is_empty() || neighbors(from).any(pinches) {
            return false;
        }
        let moved = std::mem::take(stars.entry(from).or_default());
        for &triangle in &moved {
            let kept = self.triangles[triangle].filter(|corners| !corners.contains(&to));
            self.triangles[triangle] =
                kept.map(|corners| corners.map(|corner| if corner == from { to } else { corner }));
        }
        let star = stars.entry(to).or_default();
        star.extend(moved);
        star.retain(|&triangle| self.triangles[triangle].is_some());
        // Of a tetrahedron, two triangles are left back to back.
        if let [a, b] = star[..]
            && self.triangles[a].map(sorted) == self.triangles[b].map(sorted)
        {
            (self.triangles[a], self.triangles[b]) = (None, None);
        }
        true
    }

    fn move_apart(&mut self) {
        let bits = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        let mut is_used = vec![false; self.positions.len()];
        self.triangles.iter().flatten().flatten().for_each(|&corner| is_used[corner as usize] = true);
        let mut taken = FxHashSet::default();
        let used = (0..self.positions.len() as u32).filter(|&vertex| is_used[vertex as usize]);
        let doubled: Vec<u32> =
            used.filter(|&vertex| !taken.insert(bits(self.positions[vertex as usize]))).collect();
        let flat = self.triangles.par_iter().flatten().filter(|&&corners| self.is_flat(corners));
        let on_flat: Vec<u32> = flat.flat_map_iter(|&corners| corners).collect();
        let stars = self.stars(doubled.iter().chain(&on_flat).copied());

        let range = || -MOST_MOVE..=MOST_MOVE;
        let mut moves: Vec<_> =
            range().flat_map(|x| range().flat_map(move |y| range().map(move |z| [x, y, z]))).collect();
        moves.sort_by_key(|[x, y, z]| x * x + y * y + z * z);
        let flat_at = |this: &Self, vertex| {
            this.around(&stars, vertex).filter(|&corners| this.is_flat(corners)).count()
        };
        for (turn, &vertex) in doubled.iter().chain(&on_flat).enumerate() {
            let must_move = turn < doubled.len();
            let (start, ulp) = (self.position(vertex), self.ulp(vertex));
            let mut best = (if must_move { usize::MAX } else { flat_at(self, vertex) }, start.as_vec3());
            for steps in &moves {
                if best.0 == 0 {
                    break;
                }
                let place = (start + ulp * DVec3::from(steps.map(f64::from))).as_vec3();
                self.positions[vertex as usize] = place;
                if !taken.contains(&bits(place)) && flat_at(self, vertex) < best.0 {
                    best = (flat_at(self, vertex), place);
                }
            }
            self.positions[vertex as usize] = best.1;
            taken.insert(bits(best.1));
        }
    }
}
