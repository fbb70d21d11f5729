//! Solids that touch, where four or more faces share an edge.
//!
//! Round such an edge solid and empty wedges alternate, so the order of the faces by angle says which turn
//! alike. Two at the same angle are a double wall, and face opposite ways. Once all face outward, the two
//! faces of each solid wedge are a pair, and each solid gets vertices of its own.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Polygons;
use crate::math::polygon::{fan, sides};
use crate::mesh::corners::sorted;
use crate::mesh::fill::{Contact, Joined, Sheets};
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

/// What the order of the faces round crowded edges tells.
struct Wedges {
    /// Patches joined along the edges that two faces share.
    plain: Sheets,
    /// For each patch, its plain sheet if that is closed on its own.
    sealed: Vec<Option<u32>>,
    /// The patches at crowded edges that are no part of a double wall there.
    single: Vec<u32>,
}

fn edges(sides: &[Side]) -> impl Iterator<Item = &[Side]> {
    sides.chunk_by(|a, b| a.contact.border == b.contact.border)
}

fn crowded(sides: &[Side]) -> impl Iterator<Item = &[Side]> {
    edges(sides).filter(|edge| edge.len() > 2 && edge.len() % 2 == 0)
}

impl Polygons<'_> {
    /// Makes one solid of those that share whole faces. A double wall that touches nothing else stays.
    pub fn drop_inner_walls(&mut self, mut joined: Joined) {
        let all = self.sides();
        let Wedges { mut plain, sealed, single } = self.join_wedges(&all, self.units(), &mut joined);
        let mut clumps = Parts::of(sealed.len(), []);
        for edge in crowded(&all) {
            let open =
                edge.iter().map(|side| side.contact.patch).filter(|&patch| sealed[patch as usize].is_none());
            clumps.join(&Vec::from_iter(open.map(|patch| plain.find(patch).0)));
        }
        let mut clump_of = |patch: u32| clumps.find(plain.find(patch).0);
        let outer_sheets: FxHashSet<u32> = single.iter().map(|&patch| joined.sheets.find(patch).0).collect();
        let solid_clumps: FxHashSet<u32> = single.iter().map(|&patch| clump_of(patch)).collect();
        let patches = self.patches.clone();
        self.rewrite(|face, corners, faces| {
            let patch = patches[face];
            if outer_sheets.contains(&joined.sheets.find(patch).0) || !solid_clumps.contains(&clump_of(patch))
            {
                faces.push(corners.iter().copied());
            }
        });
    }

    /// Joins the patches of each solid along its edges, finds the rim anew, and leaves two faces on each edge
    /// wherever new vertices can do that.
    pub fn part_solids(&mut self, joined: &mut Joined) {
        let (all, units) = (self.sides(), self.units());
        let Wedges { plain, sealed, .. } = self.join_wedges(&all, units, joined);
        let ends: FxHashSet<u32> = crowded(&all).flat_map(|edge| edge[0].contact.border).collect();
        if ends.is_empty() {
            return;
        }
        let flips = self.outward_flips(joined, |_| false);
        joined.sheets = plain;

        // The corners that stay one vertex.
        let mut fans = Parts::of(self.faces.as_flattened().len(), []);
        let mut share =
            |a: &Side, b: &Side| (0..2).for_each(|end| fans.join(&[a.corners[end], b.corners[end]]));
        for edge in edges(&all).filter(|edge| edge.len() == 2 || edge.len() % 2 == 1) {
            edge.iter().for_each(|side| share(&edge[0], side));
        }
        for edge in crowded(&all) {
            let (mut edge, group) = (edge.to_vec(), |side: &Side| sealed[side.contact.patch as usize]);
            edge.sort_by_key(group);
            for own in edge.chunk_by(|a, b| group(a) == group(b)) {
                // A face that runs against the edge has its solid toward greater angles.
                let opens = |side: &Side| side.contact.forward == flips[side.contact.patch as usize];
                let mut round = self.round_edge(own.iter().copied(), units);
                round.iter_mut().for_each(|same| same.sort_by_key(opens));
                let mut round = round.concat();
                let first = round.iter().position(opens).unwrap_or(0);
                round.rotate_left(first);
                for [a, b] in round.as_chunks().0 {
                    share(a, b);
                    joined.sheets.join(&a.contact, &b.contact);
                }
            }
        }

        let (mut places, mut copies, mut first) = (std::mem::take(&mut self.places), FxHashMap::default(), 0);
        self.rewrite(|_, corners, faces| {
            faces.push((first..).zip(corners).map(|(corner, vertex)| match ends.contains(vertex) {
                false => *vertex,
                true => *copies.entry(fans.find(corner)).or_insert_with(|| {
                    places.push(places[*vertex as usize]);
                    places.len() as u32 - 1
                }),
            }));
            first += corners.len() as u32;
        });
        self.places = places;
    }

    /// Joins patches along plain edges, and then round crowded ones those that are not yet closed.
    fn join_wedges(&self, all: &[Side], units: DVec3, joined: &mut Joined) -> Wedges {
        joined.on_rim.clear();
        for edge in edges(all) {
            match edge {
                [a, b] => _ = joined.sheets.join(&a.contact, &b.contact),
                _ if edge.len() % 2 == 1 => joined.on_rim.extend(edge.iter().map(|side| side.contact.patch)),
                _ => {}
            }
        }
        let mut plain = joined.sheets.clone();
        let mut is_open = vec![false; plain.len()];
        for edge in crowded(all) {
            let run = |side: &Side| {
                let (sheet, flipped) = plain.find(side.contact.patch);
                (sheet, if side.contact.forward == flipped { -1 } else { 1 })
            };
            let mut runs: Vec<(u32, i32)> = edge.iter().map(run).collect();
            runs.sort_unstable();
            for own in runs.chunk_by(|a, b| a.0 == b.0) {
                is_open[own[0].0 as usize] |= own.iter().map(|&(_, run)| run).sum::<i32>() != 0;
            }
        }
        let sheets = (0..plain.len() as u32).map(|patch| plain.find(patch).0);
        let sealed: Vec<Option<u32>> =
            sheets.map(|sheet| (!is_open[sheet as usize]).then_some(sheet)).collect();

        let mut single = Vec::new();
        for edge in crowded(all) {
            let open = edge.iter().copied().filter(|side| sealed[side.contact.patch as usize].is_none());
            let round = self.round_edge(open, units);
            let rest: Vec<Side> = round.iter().flat_map(|same| same.as_chunks::<2>().1).copied().collect();
            for [a, b] in round.iter().flat_map(|same| same.as_chunks().0).chain(rest.array_windows()) {
                joined.sheets.join(&a.contact, &b.contact);
            }
            single.extend(rest.iter().map(|side| side.contact.patch));
        }
        Wedges { plain, sealed, single }
    }

    /// The sides at one edge, counter-clockwise round it, with those that coincide together.
    fn round_edge(&self, sides: impl Iterator<Item = Side>, units: DVec3) -> Vec<Vec<Side>> {
        let angle = |side: Side| {
            let [from, to] = side.contact.border.map(|end| self.position(end));
            let local = |corner: u32| (self.position(corner) - from) / units;
            let triangles = fan(&self.faces[side.face as usize]).map(|triangle| triangle.map(local));
            let normal: DVec3 = triangles.map(|[a, b, c]| (b - a).cross(c - a)).sum();
            let normal = if side.contact.forward { normal } else { -normal };
            let axis = ((to - from) / units).normalize();
            let across = axis.cross(ZERO_ANGLE);
            (normal.dot(axis.cross(across)).atan2(normal.dot(across)), side)
        };
        let mut by_angle: Vec<(f64, Side)> = sides.map(angle).collect();
        by_angle.sort_by(|a, b| a.0.total_cmp(&b.0));
        let groups = by_angle.chunk_by(|a, b| b.0 - a.0 < SAME_ANGLE);
        groups.map(|same| same.iter().map(|&(_, side)| side).collect()).collect()
    }

    /// In the order of their edges.
    fn sides(&self) -> Vec<Side> {
        let mut all = Vec::with_capacity(self.faces.as_flattened().len());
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
