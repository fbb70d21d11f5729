//! Rows joined into paths, and to their neighbours.

use std::collections::BTreeSet;

use hyperslice::Result;
use hyperslice::io::{Array, Input, Model, Paths, ReadOptions, read_input};

use crate::support::*;

fn array<const N: usize>(shape: [usize; N], entry: impl Fn(usize) -> f64) -> Input {
    Array::new("array", &shape, Vec::from_iter((0..shape.iter().product()).map(entry))).unwrap().into()
}

fn joined(text: &str, paths: Paths) -> Model {
    read_with(text, "", |options, _| options.paths = Some(paths)).unwrap()
}

#[test]
fn an_array_of_three_axes_is_paths() {
    // Entry [path, step, axis] is 100·path + 10·step + axis.
    let by_rows = (0..24).map(|at| at / 12 * 100 + at / 4 % 3 * 10 + at % 4);
    let by_columns = (0..24).map(|at| at % 2 * 100 + at / 2 % 3 * 10 + at / 6);
    for file in [npy("'|u1'", false, "2, 3, 4", by_rows), npy("'|u1'", true, "2, 3, 4", by_columns)] {
        let model = read(&file);
        assert_eq!(model.mesh.edges(), [[0, 1], [1, 2], [3, 4], [4, 5]]);
        assert_eq!(model.mesh.vertices()[4].to_array(), [110.0, 111.0, 112.0, 113.0]);
        assert_eq!(
            counts(&read_with(&file, "", |options, _| options.paths = Some(Paths::Off)).unwrap()),
            [6, 0, 0, 0]
        );
    }
    let padded = array([2, 3, 6], |at| if at / 6 == 2 { f64::NAN } else { at as f64 });
    let model = read_input(&padded, &ReadOptions::default()).unwrap();
    assert_eq!((model.dimension, model.mesh.edges()), (6, &[[0, 1], [2, 3], [3, 4]][..]));
    assert_refused(read_input(&array([2, 4, 100], |_| 0.5), &ReadOptions::default()), &["swap", "--pca"]);
}

#[test]
fn values_go_with_the_vertices_the_paths_or_the_steps() {
    let with = |steps, values| {
        let options = ReadOptions { values: Some(values), ..Default::default() };
        read_input(&array([2, steps, 4], |at| at as f64), &options).map(|model| model.mesh.into_data().values)
    };
    let count = |at| at as f64;
    assert_eq!(with(3, array([2, 3], count)).unwrap(), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(with(3, array([6], count)).unwrap(), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(with(3, array([2], count)).unwrap(), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_eq!(with(3, array([3], count)).unwrap(), [0.0, 1.0, 2.0, 0.0, 1.0, 2.0]);
    assert_eq!(with(70_000, array([2, 70_000], count)).unwrap()[139_999], 139_999.0);
    assert_refused(with(3, array([3, 2], count)), &["[3, 2]", "[2, 3]"]);
    assert_refused(with(2, array([2], count)), &["of the paths or of their steps"]);
}

#[test]
fn a_missing_row_starts_a_path() {
    for gap in ["NaN,NaN,NaN,NaN\n", "1,,3,4\n", ",,,\n", "\n", " \n\n# next\n"] {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = format!("x,y,z,w\n\n1,0,0,0\n# note\n2,0,0,0\n{gap}3,0,0,0\n4,0,0,0\n5,0,0,0\n\n");
            assert_eq!(
                joined(&text.replace('\n', end), Paths::Rows).mesh.edges(),
                [[0, 1], [2, 3], [3, 4]],
                "{gap:?} {end:?}"
            );
        }
    }
    assert_eq!(joined("1 0 0 0\n\n2 0 0 0\n\n3 0 0 0\n", Paths::Rows).mesh.edges(), [[0, 1], [1, 2]]);
    let counted =
        read_with("1,0,0,0\n2,0,0,0\n,,,\n3,0,0,0\n4,0,0,0\n", "5\n6\n7\n8\n9\n", |options, side| {
            (options.paths, options.values) = (Some(Paths::Rows), side);
        });
    let data = counted.unwrap().mesh.into_data();
    assert_eq!((data.edges, data.values), (vec![[0, 1], [2, 3]], vec![5.0, 6.0, 8.0, 9.0]));
}

#[test]
fn a_change_in_a_column_starts_a_path() {
    for [a, b] in [["7", "3"], ["ann", "bob"], ["9007199254740993", "9007199254740992"]] {
        let rows = [a, a, b, b, a, a]
            .iter()
            .zip(1..)
            .map(|(run, x)| format!("{run},0.{x},{x},0,0,0\n"))
            .collect::<String>();
        let model = joined(&format!("run,t,x,y,z,w\n{rows}"), Paths::By("run".into()));
        assert_eq!(model.mesh.edges(), [[0, 1], [2, 3], [4, 5]], "{a}");
        assert_eq!((model.axis_names.concat(), model.value_name), ("xyzw".into(), Some("t".into())));
    }
    let mixed = joined("id,x,y,z,w\n1,0,0,0,0\n2,1,0,0,0\n1,0,0,0,1\n2,1,0,0,1\n", Paths::By("id".into()));
    assert_warned(&mixed, "sort the rows by column 1");
    let with = |text: &str, paths| read_with(text, "", |options, _| options.paths = Some(paths));
    assert_refused(with("1,2,3,4\n", Paths::By("run".into())), &["`run`", "--paths"]);
    assert_refused(with(&fixture("simplex.off"), Paths::Rows), &["--paths is for tables"]);
}

fn with_neighbors(side: impl AsRef<[u8]>, one_based: bool) -> Result<Model> {
    read_with(points_npy(), side, |options, side| (options.neighbors, options.one_based) = (side, one_based))
}

#[test]
fn each_pair_of_neighbours_is_one_edge() {
    let (count, mut random) = (300, fastrand::Rng::with_seed(2));
    // From −1 to the count, which both mean none.
    let lists =
        Vec::from_iter((0..count * 40).map(|at| if at % 40 == 0 { at / 40 } else { random.i64(-1..=count) }));
    let pairs = (0..).zip(&lists).map(|(at, &other)| [other.min(at / 40), other.max(at / 40)]);
    let expected = BTreeSet::from_iter(pairs.filter(|&[low, high]| low >= 0 && low < high && high < count));
    let neighbors = Some(Array::new("lists", &[300, 40], lists).unwrap().into());
    let model =
        read_input(&array([300, 4], |at| at as f64), &ReadOptions { neighbors, ..Default::default() })
            .unwrap();
    let mut found =
        Vec::from_iter(model.mesh.edges().iter().map(|&[a, b]| [a.min(b), a.max(b)].map(i64::from)));
    found.sort_unstable();
    assert_eq!(found, Vec::from_iter(expected));
}

#[test]
fn neighbours_may_be_text_and_their_faults_are_named() {
    for (side, one_based) in [
        ("0,1\n1,0\n2,1\n3,5\n4,2\n", false),
        ("0,1\n0,1\n1,0\n2,1\n3,-1\n4,2\n", false),
        (",0,1\n0,0,1\n1,1,0\n2,2,1\n3,3,\n4,4,2\n", false),
        ("2\n1\n2\n0\n3\n", true),
    ] {
        let model = with_neighbors(side, one_based).unwrap();
        assert_eq!(model.mesh.edges(), [[0, 1], [2, 1], [4, 2]], "{side}");
        assert_warned(&model, "1 of 5 vertices have no neighbour");
    }
    assert_warned(&with_neighbors("1 2\n2 1\n3 2\n4 5\n5 4\n", false).unwrap(), "pass --one-based");
    assert_refused(with_neighbors("1\n0\n6\n2\n3\n", false), &["line 3", "out of range"]);
    assert_refused(with_neighbors("1\n0\n", false), &["2 rows of neighbours for 5"]);
    let distances = npy("'<f8'", false, "5, 2", [0.0, 0.5].repeat(5).into_iter().flat_map(f64::to_le_bytes));
    assert_refused(with_neighbors(distances, false), &["[0, 1]", "not the distances"]);
}

#[test]
fn a_gap_in_paths_is_told_by_its_three_indices() {
    let paths = array([3, 5, 4], |index| if index == 20 + 2 * 4 + 1 { f64::NAN } else { index as f64 });
    assert_warned(&read_input(&paths, &ReadOptions::default()).unwrap(), "[1, 2, 1]");
}
