//! A host's own view-projection matrix.

use hyperslice::glam::{DVec2, DVec3, DVec4};
use hyperslice::{Color, Frame, Image, Instance, Mesh4, Scene, Show, Target, Transform4, shapes};

use crate::support::*;

/// Whether a matrix is a perspective, and whether its depth is reversed.
pub const LENSES: [(bool, bool); 4] = [(true, false), (true, true), (false, false), (false, true)];

fn distance_to([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

/// The picture has a mark all along each segment, and none away from them.
#[track_caller]
fn assert_traces(image: &Image, segments: &[[DVec2; 2]], what: impl std::fmt::Debug) {
    let marked: Vec<DVec2> = marks(image).map(|(place, _)| place.as_dvec2() + 0.5).collect();
    for &mark in &marked {
        assert!(
            segments.iter().any(|&ends| distance_to(ends, mark) < 3.2),
            "{what:?}: a stray mark at {mark}"
        );
    }
    for point in
        segments.iter().flat_map(|&[a, b]| (1..10).map(move |tenth| a.lerp(b, 0.1 * f64::from(tenth))))
    {
        assert!(marked.iter().any(|mark| mark.distance(point) < 1.2), "{what:?}: no mark at {point}");
    }
}

#[test]
fn edges_land_where_the_matrix_sends_them() {
    let (mut host, scene, mesh) = (host(), oblique_tesseract(), shapes::tesseract());
    let posed = |vertex: u32| oblique().to_affine().transform_point(mesh.vertices()[vertex as usize]);
    for (perspective, reversed_z) in LENSES {
        let matrix = host_matrix(DVec3::new(2.0, 1.5, 3.5), perspective, reversed_z);
        let project = |vertex| pixel_of(matrix, posed(vertex).truncate() * 3.0 / (3.0 - posed(vertex).w));
        let segments: Vec<_> = mesh.edges().iter().map(|ends| ends.map(project)).collect();
        for route in EDGE_ROUTES {
            let frame =
                Frame { camera4: Default::default(), style: edge_style(route), ..parallel_frame(matrix) };
            let image = host.draw(&scene, &frame, Target { reversed_z, ..PLAIN });
            assert_traces(&image, &segments, (perspective, reversed_z, route));
        }
    }
}

#[test]
fn edges_end_at_the_near_and_the_far_plane() {
    let mut host = host();
    // From behind the camera to beyond its far plane.
    let at_z = |z: f64| DVec3::new(0.25 - 0.1 * (3.0 - z), -0.2, z);
    let ends = [6.0, -10.0].map(|z| at_z(z).extend(0.0));
    let scene = scene_of(Mesh4::from_edges(ends.to_vec(), vec![[0, 1]]).unwrap());
    for (perspective, reversed_z) in LENSES {
        let matrix = host_matrix(4.0 * DVec3::Z, perspective, reversed_z);
        for route in EDGE_ROUTES {
            let frame = Frame { style: edge_style(route), ..parallel_frame(matrix) };
            let image = host.draw(&scene, &frame, Target { reversed_z, ..PLAIN });
            let visible = [3.0, -5.0].map(|z| pixel_of(matrix, at_z(z)));
            assert_traces(&image, &[visible], (perspective, reversed_z, route));
        }
    }
}

#[test]
fn the_nearer_of_two_sections_shows_with_either_direction_of_depth() {
    let (mut host, mut scene) = (host(), Scene::new());
    let mesh = scene.add_mesh(shapes::tesseract());
    // The green one is in front from +Z, and behind from −Z.
    for (z, color) in [(0.6, Color::rgb(0, 255, 0)), (-0.6, Color::rgb(255, 0, 0))] {
        let transform = Transform4::from_translation(z * DVec4::Z);
        scene.add_instance(Instance { transform, color: Some(color), ..Instance::new(mesh) }).unwrap();
    }
    for (perspective, reversed_z) in LENSES {
        for side in [1.0, -1.0] {
            let matrix = host_matrix(4.0 * side * DVec3::Z, perspective, reversed_z);
            let frame = Frame { show: Show::Slice, ..parallel_frame(matrix) };
            let image = host.draw(&scene, &frame, Target { reversed_z, ..PLAIN });
            let leads =
                marks(&image).map(|(_, Color([red, green, ..]))| side * (f64::from(green) - f64::from(red)));
            let (near, far): (Vec<f64>, Vec<f64>) =
                leads.filter(|lead| lead.abs() > 30.0).partition(|&lead| lead > 0.0);
            assert!(
                near.len() > 1000 && far.is_empty(),
                "{:?}",
                (perspective, reversed_z, side, near.len(), far.len())
            );
        }
    }
}
