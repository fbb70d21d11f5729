//! Sections whose shape or size is known.

use hyperslice::glam::DVec4;
use hyperslice::{Hyperplane, Mesh4, Plane, Transform4};

use crate::measure::*;

#[test]
fn the_tesseract_is_a_cube_at_both_ends_and_between_after_any_quarter_turn() {
    let tesseract = shape("tesseract");
    let turns =
        Plane::ALL.into_iter().flat_map(|plane| [0, 90, 180, 270].map(|a| format!("{}={a}", plane.name())));
    for angles in turns.chain(["xw=90,yw=90,zw=-90".into()]) {
        for w in [-0.5, 0.0, 0.5] {
            let cube = tesseract.section(&turned(&angles), &at(w)).unwrap();
            assert_sound(&cube, &angles);
            assert_eq!(cube.faces.iter().map(<[u32]>::len).collect::<Vec<_>>(), [4; 6]);
            assert!(cube.vertices.iter().all(|vertex| vertex.abs().to_array() == [0.5; 3]));
            assert_near(volume(&cube), 1.0, 1e-14);
        }
    }
}

#[test]
fn past_an_end_cell_there_is_nothing() {
    let faces = |w| shape("tesseract").section(&Transform4::IDENTITY, &at(w)).unwrap().faces.len();
    assert_eq!([0.5 + 1e-15, -0.5 - 1e-15, 0.500000001, -0.500000001].map(faces), [6, 6, 0, 0]);
}

#[test]
fn across_its_long_diagonal_the_tesseract_is_an_octahedron() {
    let section =
        shape("tesseract").section(&Transform4::IDENTITY, &through(DVec4::ZERO, DVec4::ONE)).unwrap();
    assert_sound(&section, "octahedron");
    assert_eq!((section.vertices.len(), section.faces.len()), (6, 8));
    assert_near(volume(&section), 4.0 / 3.0, 1e-14);
}

#[test]
fn section_volumes_integrate_to_the_4_volume() {
    let pose = turned("xy=5,xw=20,yw=35,zw=11");
    for (name, content) in
        [("tesseract", 1.0), ("24-cell", 2.0), ("600-cell", 26.4754), ("120-cell", 787.857)]
    {
        let mesh = shape(name);
        let [a, b] = mesh.edges()[0].map(|end| mesh.vertices()[end as usize]);
        assert_near(integrate(&mesh, &pose, 200) / a.distance(b).powi(4), content, 2e-5);
    }
    assert_near(integrate(&product(&letter_u(), &letter_u()), &pose, 200), 49.0, 2e-5);
}

#[test]
fn time_stamps_serve_as_w() {
    const NOON: f64 = 1.8e9;
    let mut data = shape("tesseract").into_data();
    // A frustum: the cube's side grows from 1 to 2 in a second.
    data.vertices.iter_mut().for_each(|v| *v = (v.truncate() * (v.w + 1.5)).extend(v.w + NOON));
    let mesh = Mesh4::new(data).unwrap();
    for (time, side) in [(-0.5, 1.0f64), (0.25, 1.75), (0.5, 2.0)] {
        assert_near(
            volume(&mesh.section(&Transform4::IDENTITY, &at(NOON + time)).unwrap()),
            side.powi(3),
            1e-14,
        );
    }
}

#[test]
fn a_pose_that_makes_no_sense_is_refused() {
    let flat = Transform4 { scale: DVec4::new(1.0, 1.0, 0.0, 1.0), ..Transform4::IDENTITY };
    let fault = |pose, hyperplane| shape("tesseract").section(&pose, &hyperplane).unwrap_err().to_string();
    assert!(fault(flat, Hyperplane::default()).contains("scale"));
    assert!(fault(Transform4::IDENTITY, at(f64::NAN)).contains("hyperplane"));
}
