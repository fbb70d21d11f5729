//! What the columns of a table mean, and the tables that go with it.

use std::fmt::Write;

use hyperslice::Result;
use hyperslice::glam::{DVec4, Vec4Swizzles};
use hyperslice::io::Model;

use crate::support::*;

fn with_columns(text: &str, columns: &str) -> Result<Model> {
    read_with(text, "", |options, _| options.columns = columns.split(',').map(String::from).collect())
}

fn with_edges(edges: &str, one_based: bool) -> Result<Model> {
    read_with(fixture("plain.txt"), edges, |options, path| {
        (options.edges, options.one_based) = (path, one_based)
    })
}

#[test]
fn a_header_names_the_axes_and_the_values() {
    let model = read(fixture("points.csv"));
    assert_eq!((model.mesh.vertices(), counts(&model)), (&POINTS[..], [5, 0, 0, 0]));
    assert_eq!(model.mesh.data().values, [20.5, 21.0, 19.25, -3.0, 1800.75]);
    assert_eq!((model.value_name.as_deref(), model.warnings.len()), (Some("heat"), 1));
    assert_warned(&model, "w is column 5 (`t`); values: 6 (`heat`)");
    assert_eq!(read("Time (s),Z,Y,X [mm]\n1,2,3,4\n").mesh.vertices(), [DVec4::new(4.0, 3.0, 2.0, 1.0)]);
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let text = fixture("points.csv");
    for columns in ["t,z,y,x", "5,4,3,2", "T, z,3,x"] {
        assert_eq!(with_columns(&text, columns).unwrap().mesh.vertices(), POINTS.map(Vec4Swizzles::wzyx));
    }
    let wide = with_columns(&text, "x,y,z,t,heat").unwrap();
    assert_eq!((wide.dimension, &wide.coordinates[..5]), (5, &[0.25, -1.5, 0.0, 0.125, 20.5][..]));
    assert_refused(with_columns(&text, "x,y,z,q"), &["`q`", "--columns", "6 (`heat`)"]);
    assert_refused(with_columns(&text, "0,1,2,3"), &["`0`", "from 1"]);
    assert_refused(with_columns(&text, "x,y,z,site"), &["line 2", "`north`"]);
    assert_refused(with_columns(&fixture("simplex.off"), "1,2,3,4"), &["--columns", "4OFF"]);
}

#[test]
fn a_doubtful_choice_of_columns_is_not_made_silently() {
    assert_warned(&read("a,b,c,d,e\n5,1,2,3,4\n"), "5 (`e`); --columns");
    assert_refused(try_read("x,y,z,d,e\n5,1,2,3,4\n"), &["--columns", "1 (`x`)", "5 (`e`)"]);
    assert_refused(try_read("x,y,z,t,w\n5,1,2,3,4\n"), &["--columns"]);
    assert_refused(try_read("x,y,z,t\n1,2,3,2024-05-01\n"), &["line 2", "`2024-05-01`"]);
    let numbered = read("1 5 6 7 8\n2 6 7 8 9\n");
    assert_eq!(numbered.mesh.vertices()[1], DVec4::new(6.0, 7.0, 8.0, 9.0));
    assert_warned(&numbered, "ids: 1");
    assert_warned(&read("0 5 6 7\n1 6 7 8\n2 0 0 0\n3 1 1 1\n"), "x is column 1");
    assert_warned(&read("id,a,b,c\n7,1,2,3\n"), "3 dimensions");
}

#[test]
fn a_damaged_row_is_reported_on_its_line() {
    for (text, parts) in [
        ("1,2,oops,4\n5,6,7,8\n", ["line 1", "`oops`"]),
        ("1,2,3\n5,6,7,8\n5,6,7,8\n", ["line 1", "has 3"]),
        ("x,y,z,w\r\n\r\n1,2,3,4\r\n# note\r\n\r\n5,x,7,8\r\n", ["line 6", "`x`"]),
        ("1,2,3,4\n1,2,3,4\n5,5,6,7,8\n", ["line 3", "has 5"]),
        ("1 2 3 4\n1 2 3 4\n5 5 6 7 8\n", ["line 3", "has 5"]),
        ("1,2,3,4\n\u{a0}\n\u{a0}\n", ["line 2", "has 1"]),
        ("1,2,3,4\n5,6,inf,8\n", ["line 2", "`inf`"]),
        ("0,5;1,5;2;3\n1.250;1;2;3\n", ["line 2", "`1.250`"]),
        ("1\t2\t3\t4\n1,250\t1\t2\t3\n", ["line 2", "thousands"]),
    ] {
        assert_refused(try_read(text), &parts);
    }
}

#[test]
fn a_long_table_is_read_in_order_with_quoted_line_breaks() {
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..20_000).map(|_| DVec4::from([(); 4].map(|()| random.f64() - 0.5))).collect();
    let mut text = String::new();
    points.iter().for_each(|p| writeln!(text, "{},{},{:e},{},\"a,\nb\"", p.x, p.y, p.z, p.w).unwrap());
    assert_eq!(read(&text).mesh.vertices(), points);
    assert_refused(try_read(text + "1,2,3,x,c\n"), &["line 40001", "`x`"]);
}

#[test]
fn indices_start_where_the_user_says() {
    let expected = [[0, 1], [1, 2], [4, 0], [2, 3]];
    assert_eq!(with_edges(&fixture("edges.csv"), false).unwrap().mesh.edges(), expected);
    let from_one = "1 2\n2 3\n5 1\n3 4\n";
    assert_eq!(with_edges(from_one, true).unwrap().mesh.edges(), expected);
    assert_refused(with_edges(from_one, false), &["line 3", "`5`", "pass --one-based"]);
    assert_refused(with_edges(&fixture("edges.csv"), true), &["line 2", "leave out --one-based"]);
    assert_warned(&with_edges("1 2\n2 3\n", false).unwrap(), "--one-based");
}

#[test]
fn ids_and_weights_are_not_indices() {
    for edges in [
        "id,a,b\n7,0,1\n9,1,4\n",
        "a,b,weight\n0,1,3\n1,4,2\n",
        "0 1 0.5\n1 4 2.25\n",
        "0.000000e+00 1.000000e+00\n1.000000e+00 4.000000e+00\n",
        ",0,1\n0,0,1\n1,1,4\n",
    ] {
        assert_eq!(with_edges(edges, false).unwrap().mesh.edges(), [[0, 1], [1, 4]], "{edges}");
    }
    assert_refused(with_edges("node,neighbour,hops\n0,1,2\n1,4,3\n", false), &["could be 1 (`node`)"]);
    assert_refused(with_edges("0 1 2 3\n", false), &["--edges needs 2", "--tets"]);
    assert_refused(with_edges("0 1\n0 2\n1 2.5\n", false), &["line 3", "`2.5`"]);
}

#[test]
fn elements_refer_to_ids_that_are_not_row_numbers() {
    let vertices = "id,x,y,z,w\n30,0,0,0,0\n10,1,0,0,0\n20,0,1,0,0\n";
    let with_edges = |edges| read_with(vertices, edges, |options, path| options.edges = path);
    assert_eq!(with_edges("10,20\n30,10\n").unwrap().mesh.edges(), [[1, 2], [0, 1]]);
    assert_refused(with_edges("10,20\n0,1\n"), &["line 2", "id column"]);
}

#[test]
fn values_come_from_a_column_or_a_file() {
    let named =
        |name: &str| read_with("a,b,c,d,e\n5,1,2,3,4\n", "", |options, _| options.values = Some(name.into()));
    let model = named("b").unwrap();
    assert_eq!(model.mesh.vertices(), [DVec4::new(5.0, 2.0, 3.0, 4.0)]);
    assert_eq!((&model.mesh.data().values[..], model.value_name.as_deref()), (&[1.0][..], Some("b")));
    assert_refused(named("absent.csv"), &["--values", "`absent.csv`"]);

    let from_file = |text: &str, column: &str| {
        read_with(fixture("simplex.off"), text, |options, _| {
            options.values = Some(in_memory(&format!("side{column}"), text));
        })
    };
    let model = from_file("mass\n1\n2\n3\n4\n5.5\n", "").unwrap();
    assert_eq!((model.mesh.data().values[4], model.value_name.as_deref()), (5.5, Some("mass")));
    assert_eq!(from_file(&fixture("points.csv"), ":heat").unwrap().mesh.data().values[0], 20.5);
    assert_refused(from_file(&fixture("points.csv"), ""), &["FILE:COLUMN", "`heat`"]);
    assert_refused(from_file("0,5\n1,5\n2,5\n3,5\n4,5\n", ""), &["decimal"]);
    assert_refused(from_file("1\n2\n", ""), &["2 rows for 5 vertices"]);
}

#[test]
fn rescaling_evens_the_axes() {
    let text = "0.5,7,2,1700000000\n1.5,7,0,1700080000\n1,7,-2,1700020000\n";
    assert_warned(&read(text), "--rescale");
    let model = read_with(text, "", |options, _| options.rescale = true).unwrap();
    let expected = [[-1.0, 0.0, 1.0, -1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 0.0, -1.0, -0.5]];
    assert_eq!((model.mesh.vertices(), model.warnings.len()), (&expected.map(DVec4::from)[..], 0));
}

#[test]
fn corners_that_count_the_rows_are_not_taken_for_ids() {
    for weighted in ["0 1 4\n1 2 3\n2 3 1\n", "a,b,c\n0,1,4\n1,2,3\n2,3,1\n"] {
        assert_refused(with_edges(weighted, false), &["could be 1", "`weight` or `id`"]);
    }
    let more_rows_than_vertices = "0 0 1\n1 0 2\n2 0 3\n3 0 4\n4 1 2\n5 1 3\n";
    assert_eq!(with_edges(more_rows_than_vertices, false).unwrap().mesh.edges()[5], [1, 3]);

    let vertices = "0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 1 1 1\n";
    for rows in ["0,1,2,3,4,1\n1,2,3,4,5,2\n", "0,0,1,2,3,4,1\n1,1,2,3,4,5,2\n"] {
        let model = read_with(vertices, rows, |options, path| options.pentatopes = path).unwrap();
        assert_eq!(model.mesh.data().pentatopes, [[0, 1, 2, 3, 4], [1, 2, 3, 4, 5]]);
    }
}

#[test]
fn a_first_row_that_could_be_a_header_is_named() {
    assert_warned(&read("0,1,2,3\n4,5,6,7\n"), "line 1 could be a header");
    assert_warned(&read("2019,2020,2021,2022\n0.5,1.5,2.5,3.5\n"), "line 1 could be a header");
    assert!(read("0,0,0,0\n0.5,1.5,2.5,3.5\n").warnings.is_empty());
    for edges in ["a,b\n0,1\n2,4\n3,4\n", "0 1\n2 4\n3 4\n", "0,1\n2,4\n3,4\n"] {
        assert!(with_edges(edges, false).unwrap().warnings.is_empty(), "{edges}");
    }
}

#[test]
fn a_first_row_of_missing_numbers_is_no_header() {
    assert_warned(&read("NA,NA,NA,NA\n1,2,3,4\n5,6,7,8\n"), "1 of 3 rows; line 1: `NA`");
    assert_warned(&read("x,y,z,w\nnull,null,null,1\n1,2,3,4\n5,6,7,8\n"), "1 of 3 rows; line 2: `null`");
}

#[test]
fn the_unnamed_index_of_pandas_is_no_axis() {
    for header in [",a,b,c,d", "Unnamed: 0,a,b,c,d", ",0,1,2,3"] {
        let model = read(format!("{header}\n3,1,2,3,4\n10,5,6,7,8\n17,0,0,0,1\n"));
        assert_eq!(
            (model.dimension, model.mesh.vertices()[1]),
            (4, DVec4::new(5.0, 6.0, 7.0, 8.0)),
            "{header}"
        );
    }
}

#[test]
fn messages_suit_the_table() {
    let none = with_edges("source,target\n", false).unwrap();
    assert!(none.mesh.edges().is_empty());
    assert_warned(&none, "no rows");
    assert_refused(with_edges("ann,bob\nbob,cy\n", false), &["no rows of numbers"]);
    for by_column in ["0 1 2\n1 2 3\n", "0 1 2 3\n1 2 3 4\n"] {
        assert_refused(with_edges(by_column, false), &["transpose"]);
    }
    let cells = [0.0, f64::NAN, 0.0, 0.0].into_iter().flat_map(f64::to_le_bytes);
    assert_refused(try_read(npy("'<f8'", false, "1, 4", cells)), &["every row", "NaN at [0, 1]"]);
}

#[test]
fn ids_under_any_likely_name_count_if_they_differ() {
    for name in ["sensor_id", "Node Number", "Station ID", "stationId", "uid"] {
        let vertices = format!("{name},x,y,z,t\n3,0,0,0,0\n1,10,0,0,1\n2,0,10,0,1\n");
        let linked =
            read_with(&vertices, "from,to\n3,1\n3,2\n", |options, path| options.edges = path).unwrap();
        assert_eq!(linked.mesh.edges(), [[0, 1], [0, 2]], "{name}");
        let values = format!("{name},temp\n1,10\n2,20\n3,30\n");
        let valued = read_with(&vertices, &values, |options, path| options.values = path).unwrap();
        assert_eq!(valued.mesh.data().values, [30.0, 10.0, 20.0], "{name}");
    }
    assert_eq!(read("track_id,x,y,z,t\n7,0,0,0,0\n7,10,0,0,1\n").mesh.data().values, [7.0, 7.0]);
}

#[test]
fn a_coordinate_that_counts_the_rows_is_no_id_and_a_clock_is_no_number() {
    let reading = |text| read_with(text, "", |_, _| ());
    assert_refused(
        reading("x_m,y_m,z_m,t_s,speed\n0,0.5,0.1,0.0,9.1\n1,1.5,0.2,0.4,9.3\n"),
        &["x_m,y_m,z_m,t_s"],
    );
    assert_refused(reading("time,x,y,z\n12:00:01,1,2,3\n12:00:02,2,3,4\n"), &["`time`", "as seconds"]);
    assert_warned(&read("timestamp,x,y,z\n12:00:01,1,2,3\n12:00:02,2,3,4\n"), "as seconds");
}
