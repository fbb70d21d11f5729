//! Splits the inside of any closed surface into convex parts.
//!
//! The bounding box is cut by the planes of the faces (a binary space partition) until no face passes
//! through any part. Each part is then wholly inside or outside, and one point of it decides which. Where
//! both halves of a cut turn out solid, the cut is undone.

use glam::{DVec3, DVec4};

use super::polyhedron::{Polyhedron, THICKNESS, Wall};
use super::rays::bounding_box;
use crate::error::{Result, ensure};

/// Faces that cross each other make a number of parts that grows with their cube. A piece may have this
/// many, and this many more for each triangle.
const MOST_LEAVES: [usize; 2] = [1 << 19, 64];

/// Planes of faces that are weighed for each cut.
const CANDIDATES: usize = 8;

/// A convex part of a face.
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
        let normal = (b - a).cross(c - a).try_normalize()?;
        let wall = Wall { normal, offset: normal.dot(a) };
        // Carving ends because each wall spends at least the fragment that it came from.
        let on_wall = wall.reach(&corners, THICKNESS / 2.0) == [false; 2];
        on_wall.then(|| Self { corners: corners.to_vec(), wall, slack: slack + THICKNESS })
    }

    fn reach(&self, wall: &Wall) -> [bool; 2] {
        wall.reach(&self.corners, self.slack)
    }
}

enum Task {
    Cut(Polyhedron, Vec<Fragment>),
    /// Both halves of `whole` are done. The counts are from before they began.
    Rejoin {
        whole: Polyhedron,
        parts: usize,
        leaves: [usize; 3],
    },
}

/// The solid parts with their `sense`, which is 1 or −1 for a point inside and 0 for one outside.
pub(super) fn carve(
    fragments: Vec<Fragment>,
    sense: impl Fn(DVec4) -> i32,
    cell: u32,
) -> Result<Vec<(Polyhedron, i32)>> {
    if fragments.is_empty() {
        return Ok(Vec::new());
    }
    let most = MOST_LEAVES[0] + MOST_LEAVES[1] * fragments.len();
    let [min, max] = bounding_box(fragments.iter().flat_map(|f| &f.corners).map(|corner| corner.extend(0.0)));
    let mut tasks = vec![Task::Cut(Polyhedron::cuboid(min.truncate(), max.truncate()), fragments)];
    let mut parts = Vec::new();
    // How many leaves of sense −1, 0 and 1 have been met.
    let mut met = [0; 3];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Cut(part, fragments) if fragments.is_empty() => {
                let sense = sense(part.probe());
                met[(sense + 1) as usize] += 1;
                ensure!(
                    met.iter().sum::<usize>() <= most,
                    Unfillable,
                    "the faces of cell {cell} cut it into more than {most} parts"
                );
                parts.extend((sense != 0).then_some((part, sense)));
            }
            Task::Cut(whole, fragments) => {
                let wall = best_wall(&fragments);
                let [behind, ahead] = split_fragments(fragments, &wall);
                match wall.reach(whole.corners(), THICKNESS) {
                    [true, true] => {
                        let [back, front] = whole.split(&wall);
                        tasks.push(Task::Rejoin { whole, parts: parts.len(), leaves: met });
                        tasks.extend([Task::Cut(back, behind), Task::Cut(front, ahead)]);
                    }
                    [true, false] => tasks.push(Task::Cut(whole, behind)),
                    [false, _] => tasks.push(Task::Cut(whole, ahead)),
                }
            }
            Task::Rejoin { whole, parts: before, leaves } => {
                let [negative, outside, positive] = [0, 1, 2].map(|kind| met[kind] > leaves[kind]);
                if !outside {
                    parts.truncate(before);
                    parts.push((whole, if negative && !positive { -1 } else { 1 }));
                }
            }
        }
    }
    Ok(parts)
}

/// A wall that leaves few fragments on either side, and fewer than there were. On a large, smooth
/// surface every face's plane leaves nearly all on one side, so planes across the axes compete too.
fn best_wall(fragments: &[Fragment]) -> Wall {
    let count = fragments.len();
    let of_faces = fragments.iter().step_by(count.div_ceil(CANDIDATES)).map(|fragment| fragment.wall);
    let across = DVec3::AXES.into_iter().filter(|_| count > 2 * CANDIDATES).map(|normal| {
        let mut offsets: Vec<f64> = fragments.iter().map(|f| f.corners[0].dot(normal)).collect();
        Wall { normal, offset: *offsets.select_nth_unstable_by(count / 2, f64::total_cmp).1 }
    });
    let cost = |wall: &Wall| {
        let tally = |sums: [usize; 2], reach: [bool; 2]| [0, 1].map(|i| sums[i] + usize::from(reach[i]));
        let [behind, ahead] = fragments.iter().map(|fragment| fragment.reach(wall)).fold([0; 2], tally);
        (behind.max(ahead) == count, behind * behind + ahead * ahead)
    };
    of_faces.chain(across).min_by_key(cost).unwrap_or(fragments[0].wall)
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
