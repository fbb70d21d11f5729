use std::collections::HashMap;
use std::f64::consts::PI;

use hyperslice::glam::{DMat4, DVec4, Vec4Swizzles};

use crate::measure::{counts, edge_lengths, signed_volume};
use crate::{assert_close, shape};

/// A name, the tetrahedra at N = 1, the volume, and the nearest point of the solid's core.
type Solid = (&'static str, usize, f64, fn(DVec4) -> DVec4);

const SOLIDS: [Solid; 3] = [
    ("hypersphere", 48, PI * PI / 2.0, |_| DVec4::ZERO),
    ("duocylinder", 48, PI * PI, |_| DVec4::ZERO),
    ("spheritorus", 288, PI * PI / 3.0, |point| DVec4::new(point.x, 0.0, point.z, 0.0).normalize()),
];

#[test]
fn each_triangle_is_met_once_from_each_side() {
    for (name, tetrahedra, ..) in SOLIDS {
        for n in 1..6 {
            let mesh = shape(&format!("{name}:{n}"));
            assert_eq!(
                (mesh.cell_count(), counts(&mesh)[0]),
                (tetrahedra * n * n * n, mesh.vertices().len())
            );
            let mut uses = HashMap::new();
            for &[a, b, c, d] in &mesh.data().tetrahedra {
                for mut triangle in [[b, c, d], [a, d, c], [a, b, d], [a, c, b]] {
                    let least = (0..3).min_by_key(|&k| triangle[k]).unwrap();
                    triangle.rotate_left(least);
                    *uses.entry(triangle).or_insert(0) += 1;
                }
            }
            assert!(uses.iter().all(|(&[a, b, c], &count)| count == 1 && uses.contains_key(&[a, c, b])));
        }
    }
}

#[test]
fn tetrahedra_face_outward_and_none_is_a_sliver() {
    for (name, _, volume, core) in SOLIDS {
        for n in [11, 12] {
            let mesh = shape(&format!("{name}:{n}"));
            assert_close(signed_volume(&mesh), volume, 0.02);
            let longest = edge_lengths(&mesh).fold(0.0, f64::max);
            for corners in &mesh.data().tetrahedra {
                let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner as usize]);
                let size = DMat4::from_cols(b - a, c - a, d - a, (a - core(a)).normalize()).determinant();
                assert!(size > 0.01 * longest.powi(3), "{name}: {size} beside edges of {longest}");
            }
        }
    }
}

#[test]
fn vertices_lie_on_the_true_surface() {
    let check = |name, distance: &dyn Fn(DVec4) -> f64, expected| {
        shape(name).vertices().iter().for_each(|&vertex| assert_close(distance(vertex), expected, 1e-14));
    };
    check("hypersphere:5", &|point| point.length(), 1.0);
    check("duocylinder:6", &|point| point.xy().length().max(point.zw().length()), 1.0);
    check("spheritorus:3", &|point| point.distance(SOLIDS[2].3(point)), 0.5);
    check("clifford-torus:9", &|point| point.xy().length_squared(), 0.5);
    check("clifford-torus:9", &|point| point.zw().length_squared(), 0.5);
}

#[test]
fn the_clifford_torus_is_a_surface_of_squares() {
    let mesh = shape("clifford-torus:9");
    assert_eq!(counts(&mesh), [81, 162, 81, 0]);
    edge_lengths(&mesh).for_each(|length| assert_close(length, 2f64.sqrt() * (PI / 9.0).sin(), 1e-14));
}
