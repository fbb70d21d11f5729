//! The point of the Minkowski difference B − A that is nearest to the origin: Gilbert, Johnson and Keerthi's
//! iteration, with Wolfe's method for the nearest point of a simplex.

use glam::DVec4;

use crate::physics::convex::Convex;

/// Lengths below this share of the solids' size are rounding.
const ROUNDING: f64 = 1e-13;
const MOST_ITERATIONS: usize = 256;

/// The vertices of two solids, without their rounding, as one convex set B − A.
pub(super) struct Difference<'a>(pub [Convex<'a>; 2]);

impl Difference<'_> {
    #[inline]
    pub fn point(&self, [a, b]: [u32; 2]) -> DVec4 {
        self.0[1].vertex(b) - self.0[0].vertex(a)
    }

    #[inline]
    pub fn support(&self, direction: DVec4, [a, b]: [u32; 2]) -> [u32; 2] {
        [self.0[0].support(-direction, a), self.0[1].support(direction, b)]
    }

    /// No point of it is farther from the origin.
    pub fn size(&self) -> f64 {
        let [a, b] = &self.0;
        a.vertex_radius() + b.vertex_radius() + a.pose.center.distance(b.pose.center)
    }
}

/// A point of the difference, as a blend of up to five pairs of vertices. One query's answer is the next one's start.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::physics) struct Simplex {
    pairs: [[u32; 2]; 5],
    weights: [f64; 5],
    len: usize,
}

impl Simplex {
    pub(super) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs[..self.len]
    }

    /// The blend of one solid's vertices.
    pub(super) fn point_on(&self, side: usize, convex: &Convex) -> DVec4 {
        let Some(polytope) = convex.polytope() else { return convex.pose.center };
        let blend = (0..self.len).map(|k| polytope.vertices[self.pairs[k][side] as usize] * self.weights[k]);
        convex.pose.world_point(blend.sum())
    }

    /// Those vertices, each once, and how many they are.
    pub(super) fn vertices_on(&self, side: usize) -> ([u32; 5], usize) {
        let (mut vertices, mut count) = ([0; 5], 0);
        for (pair, weight) in self.pairs().iter().zip(self.weights) {
            if weight > 1e-10 && !vertices[..count].contains(&pair[side]) {
                vertices[count] = pair[side];
                count += 1;
            }
        }
        (vertices, count)
    }

    /// Becomes the one vertex of a solid that is farthest along a direction.
    pub(super) fn climb(&mut self, side: usize, convex: &Convex, direction: DVec4) {
        self.pairs[0][side] = convex.support(direction, convex.vertex_or_any(self.pairs[0][side]));
        (self.weights[0], self.len) = (1.0, 1);
    }

    /// Becomes the point that is nearest to the origin, and returns it, unless that is the origin itself.
    pub(super) fn approach(&mut self, difference: &Difference) -> Option<DVec4> {
        if self.len == 0 {
            (self.weights[0], self.len) = (1.0, 1);
        }
        let mut points = [DVec4::ZERO; 5];
        for (pair, point) in self.pairs[..self.len].iter_mut().zip(&mut points) {
            *pair = [0, 1].map(|side| difference.0[side].vertex_or_any(pair[side]));
            *point = difference.point(*pair);
        }
        let tolerance = ROUNDING * difference.size();
        let (mut nearest, mut before) = (self.reduce(&mut points), f64::INFINITY);
        for _ in 0..MOST_ITERATIONS {
            let distance = nearest.length();
            if self.len == 5 || distance <= tolerance {
                return None;
            }
            let pair = difference.support(-nearest, self.pairs[self.len - 1]);
            let point = difference.point(pair);
            if nearest.dot(nearest - point) <= tolerance * distance || distance >= before {
                break;
            }
            (self.pairs[self.len], self.weights[self.len], points[self.len]) = (pair, 0.0, point);
            self.len += 1;
            (nearest, before) = (self.reduce(&mut points), distance);
        }
        Some(nearest)
    }

    /// Moves toward the nearest point of the corners' affine hull, and drops each corner whose weight runs out.
    fn reduce(&mut self, points: &mut [DVec4; 5]) -> DVec4 {
        loop {
            let spent = match project_origin(&points[..self.len]) {
                Ok((nearest, goal)) => {
                    let share =
                        |k: usize| self.weights[k] / (self.weights[k] - goal[k]).max(f64::MIN_POSITIVE);
                    let ends = (0..self.len).filter(|&k| goal[k] <= 0.0).map(|k| (share(k), k));
                    let Some((share, spent)) = ends.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                        self.weights = goal;
                        return nearest;
                    };
                    self.weights.iter_mut().zip(goal).for_each(|(own, goal)| *own += share * (goal - *own));
                    spent
                }
                Err(dependent) => {
                    self.weights[0] += self.weights[dependent];
                    dependent
                }
            };
            self.len -= 1;
            self.pairs[spent] = self.pairs[self.len];
            self.weights[spent] = self.weights[self.len];
            points[spent] = points[self.len];
        }
    }
}

/// The point of some points' affine hull that is nearest to the origin, and its weights, by Gram–Schmidt. The error
/// is a point that lies in the hull of those before it.
fn project_origin(points: &[DVec4]) -> Result<(DVec4, [f64; 5]), usize> {
    let count = points.len() - 1;
    let (mut axes, mut duals, mut shears) = ([DVec4::ZERO; 4], [DVec4::ZERO; 4], [[0.0; 4]; 4]);
    for k in 0..count {
        let edge = points[k + 1] - points[0];
        let mut axis = edge;
        for earlier in 0..k {
            shears[earlier][k] = duals[earlier].dot(axis);
            axis -= axes[earlier] * shears[earlier][k];
        }
        if axis.length_squared() <= ROUNDING * ROUNDING * edge.length_squared() {
            return Err(k + 1);
        }
        (axes[k], duals[k]) = (axis, axis * axis.length_squared().recip());
    }
    // The second round keeps the direction of a short answer exact.
    let (mut nearest, mut weights) = (points[0], [0.0; 5]);
    for k in (0..count).chain(0..count) {
        let along = duals[k].dot(nearest);
        nearest -= axes[k] * along;
        weights[k + 1] -= along;
    }
    for k in (0..count).rev() {
        weights[k + 1] -= (k + 1..count).map(|later| shears[k][later] * weights[later + 1]).sum::<f64>();
    }
    weights[0] = 1.0 - weights[1..].iter().sum::<f64>();
    Ok((nearest, weights))
}
