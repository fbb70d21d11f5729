//! Fills closed outlines in a plane: a face, or the section of a cell.
//!
//! A single loop that can be fanned from one of its corners is its own filling. Anything else is split
//! where it crosses or touches itself and triangulated under those constraints. The triangles that the
//! outline winds round are kept, and joined again while they stay convex (Hertel and Mehlhorn).

use glam::{DVec2, DVec4};
use rustc_hash::FxHashMap;

use super::arrangement::{Crossing, MOST_CROSSINGS, triangulate};
use super::{Frame, Rule};
use crate::error::{Error, Result};
use crate::math::polygon::{fan, sides};
use crate::mesh::IndexLists;

/// Corners of a loop that are tried as the apex of a fan, which keeps the search linear.
const MOST_APEXES: usize = 16;

/// The inside of an outline, each point of it once.
#[derive(Debug, Default)]
pub(crate) struct Region {
    /// Each can be fanned from its first corner, and turns the way the outline winds round it. Corners
    /// past the given points number [`Self::crossings`].
    pub polygons: IndexLists,
    pub crossings: Vec<Crossing>,
    /// Whether the outline winds more than once round some point.
    pub overlaps: bool,
}

impl Region {
    /// Fills directed `sides` between `points`, whose frame is given. Fans prefer the lowest corner.
    /// An error begins with `name`.
    pub fn of(
        points: &[DVec4],
        frame: &Frame,
        sides: &[[u32; 2]],
        rule: Rule,
        name: std::fmt::Arguments,
    ) -> Result<Self> {
        if !frame.spans(2) {
            return Ok(Self::default());
        }
        let noise = frame.noise_in(2);
        let mut points: Vec<DVec2> = points.iter().map(|&point| frame.in_plane(point)).collect();
        if let Some(polygon) = single_loop(points.len(), sides).and_then(|ring| as_fan(ring, &points, noise))
        {
            return Ok(Self { polygons: [polygon].into_iter().collect(), ..Self::default() });
        }

        let (mut triangles, crossings) = triangulate(&mut points, sides, noise).ok_or_else(|| {
            Error::Unfillable(message!("{name} crosses itself more than {MOST_CROSSINGS} times"))
        })?;
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| points[corner as usize]);
        triangles.retain(|triangle| turn(corners(triangle), noise) != 0);
        let centers: Vec<DVec2> = triangles.iter().map(|t| corners(t).iter().sum::<DVec2>() / 3.0).collect();
        let windings = windings(&centers, &points, sides);
        let solid = (triangles.iter().zip(&windings))
            .filter(|&(_, &winding)| rule.fills(winding))
            .map(|(&[a, b, c], &winding)| if winding > 0 { [a, b, c] } else { [a, c, b] });
        Ok(Self {
            polygons: join_convex(&solid.collect::<Vec<_>>(), &points, noise),
            crossings,
            overlaps: windings.iter().any(|winding| winding.abs() > 1),
        })
    }

    /// Polygons that can be fanned, and together have the sides and corners of one whose corners are given in
    /// order. None if it crosses or touches itself.
    pub fn of_simple_polygon(corners: &[DVec4]) -> Option<IndexLists> {
        let ring: Vec<u32> = (0..corners.len() as u32).collect();
        let outline: Vec<_> = sides(&ring).collect();
        let region =
            Self::of(corners, &Frame::of(corners), &outline, Rule::NonZero, format_args!("")).ok()?;
        let triangles = region.polygons.iter().flat_map(fan).count();
        (region.crossings.is_empty() && triangles + 2 == ring.len()).then_some(region.polygons)
    }
}

/// 1 for a left turn, −1 for a right turn, 0 for a triangle no thicker than `noise`.
fn turn([a, b, c]: [DVec2; 3], noise: f64) -> i32 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
    let area = (b - a).perp_dot(c - a);
    i32::from(area > noise * longest) - i32::from(area < -noise * longest)
}

/// The corners in order from corner 0, if the sides make one loop through every point.
fn single_loop(count: usize, sides: &[[u32; 2]]) -> Option<Vec<u32>> {
    let mut next = vec![None; count];
    if sides.iter().any(|&[from, to]| next[from as usize].replace(to).is_some()) {
        return None;
    }
    let mut ring = vec![0];
    loop {
        match next[ring[ring.len() - 1] as usize].take()? {
            0 => return (ring.len() == count).then_some(ring),
            corner => ring.push(corner),
        }
    }
}

/// Rotates a loop to start at a corner whose fan covers it once.
fn as_fan(mut ring: Vec<u32>, points: &[DVec2], noise: f64) -> Option<Vec<u32>> {
    for _ in 0..ring.len().min(MOST_APEXES) {
        let mut triangles = fan(&ring).map(|triangle| triangle.map(|corner| points[corner as usize]));
        let first = triangles.next()?;
        let (sense, start) = (turn(first, noise), first[1] - first[0]);
        // A sweep that has passed the half turn must not come round to its start again.
        let left_of_start = |spoke: DVec2| start.perp_dot(spoke) * f64::from(sense) >= 0.0;
        let covers_once = sense != 0
            && triangles.all(|[a, b, c]| {
                turn([a, b, c], noise) == sense && (left_of_start(b - a) || !left_of_start(c - a))
            });
        drop(triangles);
        if covers_once {
            return Some(ring);
        }
        ring.rotate_left(1);
    }
    None
}

/// How often the sides wind round each probe. A side meets only the probes level with it.
fn windings(probes: &[DVec2], points: &[DVec2], sides: &[[u32; 2]]) -> Vec<i32> {
    let mut rising: Vec<usize> = (0..probes.len()).collect();
    rising.sort_by(|&a, &b| probes[a].y.total_cmp(&probes[b].y));
    let mut windings = vec![0; probes.len()];
    for side in sides {
        let [from, to] = side.map(|end| points[end as usize]);
        let (low, high, sign) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
        let [first, last] = [low.y, high.y].map(|y| rising.partition_point(|&probe| probes[probe].y < y));
        for &probe in &rising[first..last] {
            windings[probe] += sign * i32::from((high - low).perp_dot(probes[probe] - low) > 0.0);
        }
    }
    windings
}

/// Removes each shared side whose two ends stay strictly convex without it.
fn join_convex(triangles: &[[u32; 3]], points: &[DVec2], noise: f64) -> IndexLists {
    // Half-edge h starts at corner h of the flattened triangles.
    let starts = triangles.as_flattened();
    let step = |by: usize| (0..starts.len()).map(|h| h - h % 3 + (h + by) % 3).collect::<Vec<_>>();
    let (mut next, mut previous) = (step(1), step(2));
    let turn_of = |halves: [usize; 3]| turn(halves.map(|half| points[starts[half] as usize]), noise);

    let mut unpaired = FxHashMap::default();
    let mut done = vec![false; starts.len()];
    for (half, [from, to]) in triangles.iter().flat_map(|triangle| sides(triangle)).enumerate() {
        unpaired.insert([from, to], half);
        let Some(&twin) = unpaired.get(&[to, from]) else { continue };
        let sense = turn_of([previous[half], half, next[half]]);
        let ends = [(half, twin), (twin, half)];
        if ends.iter().all(|&(a, b)| turn_of([previous[a], a, next[next[b]]]) == sense) {
            for (a, b) in ends {
                let (before, after) = (previous[a], next[b]);
                (next[before], previous[after], done[a]) = (after, before, true);
            }
        }
    }

    let mut polygons = IndexLists::default();
    for mut half in 0..starts.len() {
        if !done[half] {
            polygons.push(std::iter::from_fn(|| {
                let corner = (!std::mem::replace(&mut done[half], true)).then_some(starts[half]);
                half = next[half];
                corner
            }));
        }
    }
    polygons
}
