//! OBJ, STL and plain OFF.

use hyperslice::io::{Format, ReadOptions, read_model};

use crate::support::*;

#[test]
fn a_3d_mesh_lies_flat_unless_it_is_extruded() {
    let flat = read(fixture("pyramid.off"));
    assert_eq!((flat.dimension, counts(&flat)), (3, [5, 8, 5, 0]));
    assert!(flat.mesh.vertices().iter().all(|vertex| vertex.w == 0.0));
    assert_warned(&flat, "--extrude");

    let options = ReadOptions { extrude: Some(3.0), ..ReadOptions::default() };
    let prism = read_model(fixture_path("pyramid.off"), &options).unwrap();
    assert_eq!((counts(&prism), prism.mesh.bounds().max.w), ([10, 21, 18, 7], 1.5));
    assert!(prism.warnings.is_empty());
    assert_refused(read_model(fixture_path("simplex.off"), &options), &["simplex.off", "--extrude", "3D"]);
}

#[test]
fn obj_is_one_mesh_across_groups_with_its_vertices_in_order() {
    let model = read(fixture("pyramid.obj"));
    assert_eq!((model.format, model.mesh.data()), (Format::Obj, read(fixture("pyramid.off")).mesh.data()));
}

#[test]
fn obj_keeps_points_and_leaves_polylines_open() {
    let model = read("v 0 0 0\nv 1 0 0 1\nv 1 1 0 0.5 0.5 0.5\nv 9 9 9\nl 1 2 \\\n 3\n");
    assert_eq!((counts(&model), model.mesh.edges()), ([4, 2, 0, 0], &[[0, 1], [1, 2]][..]));
}

#[test]
fn obj_may_start_with_any_statements_and_continue_any_line() {
    let plain = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\n";
    let above = ["vn 0 0 1\n", "vt 0.5 0.5\n", "g part\nusemtl red\n"].map(|line| line.repeat(40) + plain);
    let continued =
        [("0 0 2", "0 0 \\\n2"), ("v 0 0 0", "v \\\r\n0 0\\\n 0")].map(|(a, b)| plain.replace(a, b));
    for text in above.into_iter().chain(continued) {
        assert_eq!(read(&text).mesh.data(), read(plain).mesh.data(), "{text}");
    }
}

#[test]
fn stl_is_welded_whether_text_or_binary() {
    let (text, binary) = (read(fixture("tetrahedron.stl")), read(binary_stl()));
    assert_eq!((text.format, binary.format, counts(&text)), (Format::Stl, Format::Stl, [4, 6, 4, 0]));
    assert_eq!(text.mesh.data().faces, lists(&[&[0, 1, 2], &[0, 3, 1], &[0, 2, 3], &[1, 3, 2]]));
    assert_eq!(text.mesh.data(), binary.mesh.data());
}

#[test]
fn stl_has_all_its_solids() {
    let first = fixture("tetrahedron.stl");
    let second =
        first.replace("vertex 0 ", "vertex 7 ").replace("1.5", "8.5").replace("normal 0", "normal nan");
    assert_eq!(counts(&read(first + &second)), [8, 12, 8, 0]);
}

#[test]
fn a_fault_is_reported_on_its_line() {
    let (obj, stl) = (fixture("pyramid.obj"), fixture("tetrahedron.stl"));
    assert_refused(try_read(obj.replace("f 4 3 5", "f 4 3 6")), &["line 14", "`6`"]);
    assert_refused(try_read(obj.replace("f 4 3 5", "f 4 3 0")), &["line 14", "from 1"]);
    assert_refused(try_read(obj.replace("0.75 -2", "0,75 -2")), &["line 11"]);
    assert_refused(try_read(obj.replace("0.75 -2", "0.75 -2 3")), &["line 11", "4DO"]);
    assert_refused(try_read(stl.replacen("-0.25", "low", 1)), &["line 9", "facet"]);
    assert_refused(try_read(stl.replace("endsolid tetrahedron", "")), &["`endsolid`"]);
    assert_refused(try_read(&binary_stl()[..200]), &["STL", "284 bytes"]);
}

#[test]
fn colours_of_vertices_are_not_dropped_silently() {
    assert_warned(&read("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nl 1 2\n"), "colours of the vertices");
    for keyword in ["COFF", "OFF"] {
        let model = read(format!("{keyword}\n2 1 0\n0 0 0 1 0 0 1\n1 0 0 0 1 0 1\n2 0 1\n"));
        assert_eq!(counts(&model), [2, 1, 0, 0]);
        assert_warned(&model, "colours of the vertices");
    }
}

#[test]
fn a_repeated_triangle_leaves_a_solid_closed() {
    let extruded = |bytes| read_with(bytes, "", |options, _| options.extrude = Some(1.0)).unwrap();
    let mut repeated = binary_stl();
    repeated[80] += 1;
    repeated.extend_from_within(84..134);
    assert_eq!(extruded(repeated).mesh.data(), extruded(binary_stl()).mesh.data());
}
