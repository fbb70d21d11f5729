//! A rigid body as a world keeps it.

use glam::{DMat4, DVec4};

use super::body::{Body, BodyKind};
use super::tree::Aabb;
use crate::error::Result;
use crate::math::{Euler4, Transform4};
use crate::physics::bivector::Bivector;
use crate::physics::convex::Pose;
use crate::physics::inertia::Inertia;
use crate::physics::shape::Shape;

/// Gaps below this share of a body's thickness count as contacts.
pub(super) const MARGIN: f64 = 0.03;
/// A body may sleep once it has been still for its *patience*: this many seconds, or as long as it takes to fall
/// by its thickness if that is longer.
const LEAST_PATIENCE_S: f64 = 0.5;
/// It is still while no point of it would move by more than this share of its thickness in that time.
const STILL: f64 = 0.005;

/// A body's velocities, and how far they have taken it in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub velocity: DVec4,
    pub spin: Bivector,
    pub shift: DVec4,
    pub turn: Bivector,
    /// Zero unless the body is dynamic, as is the inverse inertia.
    pub inverse_mass: f64,
    pub inverse_inertia: Inertia,
}

impl Motion {
    #[inline]
    pub fn push(&mut self, impulse: DVec4, angular_impulse: Bivector) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += &self.inverse_inertia * angular_impulse;
    }
}

#[derive(Clone, Debug)]
pub(super) struct State {
    /// As it was added.
    pub body: Body,
    /// In the world.
    pub shape: Shape,
    /// What it turns about.
    pub center: DVec4,
    pub motion: Motion,
    pub is_awake: bool,
    /// For what share of its patience it has been still.
    pub stillness: f64,
    /// That of its fastest point when half of its patience had passed.
    halfway_speed: f64,
    /// The length that tolerances are shares of; infinite unless the body is dynamic.
    pub thickness: f64,
    /// How far the next step is expected to shift it, and to move a vertex by turning.
    pub sweep: (DVec4, f64),
    /// For each part, a box that holds it for some steps, and whether that is new.
    pub boxes: Vec<(Aabb, bool)>,
    /// No vertex has come a longer way.
    pub odometer: f64,
    /// Since it was added. The fields below are as they were then, and measured from the centre.
    rotation: DMat4,
    moments: DMat4,
    origin: DVec4,
    parts: Vec<Pose>,
    vertex_radius: f64,
    radius: f64,
}

impl State {
    pub fn new(body: Body) -> Result<Self> {
        body.validate()?;
        let shape = body.shape.transformed(&body.pose)?;
        let mut motion = Motion { velocity: body.velocity, spin: body.angular_velocity, ..Motion::default() };
        let (mut center, mut moments, mut thickness) = (body.pose.translation, DMat4::ZERO, f64::INFINITY);
        if body.kind == BodyKind::Dynamic {
            let own = shape.mass_properties()?;
            let mass = body.mass_properties.map_or(own, |given| given.transformed(body.pose.to_affine()));
            (center, moments, thickness) =
                (mass.center, mass.second_moments * body.density, shape.thickness());
            motion.inverse_mass = (mass.volume * body.density).recip();
            motion.inverse_inertia = Inertia::of(moments).inverse();
        }
        let reaches = shape.convex_parts().map(|part| {
            let to_vertices = part.pose.center.distance(center) + part.vertex_radius();
            [to_vertices, to_vertices + part.rounding()]
        });
        let [vertex_radius, radius] =
            reaches.fold([0.0; 2], |a: [f64; 2], b| [a[0].max(b[0]), a[1].max(b[1])]);
        Ok(Self {
            parts: shape.convex_parts().map(|part| part.moved(-center).pose).collect(),
            boxes: vec![(Aabb::EMPTY, false); shape.parts.len()],
            origin: body.pose.translation - center,
            rotation: DMat4::IDENTITY,
            is_awake: true,
            stillness: 0.0,
            halfway_speed: 0.0,
            sweep: (DVec4::ZERO, 0.0),
            odometer: 0.0,
            body,
            shape,
            center,
            motion,
            thickness,
            moments,
            vertex_radius,
            radius,
        })
    }

    pub fn is_dynamic(&self) -> bool {
        self.body.kind == BodyKind::Dynamic
    }

    /// Its pose this share of a step ago.
    pub fn pose(&self, ago: f64) -> Result<Transform4> {
        let (first, Motion { shift, turn, .. }) = (self.body.pose, self.motion);
        if self.body.kind == BodyKind::Fixed {
            return Ok(first);
        }
        let rotation = (turn * -ago).exp() * self.rotation;
        // A pose scales after it turns, so a mirror has to be undone.
        let matrix = DMat4::from_diagonal(first.scale.recip()) * rotation * first.to_affine().matrix;
        let translation = self.center - shift * ago + rotation * self.origin;
        Ok(Transform4 { rotation: Euler4::from_matrix(matrix)?, scale: first.scale, translation })
    }

    /// About its centre of mass; zero unless it is dynamic.
    pub fn angular_momentum(&self) -> Bivector {
        &self.inertia() * self.motion.spin
    }

    fn inertia(&self) -> Inertia {
        Inertia::of(self.rotation * self.moments * self.rotation.transpose())
    }

    pub fn wake(&mut self) {
        (self.is_awake, self.stillness) = (true, 0.0);
    }

    pub fn sleep(&mut self) {
        let Motion { inverse_mass, inverse_inertia, .. } = self.motion;
        self.motion = Motion { inverse_mass, inverse_inertia, ..Motion::default() };
        (self.is_awake, self.sweep) = (false, (DVec4::ZERO, 0.0));
    }

    /// Sets the sweep, and renews each box that it would leave.
    pub fn look_ahead(&mut self, gravity: DVec4, step_s: f64) {
        let fall = if self.is_dynamic() { gravity * step_s } else { DVec4::ZERO };
        let shift = (self.motion.velocity + fall) * step_s;
        self.sweep = (shift, (self.motion.spin.length() * step_s).min(2.0) * self.vertex_radius);
        let margin = if self.is_dynamic() { MARGIN * self.thickness } else { 0.0 };
        for (part, (loose, is_new)) in self.shape.convex_parts().zip(&mut self.boxes) {
            let needed = Aabb::around(part.pose.center, part.reach() + self.sweep.1 + margin).swept(shift);
            if !loose.holds(&needed) {
                (*loose, *is_new) = (needed.swept(3.0 * shift).grown(2.0 * (self.sweep.1 + margin)), true);
            }
        }
    }

    /// Ends a step: with the motion that the solver found, or else in free flight.
    pub fn advance(&mut self, solved: Option<&Motion>, gravity: DVec4, step_s: f64) {
        let is_dynamic = self.is_dynamic();
        if let Some(solved) = solved {
            self.motion = *solved;
        } else {
            let fall = if is_dynamic { gravity * step_s } else { DVec4::ZERO };
            self.motion.shift = (self.motion.velocity + 0.5 * fall) * step_s;
            self.motion.turn = self.motion.spin * step_s;
            self.motion.velocity += fall;
        }
        let Motion { shift, turn, spin, velocity, .. } = self.motion;
        self.center += shift;
        if is_dynamic {
            // The body turns freely with its final momentum. What the solver's turn differs by carries the
            // momentum along, so that it adds no energy.
            let (momentum, rest) = (self.angular_momentum(), (turn - spin * step_s).exp());
            self.rotation = rest * self.motion.inverse_inertia.free_turn(momentum, step_s) * self.rotation;
            self.motion.inverse_inertia = self.inertia().inverse();
            self.motion.spin = &self.motion.inverse_inertia * momentum.rotated(rest);
            self.note_speed((shift.length() + turn.length() * self.radius) / step_s, gravity, step_s);
        } else {
            self.rotation = turn.exp() * self.rotation;
            if velocity == DVec4::ZERO && spin == Bivector::ZERO {
                self.sleep();
            }
        }
        for ((_, pose), own) in self.shape.parts.iter_mut().zip(&self.parts) {
            (pose.rotation, pose.center) =
                (self.rotation * own.rotation, self.center + self.rotation * own.center);
        }
        self.odometer += shift.length() + turn.length().min(2.0) * self.vertex_radius;
    }

    fn note_speed(&mut self, speed: f64, gravity: DVec4, step_s: f64) {
        let fall_s =
            if gravity == DVec4::ZERO { 0.0 } else { (2.0 * self.thickness / gravity.length()).sqrt() };
        let patience_s = fall_s.max(LEAST_PATIENCE_S);
        if self.stillness <= 0.5 {
            self.halfway_speed = speed;
        }
        // A body that is beginning to topple or slide is slow too, but gains speed.
        let slow = STILL * self.thickness / patience_s;
        let is_still = speed <= slow.min(1.5 * self.halfway_speed + 0.05 * slow);
        self.stillness = if is_still { self.stillness + step_s / patience_s } else { 0.0 };
    }
}
