//! Solids that touch, where four or more faces share an edge.
//!
//! Round such an edge solid and empty wedges alternate, so the order of the faces by angle says which turn
//! alike. Two at the same angle are a double wall and are joined to each other alone. A wall between two
//! solids is dropped, and solids that only share edges get vertices of their own.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Polygons;
use crate::math::polygon::{fan, sides};
use crate::mesh::corners::sorted;
use crate::mesh::fill::{Contact, Joined};
use crate::mesh::parts::Parts;

/// Faces that part by less than this angle, in radians, coincide.
const SAME_ANGLE: f64 = 1e-4;
/// Angles are measured from this direction, which no face of a regular figure takes.
const ZERO_ANGLE: DVec3 = DVec3::new(0.5281, 0.3419, 0.7773);

/// A face's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    contact: Contact<[u32; 2]>,
    face: u32,
    /// The face's corners at the edge's lower and upper end, numbered through all faces.
    corners: [u32; 2],
}

impl Polygons<'_> {
    /// Joins the patches along every edge that an even number of faces share, and finds the rim anew.
    pub fn part_solids(&mut self, joined: &mut Joined) {
        let all = self.sides();
        let edges = || all.chunk_by(|a, b| a.contact.border == b.contact.border);
        joined.on_rim.clear();
        for edge in edges() {
            match edge {
                [a, b] => _ = joined.sheets.join(&a.contact, &b.contact),
                _ if edge.len() % 2 == 1 => joined.on_rim.extend(edge.iter().map(|side| side.contact.patch)),
                _ => {}
            }
        }
        let crowded: Vec<&[Side]> = edges().filter(|edge| edge.len() > 2 && edge.len() % 2 == 0).collect();
        if crowded.is_empty() {
            return;
        }
        let units = self.units();
        let walls = self.join_round(&crowded, units, joined);
        let flips = self.outward_flips(joined, |_| false);

        // The corners that stay one vertex.
        let mut fans = Parts::of(self.faces.total(), []);
        for edge in edges() {
            let mut join =
                |a: &Side, b: &Side| (0..2).for_each(|end| fans.join(&[a.corners[end], b.corners[end]]));
            if edge.len() == 2 || edge.len() % 2 == 1 {
                edge.iter().for_each(|side| join(&edge[0], side));
                continue;
            }
            let mut by_sheet: Vec<_> =
                edge.iter().map(|side| (joined.sheets.find(side.contact.patch).0, *side)).collect();
            by_sheet.sort_unstable();
            for own in by_sheet.chunk_by(|a, b| a.0 == b.0) {
                let (twins, mut rest) = self.round_edge(own.iter().map(|&(_, side)| side), units);
                // A face that runs against the edge has its solid toward greater angles.
                let turn =
                    rest.iter().position(|side| side.contact.forward == flips[side.contact.patch as usize]);
                rest.rotate_left(turn.unwrap_or(0));
                twins.iter().chain(rest.as_chunks().0).for_each(|[a, b]| join(a, b));
            }
        }

        let ends: FxHashSet<u32> = crowded.iter().flat_map(|edge| edge[0].contact.border).collect();
        let (patches, mut places) = (self.patches.clone(), std::mem::take(&mut self.places));
        let (mut copies, mut first) = (FxHashMap::default(), 0);
        self.rewrite(|face, corners, faces| {
            let own = (first..).zip(corners).map(|(corner, vertex)| match ends.contains(vertex) {
                false => *vertex,
                true => *copies.entry(fans.find(corner)).or_insert_with(|| {
                    places.push(places[*vertex as usize]);
                    places.len() as u32 - 1
                }),
            });
            if !walls[patches[face] as usize] {
                faces.push(own);
            }
            first += corners.len() as u32;
        });
        self.places = places;
    }

    /// Joins the sheets that are not closed on their own. Tells which patches are walls within a solid.
    fn join_round(&self, crowded: &[&[Side]], units: DVec3, joined: &mut Joined) -> Vec<bool> {
        let (patches, sheets) = (joined.sheets.len(), &mut joined.sheets);
        let before: Vec<(u32, bool)> = (0..patches as u32).map(|patch| sheets.find(patch)).collect();
        let sheet_of = |side: &Side| before[side.contact.patch as usize].0;
        let mut is_open = vec![false; patches];
        for edge in crowded {
            let run = |side: &Side| {
                if side.contact.forward == before[side.contact.patch as usize].1 { -1 } else { 1 }
            };
            let mut runs: Vec<(u32, i32)> = edge.iter().map(|side| (sheet_of(side), run(side))).collect();
            runs.sort_unstable();
            for own in runs.chunk_by(|a, b| a.0 == b.0) {
                is_open[own[0].0 as usize] |= own.iter().map(|&(_, run)| run).sum::<i32>() != 0;
            }
        }

        let (mut clumps, mut outer) = (Parts::of(patches, []), joined.on_rim.clone());
        for edge in crowded {
            let open = || edge.iter().copied().filter(|side| is_open[sheet_of(side) as usize]);
            let (twins, rest) = self.round_edge(open(), units);
            for [a, b] in twins.iter().chain(rest.array_windows()) {
                sheets.join(&a.contact, &b.contact);
            }
            clumps.join(&Vec::from_iter(open().map(|side| sheet_of(&side))));
            outer.extend(rest.iter().map(|side| side.contact.patch));
        }

        // A double wall that touches nothing else is all there is to see, and stays.
        let outer_sheets: FxHashSet<u32> = outer.iter().map(|&patch| sheets.find(patch).0).collect();
        let solid_clumps: FxHashSet<u32> =
            outer.iter().map(|&patch| clumps.find(before[patch as usize].0)).collect();
        let is_wall = |(patch, &(sheet, _)): (u32, _)| {
            !outer_sheets.contains(&sheets.find(patch).0) && solid_clumps.contains(&clumps.find(sheet))
        };
        (0..).zip(&before).map(is_wall).collect()
    }

    /// The pairs of sides at one edge that coincide, and the rest counter-clockwise round it.
    fn round_edge(&self, sides: impl Iterator<Item = Side>, units: DVec3) -> (Vec<[Side; 2]>, Vec<Side>) {
        let angle = |side: Side| {
            let [from, to] = side.contact.border.map(|end| self.position(end));
            let local = |corner: u32| (self.position(corner) - from) / units;
            let triangles = fan(&self.faces[side.face as usize]).map(|triangle| triangle.map(local));
            let normal: DVec3 = triangles.map(|[a, b, c]| (b - a).cross(c - a)).sum();
            let (axis, normal) =
                (((to - from) / units).normalize(), if side.contact.forward { normal } else { -normal });
            let across = axis.cross(ZERO_ANGLE);
            (normal.dot(axis.cross(across)).atan2(normal.dot(across)), side)
        };
        let mut by_angle: Vec<(f64, Side)> = sides.map(angle).collect();
        by_angle.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut twins, mut rest) = (Vec::new(), Vec::new());
        for same in by_angle.chunk_by(|a, b| b.0 - a.0 < SAME_ANGLE) {
            let (pairs, odd) = same.as_chunks();
            twins.extend(pairs.iter().map(|pair: &[_; 2]| pair.map(|(_, side)| side)));
            rest.extend(odd.iter().map(|&(_, side)| side));
        }
        (twins, rest)
    }

    /// In the order of their edges.
    fn sides(&self) -> Vec<Side> {
        let mut all = Vec::with_capacity(self.faces.total());
        for ((face, corners), &patch) in (0..).zip(self.faces.iter()).zip(&self.patches) {
            let (first, count) = (all.len() as u32, corners.len() as u32);
            all.extend((0..).zip(sides(corners)).map(|(k, [from, to])| {
                let (start, end, forward) = (first + k, first + (k + 1) % count, from < to);
                let contact = Contact { border: sorted([from, to]), patch, forward };
                Side { contact, face, corners: if forward { [start, end] } else { [end, start] } }
            }));
        }
        all.par_sort_unstable();
        all
    }
}
