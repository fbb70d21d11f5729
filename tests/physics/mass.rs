//! Volumes, centres of mass and inertia.

use std::f64::consts::PI;

use hyperslice::glam::DVec4;
use hyperslice::physics::{MassProperties, Shape};
use hyperslice::{Mesh4, MeshData, Transform4, shapes};

use crate::support::*;

/// The planes' axes, in the order of `Plane::ALL`.
const AXES: [(usize, usize); 6] = [(0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)];

fn of_parts(parts: &[(&Mesh4, Transform4)]) -> MassProperties {
    MassProperties::of_mesh(&Mesh4::compose(parts.iter().copied()).unwrap()).unwrap()
}

#[track_caller]
fn assert_diagonal(mass: MassProperties, expected: [f64; 6], tolerance: f64) {
    for (plane, row) in mass.inertia().into_iter().enumerate() {
        for (other, entry) in row.into_iter().enumerate() {
            assert_near(entry, if plane == other { expected[plane] } else { 0.0 }, tolerance);
        }
    }
}

#[test]
fn a_unit_tesseracts_inertia_is_a_sixth_in_each_plane() {
    let (mesh, pose) = (shapes::tesseract(), turned("xy=10,xw=20,yw=35,zw=5", [1e3, 2.0, 0.0, -7.0]));
    let of_shape = hull("tesseract").transformed(&pose).unwrap().mass_properties().unwrap();
    for mass in [of_parts(&[(&mesh, pose)]), of_shape] {
        assert_near(mass.volume, 1.0, 1e-11);
        assert!(mass.center.abs_diff_eq(pose.translation, 1e-11));
        assert_diagonal(mass, [1.0 / 6.0; 6], 1e-11);
    }
}

#[test]
fn a_box_and_a_ball_have_their_closed_forms() {
    let sides = [1.0, 2.0, 3.0, 5.0];
    let expected = AXES.map(|(a, b)| 30.0 * (sides[a] * sides[a] + sides[b] * sides[b]) / 12.0);
    let mirrored = Transform4 { scale: DVec4::from(sides).with_x(-1.0), ..Transform4::IDENTITY };
    assert_diagonal(of_parts(&[(&shapes::tesseract(), mirrored)]), expected, 1e-10);
    assert_diagonal(block(sides).mass_properties().unwrap(), expected, 1e-10);
    assert_diagonal(ball(2.0).mass_properties().unwrap(), [8.0 * PI * PI * 4.0 / 3.0; 6], 1e-10);
}

#[test]
fn a_lopsided_solid_agrees_with_sampling() {
    let mut rng = fastrand::Rng::with_seed(5);
    let cloud = Mesh4::from_edges((0..30).map(|_| random_point(&mut rng)).collect(), Vec::new()).unwrap();
    let (mesh, shape) = (cloud.convex_hull().unwrap(), Shape::convex_hull(&cloud).unwrap());
    let grid =
        (0..20u32.pow(4)).map(|k| DVec4::from_array([1, 20, 400, 8000].map(|unit| f64::from(k / unit % 20))));
    let is_inside =
        |&point: &DVec4| shape.cast_ray(point, DVec4::X).unwrap().is_some_and(|hit| hit.distance == 0.0);
    let samples: Vec<_> = grid.map(|point| 0.1 * point - 0.95).filter(is_inside).collect();
    let center = samples.iter().sum::<DVec4>() / samples.len() as f64;
    // The velocity of a point when the solid turns in a plane.
    let velocity = |arm: DVec4, (a, b): (usize, usize)| DVec4::AXES[b] * arm[a] - DVec4::AXES[a] * arm[b];
    for mass in [MassProperties::of_mesh(&mesh).unwrap(), shape.mass_properties().unwrap()] {
        assert_near(mass.volume, 1e-4 * samples.len() as f64, 5e-3);
        assert!(mass.center.abs_diff_eq(center, 2e-3));
        for (row, plane) in mass.inertia().into_iter().zip(AXES) {
            for (entry, other) in row.into_iter().zip(AXES) {
                let products =
                    samples.iter().map(|&p| velocity(p - center, plane).dot(velocity(p - center, other)));
                assert_near(entry, 1e-4 * products.sum::<f64>(), 1e-2);
            }
        }
    }
}

#[test]
fn a_closed_mesh_need_not_be_convex_whole_or_turned_alike() {
    let (cube, mut rng) = (shapes::tesseract(), fastrand::Rng::with_seed(6));
    let double = Transform4 { scale: DVec4::splat(2.0), ..Transform4::IDENTITY };
    let hollow = of_parts(&[(&cube, double), (&cube, at([0.3, 0.0, 0.0, 0.0]))]);
    assert!((hollow.volume - 15.0).abs() < 1e-11 && hollow.center.abs_diff_eq(-0.02 * DVec4::X, 1e-12));

    let pair = [at([0.0, 0.0, 0.0, 3.0]), at([0.0, 0.0, 0.0, -3.0])];
    let compound = Shape::compound(pair.map(|pose| hull("tesseract").transformed(&pose).unwrap())).unwrap();
    for mass in [of_parts(&pair.map(|pose| (&cube, pose))), compound.mass_properties().unwrap()] {
        assert_diagonal(mass, AXES.map(|(_, b)| 1.0 / 3.0 + if b == 3 { 18.0 } else { 0.0 }), 1e-11);
    }

    // A ball of radius 0.5, swept round a circle of radius 1.
    let mut data = shapes::spheritorus(6).unwrap().into_data();
    let tidy = MassProperties::of_mesh(&Mesh4::new(data.clone()).unwrap()).unwrap();
    data.tetrahedra.iter_mut().for_each(|corners| rng.shuffle(corners));
    let shuffled = MassProperties::of_mesh(&Mesh4::new(data).unwrap()).unwrap();
    assert_near(shuffled.volume, tidy.volume, 1e-10);
    assert_near(shuffled.volume, PI * PI / 3.0, 0.12);

    let vertices = [DVec4::ZERO].into_iter().chain(DVec4::AXES).collect();
    let simplex = Mesh4::from_pentatopes(vertices, vec![[0, 1, 2, 3, 4]], &[]).unwrap();
    assert_near(MassProperties::of_mesh(&simplex).unwrap().volume, 1.0 / 24.0, 1e-15);
}

#[test]
fn a_mesh_with_no_inside_is_refused() {
    let open =
        MeshData { vertices: DVec4::AXES.into(), tetrahedra: vec![[0, 1, 2, 3]], ..MeshData::default() };
    for (mesh, cause) in [(Mesh4::new(open).unwrap(), "not closed"), (named("lattice:2"), "no cells")] {
        assert!(MassProperties::of_mesh(&mesh).unwrap_err().to_string().contains(cause));
    }
}
