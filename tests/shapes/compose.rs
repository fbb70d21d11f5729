use hyperslice::glam::DVec4;
use hyperslice::{Color, Mesh4, MeshData, Transform4};

use crate::measure::{assert_closed, counts, signed_volume};
use crate::{assert_close, shape};

const STILL: Transform4 = Transform4::IDENTITY;

#[test]
fn parts_are_placed_and_stay_closed() {
    let far = Transform4::from_translation(10.0 * DVec4::W);
    let whole = Mesh4::compose([(&shape("5-cell"), STILL), (&shape("tesseract"), far)]).unwrap();
    assert_eq!(counts(&whole), [21, 42, 34, 13]);
    assert_eq!(whole.bounds().max.w, 10.5);
    assert_closed(&whole);
    assert_eq!(counts(&Mesh4::compose([]).unwrap()), [0; 4]);
}

#[test]
fn a_mirrored_part_still_faces_outward() {
    let ball = shape("hypersphere:2");
    let mirrored = Transform4 { scale: DVec4::new(1.0, -2.0, 1.0, 1.0), ..STILL };
    let whole = Mesh4::compose([(&ball, STILL), (&ball, mirrored)]).unwrap();
    assert_close(signed_volume(&whole), 3.0 * signed_volume(&ball), 1e-12);
}

#[test]
fn colours_follow_their_elements() {
    let [red, blue] = [Color::rgb(255, 0, 0), Color::rgb(0, 0, 255)].map(Some);
    let ball = MeshData { cell_colors: vec![red; 48], ..shape("hypersphere:1").into_data() };
    let simplex =
        MeshData { cell_colors: vec![blue; 5], face_colors: vec![red; 10], ..shape("5-cell").into_data() };
    let parts = [Mesh4::new(ball).unwrap(), shape("tesseract"), Mesh4::new(simplex).unwrap()];
    let whole = Mesh4::compose(parts.iter().map(|part| (part, STILL))).unwrap().into_data();
    assert_eq!(whole.cell_colors, [vec![None; 8], vec![blue; 5], vec![red; 48]].concat());
    assert_eq!(whole.face_colors, [vec![None; 24], vec![red; 10]].concat());
}

#[test]
fn values_are_kept_and_never_invented() {
    let plain = shape("5-cell");
    let valued =
        Mesh4::new(MeshData { values: vec![1.0, 2.0, 3.0, 4.0, 5.0], ..plain.data().clone() }).unwrap();
    assert_eq!(Mesh4::compose([(&valued, STILL); 2]).unwrap().data().values, valued.data().values.repeat(2));
    let error = Mesh4::compose([(&valued, STILL), (&plain, STILL)]).unwrap_err();
    assert!(error.to_string().starts_with("part 1 has no values"));
}

#[test]
fn a_zero_scale_is_refused() {
    let flat = Transform4 { scale: DVec4::X, ..STILL };
    assert!(Mesh4::compose([(&shape("5-cell"), flat)]).unwrap_err().to_string().contains("scale"));
}
