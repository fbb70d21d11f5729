//! Splits the inside of any closed surface into convex parts.
//!
//! The bounding box is cut by the planes of the faces (a binary space partition) until no face passes
//! through any part. Each part is then wholly inside or outside. A part knows the winding number at one of
//! its points, and that of a half follows from the faces on the way there. Where both halves of a cut turn
//! out solid, the cut is undone.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::DVec3;

use super::Rule;
use super::polyhedron::{Polyhedron, THICKNESS, Wall};
use super::rays::bounding_box;
use crate::error::{Result, ensure};
use crate::math::polygon::sides;
use crate::memory::ensure_room;
use crate::progress::Meter;

/// Faces that cross each other make a number of parts that grows with their cube. A piece may have this
/// many, and this many more for each triangle.
const MOST_LEAVES: [usize; 2] = [1 << 19, 64];
/// Memory is checked each time that this many leaves are made, for this many bytes each.
const LEAF_BATCH: [usize; 2] = [1 << 16, 1 << 10];

/// Faces whose planes are weighed for each cut, and the most fragments that they are weighed against.
const CANDIDATES: usize = 8;
const SAMPLE: usize = 64;

/// The halves of a part go to two threads if it has this many fragments, down to this depth.
const PARALLEL: (usize, u32) = (1 << 10, 12);
/// The steps by which carving one piece advances its meter.
pub(super) const STEPS: u64 = 1 << PARALLEL.1;

/// A convex part of a face. It turns counter-clockwise about its wall's normal.
pub(super) struct Fragment {
    corners: Vec<DVec3>,
    wall: Wall,
    /// Within this of a wall it counts as lying in the wall.
    slack: f64,
}

impl Fragment {
    /// None for a triangle too thin to have a plane.
    pub fn new(corners: [DVec3; 3], slack: f64) -> Option<Self> {
        let [a, b, c] = corners;
        let wall = Wall::through(a, (b - a).cross(c - a))?;
        // Carving ends because each wall spends at least the fragment that it came from.
        let on_wall = wall.reach(&corners, THICKNESS / 2.0) == [false; 2];
        on_wall.then(|| Self { corners: corners.to_vec(), wall, slack: slack + THICKNESS })
    }

    fn reach(&self, wall: &Wall) -> [bool; 2] {
        wall.reach(&self.corners, self.slack)
    }

    /// 1 if a segment passes through from the front, −1 if from behind, else 0.
    fn crossing(&self, [from, to]: [DVec3; 2]) -> i32 {
        let [starts_ahead, ends_ahead] = [from, to].map(|end| self.wall.height(end, 0.0) > 0.0);
        let run = if starts_ahead { from - to } else { to - from };
        let is_within = || sides(&self.corners).all(|[a, b]| (a - from).cross(b - a).dot(run) >= 0.0);
        if starts_ahead != ends_ahead && is_within() { i32::from(starts_ahead) * 2 - 1 } else { 0 }
    }

    /// The wall that stands upright on its longest side.
    fn fence(&self) -> Option<Wall> {
        let length = |[a, b]: &[DVec3; 2]| a.distance_squared(*b);
        let [a, b] = sides(&self.corners).max_by(|a, b| length(a).total_cmp(&length(b)))?;
        Wall::through(a, (b - a).cross(self.wall.normal))
    }
}

/// A convex part of space, with the fragments that pass through it.
struct Part {
    hull: Polyhedron,
    fragments: Vec<Fragment>,
    probe: DVec3,
    /// How often the surface winds round the probe.
    winding: i32,
}

impl Part {
    /// Spends a wall. Gives the side of it that the part is on, or else both halves and the whole.
    fn cut(self) -> (Self, Option<(Self, Polyhedron)>) {
        let wall = best_wall(&self.fragments);
        let reach = wall.reach(self.hull.corners(), THICKNESS);
        let halves = (reach == [true; 2]).then(|| self.hull.split(&wall).map(|half| self.within(half)));
        let [behind, ahead] = split_fragments(self.fragments, &wall);
        match halves {
            Some([back, front]) => {
                (Self { fragments: behind, ..back }, Some((Self { fragments: ahead, ..front }, self.hull)))
            }
            None => (Self { fragments: if reach[0] { behind } else { ahead }, ..self }, None),
        }
    }

    /// A smaller part, still without its fragments.
    fn within(&self, hull: Polyhedron) -> Self {
        let probe = hull.probe();
        let crossings: i32 =
            self.fragments.iter().map(|fragment| fragment.crossing([self.probe, probe])).sum();
        Self { hull, fragments: Vec::new(), probe, winding: self.winding + crossings }
    }
}

enum Task {
    Cut(Part),
    /// Both halves of `whole` are done. The counts are from before they began.
    Rejoin {
        whole: Polyhedron,
        solids: usize,
        leaves: [usize; 3],
    },
}

/// The solid parts, each with the sign of the winding number in it.
pub(super) fn carve(
    fragments: Vec<Fragment>,
    rule: Rule,
    cell: u32,
    meter: &Meter,
) -> Result<Vec<(Polyhedron, i32)>> {
    if fragments.is_empty() {
        return Ok(Vec::new());
    }
    let most_leaves = MOST_LEAVES[0] + MOST_LEAVES[1] * fragments.len();
    let corners = fragments.iter().flat_map(|fragment| &fragment.corners);
    let [min, max] = bounding_box(corners.map(|corner| corner.extend(0.0))).map(|corner| corner.truncate());
    let probe = max + DVec3::new(0.5281, 0.3419, 0.7773);
    let around = Part { hull: Polyhedron::cuboid(min, probe), fragments, probe, winding: 0 };
    let boxed = around.within(Polyhedron::cuboid(min, max));
    let carver = Carver { rule, cell, meter, most_leaves, leaves: AtomicUsize::new(0) };
    carver.share_out(Part { fragments: around.fragments, ..boxed }, 0, STEPS)
}

struct Carver<'a> {
    rule: Rule,
    cell: u32,
    meter: &'a Meter,
    most_leaves: usize,
    leaves: AtomicUsize,
}

impl Carver<'_> {
    fn share_out(&self, part: Part, depth: u32, steps: u64) -> Result<Vec<(Polyhedron, i32)>> {
        if part.fragments.len() < PARALLEL.0 || depth == PARALLEL.1 {
            return self.solids_of(part).inspect(|_| self.meter.advance(steps));
        }
        match part.cut() {
            (part, None) => self.share_out(part, depth + 1, steps),
            (back, Some((front, _))) => {
                let (behind, ahead) = rayon::join(
                    || self.share_out(back, depth + 1, steps / 2),
                    || self.share_out(front, depth + 1, steps / 2),
                );
                Ok(behind?.into_iter().chain(ahead?).collect())
            }
        }
    }

    fn solids_of(&self, part: Part) -> Result<Vec<(Polyhedron, i32)>> {
        let (mut tasks, mut solids) = (vec![Task::Cut(part)], Vec::new());
        // How many leaves of sense −1, 0 and 1 have been met.
        let mut met = [0; 3];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Cut(Part { hull, fragments, winding, .. }) if fragments.is_empty() => {
                    self.count_leaf()?;
                    let sense = if self.rule.fills(winding) { winding.signum() } else { 0 };
                    met[(sense + 1) as usize] += 1;
                    solids.extend((sense != 0).then_some((hull, sense)));
                }
                Task::Cut(part) => match part.cut() {
                    (part, None) => tasks.push(Task::Cut(part)),
                    (back, Some((front, whole))) => {
                        tasks.push(Task::Rejoin { whole, solids: solids.len(), leaves: met });
                        tasks.extend([Task::Cut(back), Task::Cut(front)]);
                    }
                },
                Task::Rejoin { whole, solids: before, leaves } => {
                    let [negative, outside, positive] = [0, 1, 2].map(|kind| met[kind] > leaves[kind]);
                    if !outside {
                        solids.truncate(before);
                        solids.push((whole, if negative && !positive { -1 } else { 1 }));
                    }
                }
            }
        }
        Ok(solids)
    }

    fn count_leaf(&self) -> Result<()> {
        let (Self { cell, most_leaves, .. }, leaves) = (self, self.leaves.fetch_add(1, Relaxed) + 1);
        ensure!(
            leaves <= *most_leaves,
            Unfillable,
            "the faces of cell {cell} cut it into more than {most_leaves} parts"
        );
        if leaves.is_multiple_of(LEAF_BATCH[0]) {
            let bytes = (LEAF_BATCH[0] * LEAF_BATCH[1]) as f64;
            ensure_room(bytes, format_args!("filling cell {cell} past its first {leaves} parts"))?;
        }
        Ok(())
    }
}

/// A wall that leaves few fragments on either side, and fewer than there were. On a large, smooth surface
/// every face's plane leaves nearly all on one side, so other planes compete: those across the axes, and
/// those along the sides of fragments, which pass between long, thin ones.
fn best_wall(fragments: &[Fragment]) -> Wall {
    let spread = |count: usize| fragments.iter().step_by(fragments.len().div_ceil(count));
    let sample: Vec<&Fragment> = spread(SAMPLE).collect();
    let across = DVec3::AXES.into_iter().map(|normal| {
        let mut offsets: Vec<f64> = sample.iter().map(|fragment| fragment.corners[0].dot(normal)).collect();
        Wall { normal, offset: *offsets.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1 }
    });
    let others = across.chain(spread(CANDIDATES).filter_map(Fragment::fence));
    let others = others.take(if fragments.len() > 2 * CANDIDATES { usize::MAX } else { 0 });
    let cost = |(wall, is_face): &(Wall, bool)| {
        let tally = |sums: [usize; 2], reach: [bool; 2]| [0, 1].map(|i| sums[i] + usize::from(reach[i]));
        let [behind, ahead] = sample.iter().map(|fragment| fragment.reach(wall)).fold([0; 2], tally);
        (!is_face && behind.max(ahead) == sample.len(), behind * behind + ahead * ahead)
    };
    let walls =
        spread(CANDIDATES).map(|fragment| (fragment.wall, true)).chain(others.map(|wall| (wall, false)));
    walls.min_by_key(cost).map_or(fragments[0].wall, |(wall, _)| wall)
}

/// What lies behind the wall and what in front; fragments in the wall are spent.
fn split_fragments(fragments: Vec<Fragment>, wall: &Wall) -> [Vec<Fragment>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for fragment in fragments {
        match fragment.reach(wall) {
            [false, false] => {}
            [true, true] => {
                for (side, corners) in sides.iter_mut().zip(wall.split(&fragment.corners, THICKNESS, |_| ()))
                {
                    side.push(Fragment { corners, ..fragment });
                }
            }
            [_, ahead] => sides[usize::from(ahead)].push(fragment),
        }
    }
    sides
}
