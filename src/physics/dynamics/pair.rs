//! Two parts that are near each other, and the contacts between them.

use glam::DVec4;

use super::solver::{Manifold, Point};
use super::state::{MARGIN, State};
use crate::physics::convex::Convex;
use crate::physics::query::{Closest, Contact, Selection, Simplex, contacts, gap_along};

// These are shares of the thinner body's thickness.
/// Normals are taken between cores that lie this far inside.
const SKIN: f64 = 0.04;
/// Contacts are kept, and not found anew, until the bodies have moved this far.
const DRIFT: f64 = 0.5 * MARGIN;
/// Contacts that are closer together count as one.
const SPACING: f64 = 0.1;

/// As many as a cube has corners. More make a tall stack flutter.
const MOST_POINTS: usize = 8;
const MOST_ADVANCES: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    /// Each body's number and its part's, the lower body first.
    pub ends: [(u32, u32); 2],
    pub is_touching: bool,
    pub near: Box<Near>,
    /// Nothing can change until the bodies' odometers sum to this.
    due: f64,
}

/// What the passes over all pairs do not read.
#[derive(Clone, Debug, Default)]
pub(super) struct Near {
    pub manifold: Manifold,
    pub points: Vec<Point>,
    simplex: Simplex,
    /// The last normal, which usually still parts the two.
    parting: Option<DVec4>,
}

impl Pair {
    pub fn new(ends: [(u32, u32); 2]) -> Self {
        Self { ends, is_touching: false, near: Box::default(), due: 0.0 }
    }

    pub fn bodies(&self) -> [usize; 2] {
        self.ends.map(|(body, _)| body as usize)
    }

    /// The narrow phase. `travel` has, for each body that is awake, what its odometer may read after this step.
    pub fn update(&mut self, states: &[State], travel: &[(bool, f64)]) {
        let [(a_moves, a_travel), (b_moves, b_travel)] = self.bodies().map(|body| travel[body]);
        if (a_moves || b_moves) && a_travel + b_travel >= self.due {
            self.collide(self.bodies().map(|body| &states[body]));
        }
    }

    fn collide(&mut self, [a, b]: [&State; 2]) {
        let parts = [(a, 0), (b, 1)].map(|(state, side)| state.shape.part(self.ends[side].1 as usize));
        let thinner = usize::from(b.thickness < a.thickness);
        let origin = parts[thinner].pose.center;
        let [first, second] = parts.map(|part| part.moved(-origin));
        let (size, sweep) = (a.thickness.min(b.thickness), b.sweep.0 - a.sweep.0);
        let margin = MARGIN * size + a.sweep.1 + b.sweep.1;

        let (gap, meeting) = self.near.first_meeting([first, second], sweep, margin, SKIN * size);
        // No odometer measures how far a half-space moves when it turns.
        let is_measured = [(a, &first), (b, &second)]
            .iter()
            .all(|(own, part)| !own.is_awake || part.boundary_normal().is_none());
        let leeway = if is_measured { (gap - MARGIN * size).max(DRIFT * size) } else { 0.0 };
        (self.due, self.is_touching) = (a.odometer + b.odometer + leeway, meeting.is_some());
        let Some((share, closest)) = meeting else { return self.near.points.clear() };

        let (near, normal) = (&mut *self.near, closest.normal);
        let (solids, rest) = ([first, second.moved(sweep * share)], sweep * (1.0 - share));
        let centers = [a.center - origin, b.center - origin + sweep * share];
        let loaded = near.points.iter().filter(|point| near.points.len() >= MOST_POINTS && point.total > 0.0);
        let favored: Vec<_> = loaded.map(|point| centers[thinner] + point.arms[thinner]).collect();
        let margin = margin + (-normal.dot(rest)).max(0.0);
        let selection = Selection { margin, spacing: SPACING * size, most: MOST_POINTS, favored: &favored };
        let mut found = contacts(&solids, &closest, &near.simplex, selection);
        found.extend(backstop(&solids, &closest, rest));

        let point = |contact: &Contact| {
            let gap = -contact.depth - normal.dot(sweep) * share;
            Point::new([&a.motion, &b.motion], centers.map(|center| contact.point - center), normal, gap)
        };
        let old = std::mem::replace(&mut near.points, found.iter().map(point).collect());
        for old in old.iter().filter(|old| old.total > 0.0) {
            old.hand_over(&mut near.points, thinner, normal);
        }
        near.manifold =
            Manifold::new(self.ends.map(|(body, _)| body as usize), [&a.body, &b.body], normal, size);
    }
}

impl Near {
    /// A lower bound of the parts' distance. Then, if a sweep of the second brings them within a margin, the share
    /// of it that does, and how they lie there.
    ///
    /// This is conservative advancement: a fast body neither passes through a thin one, nor strikes one that it
    /// would miss.
    fn first_meeting(
        &mut self,
        solids: [Convex; 2],
        sweep: DVec4,
        margin: f64,
        skin: f64,
    ) -> (f64, Option<(f64, Closest)>) {
        let [first, second] = solids;
        if self.points.is_empty() {
            let guess =
                self.parting.unwrap_or_else(|| (second.pose.center - first.pose.center).normalize_or_zero());
            let gap = gap_along(&solids, guess, &self.simplex);
            if gap + guess.dot(sweep).min(0.0) > margin {
                return (gap, None);
            }
        }
        let mut closest = Closest::between(solids, skin, &mut self.simplex);
        let (gap, mut share) = (closest.distance, 0.0);
        self.parting = Some(closest.normal);
        for _ in 0..MOST_ADVANCES {
            if closest.distance <= margin {
                break;
            }
            let (way, closing) = (closest.distance - 0.5 * margin, -closest.normal.dot(sweep));
            if way > closing * (1.0 - share) {
                return (gap, None);
            }
            share += way / closing;
            closest = Closest::between([first, second.moved(sweep * share)], skin, &mut self.simplex);
        }
        (gap, Some((share, closest)))
    }
}

/// In a violent impact a polytope turns too far for the contacts at its corners to hold it. If its centre is
/// headed into the other part, this one more contact stops the ball that it holds.
fn backstop(solids: &[Convex; 2], closest: &Closest, sweep: DVec4) -> Option<Contact> {
    let side = usize::from(solids[1].radius() < solids[0].radius());
    let (small, sign) = (&solids[side], [1.0, -1.0][side]);
    let (center, inradius, toward) = (small.pose.center, small.inradius(), closest.normal * sign);
    let gap = toward.dot(closest.points[1 - side] - center) - inradius;
    small.polytope().filter(|_| -closest.normal.dot(sweep) > 0.5 * inradius)?;
    solids[1 - side].cast_ray(center, (sweep * -sign).normalize())?;
    Some(Contact { point: center + toward * inradius, normal: closest.normal, depth: -gap })
}
