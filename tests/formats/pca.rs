//! Principal components, against tables that are built from known ones.

use std::f64::consts::PI;

use hyperslice::io::{Array, Model, ReadOptions, read_input};

use crate::support::*;

/// The cosine waves are orthonormal, and all but wave 0 sum to zero.
fn wave(number: usize, at: usize, length: usize) -> f64 {
    (2.0 / length as f64).sqrt() * (PI * number as f64 * (at as f64 + 0.5) / length as f64).cos()
}

/// Component k has wave k + 1 times its spread as scores.
fn table_of(spreads: &[f64], [rows, width]: [usize; 2], weight: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let term = |at: usize, k: usize| spreads[k] * wave(k + 1, at / width, rows) * weight(k, at % width);
    (0..rows * width).map(|at| (0..spreads.len()).map(|k| term(at, k)).sum()).collect()
}

fn reduced(cells: Vec<f64>, shape: [usize; 2], count: u32, rescale: bool) -> Model {
    let options = ReadOptions { pca: Some(count), rescale, ..Default::default() };
    read_input(&Array::new("table", &shape, cells).unwrap().into(), &options).unwrap()
}

#[track_caller]
fn assert_scores(model: &Model, spreads: &[f64], tolerance: f64) {
    let vertices = model.mesh.vertices();
    for (k, spread) in spreads.iter().enumerate().take(4) {
        let sign = vertices[0][k].signum();
        for (row, vertex) in vertices.iter().enumerate() {
            let error = sign * vertex[k] - spread * wave(k + 1, row, vertices.len());
            assert!(error.abs() <= tolerance * spread, "component {k} of row {row} is off by {error}");
        }
    }
}

#[test]
fn components_are_found_in_any_units_and_far_from_the_origin() {
    for shape in [[1100, 30], [40, 300], [130, 110]] {
        for (unit, offset, tolerance) in
            [(1.0, 0.0, 1e-11), (1e-20, 0.0, 1e-11), (1e20, 0.0, 1e-11), (1.0, 1e9, 1e-6)]
        {
            let spreads = [9.0, 7.0, 6.99, 3.0, 2.9, 2.0, 1.0].map(|spread| spread * unit);
            let cells = table_of(&spreads, shape, |k, column| wave(k + 2, column, shape[1]));
            let model = reduced(cells.iter().map(|cell| cell + offset).collect(), shape, 4, false);
            assert_scores(&model, &spreads, tolerance);
            assert_eq!(model.axis_names, ["PC1", "PC2", "PC3", "PC4"]);
            assert_warned(&model, "hold 93.3% of the variance");
        }
    }
}

#[test]
fn small_components_survive_beside_huge_ones() {
    // A time stamp in nanoseconds beside ordinary columns, and then two huge columns that nearly agree.
    let spreads = [1e15, 5.0, 2.0, 1e-7];
    let apart = |k: usize, column: usize| match (k, column) {
        (0, 0) | (3, 29) => 1.0,
        (1 | 2, 1..29) => wave(k, column - 1, 28),
        _ => 0.0,
    };
    assert_scores(&reduced(table_of(&spreads, [200, 30], apart), [200, 30], 4, false), &spreads, 1e-7);
    let spreads = [1e9, 5.0, 2.0, 1.0];
    let mixed = table_of(&spreads, [200, 30], |k, column| wave(k + 1, column, 30));
    assert_scores(&reduced(mixed, [200, 30], 4, false), &spreads, 1e-6);
}

#[test]
fn equal_spreads_give_different_components_and_absent_ones_are_zero() {
    let cells = table_of(&[2.0; 3], [60, 30], |k, column| wave(k + 1, column, 30));
    let model = reduced(cells, [60, 30], 4, false);
    for (a, b) in (0..3).flat_map(|a| (0..3).map(move |b| (a, b))) {
        let product: f64 = model.mesh.vertices().iter().map(|vertex| vertex[a] * vertex[b]).sum();
        assert!((product - if a == b { 4.0 } else { 0.0 }).abs() < 1e-10, "{a} and {b} give {product}");
    }
    assert!(model.mesh.vertices().iter().all(|vertex| vertex.w == 0.0));
    assert_eq!(reduced(vec![7.5; 90], [3, 30], 4, false).mesh.bounds().radius, 0.0);
}

#[test]
fn rescaling_makes_the_units_of_the_columns_count_for_nothing() {
    let cells = table_of(&[9.0, 7.0, 5.0, 3.0, 1.0], [50, 30], |k, column| wave(k + 1, column, 31));
    let in_units = (0..).zip(&cells).map(|(at, cell)| cell * 10f64.powi(at % 30 - 15)).collect();
    let [plain, other] = [cells, in_units].map(|cells| reduced(cells, [50, 30], 6, true));
    assert!(plain.coordinates.iter().zip(&other.coordinates).all(|(a, b)| (a - b).abs() < 1e-9));
    assert_eq!((plain.dimension, plain.mesh.bounds().max.x), (6, 1.0));
}

#[test]
fn labels_and_incomplete_rows_stay_out_of_the_components() {
    let text = "id,a,b,c,heat\n9,10,5,1,70\n8,99,,1,80\n7,14,5,1,90\n6,12,5,1,60\n";
    let with = |text: &str, count| {
        read_with(text, "", |options, _| (options.pca, options.values) = (count, Some("5".into())))
    };
    let data = with(text, Some(2)).unwrap().mesh.into_data();
    assert_eq!(
        Vec::from_iter(data.vertices.iter().map(|vertex| (vertex.x, vertex.y))),
        [(-2.0, 0.0), (2.0, 0.0), (0.0, 0.0)]
    );
    assert_eq!(data.values, [70.0, 90.0, 60.0]);
    assert_refused(with(text, Some(4)), &["--pca 4", "there are 3"]);
    assert_refused(with(text, Some(25)), &["2 to 24"]);
    assert_refused(with(&format!("{}\n", "0.5 ".repeat(30)), None), &["all 29 with --pca"]);
}

#[test]
fn a_target_is_no_feature() {
    let rows = (0..9).map(|row| format!("{},0.5,{}\n", 2 * row, row % 3 * 1000)).collect::<String>();
    let model = read_with(format!("a,b,target\n{rows}"), "", |options, _| options.pca = Some(2)).unwrap();
    assert_eq!((model.mesh.bounds().max.x, model.mesh.data().classes.join(" ")), (8.0, "0 1000 2000".into()));
}
