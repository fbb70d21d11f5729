//! The hull as tetrahedra, by the Quickhull method.
//!
//! Each facet lists some points above it. The farthest of them is joined to the rim of the facets that
//! it sees, and their points move to the new facets or are dropped. What a point sees is decided
//! exactly, so the surface is convex and closed after every step, however degenerate the input.

use std::collections::VecDeque;

use glam::DVec4;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use crate::error::{Result, ensure};
use crate::progress::{Meter, Progress};

/// Points along a curve have a hull that grows with the square of their number.
const MAX_FACETS: usize = 1 << 25;
/// A height computed in f64 is off by less than this many steps of the grid, times its [`Quickhull::doubt`].
const HEIGHT_ERROR: f64 = 1.0 / 16.0;
const NONE: u32 = u32::MAX;

/// A tetrahedron of the hull's surface.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    /// In the order that makes [`Grid::normal`] point outward.
    pub corners: [u32; 4],
    /// The facet across the triangle opposite each corner.
    pub neighbors: [u32; 4],
    /// Outward, of unit length.
    pub normal: DVec4,
    /// The height of its hyperplane above the origin.
    level: f64,
    /// The farthest of its points, which heads the list of them.
    outside: u32,
    /// Whether it has been replaced, so that its slot is free.
    removed: bool,
}

impl Facet {
    pub fn height_of(&self, point: DVec4) -> f64 {
        self.normal.dot(point) - self.level
    }

    /// The corners of the triangle opposite a corner.
    pub fn triangle(&self, opposite: usize) -> [u32; 3] {
        [1, 2, 3].map(|turn| self.corners[(opposite + turn) % 4])
    }
}

pub(super) struct Quickhull<'a> {
    grid: &'a Grid,
    /// A point no higher than this above the hull is left out of it.
    slack: f64,
    facets: Vec<Facet>,
    free: Vec<u32>,
    /// For each point, the next in its facet's list.
    next: Vec<u32>,
    /// Facets that had points when they were made.
    pending: VecDeque<u32>,
    /// Triangles of new facets that await their other facet, by the edge that they have on the rim.
    unmatched: FxHashMap<[u32; 2], (u32, usize)>,
}

impl<'a> Quickhull<'a> {
    /// The hull of five points that span four dimensions.
    pub fn new(grid: &'a Grid, simplex: [u32; 5], slack: f64) -> Self {
        let mut hull = Self {
            grid,
            slack,
            facets: Vec::new(),
            free: Vec::new(),
            next: vec![NONE; grid.points.len()],
            pending: VecDeque::new(),
            unmatched: FxHashMap::default(),
        };
        for opposite in 0..5 {
            // Facet k lacks corner k, so a facet's neighbours have the numbers of its corners.
            let mut others = [1, 2, 3, 4].map(|turn| (opposite + turn) % 5);
            let corners = |others: [u32; 4]| others.map(|corner| simplex[corner as usize]);
            if grid.is_above(corners(others), simplex[opposite as usize]) {
                others.swap(0, 1);
            }
            hull.add_facet(corners(others), others);
        }
        hull
    }

    /// Grows the hull until it holds these points, each of which may be named once.
    pub fn enclose(&mut self, points: &[u32]) -> Result<()> {
        let all: Vec<u32> = self.live().collect();
        let outside = points.iter().filter(|&&point| self.assign(point, &all)).count();
        let meter = Meter::start("finding the convex hull", outside as u64);
        while let Some(facet) = self.pending.pop_front() {
            if self.facets[facet as usize].outside != NONE {
                Progress::check()?;
                meter.advance(self.raise(facet));
            }
            ensure!(
                self.facets.len() <= MAX_FACETS,
                TooLarge,
                "the convex hull has more than {MAX_FACETS} tetrahedra, which is the limit"
            );
        }
        Ok(())
    }

    /// The facets, numbered without gaps.
    pub fn finish(mut self) -> Vec<Facet> {
        let mut numbers = vec![NONE; self.facets.len()];
        self.live().zip(0..).for_each(|(slot, number)| numbers[slot as usize] = number);
        self.facets.retain(|facet| !facet.removed);
        for facet in &mut self.facets {
            facet.neighbors = facet.neighbors.map(|slot| numbers[slot as usize]);
        }
        self.facets
    }

    fn live(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.facets).filter(|(_, facet)| !facet.removed).map(|(slot, _)| slot)
    }

    /// Makes a facet's farthest point a vertex of the hull. Returns how many points are no longer outside.
    fn raise(&mut self, first: u32) -> u64 {
        let apex = self.facets[first as usize].outside;
        let (mut seen, mut cone) = (Vec::with_capacity(64), Vec::with_capacity(64));
        self.facets[first as usize].removed = true;
        seen.push(first);
        let mut visited = 0;
        while let Some(&slot) = seen.get(visited) {
            visited += 1;
            for (side, neighbor) in self.facets[slot as usize].neighbors.into_iter().enumerate() {
                if self.facets[neighbor as usize].removed {
                    continue;
                }
                if self.sees(apex, neighbor) {
                    self.facets[neighbor as usize].removed = true;
                    seen.push(neighbor);
                } else {
                    cone.push(self.join(apex, slot, side));
                }
            }
        }
        let mut enclosed = 0;
        for &slot in &seen {
            let mut point = std::mem::replace(&mut self.facets[slot as usize].outside, NONE);
            while point != NONE {
                let following = self.next[point as usize];
                enclosed += u64::from(!self.assign(point, &cone));
                point = following;
            }
        }
        self.free.extend(seen);
        enclosed
    }

    fn sees(&self, point: u32, facet: u32) -> bool {
        let facet = &self.facets[facet as usize];
        let height = facet.height_of(self.grid.point(point));
        let is_plain = height.abs() > HEIGHT_ERROR * self.doubt(point, facet);
        if is_plain { height > 0.0 } else { self.grid.is_above(facet.corners, point) }
    }

    /// How many times less sure than usual a point's height above a facet is.
    #[inline]
    fn doubt(&self, point: u32, facet: &Facet) -> f64 {
        self.grid.remoteness(point).max(self.grid.remoteness(facet.corners[self.grid.anchor(&facet.corners)]))
    }

    /// Adds the facet between the apex and one triangle of a removed facet.
    fn join(&mut self, apex: u32, removed: u32, side: usize) -> u32 {
        let Facet { mut corners, neighbors, .. } = self.facets[removed as usize];
        corners[side] = apex;
        let added = self.add_facet(corners, neighbors);
        for link in &mut self.facets[neighbors[side] as usize].neighbors {
            if *link == removed {
                *link = added;
            }
        }
        for turns in [[1, 2, 3], [2, 3, 1], [3, 1, 2]] {
            let [opposite, a, b] = turns.map(|turn| (side + turn) % 4);
            let edge = [corners[a].min(corners[b]), corners[a].max(corners[b])];
            if let Some((other, other_side)) = self.unmatched.remove(&edge) {
                self.facets[added as usize].neighbors[opposite] = other;
                self.facets[other as usize].neighbors[other_side] = added;
            } else {
                self.unmatched.insert(edge, (added, opposite));
            }
        }
        added
    }

    fn add_facet(&mut self, corners: [u32; 4], neighbors: [u32; 4]) -> u32 {
        let normal = self.grid.normal(corners).normalize();
        let anchor = corners[self.grid.anchor(&corners)];
        let level = normal.dot(self.grid.point(anchor));
        let facet = Facet { corners, neighbors, normal, level, outside: NONE, removed: false };
        if let Some(slot) = self.free.pop() {
            self.facets[slot as usize] = facet;
            return slot;
        }
        self.facets.push(facet);
        self.facets.len() as u32 - 1
    }

    /// Lists a point with the first of these facets that it is clearly above, and says whether there is one.
    fn assign(&mut self, point: u32, facets: &[u32]) -> bool {
        let position = self.grid.point(point);
        let mut heights = facets.iter().map(|&slot| (slot, self.facets[slot as usize].height_of(position)));
        let is_clear = |&(slot, height): &(u32, f64)| {
            height > self.slack && height > self.slack * self.doubt(point, &self.facets[slot as usize])
        };
        let Some((slot, height)) = heights.find(is_clear) else { return false };
        let facet = &mut self.facets[slot as usize];
        let farthest = facet.outside;
        if farthest == NONE {
            self.pending.push_back(slot);
        }
        let link = if farthest == NONE || height > facet.height_of(self.grid.point(farthest)) {
            &mut facet.outside
        } else {
            &mut self.next[farthest as usize]
        };
        self.next[point as usize] = std::mem::replace(link, point);
        true
    }
}
