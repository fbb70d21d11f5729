//! Arrays and frames in memory, in the layouts that their owners have.

use std::sync::Arc;

use hyperslice::glam::DVec4;
use hyperslice::io::{Array, Model, ReadOptions, read_input};

use crate::support::*;

fn read_array(array: Array) -> hyperslice::Result<Model> {
    read_input(&array.into(), &ReadOptions::default())
}

fn words(name: &str, labels: &[&str], places: &[i8]) -> Array {
    let labels = labels.iter().map(|&label| label.into()).collect();
    Array::new(name, &[places.len()], places.to_vec()).unwrap().labelled(labels, false)
}

#[test]
fn every_layout_gives_the_entries_that_it_addresses() {
    // More rows than one task takes.
    const ROWS: usize = 20_001;
    let counting = Arc::new(Vec::from_iter(0..8 * ROWS as i32));
    let kind = if cfg!(target_endian = "big") { ">i4" } else { "<i4" };
    let last = ROWS as isize - 1;
    for (down, across, first) in
        [(4, 1, 0), (1, ROWS as isize, 0), (8, 2, 0), (-4, -1, 4 * last + 3), (3, 0, 0)]
    {
        let array = Array::strided("points", kind, &[(ROWS, 4 * down), (4, 4 * across)], counting.clone());
        let row =
            |row: isize| DVec4::from_array([0, 1, 2, 3].map(|at| (first + row * down + at * across) as f64));
        let wanted = Vec::from_iter((0..=last).map(row));
        assert!(read_array(array.unwrap()).unwrap().mesh.vertices() == wanted, "strides {down}, {across}");
    }
}

#[test]
fn half_precision_is_read_in_either_byte_order() {
    let bits = [0x3c00u16, 0xc000, 0x3800, 0x7bff];
    for (kind, bytes) in [("<f2", bits.map(u16::to_le_bytes)), (">f2", bits.map(u16::to_be_bytes))] {
        let array = Array::strided("points", kind, &[(1, 8), (4, 2)], Arc::new(bytes.to_vec())).unwrap();
        assert_eq!(read_array(array).unwrap().mesh.vertices(), [DVec4::new(1.0, -2.0, 0.5, 65504.0)]);
    }
}

#[test]
fn a_frame_is_read_by_its_headings_and_ids() {
    let column = |name, entries: [f32; 3]| Array::new(name, &[3], entries.to_vec()).unwrap();
    let columns = [
        words("id", &["a", "b", "c"], &[2, 0, 1]),
        Array::new("t", &[3], vec![7i64, 8, 9]).unwrap(),
        column("heat", [0.5, 1.5, 2.5]),
        column("z", [3.0, 0.0, 0.0]),
        column("y", [2.0, 1.0, 0.0]),
        column("x", [1.0, 0.0, 1.0]),
    ];
    let edges = Array::frame("edges", &[words("from", &["c"], &[0, 0]), words("to", &["b", "a"], &[0, 1])]);
    let options = ReadOptions { edges: Some(edges.unwrap().into()), ..ReadOptions::default() };
    let model = read_input(&Array::frame("points", &columns).unwrap().into(), &options).unwrap();
    assert_eq!(model.mesh.vertices()[0], DVec4::new(1.0, 2.0, 3.0, 7.0));
    assert_eq!(model.mesh.edges(), [[0, 2], [0, 1]]);
    assert_eq!(model.mesh.data().values, [0.5, 1.5, 2.5]);
    assert_eq!(model.value_name.as_deref(), Some("heat"));
}

#[test]
fn arrays_that_do_not_hold_together_are_refused() {
    let short = Array::strided("points", "<f8", &[(2, 32), (4, 8)], Arc::new(vec![0u8; 63])).unwrap();
    assert_refused(read_array(short), &["points: ", "needs 64 bytes", "has 63"]);
    let vast = Array::strided("points", "<f8", &[(usize::MAX, 0), (4, 0)], Arc::new(vec![0u8; 8])).unwrap();
    assert_refused(read_array(vast), &["of memory"]);
    assert_refused(Array::new("points", &[2, 4], vec![0u8; 7]), &["needs 8 entries, not 7"]);
    let uneven = [words("a", &[], &[0]), words("b", &[], &[0, 0])];
    assert_refused(Array::frame("points", &uneven), &["`b` has shape [2]"]);
}
