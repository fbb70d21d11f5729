//! The room that a scene needs through the whole of an animation.
//!
//! A spin moves some of a mesh's axes and leaves the others still. About the pivot, which is the mesh's
//! centre with the moving axes set to zero, each vertex keeps its distance, its distance within the moving
//! axes, and its still coordinates. The greatest of each bound a convex body that the spin maps to itself.
//! So a mesh far from its origin, or one whose w spans a year of seconds, is framed as tightly as any.

use std::collections::hash_map::Entry;

use glam::{DVec4, IVec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Animation, Spin};
use crate::error::Result;
use crate::math::Transform4;
use crate::mesh::Mesh4;
use crate::scene::{Instance, MeshEntry, Scene};

/// The body is sampled toward the whole points on a 4-cube that reaches this far each way.
const REACH: i32 = 4;
/// Makes up for what bulges out between the samples.
const MARGIN: f64 = 1.025;

impl Animation {
    /// A stand-in for a scene, with points around wherever an instance can ever be. Cameras that are
    /// [fitted](crate::Frame::fit_camera3) to it suit every frame.
    pub fn envelope(&self, scene: &Scene) -> Result<Scene> {
        let spins: FxHashMap<_, _> = self.spins.iter().map(|(id, spin)| (*id, spin)).collect();
        let (mut envelope, mut meshes) = (Scene::new(), FxHashMap::default());
        for (id, placed, entry) in scene.placed().filter(|(.., entry)| !entry.vertices().is_empty()) {
            let (instance, spin) = (placed.instance, spins.get(&id));
            let still = spin.map_or(DVec4::ONE, |spin| still_axes(spin));
            let mesh = match meshes.entry((instance.mesh, still.as_ivec4())) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(envelope.add_mesh(Mesh4::from_edges(body(entry, still), Vec::new())?))
                }
            };
            let rotation = spin.map_or(Ok(instance.transform.rotation), |spin| spin.rotation(0.0))?;
            envelope.add_instance(Instance {
                mesh,
                transform: Transform4 { rotation, ..instance.transform },
                ..instance
            })?;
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

fn body(entry: &MeshEntry, still: DVec4) -> Vec<DVec4> {
    if still == DVec4::ONE {
        return entry.vertices().to_vec();
    }
    let (pivot, moving) = (entry.bounds.center() * still, 1.0 - still);
    let farthest = |axes: DVec4| {
        entry.vertices().par_iter().map(|&vertex| ((vertex - pivot) * axes).length()).reduce(|| 0.0, f64::max)
    };
    let (radius, moving_radius) = (farthest(DVec4::ONE), farthest(moving));
    let half_box = 0.5 * (entry.bounds.max - entry.bounds.min) * still;

    let side = 2 * REACH + 1;
    let grid = (0..side.pow(4))
        .map(|number| IVec4::from_array([0, 1, 2, 3].map(|axis| number / side.pow(axis) % side - REACH)));
    let sample = |direction: IVec4| {
        let point = direction.as_dvec4().normalize() * radius;
        pivot + MARGIN * (point.clamp(-half_box, half_box) + (point * moving).clamp_length_max(moving_radius))
    };
    grid.filter(|direction| direction.abs().max_element() == REACH).map(sample).collect()
}
