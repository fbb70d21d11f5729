//! From a description of bodies to a simulation.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use glam::DVec4;
use rustc_hash::FxHashMap;

use crate::animation::Simulation;
use crate::error::{Error, Result, ensure};
use crate::math::Transform4;
use crate::mesh::Mesh4;
use crate::message::Warning;
use crate::physics::{Bivector, Body, BodyKind, MassProperties, Shape, World};
use crate::scene::InstanceId;
use crate::settings::{BodyKeys, Mobility};

/// A mesh is convex if its hull has no more than this share of volume to spare.
const CONVEX: f64 = 1e-5;

/// What a body is made from. A mesh goes by its name.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outline {
    Mesh { name: String, stretch: Transform4 },
    Sphere,
    Floor { normal: DVec4 },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ingredient {
    /// For messages.
    pub name: String,
    pub outline: Outline,
    pub pose: Transform4,
    pub keys: BodyKeys,
}

/// All that a simulation depends on, besides the meshes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recipe {
    pub bodies: Vec<Ingredient>,
    pub gravity: DVec4,
    pub rate: Option<f64>,
    pub duration_s: f64,
}

/// The 4D meshes, by name.
pub(super) type Meshes<'a> = FxHashMap<&'a str, &'a Mesh4>;

/// The last simulation of some meshes, with its warnings. A shot for the next frame goes on from it.
#[derive(Debug, Default)]
pub(super) struct LastSimulation(Mutex<Option<(Recipe, Simulation, Vec<Warning>)>>);

impl LastSimulation {
    /// `moved` has an instance for each body that is not fixed.
    pub fn or_new(
        &self,
        recipe: Recipe,
        meshes: &Meshes,
        moved: &[InstanceId],
    ) -> Result<(Simulation, Vec<Warning>)> {
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().take().filter(|(known, ..)| *known == recipe);
        let (simulation, warnings) = match known {
            Some((_, simulation, warnings)) => (simulation.moving(moved.into()), warnings),
            None => recipe.simulation(meshes, moved)?,
        };
        *last() = Some((recipe, simulation.clone(), warnings.clone()));
        Ok((simulation, warnings))
    }
}

impl Recipe {
    fn simulation(&self, meshes: &Meshes, moved: &[InstanceId]) -> Result<(Simulation, Vec<Warning>)> {
        let (mut hulls, mut warnings, mut bodies) = (FxHashMap::default(), Vec::new(), Vec::new());
        for Ingredient { outline, pose, keys, .. } in &self.bodies {
            let (shape, mass_properties) = match outline {
                Outline::Sphere => (Shape::sphere(DVec4::ZERO, 1.0)?, None),
                Outline::Floor { normal } => (Shape::half_space(DVec4::ZERO, *normal)?, None),
                Outline::Mesh { name, stretch } => {
                    let (shape, mass): &(Shape, Option<MassProperties>) = match hulls.entry(name) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => {
                            let (shape, mass, warning) = hull_of(meshes.get(name.as_str()).copied())
                                .map_err(|error| error.in_file(name))?;
                            warnings.extend(warning.map(|warning| warning.about(name)));
                            new.insert((shape, mass))
                        }
                    };
                    (shape.transformed(stretch)?, mass.map(|mass| mass.transformed(stretch.to_affine())))
                }
            };
            bodies.push(Body { mass_properties, ..body(shape, *pose, *keys) });
        }

        let rate = self.rate.unwrap_or_else(|| usual_rate(&bodies, self.gravity));
        ensure!(
            (1.0..=1e6).contains(&rate),
            Invalid,
            "a `rate` of {rate} steps a second is not from 1 to 1000000"
        );
        let (mut world, mut ids) = (World::new(self.gravity, rate.recip())?, Vec::new());
        for (body, Ingredient { name, .. }) in bodies.into_iter().zip(&self.bodies) {
            let moves = body.kind != BodyKind::Fixed;
            ids.extend(moves.then_some(world.add(body).map_err(|error| error.in_file(name))?));
        }
        let moved: Vec<_> = moved.iter().copied().zip(ids).collect();
        Ok((Simulation::new(world, &moved, self.duration_s)?, warnings))
    }
}

fn body(shape: Shape, pose: Transform4, keys: BodyKeys) -> Body {
    let plain = match keys.body {
        Some(Mobility::Dynamic) => Body::dynamic(shape, pose),
        Some(Mobility::Kinematic) => Body::kinematic(shape, pose),
        Some(Mobility::Fixed) | None => Body::fixed(shape, pose),
    };
    Body {
        velocity: keys.velocity.unwrap_or_default(),
        angular_velocity: Bivector(keys.spin.unwrap_or_default().to_array().map(f64::to_radians)),
        density: keys.density.unwrap_or(plain.density),
        friction: keys.friction,
        restitution: keys.restitution.unwrap_or(plain.restitution),
        ..plain
    }
}

/// A closed mesh that is not convex keeps its own mass.
fn hull_of(mesh: Option<&Mesh4>) -> Result<(Shape, Option<MassProperties>, Option<Warning>)> {
    let mesh = mesh.ok_or_else(|| Error::Invalid("a body needs a 4D mesh; convert this one first".into()))?;
    let (shape, own) = (Shape::convex_hull(mesh)?, MassProperties::of_mesh(mesh).ok());
    let volume = shape.mass_properties()?.volume;
    let fault = match own {
        Some(own) if (own.volume - volume).abs() <= CONVEX * volume => return Ok((shape, None, None)),
        Some(_) => "convex",
        None => "a closed, convex solid",
    };
    let warning = warning!(Assumed, "the mesh is not {fault}, so it collides as its convex hull");
    Ok((shape, own.filter(MassProperties::is_physical), Some(warning)))
}

/// A multiple of 60. In one step no body falls from rest by more than about a 200th of its thickness, and under
/// the heaviest body none sinks by more than about a 50th.
fn usual_rate(bodies: &[Body], gravity: DVec4) -> f64 {
    let measure = |body: &Body| {
        let (own, scale) =
            (body.mass_properties.or(body.shape.mass_properties().ok())?, body.pose.max_scale());
        Some((own.volume * scale.powi(4) * body.density, body.shape.thickness() * scale))
    };
    let dynamic: Vec<_> =
        bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).filter_map(measure).collect();
    let heaviest = dynamic.iter().map(|&(mass, _)| mass).fold(0.0, f64::max);
    let strains =
        dynamic.iter().map(|(mass, thickness)| (heaviest / mass / 500.0).max(1.0 / 40.0) / thickness);
    60.0 * (gravity.length() * strains.fold(0.0, f64::max)).sqrt().ceil().clamp(1.0, 32.0)
}
