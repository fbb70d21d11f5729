//! Convex polygons and polyhedra that planes cut in two. Lengths are in the coordinates of a cell's frame.

use glam::DVec3;

use crate::math::polygon::{fan, sides};

/// Points this close to a plane are on it. The passes work in f32 and could not tell anyway.
pub(super) const THICKNESS: f64 = 1e-7;

/// The points with `normal · point = offset`; the normal has unit length and points to the front.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub normal: DVec3,
    pub offset: f64,
}

impl Wall {
    /// None if the direction has no length.
    pub fn through(point: DVec3, direction: DVec3) -> Option<Self> {
        direction.try_normalize().map(|normal| Self { normal, offset: normal.dot(point) })
    }

    /// Zero within `thickness` of the wall.
    pub fn height(&self, point: DVec3, thickness: f64) -> f64 {
        let height = self.normal.dot(point) - self.offset;
        if height.abs() <= thickness { 0.0 } else { height }
    }

    /// Whether any of the points is behind, and whether any is in front.
    pub fn reach<'a>(&self, points: impl IntoIterator<Item = &'a DVec3>, thickness: f64) -> [bool; 2] {
        let heights = points.into_iter().map(|&point| self.height(point, thickness));
        heights.fold([false; 2], |[behind, ahead], height| [behind || height < 0.0, ahead || height > 0.0])
    }

    /// The parts of a convex polygon behind and in front. Points on the wall go to both and to `on_wall`.
    pub fn split(
        &self,
        polygon: &[DVec3],
        thickness: f64,
        mut on_wall: impl FnMut(DVec3),
    ) -> [Vec<DVec3>; 2] {
        let mut parts = [Vec::new(), Vec::new()];
        for ends in sides(polygon) {
            let [from, to] = ends.map(|end| self.height(end, thickness));
            if from != 0.0 {
                parts[usize::from(from > 0.0)].push(ends[0]);
            }
            if from == 0.0 || from * to < 0.0 {
                // Symmetric in the ends, so both faces at an edge get the same bits.
                let point = if from == 0.0 { ends[0] } else { (ends[0] * to - ends[1] * from) / (to - from) };
                parts.iter_mut().for_each(|part| part.push(point));
                on_wall(point);
            }
        }
        parts
    }
}

/// A convex polyhedron, as polygons that turn either way.
pub(super) struct Polyhedron(Vec<Vec<DVec3>>);

impl Polyhedron {
    pub fn cuboid(min: DVec3, max: DVec3) -> Self {
        let face = |axis: usize, level: DVec3| {
            let corners = [(min, min), (max, min), (max, max), (min, max)].map(|(u, v)| {
                let mut corner = level;
                (corner[(axis + 1) % 3], corner[(axis + 2) % 3]) = (u[(axis + 1) % 3], v[(axis + 2) % 3]);
                corner
            });
            corners.to_vec()
        };
        Self((0..3).flat_map(|axis| [face(axis, min), face(axis, max)]).collect())
    }

    /// Each vertex once for each of its faces.
    pub fn corners(&self) -> impl Iterator<Item = &DVec3> {
        self.0.iter().flatten()
    }

    /// A point well inside.
    pub fn probe(&self) -> DVec3 {
        super::rays::generic_point(self.corners().map(|corner| corner.extend(0.0))).truncate()
    }

    /// The parts behind and in front of a wall that passes through it.
    pub fn split(&self, wall: &Wall) -> [Self; 2] {
        let mut halves = [Vec::new(), Vec::new()];
        let mut cap = Vec::new();
        for face in &self.0 {
            let parts = wall.split(face, THICKNESS, |point| {
                if !cap.contains(&point) {
                    cap.push(point);
                }
            });
            for ((half, part), reached) in halves.iter_mut().zip(parts).zip(wall.reach(face, THICKNESS)) {
                half.extend(reached.then_some(part));
            }
        }
        let center = cap.iter().sum::<DVec3>() / cap.len() as f64;
        let (u, v) = wall.normal.any_orthonormal_pair();
        let angle = |point: &DVec3| (point - center).dot(v).atan2((point - center).dot(u));
        cap.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        halves.map(|mut half| {
            half.push(cap.clone());
            Self(half)
        })
    }

    /// Right-handed tetrahedra that cover it, slivers aside.
    pub fn tetrahedra(&self) -> impl Iterator<Item = [DVec3; 4]> {
        let apex = self.corners().next().copied().unwrap_or_default();
        let bases = self.0.iter().filter(move |face| !face.contains(&apex)).flat_map(|face| fan(face));
        bases.filter_map(move |[a, b, c]| {
            let volume = (a - apex).dot((b - apex).cross(c - apex));
            let longest_squared = [a, b, c].map(|p| p.distance_squared(apex)).into_iter().fold(0.0, f64::max);
            (volume.abs() > THICKNESS * THICKNESS.max(longest_squared) * 0.1).then_some(if volume > 0.0 {
                [apex, a, b, c]
            } else {
                [apex, a, c, b]
            })
        })
    }
}
