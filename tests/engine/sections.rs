//! What the slice pass emits.

use std::collections::HashMap;

use fastrand::Rng;
use hyperslice::glam::{DVec3, DVec4, Vec3};
use hyperslice::*;

use crate::support::*;

/// Checks a slice of edges against an f64 loop over every one, and returns how many are cut.
pub fn check_crossings(
    path: &mut Headless,
    mesh: &Mesh4,
    transform: Transform4,
    hyperplane: Hyperplane,
) -> usize {
    let scene = Scene::single(mesh.clone(), transform).unwrap().0;
    let found = path.slice(&scene, &hyperplane, SectionKind::Points).unwrap();
    let points: HashMap<u32, DVec3> =
        found.vertices.iter().map(|point| (point.source, found.position(point))).collect();
    assert_eq!(points.len(), found.vertices.len(), "an edge is cut twice");

    let (camera, affine, middle) = (hyperplane.camera, transform.to_affine(), mesh.bounds().center());
    let offset =
        camera.basis() * (affine.transform_point(middle) - camera.center()) - DVec4::W * hyperplane.at;
    let view =
        |vertex: u32| camera.basis() * (affine.matrix * (mesh.vertices()[vertex as usize] - middle)) + offset;
    let radius = mesh.bounds().radius * transform.scale.abs().max_element();
    for (edge, ends) in (0..).zip(mesh.edges()) {
        let [a, b] = ends.map(view);
        if a.w.abs().min(b.w.abs()) > 16.0 * f64::from(f32::EPSILON) * radius {
            assert_eq!(points.contains_key(&edge), a.w * b.w < 0.0, "edge {edge} on the {}", path.describe());
        }
        if let Some(point) = points.get(&edge).map(|point| point.extend(0.0)) {
            let nearest = a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
            assert!(point.distance(nearest) <= 1e-5 * radius, "edge {edge} on the {}", path.describe());
        }
    }
    points.len()
}

#[test]
fn random_meshes_and_poses_cut_the_same_edges_as_a_brute_force() {
    let (mut rng, mut paths) = (Rng::with_seed(1), both());
    for round in 0..40 {
        let size = 10f64.powi(rng.i32(-6..=6));
        let far = if round % 2 == 0 { 0.0 } else { 1e7 * size };
        let (vertices, edges) = random_graph(&mut rng, [40, 700, 20_000][round % 3]);
        let home = far * random_point(&mut rng);
        let mesh =
            Mesh4::from_edges(vertices.iter().map(|&vertex| vertex * size + home).collect(), edges).unwrap();
        let scale = random_point(&mut rng).map(|factor| factor + 0.5f64.copysign(factor));
        let transform =
            Transform4 { rotation: random_turn(&mut rng), scale, translation: far * random_point(&mut rng) };

        // Through the middle of an edge, seen from a centre that may be far along the hyperplane.
        let [a, b] =
            mesh.edges()[0].map(|end| transform.to_affine().transform_point(mesh.vertices()[end as usize]));
        let center = a + size * random_point(&mut rng);
        let camera = Camera4::look_at(
            center + size * random_point(&mut rng),
            center,
            random_point(&mut rng),
            random_point(&mut rng),
        )
        .unwrap();
        let hyperplane = Hyperplane { camera, at: camera.basis().row(3).dot(a.midpoint(b) - center) };
        for path in &mut paths {
            assert!(check_crossings(path, &mesh, transform, hyperplane) > 0);
        }
    }
}

#[test]
fn time_stamps_serve_as_w() {
    let (mut vertices, edges) = random_graph(&mut Rng::with_seed(2), 5000);
    vertices.iter_mut().for_each(|vertex| *vertex += DVec4::new(5e6, -4e5, 0.0, 1.8e9));
    let mesh = Mesh4::from_edges(vertices, edges).unwrap();
    for mut path in both() {
        let hyperplane = Hyperplane { at: 1.8e9 + 0.123, ..Hyperplane::default() };
        assert!(check_crossings(&mut path, &mesh, Transform4::IDENTITY, hyperplane) > 100);
    }
}

#[test]
fn a_far_outlier_loses_nothing() {
    let (mut vertices, edges) = random_graph(&mut Rng::with_seed(3), 30_000);
    vertices[77] = DVec4::X * 3e4;
    let mesh = Mesh4::from_edges(vertices, edges).unwrap();
    for mut path in both() {
        assert!(check_crossings(&mut path, &mesh, Transform4::IDENTITY, Hyperplane::default()) > 100);
    }
}

#[test]
fn a_lattice_cut_through_a_layer_gives_each_point_once() {
    let scene = scene_of(&shape("lattice:9"), Euler4 { xw: 90.0, yz: -270.0, ..Euler4::IDENTITY });
    for mut path in both() {
        for at in [-0.5, -0.125, 0.0, 0.25, 0.5] {
            let found =
                path.slice(&scene, &Hyperplane { at, ..Hyperplane::default() }, SectionKind::Points).unwrap();
            assert_eq!(found.vertices.len(), 9 * 9 * 9, "at {at}");
        }
    }
}

/// The signed volume and the area of a section, checking on the way that normals agree with windings.
pub fn volume_and_area(found: &Geometry) -> (f64, f64) {
    let (mut volume, mut area) = (0.0, 0.0);
    let size = found.vertices.iter().map(|vertex| vertex.position.length()).fold(0.0, f32::max);
    for triangle in found.primitives() {
        let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner].position.as_dvec3());
        let doubled = (b - a).cross(c - a);
        let normal = Vec3::from_slice(&triangle[0].normal.map(f32::from)).as_dvec3() / 127.0;
        // A smooth mesh's corners have the normals of the curved shape, which smooth.rs checks.
        let least = if triangle[0].normal[3] == 0 { 0.98 } else { 0.0 };
        assert!(doubled.length() < 1e-4 * f64::from(size).powi(2) || doubled.normalize().dot(normal) > least);
        (volume, area) = (volume + a.dot(b.cross(c)) / 6.0, area + doubled.length() / 2.0);
    }
    (volume, area)
}

#[test]
fn the_tesseract_is_a_unit_cube_at_both_ends_and_after_quarter_turns() {
    for mut path in both() {
        for turn in ["", "xw=90", "yw=-90,xy=180", "zw=270,xw=90,yz=90"] {
            let scene = scene_of(&shapes::tesseract(), turn.parse().unwrap());
            for at in [-0.5, 0.0, 0.5] {
                let hyperplane = Hyperplane { at, ..Hyperplane::default() };
                let (volume, area) =
                    volume_and_area(&path.slice(&scene, &hyperplane, SectionKind::Triangles).unwrap());
                assert!(
                    (volume - 1.0).abs() < 1e-5 && (area - 6.0).abs() < 1e-5,
                    "{turn} at {at}: {volume}, {area}"
                );

                let outline = path.slice(&scene, &hyperplane, SectionKind::Segments).unwrap();
                let length: f32 =
                    outline.primitives().map(|ends| ends[0].position.distance(ends[1].position)).sum();
                assert!((length - 12.0).abs() < 1e-4, "{turn} at {at}: the outline is {length} long");
            }
        }
    }
}

#[test]
fn across_its_diagonal_the_tesseract_is_an_octahedron() {
    let camera = Camera4::look_at(DVec4::ONE, DVec4::ZERO, DVec4::Y, DVec4::Z).unwrap();
    for mut path in both() {
        let found = path.slice(
            &scene_of(&shapes::tesseract(), Euler4::IDENTITY),
            &Hyperplane { camera, at: 0.0 },
            SectionKind::Triangles,
        );
        assert!((volume_and_area(&found.unwrap()).0 - 4.0 / 3.0).abs() < 1e-5);
    }
}

#[test]
fn solid_sections_match_the_exact_ones_through_vertices_at_any_scale_and_mirrored() {
    let (mut rng, mut paths) = (Rng::with_seed(4), both());
    for name in ["5-cell", "24-cell", "120-cell", "duoprism:5,7", "spheritorus:4", "hypersphere:9"] {
        let flat = Mesh4::new(MeshData { normals: Vec::new(), ..shape(name).into_data() }).unwrap();
        let meshes = [flat, shape(name)];
        for round in 0..6 {
            let mesh = &meshes[round % 2];
            let scale = random_point(&mut rng).map(|factor| factor + 0.5f64.copysign(factor))
                * [1e-6, 1.0, 1e6][round % 3];
            let transform =
                Transform4 { rotation: random_turn(&mut rng), scale, translation: DVec4::W * 1e5 * scale.x };
            let mut heights: Vec<f64> = mesh
                .vertices()
                .iter()
                .map(|&vertex| transform.to_affine().transform_point(vertex).w)
                .collect();
            heights.sort_by(f64::total_cmp);
            let hyperplane = Hyperplane { at: heights[heights.len() / 2], ..Hyperplane::default() };

            let exact = mesh.section(&transform, &hyperplane).unwrap();
            let corner = |vertex: u32| exact.vertices[vertex as usize];
            let cone = |face: &[u32]| {
                face.windows(2)
                    .map(|pair| corner(face[0]).dot(corner(pair[0]).cross(corner(pair[1]))))
                    .sum::<f64>()
            };
            let expected = exact.faces.iter().map(cone).sum::<f64>() / 6.0;
            let scene = Scene::single(mesh.clone(), transform).unwrap().0;
            for path in &mut paths {
                let volume =
                    volume_and_area(&path.slice(&scene, &hyperplane, SectionKind::Triangles).unwrap()).0;
                assert!((volume / expected - 1.0).abs() < 1e-4, "{name}: {volume}, not {expected}");
            }
        }
    }
}

#[test]
fn neighbouring_triangles_share_their_corners_to_the_bit() {
    let scene = scene_of(&shape("hypersphere:14"), OBLIQUE);
    for mut path in both() {
        let found = path
            .slice(&scene, &Hyperplane { at: 0.3, ..Hyperplane::default() }, SectionKind::Triangles)
            .unwrap();
        let mut unpaired: HashMap<_, i32> = HashMap::new();
        for triangle in found.primitives() {
            let corners = [0, 1, 2, 0].map(|corner| triangle[corner].position.to_array().map(f32::to_bits));
            for pair in corners.windows(2) {
                *unpaired.entry((pair[0].min(pair[1]), pair[0].max(pair[1]))).or_default() +=
                    pair[0].cmp(&pair[1]) as i32;
            }
        }
        assert!(unpaired.len() > 10_000 && unpaired.values().all(|&count| count == 0), "{}", path.describe());
    }
}

#[test]
fn values_are_interpolated_and_cells_keep_their_numbers() {
    let mut data = shape("24-cell").into_data();
    data.values = data.vertices.iter().map(|vertex| 1.8e9 + 2.0 * vertex.x).collect();
    let mesh = Mesh4::new(data).unwrap();
    let scene = scene_of(&mesh, Euler4::IDENTITY);
    let [least, most] = scene.value_range().unwrap();
    for mut path in both() {
        let found = path
            .slice(&scene, &Hyperplane { at: 0.2, ..Hyperplane::default() }, SectionKind::Triangles)
            .unwrap();
        assert!(found.vertices.len() > 30);
        for vertex in &found.vertices {
            let point = found.position(vertex).extend(0.2);
            assert!((least + f64::from(vertex.value) * (most - least) - 1.8e9 - 2.0 * point.x).abs() < 1e-5);

            // A regular polytope's cell lies at right angles to its own centre.
            let corners: Vec<_> = mesh.data().cells[vertex.source as usize]
                .iter()
                .flat_map(|&face| &mesh.data().faces[face as usize])
                .collect();
            let center = corners.iter().map(|&&corner| mesh.vertices()[corner as usize]).sum::<DVec4>()
                / corners.len() as f64;
            assert!((point - center).dot(center).abs() < 1e-5);
        }
    }
}
