//! Meshes of more than four dimensions, on both paths. Any adapter will do; without one the tests fail.

#[path = "../common/alike.rs"]
mod alike;
mod cameras;
#[cfg(feature = "cli")]
mod command;
mod passes;
mod pivot;
mod reference;
mod settings;
mod shapes;
mod tour;

use hyperslice::ndim::{Descent, MeshN};
use hyperslice::{Instance, MeshId, Result, Scene};

fn scene_of(mesh: MeshN, descent: &Descent) -> (Scene, MeshId) {
    let mut scene = Scene::new();
    let id = scene.add_mesh_n(mesh, descent).unwrap();
    scene.add_instance(Instance::new(id)).unwrap();
    (scene, id)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, part: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error about {part:?}")).to_string();
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}
