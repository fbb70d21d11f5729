//! The bodies, and the step that moves them.

use glam::DVec4;
use rayon::prelude::*;

use super::body::Body;
use super::broad::renew_pairs;
use super::islands::settle;
use super::pair::Pair;
use super::solver::{LEAST_PAIRS, Solver};
use super::state::State;
use crate::error::{Error, Result, ensure};
use crate::math::{Transform4, check_vector};
use crate::physics::bivector::Bivector;
use crate::physics::query::Contact;
use crate::physics::ray::RayHit;
use crate::physics::shape::{Shape, check_positive};
use crate::serial::next_serial;

/// The least bodies in one thread's piece of work.
const LEAST_BODIES: usize = 64;

/// Names a body in the [`World`] that gave it out, and in its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId {
    slot: usize,
    serial: u64,
}

/// A contact that pushed in the last step, or that holds bodies asleep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The normal points from the first to the second.
    pub bodies: [BodyId; 2],
    /// Where.
    pub contact: Contact,
    /// Along the normal, in the whole step.
    pub impulse: f64,
}

/// Rigid bodies that move in fixed steps. The same calls give the same bits in every run, on any number of threads,
/// and a clone goes on exactly as its original does.
#[derive(Clone, Debug)]
pub struct World {
    /// Whether bodies that have come to rest stop costing time. True at first.
    pub allows_sleep: bool,
    gravity: DVec4,
    step_s: f64,
    states: Vec<State>,
    serials: Vec<u64>,
    /// The slots of removed bodies.
    vacant: Vec<usize>,
    pairs: Vec<Pair>,
    /// Kept for its memory.
    solver: Solver,
}

impl World {
    /// An empty world. A step of 1/60 second suits bodies of about a metre under the Earth's gravity.
    pub fn new(gravity: DVec4, step_s: f64) -> Result<Self> {
        check_vector("gravity", gravity)?;
        check_positive("the length of a step", step_s)?;
        let (states, serials, vacant, pairs, solver) = Default::default();
        Ok(Self { allows_sleep: true, gravity, step_s, states, serials, vacant, pairs, solver })
    }

    /// The seconds that a step lasts.
    pub fn step_s(&self) -> f64 {
        self.step_s
    }

    /// Changes gravity, which wakes every body.
    pub fn set_gravity(&mut self, gravity: DVec4) -> Result<()> {
        check_vector("gravity", gravity)?;
        self.gravity = gravity;
        self.states.iter_mut().for_each(State::wake);
        Ok(())
    }

    /// Adds a body. Fails if one of its numbers makes no sense, or a dynamic one has a half-space.
    pub fn add(&mut self, body: Body) -> Result<BodyId> {
        let (state, serial) = (State::new(body)?, next_serial());
        let slot = self.vacant.pop().unwrap_or(self.states.len());
        if slot == self.states.len() {
            self.states.push(state);
            self.serials.push(serial);
        } else {
            (self.states[slot], self.serials[slot]) = (state, serial);
        }
        Ok(BodyId { slot, serial })
    }

    /// Removes a body, and wakes those that it touched.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        self.set(id, Body::fixed(Shape { parts: Vec::new() }, Transform4::IDENTITY))?;
        self.serials[id.slot] = next_serial();
        self.vacant.push(id.slot);
        Ok(())
    }

    /// A body with its present pose and velocities.
    pub fn body(&self, id: BodyId) -> Result<Body> {
        let State { body, motion, .. } = self.state(id)?;
        Ok(Body {
            pose: self.pose(id)?,
            velocity: motion.velocity,
            angular_velocity: motion.spin,
            ..body.clone()
        })
    }

    /// Replaces a body, which keeps its id: to put it elsewhere, or to change what it is.
    pub fn set(&mut self, id: BodyId, body: Body) -> Result<()> {
        self.state(id)?;
        self.states[id.slot] = State::new(body)?;
        for pair in self.pairs.extract_if(.., |pair| pair.bodies().contains(&id.slot)) {
            for body in pair.bodies().into_iter().filter(|_| pair.is_touching) {
                if self.states[body].is_dynamic() {
                    self.states[body].wake();
                }
            }
        }
        Ok(())
    }

    /// Where a body is: the transform for its [`Instance`](crate::Instance).
    pub fn pose(&self, id: BodyId) -> Result<Transform4> {
        self.pose_within_step(id, 1.0)
    }

    /// Where a body was during the last step, from 0 at its start to 1 at its end, for frames between steps.
    pub fn pose_within_step(&self, id: BodyId, share: f64) -> Result<Transform4> {
        ensure!((0.0..=1.0).contains(&share), Invalid, "a share of a step is from 0 to 1, not {share}");
        self.state(id)?.pose(1.0 - share)
    }

    /// Sets the velocities of a dynamic or kinematic body, and wakes it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: DVec4, angular_velocity: Bivector) -> Result<()> {
        self.state(id)?.body.check_velocities(velocity, angular_velocity)?;
        let state = &mut self.states[id.slot];
        (state.motion.velocity, state.motion.spin) = (velocity, angular_velocity);
        state.wake();
        Ok(())
    }

    /// Strikes a body at a point of the world, and wakes it. Only a dynamic body yields.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: DVec4, point: DVec4) -> Result<()> {
        let State { mut motion, center, .. } = *self.state(id)?;
        motion.push(impulse, Bivector::wedge(point - center, impulse));
        self.set_velocity(id, motion.velocity, motion.spin)
    }

    /// About the body's centre of mass; zero unless it is dynamic.
    pub fn angular_momentum(&self, id: BodyId) -> Result<Bivector> {
        self.state(id).map(State::angular_momentum)
    }

    /// Whether a body stands still and costs no time.
    pub fn is_asleep(&self, id: BodyId) -> Result<bool> {
        self.state(id).map(|state| !state.is_awake)
    }

    /// Whether every body is asleep, so that steps change nothing.
    pub fn is_at_rest(&self) -> bool {
        self.states.iter().all(|state| !state.is_awake)
    }

    /// What touches what. One of the two bodies is always dynamic.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.pairs.iter().filter(|pair| pair.is_touching).flat_map(|pair| {
            let (slots, normal) = (pair.bodies(), pair.near.manifold.normal);
            let side = usize::from(!self.states[slots[0]].is_dynamic());
            let (bodies, center) = (slots.map(|slot| self.id_at(slot)), self.states[slots[side]].center);
            pair.near.points.iter().filter(|point| point.total > 0.0).map(move |point| Touch {
                bodies,
                contact: Contact { point: center + point.arms[side], normal, depth: -point.gap },
                impulse: point.total,
            })
        })
    }

    /// The first body on a ray, as [`Shape::cast_ray`] finds it.
    pub fn cast_ray(&self, origin: DVec4, direction: DVec4) -> Result<Option<(BodyId, RayHit)>> {
        let mut first: Option<(BodyId, RayHit)> = None;
        for (slot, state) in self.states.iter().enumerate() {
            let is_nearer = |hit: &RayHit| first.is_none_or(|(_, first)| hit.distance < first.distance);
            let hit = state.shape.cast_ray(origin, direction)?.filter(is_nearer);
            first = hit.map(|hit| (self.id_at(slot), hit)).or(first);
        }
        Ok(first)
    }

    /// Moves time on by one step.
    pub fn step(&mut self) {
        if self.is_at_rest() {
            return;
        }
        let Self { gravity, step_s, ref mut states, ref mut pairs, ref mut solver, .. } = *self;
        let look_ahead = |state: &mut State| {
            if state.is_awake {
                state.look_ahead(gravity, step_s);
            }
            (state.is_awake, state.odometer + state.sweep.0.length() + state.sweep.1)
        };
        let travel: Vec<_> = states.par_iter_mut().with_min_len(LEAST_BODIES).map(look_ahead).collect();
        renew_pairs(pairs, states);
        pairs.par_iter_mut().with_min_len(LEAST_PAIRS).for_each(|pair| pair.update(states, &travel));

        let mut touching: Vec<_> = pairs.iter_mut().filter(|pair| pair.is_touching).collect();
        if !self.allows_sleep {
            states.iter_mut().filter(|state| state.is_dynamic()).for_each(State::wake);
        }
        settle(states, &touching);
        let is_free: Vec<_> = states.iter().map(|state| state.is_awake && state.is_dynamic()).collect();
        touching.retain(|pair| pair.bodies().iter().any(|&body| is_free[body]));

        let mut is_solved = vec![false; states.len()];
        touching.iter().flat_map(|pair| pair.bodies()).for_each(|body| is_solved[body] = true);
        let contacts: Vec<_> =
            touching.iter().map(|pair| (&pair.near.manifold, &pair.near.points[..])).collect();
        solver.begin(states.iter().map(|state| state.motion), &contacts);
        solver.solve(gravity, step_s);
        let solved = touching.par_iter_mut().enumerate().with_min_len(LEAST_PAIRS);
        solved.for_each(|(place, pair)| solver.update(place, &mut pair.near.points));

        states.par_iter_mut().enumerate().with_min_len(LEAST_BODIES).for_each(|(body, state)| {
            if state.is_awake {
                state.advance(is_solved[body].then(|| &solver.motions[body]), gravity, step_s);
            }
        });
    }

    fn id_at(&self, slot: usize) -> BodyId {
        BodyId { slot, serial: self.serials[slot] }
    }

    fn state(&self, id: BodyId) -> Result<&State> {
        let state = self.states.get(id.slot).filter(|_| self.serials[id.slot] == id.serial);
        state.ok_or_else(|| Error::Handle("that body was removed, or belongs to another world".into()))
    }
}
