//! Contact impulses, by Gauss–Seidel in substeps with soft constraints, after Catto's "Solver2D" (2024).
//!
//! A substep applies gravity and the last impulses, solves with a spring that ends overlaps, moves the bodies, and
//! solves again without the spring, so that pushing apart leaves no velocity. A contact that still has a gap only
//! keeps the bodies from closing more than that. Bounces come last.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec4;
use rayon::prelude::*;

use super::body::Body;
use super::state::Motion;
use crate::physics::bivector::Bivector;

/// The least pairs in one thread's piece of work.
pub(super) const LEAST_PAIRS: usize = 256;

const SUBSTEPS: usize = 4;
/// The spring's cycles in a substep, and its damping ratio. A stiffer one makes tall stacks sway.
const STIFFNESS: f64 = 0.125;
const DAMPING: f64 = 20.0;
/// In a step, an overlap shrinks by at most this share of the thinner body's thickness.
const MOST_PUSH: f64 = 0.05;
/// An impact bounces if it is faster than a fall of this many steps.
const LEAST_BOUNCE: f64 = 3.0;
const BOUNCE_ITERATIONS: usize = 8;
/// Changes of speed, as shares of the thinner body's thickness in a substep: that of an impact, and that at which it is over.
const IMPACT: f64 = 2e-3;
const SETTLED: f64 = 2e-5;
const IMPACT_ROUNDS: usize = 16;
const USUAL_FRICTION: f64 = 0.5;

/// What the contacts of a pair share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Manifold {
    pub bodies: [usize; 2],
    pub normal: DVec4,
    friction: f64,
    restitution: f64,
    size: f64,
}

impl Manifold {
    pub fn new(bodies: [usize; 2], [a, b]: [&Body; 2], normal: DVec4, size: f64) -> Self {
        let mean = a.friction.zip(b.friction).map(|(a, b)| (a * b).sqrt());
        let friction = mean.or(a.friction).or(b.friction).unwrap_or(USUAL_FRICTION);
        Self { bodies, normal, friction, restitution: a.restitution.max(b.restitution), size }
    }
}

/// One contact. Its impulses act on the second body, and against the first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// From each body's centre.
    pub arms: [DVec4; 2],
    pub gap: f64,
    /// Along the normal, in the whole of the last step.
    pub total: f64,
    /// The torque of a unit force along the normal, and the angular velocity that a unit impulse gives.
    levers: [Bivector; 2],
    responses: [Bivector; 2],
    mass: f64,
    tangent_mass: f64,
    /// In a substep.
    impulse: f64,
    friction: DVec4,
    first_gap: f64,
}

impl Point {
    pub fn new(motions: [&Motion; 2], arms: [DVec4; 2], normal: DVec4, gap: f64) -> Self {
        let compliance = |direction: DVec4| {
            let of_side = |side: usize| {
                let lever = Bivector::wedge(arms[side], direction);
                motions[side].inverse_mass + lever.dot(&motions[side].inverse_inertia * lever)
            };
            of_side(0) + of_side(1)
        };
        // As a quaternion, the normal times i, j and k.
        let [x, y, z, w] = normal.to_array();
        let tangents = [[-y, x, w, -z], [-z, -w, x, y], [-w, z, -y, x]].map(DVec4::from_array);
        let levers = arms.map(|arm| Bivector::wedge(arm, normal));
        Self {
            arms,
            levers,
            responses: [0, 1].map(|side| &motions[side].inverse_inertia * levers[side]),
            mass: compliance(normal).recip(),
            // One mass for all three directions keeps friction against the slip. Below twice the inverse of the
            // trace, the iteration converges.
            tangent_mass: 1.9 / tangents.into_iter().map(compliance).sum::<f64>(),
            gap,
            first_gap: gap,
            total: 0.0,
            impulse: 0.0,
            friction: DVec4::ZERO,
        }
    }

    /// The warm start: gives its impulses to the nearest of the points that replace it, as one body sees them.
    pub fn hand_over(&self, points: &mut [Self], side: usize, normal: DVec4) {
        let apart = |other: &Self| other.arms[side].distance_squared(self.arms[side]);
        if let Some(heir) = points.iter_mut().min_by(|a, b| apart(a).total_cmp(&apart(b))) {
            heir.impulse += self.impulse;
            heir.friction += self.friction.reject_from_normalized(normal);
        }
    }

    /// How fast the gap opens.
    #[inline]
    fn speed(&self, [a, b]: &[&mut Motion; 2], normal: DVec4) -> f64 {
        normal.dot(b.velocity - a.velocity) + (self.levers[1].dot(b.spin) - self.levers[0].dot(a.spin))
    }

    #[inline]
    fn push(&self, [a, b]: &mut [&mut Motion; 2], normal: DVec4, impulse: f64) {
        a.velocity -= normal * (impulse * a.inverse_mass);
        b.velocity += normal * (impulse * b.inverse_mass);
        a.spin -= self.responses[0] * impulse;
        b.spin += self.responses[1] * impulse;
    }

    #[inline]
    fn set_impulse(&mut self, bodies: &mut [&mut Motion; 2], normal: DVec4, wanted: f64) {
        if wanted > 0.0 || self.impulse > 0.0 {
            self.push(bodies, normal, wanted.max(0.0) - self.impulse);
            self.impulse = wanted.max(0.0);
        }
    }

    /// Stops the slip in the three tangent directions, with an impulse inside a ball.
    #[inline]
    fn rub(&mut self, [a, b]: &mut [&mut Motion; 2], manifold: &Manifold) {
        let limit = manifold.friction * self.impulse;
        if limit == 0.0 && self.friction == DVec4::ZERO {
            return;
        }
        let [on_a, on_b] = self.arms;
        let slip = b.velocity + b.spin.velocity_at(on_b) - a.velocity - a.spin.velocity_at(on_a);
        let wanted = self.friction - slip.reject_from_normalized(manifold.normal) * self.tangent_mass;
        let friction = wanted.clamp_length_max(limit);
        let change = friction - std::mem::replace(&mut self.friction, friction);
        a.push(-change, Bivector::wedge(change, on_a));
        b.push(change, Bivector::wedge(on_b, change));
    }
}

/// The sum of a manifold's impulses, with which the next substep starts.
#[derive(Clone, Copy, Debug, Default)]
struct WarmStart {
    linear: DVec4,
    angular: [Bivector; 2],
}

impl WarmStart {
    #[inline]
    fn of(normal: DVec4, points: &[Point]) -> Self {
        let mut sum = Self::default();
        for point in points {
            let impulse = normal * point.impulse + point.friction;
            sum.linear += impulse;
            sum.angular[0] -= Bivector::wedge(point.arms[0], impulse);
            sum.angular[1] += Bivector::wedge(point.arms[1], impulse);
        }
        sum
    }
}

/// One step's contacts, end to end in memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    pub motions: Vec<Motion>,
    manifolds: Vec<(Manifold, Range<usize>, WarmStart)>,
    points: Vec<Point>,
}

impl Solver {
    /// Begins a step with these bodies and contacts.
    pub fn begin(&mut self, motions: impl Iterator<Item = Motion>, contacts: &[(&Manifold, &[Point])]) {
        self.motions.clear();
        self.motions.extend(motions.map(|own| Motion { shift: DVec4::ZERO, turn: Bivector::ZERO, ..own }));
        self.points.resize(contacts.iter().map(|(_, points)| points.len()).sum(), Point::default());
        let (mut rest, mut end) = (&mut self.points[..], 0);
        let rooms = contacts.iter().filter_map(|(_, points)| {
            end += points.len();
            Some((end - points.len()..end, rest.split_off_mut(..points.len())?))
        });
        let filled = Vec::from_iter(rooms).into_par_iter().zip(contacts).with_min_len(LEAST_PAIRS);
        let filled = filled.map(|((range, room), &(manifold, points))| {
            for (copy, point) in room.iter_mut().zip(points) {
                *copy = Point { first_gap: point.gap, total: 0.0, ..*point };
            }
            (*manifold, range, WarmStart::of(manifold.normal, points))
        });
        filled.collect_into_vec(&mut self.manifolds);
    }

    /// Gives the points of the manifold in some place what solving made of them.
    pub fn update(&self, place: usize, points: &mut [Point]) {
        for (own, solved) in points.iter_mut().zip(&self.points[self.manifolds[place].1.clone()]) {
            (own.gap, own.total) = (solved.gap, solved.total);
            (own.impulse, own.friction) = (solved.impulse, solved.friction);
        }
    }

    /// Takes the motions through the step.
    pub fn solve(&mut self, gravity: DVec4, step_s: f64) {
        let (substep_s, bounces) = (step_s / SUBSTEPS as f64, self.bounces(gravity, step_s));
        let Self { motions, manifolds, points } = self;
        for _ in 0..SUBSTEPS {
            for motion in motions.iter_mut().filter(|motion| motion.inverse_mass > 0.0) {
                motion.velocity += gravity * substep_s;
            }
            for (manifold, _, start) in manifolds.iter().filter(|(.., start)| start.linear != DVec4::ZERO) {
                let [a, b] = bodies_of(motions, manifold);
                a.push(-start.linear, start.angular[0]);
                b.push(start.linear, start.angular[1]);
            }
            for (manifold, own, _) in manifolds.iter() {
                part(manifold, &mut points[own.clone()], bodies_of(motions, manifold), substep_s);
            }
            for motion in motions.iter_mut() {
                motion.shift += motion.velocity * substep_s;
                motion.turn += motion.spin * substep_s;
            }
            for (manifold, own, start) in manifolds.iter_mut() {
                relax(manifold, &mut points[own.clone()], bodies_of(motions, manifold), substep_s);
                *start = WarmStart::of(manifold.normal, &points[own.clone()]);
            }
        }
        self.bounce(bounces);
    }

    /// The manifold, the point and the speed of each rebound, should its bodies meet in this step.
    fn bounces(&mut self, gravity: DVec4, step_s: f64) -> Vec<(Manifold, usize, f64)> {
        let mut bounces = Vec::new();
        for (manifold, points, _) in self.manifolds.iter().filter(|(manifold, ..)| manifold.restitution > 0.0)
        {
            let bodies = bodies_of(&mut self.motions, manifold);
            let [a_falls, b_falls] = [0, 1].map(|side| f64::from(bodies[side].inverse_mass > 0.0));
            let pull = manifold.normal.dot(gravity) * (a_falls - b_falls);
            for number in points.clone() {
                let point = &self.points[number];
                let closing = -point.speed(&bodies, manifold.normal);
                if closing > LEAST_BOUNCE * gravity.length() * step_s {
                    let at_impact = (closing * closing + 2.0 * pull * point.gap.max(0.0)).max(0.0).sqrt();
                    bounces.push((*manifold, number, manifold.restitution * at_impact));
                }
            }
        }
        bounces
    }

    fn bounce(&mut self, mut bounces: Vec<(Manifold, usize, f64)>) {
        bounces.retain(|&(_, number, _)| self.points[number].total > 0.0);
        for (manifold, number, speed) in bounces.iter().cycle().take(BOUNCE_ITERATIONS * bounces.len()) {
            let (point, mut bodies) = (&mut self.points[*number], bodies_of(&mut self.motions, manifold));
            let impulse = (point.mass * (speed - point.speed(&bodies, manifold.normal))).max(-point.total);
            point.push(&mut bodies, manifold.normal, impulse);
            point.total += impulse;
            (point.impulse, point.friction) = (0.0, DVec4::ZERO);
        }
    }
}

#[inline]
fn bodies_of<'a>(motions: &'a mut [Motion], manifold: &Manifold) -> [&'a mut Motion; 2] {
    motions.get_disjoint_mut(manifold.bodies).expect("a pair is of two bodies of the world")
}

fn part(manifold: &Manifold, points: &mut [Point], mut bodies: [&mut Motion; 2], substep_s: f64) {
    const ANGLE: f64 = TAU * STIFFNESS;
    /// The share of an overlap that the spring ends in a substep, and the share of an impulse that it yields.
    const RATE: f64 = ANGLE / (2.0 * DAMPING + ANGLE);
    const YIELD: f64 = 1.0 / (1.0 + ANGLE * (2.0 * DAMPING + ANGLE));
    let deepest = -MOST_PUSH * manifold.size / SUBSTEPS as f64;
    settle(manifold, points, &mut bodies, substep_s, |point, speed| {
        let (slack, kept) =
            if point.gap > 0.0 { (point.gap, 1.0) } else { ((RATE * point.gap).max(deepest), 1.0 - YIELD) };
        kept * (point.impulse - point.mass * (speed + slack / substep_s))
    });
}

fn relax(manifold: &Manifold, points: &mut [Point], mut bodies: [&mut Motion; 2], substep_s: f64) {
    let ([a, b], normal) = (&bodies, manifold.normal);
    let (shift, turns) = (normal.dot(b.shift - a.shift), [a.turn, b.turn]);
    for point in &mut *points {
        point.gap = point.first_gap + shift + point.levers[1].dot(turns[1]) - point.levers[0].dot(turns[0]);
    }
    settle(manifold, points, &mut bodies, substep_s, |point, speed| {
        point.impulse - point.mass * (speed + point.gap.max(0.0) / substep_s)
    });
    for point in points {
        point.total += point.impulse;
        point.rub(&mut bodies, manifold);
    }
}

/// Gives each point the impulse that `wanted` makes of how fast its gap opens. One round leaves a body that lands
/// flat with a spin, which friction would turn into a slide, so an impact takes more.
#[inline]
fn settle(
    manifold: &Manifold,
    points: &mut [Point],
    bodies: &mut [&mut Motion; 2],
    substep_s: f64,
    wanted: impl Fn(&Point, f64) -> f64,
) {
    let mut enough = IMPACT * manifold.size / substep_s;
    for _ in 0..IMPACT_ROUNDS {
        let mut changes = 0;
        for point in &mut *points {
            let before = point.impulse;
            point.set_impulse(bodies, manifold.normal, wanted(point, point.speed(bodies, manifold.normal)));
            changes += usize::from((point.impulse - before).abs() > enough * point.mass);
        }
        if changes < 2 {
            break;
        }
        enough = SETTLED * manifold.size / substep_s;
    }
}
