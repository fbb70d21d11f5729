//! NumPy arrays.

use hyperslice::glam::DVec4;
use hyperslice::io::Format;

use crate::support::*;

/// The little-endian bytes of a small whole number in a NumPy type.
fn encode(kind: &str, number: u8) -> Vec<u8> {
    match kind {
        "f4" => f32::from(number).to_le_bytes().into(),
        "f8" => f64::from(number).to_le_bytes().into(),
        _ => u64::from(number).to_le_bytes()[..kind[1..].parse().unwrap()].into(),
    }
}

#[test]
fn every_type_byte_order_and_layout_gives_the_same_table() {
    let rows = [[0, 1, 2, 3], [4, 3, 2, 1], [1, 0, 4, 2]];
    for kind in ["f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"] {
        for (order, fortran) in [('<', false), ('<', true), ('>', false), ('>', true)] {
            let entries = (0..12).map(|at| if fortran { rows[at % 3][at / 3] } else { rows[at / 4][at % 4] });
            let bytes = entries.flat_map(|entry| {
                let mut bytes = encode(kind, entry);
                if order == '>' {
                    bytes.reverse();
                }
                bytes
            });
            let file = npy(&format!("'{order}{kind}'"), fortran, "3, 4", bytes);
            assert_eq!(read(&file).mesh.vertices(), rows.map(|row| DVec4::from(row.map(f64::from))));
            let solid = read_with(points_npy(), &file, |options, path| options.tets = path).unwrap();
            assert_eq!(solid.mesh.data().tetrahedra, rows.map(|row| row.map(u32::from)));
        }
    }
}

#[test]
fn python_2_wrote_long_integers_in_the_shape() {
    assert_eq!(read(npy("'|u1'", false, "2L, 4L", 1..=8)).mesh.vertices()[1], DVec4::new(5.0, 6.0, 7.0, 8.0));
}

#[test]
fn an_array_longer_than_a_block_is_read_in_order() {
    let model =
        read(npy("'<f8'", false, "150000, 4", (0..600_000).map(f64::from).flat_map(f64::to_le_bytes)));
    let expected = (0..150_000).map(|row| DVec4::new(0.0, 1.0, 2.0, 3.0) + f64::from(4 * row));
    assert!(model.mesh.vertices().iter().copied().eq(expected));
}

#[test]
fn edges_and_values_go_with_vertices() {
    let edges =
        |indices: [i64; 4]| npy("'<i8'", false, "2, 2", indices.into_iter().flat_map(i64::to_le_bytes));
    let with_edges = |file| read_with(points_npy(), file, |options, path| options.edges = path);
    let model = with_edges(edges([0, 1, 4, 2])).unwrap();
    assert_eq!((model.format, model.mesh.vertices()), (Format::Npy, &POINTS[..]));
    assert_eq!(model.mesh.edges(), [[0, 1], [4, 2]]);
    assert_eq!(counts(&with_edges(npy("'<i8'", false, "0, 2", [])).unwrap()), [5, 0, 0, 0]);
    assert_refused(with_edges(edges([0, 1, 7, 2])), &["7 at [1, 0]", "5 vertices"]);
    assert_refused(with_edges(edges([0, -1, 4, 2])), &["[0, 1]", "not an index"]);
    assert_refused(with_edges(edges([0, 1 << 32, 4, 2])), &["[0, 1]", "not an index"]);
    assert_refused(with_edges(npy("'|u1'", false, "2, 6", [0; 12])), &["--edges", "transpose"]);

    let values = npy("'|u1'", false, "5,", [9, 8, 7, 6, 5]);
    let model = read_with(points_npy(), values, |options, path| options.values = path).unwrap();
    assert_eq!(model.mesh.data().values, [9.0, 8.0, 7.0, 6.0, 5.0]);
}

#[test]
fn what_is_not_a_table_of_numbers_is_refused() {
    let not_finite = [0.0, 0.0, f32::INFINITY, 0.0].into_iter().flat_map(f32::to_le_bytes);
    assert_refused(try_read(npy("'<f4'", false, "1, 4", not_finite)), &["[0, 2]"]);
    assert_refused(try_read(npy("'|O'", false, "1, 4", [0; 32])), &["Python objects"]);
    assert_refused(try_read(npy("'<c8'", false, "1, 4", [0; 32])), &["`<c8`"]);
    assert_refused(try_read(npy("[('x', '<f8')]", false, "4,", [0; 32])), &["records"]);
    assert_refused(try_read(npy("'|u1'", false, "2, 2, 1, 1, 4", [0; 16])), &["[2, 2, 1, 1, 4]", "reshape"]);
    assert_refused(try_read(npy("'|u1'", false, "1, 4", [0; 5])), &["more bytes"]);
}
