//! Cells that are not convex, and meshes of several parts.

use std::f64::consts::{PI, TAU};

use hyperslice::glam::{DVec2, DVec4};
use hyperslice::{Color, Error, Mesh4, MeshData, Transform4};

use crate::measure::*;

fn scaled(factor: f64) -> Transform4 {
    Transform4 { scale: DVec4::splat(factor), ..Transform4::IDENTITY }
}

#[test]
fn concave_polygons_survive_being_fanned() {
    let prism = product(&letter_u(), &unit_square()).section(&Transform4::IDENTITY, &at(0.5)).unwrap();
    assert_sound(&prism, "U");
    assert_near(volume(&prism), 7.0, 1e-14);
    assert_near(area(&prism), 2.0 * 7.0 + 16.0, 1e-14);
    assert_eq!(prism.vertices.len(), 16);
}

#[test]
fn a_polygon_may_have_a_hole() {
    // The hyperplane leans toward z and leaves through an end cell, a solid ring, at z = 0.
    let (sin, cos) = 30f64.to_radians().sin_cos();
    let ring = extruded(&blocks(&["###", "#.#", "###"])).section(&turned("zw=30"), &at(cos)).unwrap();
    assert_sound(&ring, "ring");
    let length = 0.5 * (cos + sin * sin / cos);
    assert_near(volume(&ring), 8.0 * length, 1e-12);
    assert_near(area(&ring), 2.0 * 8.0 + 16.0 * length, 1e-12);
}

#[test]
fn an_extrusion_keeps_its_cavity_and_may_touch_itself() {
    for (solid, content) in [(hollow_cube(), 26.0), (blocks(&["#.#", ".#.", "#.#"]), 5.0)] {
        assert_near(integrate(&extruded(&solid), &turned("xw=20,yw=35,zw=11"), 300), 2.0 * content, 1e-4);
    }
}

#[test]
fn a_star_is_solid_to_its_middle_and_covered_once() {
    let pentagram: Vec<_> = (0..5).map(|i| DVec2::from_angle(f64::from(i) * 0.4 * TAU)).collect();
    let prism = product(&pentagram, &unit_square()).section(&Transform4::IDENTITY, &at(0.5)).unwrap();
    let star = 5.0 * (PI / 5.0).tan() * (0.4 * PI).cos();
    assert_near(area(&prism), 2.0 * star + 5.0 * pentagram[0].distance(pentagram[1]), 1e-12);
}

#[test]
fn cavities_face_inward_and_islands_in_them_outward() {
    for name in ["tesseract", "hypersphere:4"] {
        let (part, pose) = (shape(name), turned("xw=20,yw=35"));
        let nest = Mesh4::compose([2.0, 3.0, 1.0].map(|size| (&part, scaled(size)))).unwrap();
        let unit = volume(&part.section(&pose, &at(0.0)).unwrap());
        assert_near(volume(&nest.section(&pose, &at(0.0)).unwrap()), (27.0 - 8.0 + 1.0) * unit, 1e-12);
    }
}

#[test]
fn the_parts_of_a_compound_all_face_outward() {
    let part = shape("tesseract");
    let poses =
        [turned("xy=0"), turned("xy=0"), turned("xy=45"), Transform4::from_translation(DVec4::X * 0.3)];
    let compound = Mesh4::compose(poses.map(|pose| (&part, pose))).unwrap();
    assert_near(volume(&compound.section(&Transform4::IDENTITY, &at(0.2)).unwrap()), 4.0, 1e-12);
}

#[test]
fn polygons_take_the_colours_of_their_cells() {
    let cell_colors: Vec<_> = (0..8).map(|cell| Some(Color::rgb(cell, 9, 9))).collect();
    let mesh = Mesh4::new(MeshData { cell_colors, ..shape("tesseract").into_data() }).unwrap();
    let (cube, data) = (mesh.section(&Transform4::IDENTITY, &at(0.0)).unwrap(), mesh.data());
    for (face, color) in cube.faces.iter().zip(&cube.face_colors) {
        let outward =
            face.iter().map(|&corner| cube.vertices[corner as usize]).sum::<hyperslice::glam::DVec3>();
        let mut corners =
            data.cells[color.unwrap().0[0].into()].iter().flat_map(|&f| &data.faces[f as usize]);
        assert!(corners.all(|&corner| data.vertices[corner as usize].truncate().dot(outward) == 1.0));
    }
    assert_eq!(cube.face_colors.len(), 6);

    let sphere = MeshData { cell_colors: Vec::new(), ..shape("hypersphere:3").into_data() };
    let section = Mesh4::new(sphere).unwrap().section(&Transform4::IDENTITY, &at(0.1)).unwrap();
    assert!(!section.faces.is_empty() && section.face_colors.is_empty());
}

#[test]
fn an_open_cell_is_named_and_its_edges_are_still_cut() {
    let mut data = shape("tesseract").into_data();
    data.cells.push([0, 1]);
    let mesh = Mesh4::new(data).unwrap();
    let error = mesh.section(&Transform4::IDENTITY, &at(0.0)).unwrap_err();
    assert!(
        matches!(&error, Error::Unfillable(message) if message.to_string().contains("cell 8")),
        "{error}"
    );
    assert_eq!(mesh.crossing_points(&Transform4::IDENTITY, &at(0.0)).unwrap().len(), 8);
}
