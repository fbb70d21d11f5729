//! Rows that lack a coordinate or a value.

use hyperslice::glam::DVec4;
use hyperslice::io::{ReadOptions, read_model_from};
use hyperslice::{Hyperplane, Transform4};

use crate::support::*;

fn xs(vertices: &[DVec4]) -> Vec<f64> {
    vertices.iter().map(|vertex| vertex.x).collect()
}

#[test]
fn a_row_without_a_coordinate_goes_with_its_elements_and_the_others_keep_their_numbers() {
    let options = ReadOptions {
        edges: Some(in_memory("edges", "0,1\n1,2\n2,3\n0,5\n")),
        tets: Some(in_memory("tets", "0,1,2,3\n0,2,3,5\n")),
        values: Some(in_memory("values", "10\n11\n12\n13\n14\n15\n")),
        ..ReadOptions::default()
    };
    let rows =
        ["1,,1,1", "1,1,1,", "NA,1,1,1", "1,nan,NaN,1", "#N/A,1,1,1", "1,1,#DIV/0!,1", "1,-,1,null", ",,,"];
    let tables =
        rows.map(|row| format!("a,b,c,d\n0,0,0,0\n{row}\n2,1,0,0\n3,0,1,0\n4,0,0,1\n5,0,0,2\n").into_bytes());
    let cells = (0..24).map(|cell| if cell == 6 { f64::NAN } else { f64::from(cell / 4 * (1 + cell % 4)) });
    for table in tables.into_iter().chain([npy("'<f8'", false, "6, 4", cells.flat_map(f64::to_le_bytes))]) {
        let model = read_model_from(&*table, &options).unwrap();
        let data = model.mesh.data();
        assert_eq!(xs(&data.vertices), [0.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!([0, 1, 4].map(|vertex| model.mesh.row_of(vertex)), [0, 2, 5]);
        assert_eq!(data.values, [10.0, 12.0, 13.0, 14.0, 15.0]);
        assert_eq!((&*data.edges, &*data.tetrahedra), (&[[1, 2], [0, 4]][..], &[[0, 1, 2, 4]][..]));
        assert_eq!(
            model.warnings.iter().filter(|warning| warning.to_string().contains("missing")).count(),
            1
        );
        assert_warned(&model, "1 of 6 rows and 2 of 4 edges and 1 of 2 tetrahedra");
    }
}

#[test]
fn a_source_is_a_row_of_the_table_of_any_rank() {
    // In each table, row 0 is left out, row 1 lies in w = 0, and row 2 is cut.
    let vertices = "x,y,z,w\n0,0,0,0\n1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n9,,9,9\n";
    let table = |rows| Some(in_memory("table", rows));
    for options in [
        ReadOptions { edges: table("0,5\n0,1\n0,4\n"), ..ReadOptions::default() },
        ReadOptions { faces: table("0,1,5\n0,1,2\n0,1,4\n"), ..ReadOptions::default() },
        ReadOptions { tets: table("0,1,2,5\n0,1,2,3\n0,1,2,4\n"), ..ReadOptions::default() },
    ] {
        let mesh = read_model_from(vertices.as_bytes(), &options).unwrap().mesh;
        let section = mesh.section(&Transform4::IDENTITY, &Hyperplane { at: 0.5, ..Hyperplane::default() });
        assert_eq!(section.unwrap().sources, [2], "{options:?}");
    }
}

#[test]
fn a_gap_beyond_the_fourth_axis_counts_too() {
    let model = read("a,b,c,d,e\n9,2,3,4,\n6,7,8,9,10\n5,4,3,2,1\n");
    assert_eq!((xs(model.mesh.vertices()), model.coordinates.len()), (vec![6.0, 5.0], 10));
    assert_warned(&model, "line 2: an empty cell in column 5 (`e`)");
    assert_refused(try_read("x,y,z,w\n1,2,3,\n1,,3,4\n"), &["every row", "line 2"]);
}

#[test]
fn a_column_that_starts_with_many_gaps_is_still_one_of_numbers() {
    let model = read(format!("a,b,c,d\n{}{}", "1,2,3,\n".repeat(300), "5,6,7,8\n"));
    assert_eq!(model.mesh.vertices(), [DVec4::new(5.0, 6.0, 7.0, 8.0)]);
}

#[test]
fn an_empty_row_that_no_table_counts_is_a_gap_for_the_eye() {
    let model =
        read_with("0,0,0,0\n,,,\n1,0,0,0\n", "0,1\n", |options, input| options.edges = input).unwrap();
    assert_eq!(model.mesh.edges(), [[0, 1]]);
    assert_warned(&model, "not counted");
}

#[test]
fn a_missing_value_keeps_its_vertex() {
    let beside = read("x,y,z,w,heat\n0,0,0,0,3\n1,0,0,0,\n2,0,0,0,5\n");
    let apart =
        |values| read_with("0,0,0,0\n1,0,0,0\n2,0,0,0\n", values, |options, input| options.values = input);
    for model in [beside, apart("3\nNA\n5\n").unwrap(), apart("heat\n3\n\"\"\n5\n").unwrap()] {
        assert_eq!(format!("{:?}", model.mesh.data().values), "[3.0, NaN, 5.0]");
        assert_eq!(model.mesh.value_range(), Some([3.0, 5.0]));
    }
}
