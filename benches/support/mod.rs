//! What the benchmarks share: a scene whose pose changes every frame, and the meshes to put in it.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::sync::Arc;
use std::time::Instant;

use hyperslice::glam::DVec4;
use hyperslice::{Euler4, Frame, ImageSpec, InstanceId, Mesh4, Scene, Show, Transform4, shapes};

/// No plane of it is special for any of the meshes.
pub const OBLIQUE: Euler4 = Euler4 { xy: 10.0, yz: 17.0, xz: 5.0, xw: 20.0, yw: 35.0, zw: 28.0 };

/// One mesh, framed to fill 1920×1080.
pub struct Subject {
    pub scene: Scene,
    pub frame: Frame,
    pub spec: ImageSpec,
    pub rotation: Euler4,
    instance: InstanceId,
}

impl Subject {
    pub fn new(mesh: Arc<Mesh4>, show: Show) -> Self {
        let (scene, instance) =
            Scene::single(mesh, Transform4::from_rotation(OBLIQUE)).expect("the pose is sound");
        let (mut frame, spec) = (Frame { show, at: 0.05, ..Frame::default() }, ImageSpec::new(1920, 1080));
        frame.fit_camera3(&scene, spec.aspect());
        Self { scene, frame, spec, rotation: OBLIQUE, instance }
    }

    /// Turns the mesh by a fifth of a degree, so that no frame can reuse another.
    pub fn nudge(&mut self) {
        self.turn_to(Euler4 { xw: self.rotation.xw + 0.2, ..self.rotation });
    }

    /// The median milliseconds of some frames, after one to warm up. Every call sees the same poses.
    pub fn median_ms(&mut self, frames: usize, mut work: impl FnMut(&Self)) -> f64 {
        self.turn_to(OBLIQUE);
        work(self);
        median((0..frames).map(|_| {
            self.nudge();
            time_ms(|| work(self))
        }))
    }

    fn turn_to(&mut self, rotation: Euler4) {
        self.rotation = rotation;
        self.scene
            .set_transform(self.instance, Transform4::from_rotation(rotation))
            .expect("the pose is sound");
    }
}

pub fn time_ms(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// A shape by name; `shuffled:SHAPE` with its edges in random order and direction; or `random:EDGES`,
/// a graph with no locality.
pub fn mesh(name: &str) -> Arc<Mesh4> {
    let mut rng = fastrand::Rng::with_seed(4);
    let mesh = match name.split_once(':') {
        Some(("shuffled", shape)) => {
            let mut data = Arc::unwrap_or_clone(mesh(shape)).into_data();
            rng.shuffle(&mut data.edges);
            data.edges.iter_mut().filter(|_| rng.bool()).for_each(|ends| ends.reverse());
            Mesh4::new(data)
        }
        Some(("random", edges)) => {
            let edges: u32 = edges.parse().expect("a number of edges");
            let vertices =
                (0..edges / 4).map(|_| DVec4::from_array([(); 4].map(|()| rng.f64() - 0.5))).collect();
            Mesh4::from_edges(
                vertices,
                (0..edges).map(|_| [rng.u32(..edges / 4), rng.u32(..edges / 4)]).collect(),
            )
        }
        _ => shapes::parse(name).expect("a shape's name"),
    };
    Arc::new(mesh.expect("the mesh is sound"))
}
