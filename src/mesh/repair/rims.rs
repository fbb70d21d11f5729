//! Closes the gaps of no width in a surface: unwelded vertices, seams and T-junctions.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Polygons;
use crate::math::place_key;
use crate::math::polygon::sides;
use crate::mesh::corners::sorted;
use crate::mesh::fill::Region;

/// The widest seam that is closed, as a share of the rim's extent. Where a program went round a circle,
/// the two ends of its mesh differ by rounding.
const SEAM: f64 = 1e-6;
/// However far apart the parts of a mesh lie, a seam is narrower than this share of one of them.
const WIDEST_SEAM: f64 = 1e-3;
/// The vertex of a T-junction strays from its edge by less than the first share of the edge's length, on
/// top of a seam's width, and by less than the second share of its distance along the edge.
const JUNCTION: [f64; 2] = [1e-4, 0.1];
/// The open edges at one vertex that are compared, which keeps the search linear.
const MOST_STRETCHES: usize = 64;

impl Polygons<'_> {
    /// Takes each remedy only if those before it leave a rim. True if the rim got shorter.
    pub fn close_rims(&mut self) -> bool {
        let mut rim = self.rim();
        let before = rim.len();
        let weld_equal: fn(&mut Self, &[[u32; 2]]) =
            |this, rim| this.weld_equal(rim.as_flattened().iter().copied());
        let remedies = [weld_equal, Self::weld_seams, Self::split_at_junctions];
        for remedy in remedies {
            if !rim.is_empty() {
                remedy(self, &rim);
                rim = self.rim();
            }
        }
        rim.len() < before
    }

    /// Makes one vertex of those given that have the same position.
    pub fn weld_equal(&mut self, vertices: impl Iterator<Item = u32>) {
        let mut firsts = FxHashMap::default();
        self.weld(vertices, |vertex, position| {
            *firsts.entry(place_key(position.to_array())).or_insert(vertex)
        });
    }

    fn weld_seams(&mut self, rim: &[[u32; 2]]) {
        let (ends, units) = (|| rim.as_flattened().iter().copied(), self.units());
        let empty = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let (min, max) = ends().map(|end| self.position(end)).fold(empty, |(a, b), p| (a.min(p), b.max(p)));
        let width = (SEAM * (max - min).max(units)).min(WIDEST_SEAM * units) / 2.0;
        let mut kept = FxHashMap::default();
        self.weld(ends(), |vertex, position| {
            let voxel = ((position - min) / width).floor().to_array().map(|step| step as i64);
            // Its own voxel comes first.
            let mut around =
                (13..40).map(|k| [0, 1, 2].map(|i| voxel[i].saturating_add(k / [1, 3, 9][i] % 3 - 1)));
            let near = around.find_map(|voxel| kept.get(&voxel).copied());
            near.unwrap_or_else(|| *kept.entry(voxel).or_insert(vertex))
        });
    }

    /// Replaces some vertices, and drops the faces that collapse.
    fn weld(&mut self, vertices: impl Iterator<Item = u32>, mut replace: impl FnMut(u32, DVec3) -> u32) {
        let mut replacements = vec![None; self.places.len()];
        for vertex in vertices {
            replacements[vertex as usize].get_or_insert_with(|| replace(vertex, self.position(vertex)));
        }
        let mut corners = Vec::new();
        self.rewrite(|_, given, faces| {
            corners.clear();
            corners.extend(given.iter().map(|&corner| replacements[corner as usize].unwrap_or(corner)));
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            if corners.len() >= 3 {
                faces.push(corners.iter().copied());
            }
        });
    }

    fn split_at_junctions(&mut self, rim: &[[u32; 2]]) {
        let units = self.units();
        let stops = junctions(rim, |vertex| self.position(vertex) / units);
        let mut is_changed = Vec::new();
        self.rewrite(|_, corners, faces| {
            let mut ring = Vec::new();
            for [from, to] in sides(corners) {
                let between = stops.get(&sorted([from, to])).map_or(&[][..], Vec::as_slice);
                ring.push(from);
                if from < to { ring.extend(between) } else { ring.extend(between.iter().rev()) }
            }
            is_changed.push(ring.len() > corners.len());
            faces.push(ring);
        });
        self.split_faces(units, |face| is_changed[face], Region::of_simple_polygon);
    }
}

/// The vertices that lie on each edge of a rim, in order from its lower end.
///
/// This closes a crack as a zip does. Where two open edges leave a vertex in the same direction, the end of
/// the shorter splits the longer, and what is left of that one stays open.
fn junctions(rim: &[[u32; 2]], position: impl Fn(u32) -> DVec3) -> FxHashMap<[u32; 2], Vec<u32>> {
    // For each vertex, the far end of each open stretch, and the edge that the stretch is part of.
    let mut open: FxHashMap<u32, Vec<(u32, [u32; 2])>> = FxHashMap::default();
    for &edge @ [a, b] in rim {
        [(a, b), (b, a)].into_iter().for_each(|(end, far)| open.entry(end).or_default().push((far, edge)));
    }
    let mut stops: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    let mut pending = rim.as_flattened().to_vec();
    pending.sort_unstable();
    pending.dedup();
    while let Some(vertex) = pending.pop() {
        let arm = |far: u32| position(far) - position(vertex);
        let overlap = |(short, long): ((u32, [u32; 2]), (u32, [u32; 2]))| {
            let (near, far) = (arm(short.0), arm(long.0));
            let (along, aside) = (near.dot(far) / far.length(), near.cross(far).length() / far.length());
            let is_on =
                aside <= (JUNCTION[0] * far.length() + SEAM).min(JUNCTION[1] * along) && along < far.length();
            (short != long && (short.0 == long.0 || is_on)).then_some((aside / along, short, long))
        };
        let here = &open[&vertex][..open[&vertex].len().min(MOST_STRETCHES)];
        let pairs = here.iter().flat_map(|&short| here.iter().map(move |&long| (short, long)));
        let Some((_, short, long)) = pairs.filter_map(overlap).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            continue;
        };
        for (far, edge) in [short, long] {
            open.entry(vertex).or_default().retain(|&stretch| stretch != (far, edge));
            open.entry(far).or_default().retain(|&stretch| stretch != (vertex, edge));
        }
        if short.0 != long.0 {
            stops.entry(long.1).or_default().push(short.0);
            open.entry(short.0).or_default().push(long);
            open.entry(long.0).or_default().push((short.0, long.1));
        }
        pending.extend([vertex, short.0, long.0]);
    }
    for (&[from, _], between) in &mut stops {
        let distance = |&stop: &u32| position(stop).distance_squared(position(from));
        between.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    stops
}
