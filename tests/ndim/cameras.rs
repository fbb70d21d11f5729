//! Bases, eyes and bounds.

use fastrand::Rng;
use hyperslice::glam::{DMat4, DVec4};
use hyperslice::ndim::{CameraN, Descent, MeshN};
use hyperslice::{Camera4, MeshData, Scene, shapes};

use crate::reference::{self, random_descent, random_path, random_vector};
use crate::{assert_refused, dot, scene_of};

/// By expansion along the first row.
fn determinant(rows: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = rows.split_first() else { return 1.0 };
    let minor = |column: usize| {
        rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect::<Vec<_>>()
    };
    (0..rows.len())
        .map(|column| (-1f64).powi(column as i32) * first[column] * determinant(&minor(column)))
        .sum()
}

#[test]
fn every_basis_is_a_rotation() {
    let rng = &mut Rng::with_seed(1);
    for dimension in 4..=24 {
        let direction = random_vector(rng, dimension);
        let further: Vec<_> =
            (0..rng.usize(..dimension - 1)).map(|_| random_vector(rng, dimension)).collect();
        let aimed = CameraN::look_along(&direction, &further).unwrap();
        assert!(
            (dot(&aimed.basis()[dimension - 1], &direction) - dot(&direction, &direction).sqrt()).abs()
                < 1e-12
        );
        for camera in [aimed, CameraN::oblique(dimension).unwrap()] {
            let basis = camera.basis();
            for (a, b) in (0..dimension).flat_map(|a| (0..dimension).map(move |b| (a, b))) {
                assert!(
                    (dot(&basis[a], &basis[b]) - f64::from(a == b)).abs() < 1e-12,
                    "{dimension}: {a}, {b}"
                );
            }
            assert!(dimension > 8 || (determinant(basis) - 1.0).abs() < 1e-12, "{dimension}");
        }
    }
}

#[test]
fn in_four_dimensions_the_basis_is_that_of_the_4d_camera() {
    let rng = &mut Rng::with_seed(2);
    let [eye, up, over] = [(); 3].map(|()| random_vector(rng, 4));
    let [eye4, up4, over4] = [&eye, &up, &over].map(|vector| DVec4::from_slice(vector));
    let rows = CameraN::look_along(&eye, &[up, over]).unwrap().basis().concat();
    let expected = Camera4::look_at(eye4, DVec4::ZERO, up4, over4).unwrap().basis();
    assert!(DMat4::from_cols_slice(&rows).transpose().abs_diff_eq(expected, 1e-12));
}

#[test]
fn looking_along_the_last_axis_is_the_identity() {
    assert_eq!(
        CameraN::look_along(&[0.0, 0.0, 0.0, 0.0, 0.0, 7.0], &[]).unwrap(),
        CameraN::along_axes(6).unwrap()
    );
}

#[test]
fn the_oblique_view_shows_every_axis_equally_long() {
    for dimension in 5..=24 {
        let camera = CameraN::oblique(dimension).unwrap();
        for axis in 0..dimension {
            let squared: f64 = camera.basis()[..4].iter().map(|row| row[axis] * row[axis]).sum();
            assert!((squared - 4.0 / dimension as f64).abs() < 1e-12);
        }
    }
}

#[test]
fn vertices_match_the_reference_and_lie_within_the_bounds() {
    let rng = &mut Rng::with_seed(3);
    for dimension in 4..=24 {
        let (mesh, descent) = (random_path(rng, dimension, 200), random_descent(rng, dimension));
        let expected = reference::descend(&mesh, &descent);
        let (scene, id) = scene_of(mesh, &descent);
        let (center, radius) = scene.bounding_sphere();
        for (found, expected) in scene.vertices(id).unwrap().iter().zip(expected) {
            assert!(found.distance(expected) < 1e-12 * radius, "{dimension}: {found} is not {expected}");
            assert!(expected.distance(center) <= radius);
        }
    }
}

#[test]
fn an_eye_must_be_outside_the_bounding_sphere_and_the_bounds_are_tight() {
    // Points all round a great circle of the unit sphere, in the plane of x and the fifth axis.
    let circle = (0..3600).map(|step| (f64::from(step) / 10.0).to_radians().sin_cos());
    let mesh =
        MeshN::new(5, circle.flat_map(|(sin, cos)| [cos, 0.0, 0.0, 0.0, sin]).collect(), MeshData::default());
    let from = |eye| Descent::new(CameraN::along_axes(5).unwrap().with_eyes(&[Some(eye)]).unwrap());
    let (mut scene, id) = scene_of(mesh.unwrap(), &from(1.25));
    // The tangent from the eye meets the screen at d / √(d² − 1).
    assert!((scene.bounding_sphere().1 - 5.0 / 3.0).abs() < 1e-6);
    for eye in [1.0, 0.5] {
        assert_refused(scene.set_descent(id, &from(eye)), "axis 5");
    }
    let widest = scene.vertices(id).unwrap().iter().fold(0.0, |most, vertex| vertex.x.max(most));
    assert!((widest - 5.0 / 3.0).abs() < 1e-4, "a refused descent must change nothing");
}

#[test]
fn a_later_eye_must_clear_what_earlier_ones_have_magnified() {
    let from = |eyes| Descent::new(CameraN::along_axes(6).unwrap().with_eyes(eyes).unwrap());
    let mesh = shapes::orthoplex(6).unwrap();
    assert!(mesh.descend(&from(&[Some(1.6), None])).is_ok());
    assert!(mesh.descend(&from(&[Some(1.7), Some(1.25)])).is_ok());
    assert_refused(mesh.descend(&from(&[Some(1.6), Some(1.25)])), "axis 5");
}

#[test]
fn a_long_axis_out_of_sight_does_not_swell_the_bounds() {
    let mesh =
        MeshN::new(5, vec![-1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1e9], MeshData::default()).unwrap();
    let (scene, _) = scene_of(mesh, &Descent::new(CameraN::along_axes(5).unwrap()));
    assert_eq!(scene.bounding_sphere(), (DVec4::ZERO, 1.0));
}

#[test]
fn nonsense_is_refused_by_name() {
    let ones = vec![1.0; 5];
    assert_refused(CameraN::look_along(&[0.0; 5], &[]), "view direction");
    assert_refused(CameraN::look_along(&ones, &[vec![-2.0; 5]]), "further vector 1");
    assert_refused(CameraN::look_along(&ones, &vec![ones.clone(); 4]), "too many");
    assert_refused(CameraN::look_along(&ones, &[vec![f64::NAN; 5]]), "finite");
    assert_refused(CameraN::along_axes(25), "the limit is 24");
    assert_refused(CameraN::oblique(0), "too few");
    assert_refused(CameraN::oblique(6).unwrap().with_eyes(&[Some(-1.0), None]), "positive");
    assert_refused(MeshN::new(5, vec![0.0; 7], MeshData::default()), "7 numbers");
    assert_refused(MeshN::new(5, vec![0.0, 0.0, 0.0, 0.0, f64::NAN], MeshData::default()), "vertex 0");
    assert_refused(MeshN::new(5, ones, MeshData { edges: vec![[0, 1]], ..MeshData::default() }), "edge 0");

    let mut descent = Descent::new(CameraN::oblique(5).unwrap());
    assert_refused(shapes::simplex(6).unwrap().descend(&descent), "5 dimensions");
    let mut plain = Scene::new();
    let tesseract = plain.add_mesh(shapes::tesseract());
    assert_refused(plain.set_descent(tesseract, &descent), "four dimensions");
    let (mut scene, id) = scene_of(shapes::simplex(5).unwrap(), &descent);
    assert_refused(scene.set_vertices(id, &[DVec4::ZERO; 6]), "descent");
    descent.transform.turns = vec!["2-6=10".parse().unwrap()];
    assert_refused(scene.set_descent(id, &descent), "no plane 2-6");
}
