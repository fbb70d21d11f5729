//! The way down as a textbook has it, one turn and one division at a time, and random input for it.

use fastrand::Rng;
use hyperslice::MeshData;
use hyperslice::glam::DVec4;
use hyperslice::ndim::{CameraN, Descent, MeshN, TransformN, Turn};

use crate::dot;

pub fn descend(mesh: &MeshN, Descent { transform, camera }: &Descent) -> Vec<DVec4> {
    let one = |vertex: &[f64]| {
        let mut point = vertex.to_vec();
        for &Turn { from, to, angle_deg } in &transform.turns {
            let (length, angle) = (point[from].hypot(point[to]), point[to].atan2(point[from]));
            let angle = angle + angle_deg.to_radians();
            (point[from], point[to]) = (length * angle.cos(), length * angle.sin());
        }
        for (axis, number) in point.iter_mut().enumerate() {
            *number = *number * transform.scale[axis] + transform.translation[axis] - camera.center()[axis];
        }
        let mut view: Vec<f64> = camera.basis().iter().map(|axis| dot(axis, &point)).collect();
        for eye in camera.eyes().iter().rev() {
            let height = view.pop().unwrap();
            view.iter_mut().for_each(|number| *number *= eye.map_or(1.0, |eye| eye / (eye - height)));
        }
        DVec4::from_slice(&view)
    };
    mesh.coordinates().chunks(mesh.dimension()).map(one).collect()
}

/// From −1 to 1.
pub fn random_vector(rng: &mut Rng, length: usize) -> Vec<f64> {
    (0..length).map(|_| 2.0 * rng.f64() - 1.0).collect()
}

/// A path through random points: edge k starts at vertex k.
pub fn random_path(rng: &mut Rng, dimension: usize, vertices: u32) -> MeshN {
    let edges = (1..vertices).map(|vertex| [vertex - 1, vertex]).collect();
    let coordinates = random_vector(rng, dimension * vertices as usize);
    MeshN::new(dimension, coordinates, MeshData { edges, ..MeshData::default() }).unwrap()
}

/// With a turn in every plane, an uneven scale, and a mixture of projections.
pub fn random_descent(rng: &mut Rng, dimension: usize) -> Descent {
    let planes = (0..dimension).flat_map(|to| (0..to).map(move |from| (from, to)));
    let transform = TransformN {
        turns: planes.map(|(from, to)| Turn { from, to, angle_deg: 720.0 * rng.f64() - 360.0 }).collect(),
        scale: random_vector(rng, dimension).iter().map(|number| number.signum() + 0.3 * number).collect(),
        translation: random_vector(rng, dimension),
    };
    let further: Vec<_> = (2..dimension).map(|_| random_vector(rng, dimension)).collect();
    let eye = |axis| (axis == 4 || rng.bool()).then(|| dimension as f64 * (2.0 + rng.f64()));
    let eyes: Vec<_> = (4..dimension).map(eye).collect();
    let camera = CameraN::look_along(&random_vector(rng, dimension), &further)
        .and_then(|camera| camera.with_center(&random_vector(rng, dimension))?.with_eyes(&eyes));
    Descent { transform, camera: camera.unwrap() }
}
