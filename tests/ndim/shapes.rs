//! The built-in polytopes, against their known counts and pictures.

use std::f64::consts::TAU;

use hyperslice::glam::{DVec2, Vec4Swizzles};
use hyperslice::ndim::{Descent, MeshN};
use hyperslice::shapes;

use crate::{assert_refused, dot};

fn shape(name: &str) -> MeshN {
    shapes::parse_n(name).unwrap().unwrap()
}

#[test]
fn counts_and_edge_lengths_are_those_of_the_polytopes() {
    for (name, counts, squared_edge) in [
        ("hypercube:5", [32, 80, 80], 1.0),
        ("Hypercube:12", [4096, 24_576, 67_584], 1.0),
        ("hypercube:15", [32_768, 245_760, 0], 1.0),
        ("simplex:5", [6, 15, 20], 2.4),
        ("simplex:24", [25, 300, 2300], 50.0 / 24.0),
        ("orthoplex:6", [12, 60, 160], 2.0),
        ("E8", [240, 6720, 60_480], 2.0),
    ] {
        let mesh = shape(name);
        let (elements, vertices): (_, Vec<_>) =
            (mesh.stand_in(), mesh.coordinates().chunks(mesh.dimension()).collect());
        assert_eq!([vertices.len(), elements.edges().len(), elements.data().faces.len()], counts, "{name}");
        for [a, b] in elements.edges().iter().map(|ends| ends.map(|end| vertices[end as usize])) {
            assert!((dot(a, a) - 2.0 * dot(a, b) + dot(b, b) - squared_edge).abs() < 1e-12, "{name}");
        }
        assert!(mesh.bounding_sphere().0.iter().all(|number| number.abs() < 1e-12), "{name}");
    }
}

fn coxeter_plane(name: &str) -> Vec<DVec2> {
    let mesh = shape(name);
    let descent = Descent::new(mesh.coxeter_view().unwrap().clone());
    mesh.descend(&descent).unwrap().into_iter().map(Vec4Swizzles::xy).collect()
}

#[test]
fn the_coxeter_plane_of_e8_is_eight_rings_of_thirty() {
    let mut radii: Vec<f64> = coxeter_plane("e8").iter().map(|point| point.length()).collect();
    radii.sort_by(f64::total_cmp);
    let rings: Vec<_> = radii.chunk_by(|a, b| b - a < 1e-9).collect();
    assert_eq!(rings.iter().map(|ring| ring.len()).collect::<Vec<_>>(), [30; 8]);
    // The radii are as the masses of Zamolodchikov's E8 model; the first ratio is the golden one.
    for (ring, ratio) in rings.iter().zip([1.0, 1.618, 1.989, 2.405, 2.956, 3.218, 3.891, 4.783]) {
        assert!((ring[0] / radii[0] - ratio).abs() < 1e-3);
    }
}

#[test]
fn each_coxeter_plane_has_the_symmetry_of_the_coxeter_number() {
    for (name, order) in
        [("e8", 30), ("hypercube:7", 14), ("orthoplex:24", 48), ("simplex:5", 6), ("simplex:10", 11)]
    {
        let points = coxeter_plane(name);
        let is_symmetry = |parts: i32| {
            let turn = DVec2::from_angle(TAU / f64::from(parts));
            points.iter().all(|&point| points.iter().any(|other| other.distance(turn.rotate(point)) < 1e-9))
        };
        assert!(is_symmetry(order) && !is_symmetry(2 * order), "{name}");
    }
}

#[test]
fn a_dimension_out_of_range_is_refused() {
    for (name, part) in [
        ("hypercube:25", "the limit is 24"),
        ("simplex:4000000000", "the limit is 24"),
        ("orthoplex:3", "too few"),
        ("hypercube", "whole number"),
        ("e8:2", "no parameters"),
    ] {
        assert_refused(shapes::parse_n(name).unwrap(), part);
    }
    assert!(shapes::parse_n("e8.off").is_none());
}
