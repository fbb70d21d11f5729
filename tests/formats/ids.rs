//! Tables that refer to vertices by their ids.

use hyperslice::Result;
use hyperslice::io::Model;

use crate::support::*;

fn vertices(header: &str, [a, b, c]: [&str; 3]) -> String {
    format!("x,y,z,w,{header}\n0,0,0,0,{a}\n10,0,0,1,{b}\n20,0,0,2,{c}\n")
}

fn with_values(vertices: &str, values: &str) -> Result<Model> {
    read_with(vertices, values, |options, input| options.values = input)
}

#[test]
fn edges_and_values_follow_ids_of_any_kind_and_order() {
    let long = ["9007199254740993", "9007199254740992", "-5"];
    for ids in
        [["1", "2", "3"], ["0", "1", "2"], ["2", "0", "1"], ["30", "10", "20"], ["ann", "bo", "n 7"], long]
    {
        for header in ["id", "Node ID", "vertex_id"] {
            let ([a, b, c], vertices) = (ids, vertices(header, ids));
            for edges in
                [format!("source,target,weight\n{a},{b},7\n{c},{b},8\n"), format!("{a},{b}\n{c},{b}\n")]
            {
                let model = read_with(&vertices, edges, |options, input| options.edges = input).unwrap();
                assert_eq!(
                    (model.mesh.edges(), &*model.warnings),
                    (&[[0, 1], [2, 1]][..], &[][..]),
                    "{ids:?}"
                );
            }
            for values in [
                format!("temp,{header}\n3.5,{c}\n1.5,{a}\n2.5,{b}\n"),
                format!("{c},3.5\n{a},1.5\n{b},2.5\n"),
            ] {
                assert_eq!(
                    with_values(&vertices, &values).unwrap().mesh.data().values,
                    [1.5, 2.5, 3.5],
                    "{values}"
                );
            }
        }
    }
}

#[test]
fn a_stray_or_repeated_id_is_named() {
    let counted = vertices("id", ["1", "2", "3"]);
    let with_edges = |vertices: &str| read_with(vertices, "0,1\n", |options, input| options.edges = input);
    assert_refused(with_edges(&counted), &["side: line 1", "`0`", "id column"]);
    assert_refused(with_edges(&vertices("id", ["0", "1", "1"])), &["line 4", "two vertices"]);
    assert_refused(with_values(&counted, "id,a\n1,5\n2,6\n4,7\n"), &["line 4", "id column"]);
    assert_refused(with_values(&counted, "id,a\n1,5\n2,6\n1,7\n"), &["line 4", "two values"]);
    for labels in [["ann", "bo", "cy"], ["ann", "bo", "ann"]] {
        assert_eq!(with_edges(&vertices("name", labels)).unwrap().mesh.edges(), [[0, 1]]);
    }
}

#[test]
fn a_vertex_whose_id_has_no_value_has_no_data() {
    let model = with_values(&vertices("id", ["7", "8", "9"]), "id,a\n9,5\n7,6\n").unwrap();
    assert_eq!(format!("{:?}", model.mesh.data().values), "[6.0, NaN, 5.0]");
    assert_eq!(model.mesh.value_range(), Some([5.0, 6.0]));
    assert_warned(&model, "no value for 1 of 3");
}

#[test]
fn ids_in_the_values_alone_are_rows_if_they_can_be() {
    let plain = "0,0,0,0\n1,0,0,0\n2,0,0,0\n";
    for values in ["id,a\n2,7\n0,5\n1,6\n", "id,a\n3,7\n1,5\n2,6\n", "id,a\n10,5\n20,6\n30,7\n"] {
        assert_eq!(with_values(plain, values).unwrap().mesh.data().values, [5.0, 6.0, 7.0], "{values}");
    }
    let fresh_index = with_values(&vertices("id", ["7", "8", "9"]), ",a\n0,5\n1,6\n2,7\n").unwrap();
    assert_eq!(fresh_index.mesh.data().values, [5.0, 6.0, 7.0]);
}
