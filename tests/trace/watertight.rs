//! No ray slips between neighbouring tetrahedra.

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

/// A closed hypersphere whose vertices are drawn together toward a few great circles, into slivers.
fn slivers() -> Mesh4 {
    let mut data = shapes::hypersphere(8).unwrap().into_data();
    let turn = OBLIQUE.to_matrix();
    data.vertices.iter_mut().for_each(|vertex| *vertex = turn * vertex.map(|x| x.powi(7)).normalize());
    Mesh4::new(data).unwrap()
}

#[test]
fn no_light_gets_into_a_closed_mesh_and_no_ray_gets_out() {
    let turned = Transform4::from_rotation(OBLIQUE);
    let cases = [
        (shapes::hypersphere(12).unwrap(), Transform4::IDENTITY),
        (shapes::hypersphere(12).unwrap(), turned),
        (slivers(), Transform4::IDENTITY),
    ];
    let lights = vec![sun(DVec4::Y, 1e4), sun(DVec4::new(-1.0, -2.0, 3.0, 1.0), 1e4)];
    let lighting = Lighting { lights, ..Lighting::default() };
    let frame = slice_at(
        0.0,
        Camera3::LookAt { eye: DVec3::ZERO, target: DVec3::NEG_Z, up: DVec3::Y, fov_y_deg: 120.0 },
    );
    for (case, (mesh, transform)) in cases.into_iter().enumerate() {
        let spec = TraceSpec { size: [159; 2].into(), samples: 2, ..spec(CLEAR) };
        let traced = trace(&single(mesh, transform), &frame, &lighting, spec);
        let leaks = traced.image.pixels.iter().filter(|&&pixel| pixel != BLACK).count();
        assert_eq!(leaks, 0, "case {case}");
    }
}

/// The boundary of the box from −1 to 1, as a grid of n³ cubes on each side.
fn gridded_box(n: usize) -> Mesh4 {
    let mut data = shapes::hypersphere(n).unwrap().into_data();
    let onto_grid = |vertex: DVec4| {
        let steps =
            (vertex / vertex.abs().max_element()).map(f64::atan) / std::f64::consts::FRAC_PI_4 * n as f64;
        steps.round() / n as f64
    };
    data.vertices.iter_mut().for_each(|vertex| *vertex = onto_grid(*vertex));
    Mesh4::new(data).unwrap()
}

#[test]
fn rays_through_shared_corners_edges_and_faces_all_hit() {
    // 33 pixels put a ray through every vertex, and through the middle of every edge and square.
    let spec = TraceSpec { size: [33; 2].into(), ..spec(CLEAR) };
    let camera4 = Camera4::default().with_projection(Projection::Parallel);
    let frame = Frame { camera4, ..slice_at(0.0, parallel(4.0 * DVec3::Z, DVec3::Y, 33.0 / 32.0)) };
    let scene = single(gridded_box(16), Transform4::IDENTITY);
    for (sight, distance) in [(Sight::Slice, 3.0), (Sight::Layer(0.0), -1.0), (Sight::Layer(0.25), -1.0)] {
        let traced = trace(&scene, &frame, &Lighting::default(), TraceSpec { sight, ..spec });
        // The outermost rays graze the box, and may fall either way.
        for row in traced.distances.chunks(33).skip(1).take(31) {
            assert!(row[1..32].iter().all(|found| (found - distance).abs() < 1e-5), "{sight:?}: {row:?}");
        }
    }
}

#[test]
fn rays_aimed_at_the_corners_and_edges_of_slivers_all_hit() {
    let mesh = slivers();
    let mut rng = fastrand::Rng::with_seed(3);
    let targets: Vec<DVec4> = (0..24)
        .map(|_| {
            let [a, b] = rng.choice(mesh.edges()).unwrap().map(|end| mesh.vertices()[end as usize]);
            a.lerp(b, if rng.bool() { 0.0 } else { rng.f64() })
        })
        .collect();
    let scene = single(mesh, Transform4::IDENTITY);
    for target in targets {
        // The whole picture spans a few dozen roundings about the target, seen from inside.
        let aside = DVec4::new(-target.y, target.x, -target.w, target.z);
        let camera4 = Camera4::look_at(aside, DVec4::ZERO, DVec4::new(0.3, -0.5, 0.7, 0.1), target).unwrap();
        let in_view = (camera4.basis() * target).truncate();
        let camera3 = Camera3::LookAt { eye: DVec3::ZERO, target: in_view, up: DVec3::X, fov_y_deg: 2e-4 };
        let found = distances(&scene, &Frame { camera4, ..slice_at(0.0, camera3) });
        assert!(found.iter().all(|distance| distance.is_finite()), "a ray slips out near {target}");
    }
}
