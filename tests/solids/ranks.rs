//! Meshes without cells, and values carried along.

use hyperslice::glam::{DVec3, DVec4, dvec3, dvec4};
use hyperslice::{Mesh3, Mesh4, MeshData, Transform4};

use crate::measure::*;

#[test]
fn faces_give_segments_that_stop_at_a_notch() {
    let vertices = letter_u().iter().map(|corner| dvec4(corner.x, 0.0, 0.0, corner.y)).collect();
    let face =
        Mesh4::new(MeshData { vertices, faces: std::iter::once(0..8).collect(), ..MeshData::default() })
            .unwrap();
    let length = |w| {
        let Mesh3 { vertices, segments, .. } = face.section(&Transform4::IDENTITY, &at(w)).unwrap();
        segments.iter().map(|&[a, b]| vertices[a as usize].distance(vertices[b as usize])).sum::<f64>()
    };
    // The mean is at 1.75, so the floor of the notch, at 1, is seen from above.
    assert_eq!([0.0, 0.5, 1.0, 2.0, 3.0, 3.5].map(length), [3.0, 3.0, 2.0, 2.0, 2.0, 0.0]);
}

#[test]
fn a_closed_surface_gives_closed_curves() {
    let curves = shape("clifford-torus:12").section(&turned("xw=20,yw=35"), &at(0.1)).unwrap();
    assert!(curves.faces.is_empty() && curves.segments.len() > 12);
    let degree = |vertex| curves.segments.as_flattened().iter().filter(|&&end| end == vertex).count();
    assert!((0..curves.vertices.len() as u32).all(|vertex| degree(vertex) == 2));
}

#[test]
fn edges_give_a_point_each_in_their_order() {
    let vertices =
        vec![DVec4::ZERO, dvec4(4.0, 0.0, 0.0, 4.0), dvec4(0.0, 2.0, 0.0, 2.0), dvec4(0.0, 0.0, 7.0, 1.0)];
    let wires = Mesh4::from_edges(vertices, vec![[2, 0], [1, 2], [3, 1], [0, 1], [2, 3], [0, 3]]).unwrap();
    let tied = dvec3(0.0, 0.0, 7.0);
    assert_eq!(
        wires.crossing_points(&Transform4::IDENTITY, &at(1.0)).unwrap(),
        [DVec3::Y, tied, DVec3::X, tied]
    );
    assert_eq!(wires.section(&Transform4::IDENTITY, &at(1.0)).unwrap().vertices, [DVec3::Y, tied, DVec3::X]);
}

#[test]
fn a_linear_field_is_interpolated_exactly_at_every_rank() {
    let (pose, slope) = (turned("xw=20,yw=35"), dvec4(1.0, -2.0, 3.0, 5.0));
    let bow_tie = polygon(&[[0, 0], [2, 2], [2, 0], [0, 2]]);
    for mesh in [
        product(&bow_tie, &letter_u()),
        shape("hypersphere:3"),
        shape("clifford-torus:9"),
        shape("lattice:3"),
    ] {
        let mut data = mesh.into_data();
        data.values = data.vertices.iter().map(|&v| pose.to_affine().transform_point(v).dot(slope)).collect();
        let w = pose.to_affine().transform_point(data.vertices.iter().sum::<DVec4>()).w
            / data.vertices.len() as f64
            + 0.1;
        let section = Mesh4::new(data).unwrap().section(&pose, &at(w)).unwrap();
        assert!(!section.values.is_empty() && section.values.len() == section.vertices.len());
        assert!(
            section
                .vertices
                .iter()
                .zip(section.values)
                .all(|(v, value)| (v.extend(w).dot(slope) - value).abs() < 1e-12)
        );
    }
}

#[test]
fn an_empty_mesh_has_an_empty_section() {
    assert_eq!(Mesh4::default().section(&Transform4::IDENTITY, &at(0.0)).unwrap(), Mesh3::default());
}
