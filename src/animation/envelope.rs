//! The room that a scene needs through the whole of an animation.
//!
//! A spin moves some of a mesh's axes and leaves the others still, so each vertex stays on a circle or a
//! sphere: it keeps its still coordinates, and its distance from the pivot within the moving axes. A grid
//! over the still axes gathers those spheres into a few bundles, and points are put around each. So a mesh
//! far from its origin, or one whose w spans a year of seconds, is framed as tightly as any.

use std::collections::hash_map::Entry;

use glam::{DVec4, IVec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Animation, Spin};
use crate::error::Result;
use crate::mesh::Mesh4;
use crate::scene::{Instance, MeshEntry, Scene};

/// The squares of the grid along each still axis.
const GRID: usize = 32;
/// A sphere is sampled toward the whole points on a 4-cube that reaches this far each way.
const REACH: i32 = 4;
/// Makes up for what bulges out between the samples.
const MARGIN: f64 = 1.025;

impl Animation {
    /// A stand-in for a scene, with points around wherever an instance can ever be. Cameras that are
    /// [fitted](crate::Frame::fit_camera3) to it suit every frame. A grand tour gets the room that it
    /// usually needs, which a lone vertex may briefly leave.
    pub fn envelope(&self, scene: &Scene) -> Result<Scene> {
        let spins: FxHashMap<_, _> = self.spins.iter().map(|(id, spin)| (*id, spin)).collect();
        let (mut envelope, mut meshes) = (Scene::new(), FxHashMap::default());
        let mut stand_ins = FxHashMap::default();
        for (id, placed, entry) in
            scene.placed().filter(|(.., entry)| entry.vertex_count() > 0 && !entry.role.is_double())
        {
            let (instance, spin) = (placed.instance, spins.get(&id));
            let still = spin.map_or(DVec4::ONE, |spin| still_axes(spin));
            let pivot = spin.and_then(|spin| spin.anchor).map_or(DVec4::ZERO, |anchor| anchor.pivot);
            let mesh =
                match meshes.entry((instance.mesh, still.as_ivec4(), pivot.to_array().map(f64::to_bits))) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let points = match self.spins_n.iter().find(|(mesh, _)| *mesh == instance.mesh) {
                            Some((_, spin)) => {
                                ball(pivot, pivot.length() + spin.framed_radius(entry.mesh_n()?)?)
                            }
                            None => body(entry, still, pivot),
                        };
                        *new.insert(envelope.add_mesh(Mesh4::from_edges(points, Vec::new())?))
                    }
                };
            let transform = spin.map_or(Ok(instance.transform), |spin| spin.pose(0.0, instance.transform))?;
            stand_ins.insert(id, envelope.add_instance(Instance { mesh, transform, ..instance })?);
        }
        #[cfg(feature = "physics")]
        if let Some(simulation) = &self.simulation {
            simulation.widen(&mut envelope, &stand_ins)?;
        }
        Ok(envelope)
    }
}

/// One on each axis that no turn touches, up to the last that changes with time; zero on the others.
fn still_axes(spin: &Spin) -> DVec4 {
    let up_to_last = spin.planes().rev().skip_while(|&plane| spin.rate[plane] == 0.0);
    let turning = up_to_last.filter(|&plane| spin.rate[plane] != 0.0 || spin.phase[plane] != 0.0);
    // A quarter turn has zeros on the diagonal for its own two axes.
    turning.map(|plane| plane.rotation(90.0).diagonal()).product()
}

/// Some vertices: the box of their still coordinates, and their greatest distance in the moving axes.
#[derive(Clone, Copy)]
struct Bundle {
    low: DVec4,
    high: DVec4,
    radius: f64,
}

impl Bundle {
    const EMPTY: Self = Self { low: DVec4::INFINITY, high: DVec4::NEG_INFINITY, radius: 0.0 };

    fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            radius: self.radius.max(other.radius),
        }
    }
}

/// Points whose convex hull holds a mesh however its moving axes turn about a pivot.
fn body(entry: &MeshEntry, still: DVec4, pivot: DVec4) -> Vec<DVec4> {
    if still == DVec4::ONE {
        return entry.used_vertices().into_owned();
    }
    // A turn moves two axes, so at most two are still.
    let axes: Vec<usize> = (0..4).filter(|&axis| still[axis] == 1.0).collect();
    let (start, extent) = (entry.bounds.min, entry.bounds.max - entry.bounds.min);
    let none = || vec![Bundle::EMPTY; GRID.pow(axes.len() as u32)];
    let gather = |vertices: &[DVec4]| {
        let mut bundles = none();
        for &vertex in vertices {
            let place = (vertex - start) / extent * GRID as f64;
            let square =
                axes.iter().fold(0, |square, &axis| square * GRID + (place[axis] as usize).min(GRID - 1));
            let kept = vertex * still + pivot * (1.0 - still);
            bundles[square] =
                bundles[square].join(Bundle { low: kept, high: kept, radius: vertex.distance(kept) });
        }
        bundles
    };
    let join = |a: Vec<Bundle>, b: Vec<Bundle>| a.into_iter().zip(b).map(|(a, b)| a.join(b)).collect();
    let bundles = entry.used_vertices().par_chunks(1 << 16).map(gather).reduce(none, join);

    let (directions, mut points) = (directions(still), Vec::new());
    for Bundle { low, high, radius } in bundles.into_iter().filter(|bundle| bundle.low.is_finite()) {
        for corner in 0..1 << axes.len() {
            let mut center = low;
            axes.iter()
                .enumerate()
                .for_each(|(bit, &axis)| center[axis] = [low, high][corner >> bit & 1][axis]);
            points.extend(directions.iter().map(|&direction| center + direction * (MARGIN * radius)));
        }
    }
    points
}

/// Points whose convex hull holds a ball.
fn ball(center: DVec4, radius: f64) -> Vec<DVec4> {
    directions(DVec4::ZERO).into_iter().map(|direction| center + direction * (MARGIN * radius)).collect()
}

/// Unit vectors spread over the moving axes.
fn directions(still: DVec4) -> Vec<DVec4> {
    let side = 2 * REACH + 1;
    let grid = (0..side.pow(4))
        .map(|number| IVec4::from_array([0, 1, 2, 3].map(|axis| number / side.pow(axis) % side - REACH)));
    let wanted =
        |point: &IVec4| point.abs().max_element() == REACH && *point * still.as_ivec4() == IVec4::ZERO;
    grid.filter(wanted).map(|point| point.as_dvec4().normalize()).collect()
}
