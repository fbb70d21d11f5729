//! How two shapes lie to each other.

mod closest;
mod epa;
mod gjk;
mod manifold;

use glam::DVec4;

pub(super) use self::closest::{Closest, gap_along};
pub(super) use self::gjk::Simplex;
pub use self::manifold::Contact;
pub(super) use self::manifold::{Selection, contacts};
use super::polytope::Feature;
use super::shape::Shape;

/// A gap below this share of the smaller part's radius is a touch.
const TOUCH: f64 = 1e-10;

/// The answer to a [`Query`]. For compounds, all but `contacts` is about the nearest or the deepest pair of parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Proximity<'a> {
    /// The gap, or for an overlap the negative of its depth: the shortest move that would end it. For half-spaces
    /// that cross it is −∞.
    pub distance: f64,
    /// From the first shape toward the second, of unit length. Moving the second this way parts them fastest.
    pub normal: DVec4,
    /// On each shape's boundary: the closest point, or the deepest.
    pub points: [DVec4; 2],
    /// The least features that hold those points.
    pub features: [Feature<'a>; 2],
    /// Which part of each compound.
    pub parts: [usize; 2],
    /// The corners of the region in which the shapes touch or overlap, the deepest first; none if they are apart.
    pub contacts: Vec<Contact>,
}

/// Measures between two shapes, starting from its last answer. Keep one for each pair of shapes that you follow:
/// while they move little, the time hardly depends on how many vertices they have.
///
/// ```
/// use hyperslice::physics::{Feature, Query, Shape};
/// use hyperslice::{glam::DVec4, shapes};
///
/// let (cube, ball) = (Shape::convex_hull(&shapes::tesseract())?, Shape::sphere(3.0 * DVec4::W, 1.0)?);
/// let found = Query::default().between(&cube, &ball);
/// assert!((found.distance - 1.5).abs() < 1e-12 && matches!(found.features[0], Feature::Cell(_)));
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// For each pair of parts.
    simplices: Vec<Simplex>,
    /// The pair that was nearest. It is measured first, so that the others' bounding spheres rule most out.
    nearest: usize,
}

impl Query {
    /// How two shapes lie. The answer is right whatever the query was last used for.
    pub fn between<'a>(&mut self, first: &'a Shape, second: &'a Shape) -> Proximity<'a> {
        let count = first.parts.len() * second.parts.len();
        self.simplices.resize(count, Simplex::default());
        let start = self.nearest.min(count - 1);
        let mut best = self.measure(first, second, start);
        self.nearest = start;
        for pair in (0..count).filter(|&pair| pair != start) {
            let (a, b) = (first.part(pair / second.parts.len()), second.part(pair % second.parts.len()));
            if a.pose.center.distance(b.pose.center) - a.radius() - b.radius() <= best.distance.max(0.0) {
                let mut other = self.measure(first, second, pair);
                if other.distance < best.distance {
                    (best, other, self.nearest) = (other, best, pair);
                }
                best.contacts.append(&mut other.contacts);
            }
        }
        best
    }

    fn measure<'a>(&mut self, first: &'a Shape, second: &'a Shape, pair: usize) -> Proximity<'a> {
        let parts = [pair / second.parts.len(), pair % second.parts.len()];
        let (a, b, simplex) = (first.part(parts[0]), second.part(parts[1]), &mut self.simplices[pair]);
        // Shapes far from the world's origin lose no digits about one of their own.
        let origin = a.pose.center;
        let solids = [a.moved(-origin), b.moved(-origin)];
        let closest = Closest::between(solids, 0.0, simplex);
        let Closest { distance, normal, points } = closest;

        let features = [(0, normal), (1, -normal)].map(|(side, outward)| {
            let (corners, count) = simplex.vertices_on(side);
            let (polytope, direction) = (solids[side].polytope(), solids[side].pose.unturned(outward));
            polytope.map_or(Feature::Smooth, |polytope| polytope.feature(direction, &corners[..count]))
        });
        let margin = TOUCH * a.radius().min(b.radius());
        let mut found = Vec::new();
        if distance <= margin && margin.is_finite() {
            let selection = Selection { margin, spacing: 100.0 * margin, most: usize::MAX, favored: &[] };
            found = contacts(&solids, &closest, simplex, selection);
            found.iter_mut().for_each(|contact| contact.point += origin);
        }
        Proximity {
            distance,
            normal,
            points: points.map(|point| point + origin),
            features,
            parts,
            contacts: found,
        }
    }
}
