//! Rigid bodies as a function of time: a pose is where fixed steps from time zero lead.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::DVec4;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Result, ensure};
use crate::math::Transform4;
use crate::mesh::cached;
use crate::physics::{BodyId, World};
use crate::progress::{Meter, Progress};
use crate::scene::{Instance, InstanceId, Scene};

/// A time that needs more steps than this at once is refused.
const MOST_STEPS: u64 = 1 << 22;
/// For framing, poses are noted this many times a second, unless that makes more than so many in all.
const SAMPLE_RATE: f64 = 15.0;
const MOST_SAMPLES: f64 = 100_000.0;
/// After its last contact a body is followed up to these multiples of the action's radius and of its own.
const FLIGHT: (f64, f64) = (2.0, 12.0);

/// A world that moves instances. A later time goes on from the one before, and an earlier one starts from zero
/// again, so a film takes linear time and any frame of it is the same when drawn alone.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// The instance that each of the bodies moves.
    instances: Vec<InstanceId>,
    history: Arc<History>,
}

#[derive(Debug)]
struct History {
    start: World,
    bodies: Vec<BodyId>,
    duration_s: f64,
    /// The world as it was last needed, and its number of steps.
    latest: Mutex<Option<(World, u64)>>,
    survey: OnceLock<Survey>,
}

#[derive(Debug)]
struct Survey {
    tracks: Vec<Track>,
    ends_at_rest: bool,
}

/// One body's poses through the duration.
#[derive(Clone, Debug, Default)]
struct Track {
    poses: Vec<Transform4>,
    /// How many of them lead up to its last contact.
    held: usize,
}

impl Simulation {
    /// The world is as it is at time zero. The [envelope](super::Animation::envelope) holds `duration_s` seconds.
    pub fn new(world: World, moved: &[(InstanceId, BodyId)], duration_s: f64) -> Result<Self> {
        steps_to(&world, 0, super::check_period("a simulation's duration", duration_s)?)?;
        let ((instances, bodies), (latest, survey)) = (moved.iter().copied().unzip(), Default::default());
        Ok(Self {
            instances,
            history: Arc::new(History { start: world, bodies, duration_s, latest, survey }),
        })
    }

    /// The same bodies for instances of another scene. The two share their work.
    pub(crate) fn moving(&self, instances: Vec<InstanceId>) -> Self {
        Self { instances, history: self.history.clone() }
    }

    /// The duration, if an envelope was made and bodies still move at its end.
    pub(crate) fn outlasted_duration_s(&self) -> Option<f64> {
        self.history.survey.get().filter(|survey| !survey.ends_at_rest).map(|_| self.history.duration_s)
    }

    /// Before time zero, nothing has moved.
    pub(super) fn apply(&self, seconds: f64, scene: &mut Scene) -> Result<()> {
        let History { start, bodies, .. } = &*self.history;
        let in_steps = seconds.max(0.0) / start.step_s();
        // A frame that falls on a step but for rounding shows that step.
        let wanted = (in_steps - 1e-6).ceil().max(0.0);
        let share = if wanted - in_steps < 1e-6 { 1.0 } else { 1.0 - (wanted - in_steps) };

        let latest = self.history.latest().take().filter(|&(_, steps)| steps <= wanted as u64);
        let (mut world, done) = latest.unwrap_or_else(|| (start.clone(), 0));
        let steps = steps_to(&world, done, wanted * start.step_s())?;
        let meter = Meter::start("simulating", steps);
        for _ in 0..steps {
            if world.is_at_rest() {
                break;
            }
            step(&mut world, &meter)?;
        }
        for (&instance, &body) in self.instances.iter().zip(bodies) {
            let pose = world.pose_within_step(body, share)?;
            if scene.instance(instance)?.transform != pose {
                scene.set_transform(instance, pose)?;
            }
        }
        *self.history.latest() = Some((world, done + steps));
        Ok(())
    }

    /// Replaces each body's stand-in by copies along its way. One that flies off for ever is let go, since the
    /// rest would shrink to a dot.
    pub(super) fn widen(
        &self,
        envelope: &mut Scene,
        stand_ins: &FxHashMap<InstanceId, InstanceId>,
    ) -> Result<()> {
        let mut flights = Vec::new();
        for (instance, track) in self.instances.iter().zip(&self.history.survey()?.tracks) {
            let Some(&stand_in) = stand_ins.get(instance) else { continue };
            let (own, (held, free)) = (envelope.instance(stand_in)?, track.poses.split_at(track.held));
            envelope.remove_instance(stand_in)?;
            held.iter()
                .try_for_each(|&transform| envelope.add_instance(Instance { transform, ..own }).map(drop))?;
            flights.push((own, free));
        }
        let (middle, radius) = envelope.bounding_sphere();
        for (own, poses) in flights {
            let bounds = envelope.mesh(own.mesh)?.bounds();
            let reach = FLIGHT.0 * radius + FLIGHT.1 * bounds.radius * own.transform.max_scale();
            let center = |pose: &Transform4| -> DVec4 { pose.to_affine().transform_point(bounds.center()) };
            for &transform in poses.iter().filter(|pose| center(pose).distance(middle) <= reach) {
                envelope.add_instance(Instance { transform, ..own })?;
            }
        }
        Ok(())
    }
}

/// Two are equal if they share their world.
impl PartialEq for Simulation {
    fn eq(&self, other: &Self) -> bool {
        self.instances == other.instances && Arc::ptr_eq(&self.history, &other.history)
    }
}

impl History {
    fn latest(&self) -> MutexGuard<'_, Option<(World, u64)>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn survey(&self) -> Result<&Survey> {
        if let Some(survey) = self.survey.get() {
            return Ok(survey);
        }
        let (mut world, mut tracks) = (self.start.clone(), vec![Track::default(); self.bodies.len()]);
        let steps = steps_to(&world, 0, self.duration_s)?;
        let samples = (SAMPLE_RATE * self.duration_s).min(MOST_SAMPLES / tracks.len() as f64).max(8.0);
        let (stride, meter) =
            ((steps as f64 / samples).ceil().max(1.0) as u64, Meter::start("simulating", steps));
        let mut touched = FxHashSet::from_iter(self.bodies.iter().copied());
        for done in 0..=steps {
            let is_last = done == steps || world.is_at_rest();
            if is_last || done % stride == 0 {
                for (track, body) in tracks.iter_mut().zip(&self.bodies) {
                    let pose = world.pose(*body)?;
                    track.poses.extend((track.poses.last() != Some(&pose)).then_some(pose));
                    track.held = if touched.contains(body) { track.poses.len() } else { track.held };
                }
                touched.clear();
            }
            if is_last {
                break;
            }
            step(&mut world, &meter)?;
            touched.extend(world.touches().flat_map(|touch| touch.bodies));
        }
        Ok(cached(&self.survey, || Survey { tracks, ends_at_rest: world.is_at_rest() }))
    }
}

/// The steps from those that are done to a time.
fn steps_to(world: &World, done: u64, seconds: f64) -> Result<u64> {
    let steps = ((seconds / world.step_s()).round() as u64).saturating_sub(done);
    ensure!(
        steps <= MOST_STEPS,
        TooLarge,
        "simulating {seconds} seconds takes {steps} steps; the limit is {MOST_STEPS}"
    );
    Ok(steps)
}

fn step(world: &mut World, meter: &Meter) -> Result<()> {
    world.step();
    meter.advance(1);
    Progress::check()
}
