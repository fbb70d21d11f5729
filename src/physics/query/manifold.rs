//! The points at which two convex solids meet.
//!
//! Each polytope turns one cell toward the other. Seen along the normal those are two polyhedra, and each corner
//! of their intersection is an end of an edge of one, clipped to the other. That covers every kind of contact, from
//! a vertex on a cell and an edge across a face to two cells that lie flat.

use glam::DVec4;
use rustc_hash::FxHashSet;

use super::closest::Closest;
use super::gjk::Simplex;
use crate::physics::convex::{Convex, Pose};
use crate::physics::polytope::{Cell, Polytope};

/// A point at which two shapes meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Halfway between the two boundaries.
    pub point: DVec4,
    /// From the first shape toward the second, of unit length.
    pub normal: DVec4,
    /// How far they overlap there, along the normal.
    pub depth: f64,
}

/// Which contacts are wanted.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Selection<'a> {
    /// The widest gap that counts as a contact.
    pub margin: f64,
    /// Contacts that are closer together than this count as one.
    pub spacing: f64,
    pub most: usize,
    /// Where contacts were before. Choosing those again keeps bodies at rest from rocking.
    pub favored: &'a [DVec4],
}

/// `simplex` is the one that gave `closest`.
pub(in crate::physics) fn contacts(
    solids: &[Convex; 2],
    closest: &Closest,
    simplex: &Simplex,
    selection: Selection,
) -> Vec<Contact> {
    let (normal, mut found) = (closest.normal, Vec::with_capacity(16));
    let toward_other = [normal, -normal];
    let mut add = |side: usize, point: DVec4, gap: f64| {
        found.push(Contact { point: point + toward_other[side] * (0.5 * gap), normal, depth: -gap });
    };
    let facing = |side: usize| {
        let (polytope, pose) = (solids[side].polytope()?, &solids[side].pose);
        let (direction, (corners, count)) = (pose.unturned(toward_other[side]), simplex.vertices_on(side));
        Some(Facing { polytope, pose, direction, cell: polytope.cell_facing(direction, &corners[..count]) })
    };
    if let Some(flat) = solids.iter().position(|solid| solid.boundary_normal().is_some()) {
        let (side, origin) = (1 - flat, solids[flat].pose.center);
        let gap = |point: DVec4| toward_other[flat].dot(point - origin);
        let near =
            vertices_near(&solids[side], simplex.vertices_on(side).0[0], |at| gap(at) <= selection.margin);
        near.into_iter().for_each(|point| add(side, point, gap(point)));
    } else if let (Some(a), Some(b)) = (facing(0), facing(1)) {
        a.clip_edges_to(&b, selection, |point, gap| add(0, point, gap));
        b.clip_edges_to(&a, selection, |point, gap| add(1, point, gap));
    }
    if found.is_empty() {
        let [a, b] = closest.points;
        found.push(Contact { point: a.midpoint(b), normal, depth: -closest.distance });
    }
    thin_out(found, selection)
}

/// The vertices of a polytope that pass a test and are joined to `start` through others that do.
fn vertices_near(convex: &Convex, start: u32, is_near: impl Fn(DVec4) -> bool) -> Vec<DVec4> {
    let Some(polytope) = convex.polytope() else { return Vec::new() };
    let (mut near, mut frontier, mut seen) = (Vec::new(), vec![start], FxHashSet::from_iter([start]));
    while let Some(vertex) = frontier.pop() {
        let point = convex.vertex(vertex);
        if is_near(point) {
            near.push(point);
            frontier.extend(polytope.neighbors[vertex as usize].iter().filter(|&&next| seen.insert(next)));
        }
    }
    near
}

/// The cell that a polytope turns toward the other.
struct Facing<'a> {
    polytope: &'a Polytope,
    pose: &'a Pose,
    cell: &'a Cell,
    /// Toward the other, in the polytope's own frame.
    direction: DVec4,
}

impl Facing<'_> {
    /// Gives the ends of what lies over the other cell, of each edge, with their gaps to that cell.
    fn clip_edges_to(&self, other: &Self, selection: Selection, mut add: impl FnMut(DVec4, f64)) {
        let (scale, slant) = (other.pose.scale, other.cell.normal.dot(other.direction));
        if slant < 1e-6 {
            return;
        }
        let (slack, sides) = (0.02 * selection.spacing / scale, &other.cell.sides);
        // The gap is linear, so it takes one product for each corner.
        let across = other.pose.rotation * other.cell.normal / slant;
        let at_center = across.dot(self.pose.center - other.pose.center) - other.cell.offset * scale / slant;
        let across = self.pose.unturned(across) * self.pose.scale;
        let own = |corner: usize| self.polytope.vertices[self.cell.vertices[corner] as usize];
        let gaps: Vec<_> = (0..self.cell.vertices.len()).map(|k| at_center + across.dot(own(k))).collect();

        // A corner's position, whether it lies over the other cell, and where in `beyond` its heights over that
        // cell's sides start. They are found when an edge first needs them.
        let (mut corners, mut beyond) = (vec![None; gaps.len()], Vec::with_capacity(8 * sides.len()));
        for ends in self.cell.edges.iter().map(|ends| ends.map(|end| end as usize)) {
            let [gap_a, gap_b] = ends.map(|end| gaps[end]);
            if gap_a.min(gap_b) > selection.margin {
                continue;
            }
            let [(a, a_is_over, from), (b, b_is_over, to)] = ends.map(|end| {
                *corners[end].get_or_insert_with(|| {
                    let (point, first) = (self.pose.world_point(own(end)), beyond.len());
                    let shadow = other.pose.local_point(point) - other.direction * (gaps[end] / scale);
                    let neighbors = sides.iter().map(|&(_, cell)| &other.polytope.cells[cell as usize]);
                    beyond.extend(neighbors.map(|cell| cell.normal.dot(shadow) - cell.offset));
                    let is_over = beyond[first..].iter().all(|&height| height <= slack);
                    if is_over && gaps[end] <= selection.margin {
                        add(point, gaps[end]);
                    }
                    (point, is_over, first)
                })
            });
            let [from, to] = [from, to].map(|first| &beyond[first..][..sides.len()]);
            let Some([start, end]) = span_within(from, to, slack) else { continue };
            for (share, is_corner) in [(start, a_is_over), (end, b_is_over)] {
                let gap = gap_a + share * (gap_b - gap_a);
                if !is_corner && gap <= selection.margin {
                    add(a.lerp(b, share), gap);
                }
            }
        }
    }
}

/// The part of an edge that is behind all of some hyperplanes, given the heights of its ends over each.
fn span_within(from: &[f64], to: &[f64], slack: f64) -> Option<[f64; 2]> {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for (&a, &b) in from.iter().zip(to) {
        match (a > slack, b > slack) {
            (true, true) => return None,
            (true, false) => start = start.max((a / (a - b)).min(1.0)),
            (false, true) => end = end.min((a / (a - b)).max(0.0)),
            (false, false) => {}
        }
    }
    (start <= end).then_some([start, end])
}

/// Keeps the deepest contact, those that are favoured, and then always the one that is farthest from those kept.
fn thin_out(all: Vec<Contact>, selection: Selection) -> Vec<Contact> {
    let least = selection.spacing * selection.spacing;
    let mut rest: Vec<_> = all.into_iter().map(|contact| (false, f64::INFINITY, contact)).collect();
    for &favored in selection.favored {
        let near =
            rest.iter_mut().map(|(is_favored, _, own)| (own.point.distance_squared(favored), is_favored));
        if let Some((apart, is_favored)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) {
            *is_favored |= apart < least;
        }
    }
    let head_start = |is_favored| if is_favored { 0.1 * selection.spacing } else { 0.0 };
    let depths =
        rest.iter().map(|&(is_favored, _, contact)| (contact.depth + head_start(is_favored), contact));
    let mut next = depths.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, contact)| contact);
    let mut kept = Vec::with_capacity(8);
    while let Some(last) = next.take().filter(|_| kept.len() < selection.most) {
        kept.push(last);
        let mut best = (false, 0.0);
        for (is_favored, apart, contact) in &mut rest {
            *apart = apart.min(contact.point.distance_squared(last.point));
            if *apart > least && (*is_favored, *apart) > best {
                (best, next) = ((*is_favored, *apart), Some(*contact));
            }
        }
    }
    kept
}
