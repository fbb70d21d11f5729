//! The OFF family.

use hyperslice::Color;
use hyperslice::glam::DVec4;
use hyperslice::io::{Format, read_model};

use crate::support::*;

#[test]
fn a_polytope_has_its_elements_and_colours() {
    let model = read(fixture("simplex.off"));
    let data = model.mesh.data();
    assert_eq!((model.format, counts(&model)), (Format::Off(4), [5, 10, 10, 5]));
    assert_eq!(data.vertices, POINTS);
    assert_eq!((&data.faces[9], &data.cells[1]), (&[2, 3, 4][..], &[0, 2, 4, 7][..]));
    assert_eq!(data.face_colors[..2], [Some(Color::rgb(255, 128, 0)), None]);
    // Other components exceed 1, so `1 0 1` is nearly black.
    assert_eq!(
        data.cell_colors,
        [None, Some(Color::rgb(1, 0, 1)), None, Some(Color([10, 20, 30, 40])), None]
    );
    assert!(model.warnings.is_empty());
}

#[test]
fn every_spelling_of_the_header_gives_the_same_polytope() {
    let text = fixture("simplex.off");
    let headers =
        ["4OFF 5 10 10 5", "4OFF5 10 10 5", "4off#x\n\n5 10 0 5", "4OFF\n5 10 99 5 0", "4OFF\n5 10 10 5 1"];
    for header in headers {
        assert_eq!(
            read(text.replace("4OFF\n5 10 10 5", header)).mesh.data(),
            read(&text).mesh.data(),
            "{header}"
        );
    }
}

#[test]
fn a_file_on_one_line_is_a_stream() {
    let body = "0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 .5 3 0 1 2 3 0 1 3 3 0 2 3 3 1 2 3 4 0 1 2 3";
    for gap in [' ', '\n'] {
        let model = read(format!("4OFF 4 4 6 1{gap}{body}"));
        assert_eq!((counts(&model), model.mesh.vertices()[3].w), ([4, 6, 4, 1], 0.5));
    }
}

#[test]
fn geomview_has_three_counts_fractional_colours_and_loose_edges() {
    let data = read(fixture("geomview.off")).mesh.into_data();
    assert_eq!(data.vertices[2], DVec4::new(1.5, 1.0, 0.0, 2.0));
    assert_eq!(data.faces, lists(&[&[0, 1, 2, 3], &[0, 1, 4], &[1, 2, 4], &[0, 3, 4]]));
    assert_eq!(data.edges, [[2, 4]]);
    assert!(data.cells.is_empty() && data.face_colors[0].is_none() && data.face_colors[1].is_some());
    assert_eq!(data.face_colors[2..], [Some(Color::rgb(255, 128, 0)), Some(Color([0, 0, 255, 51]))]);
}

#[test]
fn n_means_a_dimension_or_normals() {
    let text = fixture("cloud.off");
    for text in [text.clone(), text.replace("nOFF\n4 ", "NOFF 4\n")] {
        let model = read(text);
        assert_eq!(
            (counts(&model), model.mesh.vertices()[2]),
            ([3, 0, 0, 0], DVec4::new(8.0, 9.0, 10.0, 0.25))
        );
    }
    let with_normals = read("CNOFF\n2 0 0\n1 2 3 0 0 1 9 9 9 1\n4 5 6 0 0 1 9 9 9 1\n");
    assert_eq!(
        (with_normals.dimension, with_normals.mesh.vertices()[1]),
        (3, DVec4::new(4.0, 5.0, 6.0, 0.0))
    );
}

#[test]
fn higher_dimensions_are_read_whole() {
    let model = read(fixture("five.off"));
    assert_eq!((model.dimension, counts(&model), model.mesh.cell_count()), (5, [4, 6, 4, 1], 0));
    assert_eq!(model.coordinates[15..], [0.0, 0.0, 1.0, 7.0, 3.5]);
    assert_eq!(model.mesh.vertices()[3], DVec4::new(0.0, 0.0, 1.0, 7.0));
    assert_warned(&model, "no cells");
    assert_refused(try_read(fixture("five.off").replace("\n1 0\n", "\n1 1\n")), &["line 12", "cell index 1"]);
}

#[test]
fn a_fault_is_reported_on_its_line() {
    let text = fixture("simplex.off");
    for (good, bad, parts) in [
        ("0 2.75 0 -0.5", "0.618\n0 2.75 0 -0.5", ["line 8", "vertex 2"]),
        ("0 2.75 0 -0.5", "0 2.75 0 -0.5 1", ["line 8", "`1`"]),
        ("2.75", "2,75", ["line 8", "without commas"]),
        ("2.75", "nan", ["line 8", "finite"]),
        ("2.75", "1e31", ["line 8", "1e30"]),
        ("3 0 2 4", "3 0 2 5", ["line 17", "vertex index 5"]),
        ("3 0 2 4", "3 0 2 -1", ["line 17", "`-1`"]),
        ("3 0 2 4", "3 0 2 4 1", ["line 17", "1 more"]),
        ("128", "300", ["line 13", "255"]),
        ("4 6 7 8 9", "4 6 7 8 10", ["line 29", "face index 10"]),
        ("5 10 10 5", "5 10 10 4", ["line 29", "more elements"]),
        ("5 10 10 5", "5 10 10 6", ["cell 5", "end of the file"]),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            assert_refused(try_read(text.replace(good, bad).replace('\n', ending)), &parts);
        }
    }
}

#[test]
fn the_simple_call_reads_a_path_and_names_it_in_errors() {
    assert_eq!(read_model(fixture_path("simplex.off"), &Default::default()).unwrap().mesh.vertices(), POINTS);
    assert_refused(read_model(fixture_path("absent.off"), &Default::default()), &["absent.off: "]);
}
