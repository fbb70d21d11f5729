//! The room that a scene needs through the whole of an animation.
//!
//! An instance spins about its mesh's origin, which may be far from the mesh. Its pivot is the mesh's
//! centre with every axis that the spin can move set to zero: that point stays where it is, and so does
//! the ball about it that holds the vertices.

use glam::DVec4;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Animation, Spin};
use crate::error::Result;
use crate::math::{MAX_COORDINATE, Transform4};
use crate::mesh::Mesh4;
use crate::scene::{Instance, Scene};

impl Animation {
    /// A stand-in for a scene, with a ball wherever an instance can ever be. Cameras that are fitted to
    /// it, by [`Frame::fit_camera3_to_any_turn`](crate::Frame::fit_camera3_to_any_turn), suit every frame.
    pub fn envelope(&self, scene: &Scene) -> Result<Scene> {
        let spins: FxHashMap<_, _> = self.spins.iter().map(|(id, spin)| (*id, spin)).collect();
        let mut radii = FxHashMap::default();
        let mut envelope = Scene::new();
        let poles = DVec4::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
        let ball = envelope.add_mesh(Mesh4::from_edges(poles, Vec::new())?);
        for (id, placed, entry) in scene.placed().filter(|(.., entry)| !entry.vertices().is_empty()) {
            let Instance { mesh, mut transform, visible, .. } = placed.instance;
            let mut pivot = entry.bounds.center();
            if let Some(spin) = spins.get(&id) {
                pivot *= still_axes(spin);
                transform.rotation = spin.rotation(0.0)?;
            }
            let radius = *radii.entry((mesh, pivot.to_array().map(f64::to_bits))).or_insert_with(|| {
                entry.vertices().par_iter().map(|vertex| vertex.distance(pivot)).reduce(|| 0.0, f64::max)
            });
            let transform = Transform4 {
                scale: DVec4::splat((radius * transform.max_scale()).max(2.0 / MAX_COORDINATE)),
                ..Transform4::from_translation(transform.to_affine().transform_point(pivot))
            };
            envelope.add_instance(Instance { transform, visible, ..Instance::new(ball) })?;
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
