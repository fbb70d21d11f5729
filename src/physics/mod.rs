//! Collision and rigid bodies in four dimensions, on the CPU and in f64.
//!
//! A [`Shape`] answers ray casts and knows its [`MassProperties`], and a [`Query`] tells how two shapes lie. A
//! [`World`] moves [`Body`]s, after ten Bosch, "N-Dimensional Rigid Body Dynamics" (2020).
//!
//! ```
//! use hyperslice::physics::{Body, Shape, World};
//! use hyperslice::{Transform4, glam::DVec4, shapes};
//!
//! let mut world = World::new(-9.81 * DVec4::Y, 1.0 / 60.0)?;
//! world.add(Body::fixed(Shape::half_space(DVec4::ZERO, DVec4::Y)?, Transform4::IDENTITY))?;
//! let above = Transform4::from_translation(3.0 * DVec4::Y);
//! let id = world.add(Body::dynamic(Shape::convex_hull(&shapes::tesseract())?, above))?;
//! (0..120).for_each(|_| world.step());
//! assert!((world.pose(id)?.translation.y - 0.5).abs() < 0.01);
//! # Ok::<(), hyperslice::Error>(())
//! ```

mod bivector;
mod convex;
mod dynamics;
mod inertia;
mod mass;
mod polytope;
mod query;
mod ray;
mod shape;

pub use self::bivector::Bivector;
pub use self::dynamics::{Body, BodyId, BodyKind, Touch, World};
pub use self::mass::MassProperties;
pub use self::polytope::Feature;
pub use self::query::{Contact, Proximity, Query};
pub use self::ray::RayHit;
pub use self::shape::Shape;
pub(crate) use self::shape::uniform_scale;
