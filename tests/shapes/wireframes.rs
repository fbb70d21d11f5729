use std::f64::consts::PI;

use hyperslice::glam::DVec4;
use hyperslice::shapes;

use crate::assert_close;
use crate::measure::{counts, edge_lengths};

#[test]
fn a_lattice_joins_each_pair_of_neighbours_once_in_vertex_order() {
    for n in 2..7_usize {
        let mesh = shapes::lattice(n).unwrap();
        assert_eq!(counts(&mesh), [n.pow(4), 4 * n.pow(3) * (n - 1), 0, 0]);
        assert_eq!((mesh.bounds().min, mesh.bounds().max), (DVec4::splat(-0.5), DVec4::splat(0.5)));
        assert!(mesh.edges().is_sorted_by(|a, b| a < b));
        edge_lengths(&mesh).for_each(|length| assert_close(length, 1.0 / (n - 1) as f64, 1e-14));
    }
}

#[test]
fn hopf_fibres_are_distinct_great_circles_over_one_point_each() {
    let base = |DVec4 { x, y, z, w }| {
        DVec4::new(2.0 * (x * y + z * w), 2.0 * (z * y - x * w), x * x + z * z - y * y - w * w, 0.0)
    };
    for (fibres, each) in [(1, 3), (7, 10), (401, 12)] {
        let mesh = shapes::hopf(fibres, each).unwrap();
        assert_eq!(counts(&mesh), [fibres * each, fibres * each, 0, 0]);
        edge_lengths(&mesh).for_each(|length| assert_close(length, 2.0 * (PI / each as f64).sin(), 1e-13));
        let mut bases: Vec<DVec4> = Vec::new();
        for fibre in mesh.vertices().chunks(each).map(|fibre| fibre.iter().map(|&vertex| base(vertex))) {
            let first = fibre.clone().next().unwrap();
            assert_close(first.length(), 1.0, 1e-14);
            assert!(fibre.into_iter().all(|point| point.distance(first) < 1e-14));
            assert!(bases.iter().all(|other| other.distance(first) > 1e-3));
            bases.push(first);
        }
    }
}
