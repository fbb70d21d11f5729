//! Triangulates the plane so that no triangle straddles any of a set of segments.

use glam::DVec2;
use rustc_hash::FxHashMap;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// Crossings grow with the square of the sides, so one outline may have no more than this.
pub(super) const MOST_CROSSINGS: usize = 1 << 18;

/// A point where two sides cross, given along one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub side: [u32; 2],
    /// 0 at the side's start and 1 at its end.
    pub share: f64,
}

/// Counter-clockwise triangles over the hull of `points`, to which the crossings are appended. Points
/// within about `noise` of each other are one. None past [`MOST_CROSSINGS`].
pub(super) fn triangulate(
    points: &mut Vec<DVec2>,
    sides: &[[u32; 2]],
    noise: f64,
) -> Option<(Vec<[u32; 3]>, Vec<Crossing>)> {
    let (stops, crossings) = find_stops(points, sides, noise)?;

    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut point_of_vertex = Vec::new();
    let mut grid = FxHashMap::default();
    let mut vertex_of_point = Vec::new();
    for (point, &position) in points.iter().enumerate() {
        let [x, y] = (position / noise).floor().to_array().map(|square| square as i64);
        let near = (0..9).find_map(|n| grid.get(&[x + n % 3 - 1, y + n / 3 - 1]).copied());
        vertex_of_point.push(near.or_else(|| {
            let vertex = mesh.insert(mitigate_underflow(Point2::new(position.x, position.y))).ok()?;
            point_of_vertex.resize(mesh.num_vertices(), point as u32);
            grid.insert([x, y], vertex);
            Some(vertex)
        }));
    }
    for mut stops in stops {
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        for pair in stops.windows(2) {
            if let [Some(from), Some(to)] = [0, 1].map(|end| vertex_of_point[pair[end].1 as usize]) {
                mesh.try_add_constraint(from, to);
            }
        }
    }
    let triangles = mesh.inner_faces().map(|face| face.vertices().map(|v| point_of_vertex[v.fix().index()]));
    Some((triangles.collect(), crossings))
}

/// A point on a side, after its share of the way along.
type Stop = (f64, u32);

/// For each side its ends and the points where others cross or touch it.
fn find_stops(
    points: &mut Vec<DVec2>,
    sides: &[[u32; 2]],
    noise: f64,
) -> Option<(Vec<Vec<Stop>>, Vec<Crossing>)> {
    let ends: Vec<[DVec2; 2]> = sides.iter().map(|side| side.map(|end| points[end as usize])).collect();
    let left = |side: usize| ends[side][0].x.min(ends[side][1].x);
    let mut order: Vec<usize> = (0..sides.len()).filter(|&side| ends[side][0] != ends[side][1]).collect();
    order.sort_by(|&a, &b| left(a).total_cmp(&left(b)));

    let mut stops: Vec<Vec<Stop>> = sides.iter().map(|&[from, to]| vec![(0.0, from), (1.0, to)]).collect();
    let mut crossings = Vec::new();
    for (rank, &first) in order.iter().enumerate() {
        let right = ends[first][0].x.max(ends[first][1].x) + noise;
        for &second in order[rank + 1..].iter().take_while(|&&side| left(side) <= right) {
            // Where along `side` it passes through the line of `other`, if clearly so.
            let mut meet = |side: usize, other: usize| {
                let (start, run) = (ends[other][0], ends[other][1] - ends[other][0]);
                let offsets = ends[side].map(|end| run.perp_dot(end - start) / run.length());
                for end in (0..2).filter(|&end| offsets[end].abs() <= noise) {
                    let share = run.dot(ends[side][end] - start) / run.length_squared();
                    if share > 0.0 && share < 1.0 {
                        stops[other].push((share, sides[side][end]));
                    }
                }
                let [a, b] = offsets;
                (a.min(b) < -noise && a.max(b) > noise).then(|| a / (a - b))
            };
            if let (Some(share), Some(other_share)) = (meet(first, second), meet(second, first)) {
                stops[first].push((share, points.len() as u32));
                stops[second].push((other_share, points.len() as u32));
                points.push(ends[first][0].lerp(ends[first][1], share));
                crossings.push(Crossing { side: sides[first], share });
            }
        }
        if crossings.len() > MOST_CROSSINGS {
            return None;
        }
    }
    Some((stops, crossings))
}
