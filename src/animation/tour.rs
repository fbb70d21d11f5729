//! Motion in N dimensions: steady turns, and the grand tour.
//!
//! The tour is Asimov's torus method. The basis turns in all N(N−1)/2 planes at once, at rates with no
//! rational relation, so it never repeats and in time comes near every view.

use std::f64::consts::{SQRT_2, TAU};

use super::cycle_angle;
use crate::error::Result;
use crate::math::ndim::{Descent, Region, Turn, distance, dot};
use crate::mesh::MeshN;

/// The fractions of this number's multiples are spread evenly, and all differ.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// How often each plane turns in one product. With a single round, or in plain order, the axes that turn
/// last would be shown several times as much as the others.
const ROUNDS: usize = 3;

/// A smooth path through the bases of a view, which starts from the camera's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tour {
    /// About how many degrees a second each axis of the view moves.
    pub speed_deg: f64,
    /// If there is one, the path closes after this time: each plane swings instead of turning on.
    pub period_s: Option<f64>,
}

impl Default for Tour {
    fn default() -> Self {
        Self { speed_deg: 15.0, period_s: None }
    }
}

impl Tour {
    /// What to give [`CameraN::turned`](crate::ndim::CameraN::turned) at a time.
    pub fn turns(&self, dimension: usize, seconds: f64) -> Vec<Turn> {
        let each_once = (0..dimension).flat_map(|to| (0..to).map(move |from| (from, to)));
        let mut planes: Vec<_> = (0..ROUNDS).flat_map(|_| each_once.clone()).enumerate().collect();
        let shuffled = |number: usize| ((number * number) as f64).sin();
        planes.sort_by(|a, b| shuffled(a.0).total_cmp(&shuffled(b.0)));
        let usual_rate = self.speed_deg / ((ROUNDS * dimension.saturating_sub(1)) as f64).sqrt();
        let turn = |(number, (from, to)): (usize, (usize, usize))| {
            let phase = (number * number) as f64;
            // Powers of e with distinct algebraic exponents are independent over the rationals.
            let rate =
                usual_rate * ((number as f64 * GOLDEN_RATIO).fract() - 0.58).exp() * phase.cos().signum();
            let clock = self.period_s.map_or(seconds, |period_s| {
                SQRT_2 * period_s / TAU * ((cycle_angle(seconds, period_s) + phase).sin() - phase.sin())
            });
            Turn { from, to, angle_deg: rate * clock }
        };
        planes.into_iter().map(turn).collect()
    }
}

/// A descent that changes with time.
#[derive(Clone, Debug, PartialEq)]
pub struct SpinN {
    /// At time zero.
    pub start: Descent,
    /// Degrees a second for each of the start's turns, in order. Those past the end stay still.
    pub rates: Vec<f64>,
    /// The point of the mesh that those turns leave where the start has it. By default its origin.
    pub pivot: Option<Vec<f64>>,
    /// Turns the camera about its centre.
    pub tour: Option<Tour>,
}

impl SpinN {
    /// The descent at a time. Fails where an angle is not finite.
    pub fn descent(&self, seconds: f64) -> Result<Descent> {
        let Descent { mut transform, camera } = self.start.clone();
        for (turn, rate) in transform.turns.iter_mut().zip(&self.rates) {
            turn.angle_deg += rate * seconds % 360.0;
        }
        if let Some(pivot) = &self.pivot {
            transform.validate(pivot.len())?;
            transform.hold(pivot, &self.start.transform);
        }
        let turns = self.tour.map(|tour| tour.turns(camera.dimension(), seconds));
        Ok(Descent { transform, camera: camera.turned(turns.into_iter().flatten())? })
    }

    /// Whether the descent changes as time passes.
    pub fn turns(&self) -> bool {
        self.spins() || self.tour.is_some()
    }

    fn spins(&self) -> bool {
        self.rates.iter().any(|&rate| rate != 0.0)
    }

    /// The farthest that the mesh ever is from the camera's centre.
    pub(crate) fn reach(&self, mesh: &MeshN) -> Result<f64> {
        let (Descent { transform, camera }, (center, radius)) = (&self.start, mesh.bounding_sphere());
        transform.validate(mesh.dimension())?;
        self.descent(0.0)?;
        // A mesh spins about its pivot, which may be far from it.
        let pivot = if self.spins() {
            self.pivot.clone().unwrap_or(vec![0.0; center.len()])
        } else {
            center.to_vec()
        };
        let about_pivot = (distance(center, &pivot) + radius) * transform.max_scale();
        Ok(distance(&transform.transform_point(&pivot), camera.center()) + about_pivot)
    }

    /// The radius of the 4D ball about the origin to frame. Fails if the mesh could ever reach an eye.
    pub(super) fn framed_radius(&self, mesh: &MeshN) -> Result<f64> {
        let (camera, radius) = (self.start.camera.clone(), self.reach(mesh)?);
        let ball =
            Region { center: camera.center().into(), radius, extent: vec![radius; camera.dimension()] };
        let greatest = Descent::new(camera).projection(&ball)?.ball(&ball).1;
        let share = if self.spins() || radius == 0.0 { 1.0 } else { self.usual_extent(mesh)? / radius };
        Ok(greatest * share.clamp(0.5, 1.0))
    }

    /// How far the mesh reaches along nearly all of a tour's axes. In many dimensions a vertex seldom
    /// shows much of its length, so room for the worst case would leave most of the picture empty.
    fn usual_extent(&self, mesh: &MeshN) -> Result<f64> {
        const VIEWS: u32 = 32;
        const MOST_VERTICES: usize = 1 << 14;
        let (Descent { transform, camera }, dimension) = (&self.start, mesh.dimension());
        let vertices = mesh.coordinates().chunks_exact(dimension);
        let stride = (vertices.len() / MOST_VERTICES) | 1;
        let sample: Vec<_> =
            vertices.step_by(stride).map(|vertex| transform.transform_point(vertex)).collect();
        let extent_along = |axis: &Vec<f64>| {
            let middle = dot(axis, camera.center());
            sample.iter().map(|point| (dot(axis, point) - middle).abs()).fold(0.0, f64::max)
        };
        let mut extents = Vec::new();
        for view in 0..VIEWS {
            let turned = camera.clone().turned(Tour::default().turns(dimension, 10.0 * f64::from(view)))?;
            extents.extend(turned.basis()[..4].iter().map(extent_along));
        }
        extents.sort_by(f64::total_cmp);
        Ok(extents[extents.len() * 39 / 40])
    }
}
