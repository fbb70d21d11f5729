//! Smooth shading, against the closed form of an ellipsoid's normals.

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::*;

use crate::support::*;

fn normal(vertex: &SectionVertex) -> DVec3 {
    DVec3::from_slice(&vertex.normal.map(f64::from)).normalize()
}

/// The greatest angle in degrees between a normal of the section and the one that is expected at its place.
fn worst_angle(
    path: &mut Headless,
    scene: &Scene,
    hyperplane: &Hyperplane,
    expected: impl Fn(DVec3) -> DVec3,
) -> f64 {
    let section = path.slice(scene, hyperplane, SectionKind::Triangles).unwrap();
    assert!(section.vertices.len() > 100);
    let angle = |vertex| normal(vertex).angle_between(expected(section.position(vertex))).to_degrees();
    section.vertices.iter().map(angle).fold(0.0, f64::max)
}

#[test]
fn a_coarse_ellipsoid_has_the_normals_of_the_true_one() {
    let sphere = shape("hypersphere:3");
    let flat = Mesh4::new(MeshData { normals: Vec::new(), ..sphere.data().clone() }).unwrap();
    let camera = Camera4::look_at(DVec4::new(0.3, 0.1, 0.0, 1.0), DVec4::ZERO, DVec4::Y, DVec4::Z).unwrap();
    for (scale, camera) in
        [(DVec4::new(1.0, -0.7, 1.3, 0.8), camera), (DVec4::new(1.0, 0.7, 1.3, 1e-7), Camera4::default())]
    {
        let pose = Transform4 { rotation: OBLIQUE, scale, translation: DVec4::new(900.0, 0.0, 0.0, 0.0) };
        let hyperplane =
            Hyperplane { camera, at: camera.basis().row(3).dot(pose.translation) + 0.3 * scale.w };
        let gradient = |point: DVec3| {
            let world = camera.basis().transpose() * point.extend(hyperplane.at) - pose.translation;
            (camera.basis() * (world / scale / scale)).truncate()
        };
        // The same solid with its pose in its vertices, where the axes have unlike units.
        let baked = Mesh4::compose([(&sphere, pose)]).unwrap();
        for mut path in both() {
            for (mesh, pose, bounds) in [
                (&sphere, pose, 0.0..1.5),
                (&baked, Transform4::IDENTITY, 0.0..3.0),
                (&flat, pose, 10.0..45.0),
            ] {
                let worst = worst_angle(
                    &mut path,
                    &Scene::single(mesh.clone(), pose).unwrap().0,
                    &hyperplane,
                    gradient,
                );
                assert!(bounds.contains(&worst), "{worst}° at {scale}, not in {bounds:?}");
            }
        }
    }
}

#[test]
fn a_ridge_stays_sharp_and_moved_vertices_lose_their_normals() {
    for mut path in both() {
        // A cylinder along z, with flat ends.
        let scene = scene_of(&shape("duocylinder:8"), Euler4::IDENTITY);
        let section = path
            .slice(&scene, &Hyperplane { at: 0.3, ..Hyperplane::default() }, SectionKind::Triangles)
            .unwrap();
        for triangle in section.primitives() {
            let is_end = triangle.iter().all(|corner| section.position(corner).z.abs() > 0.93);
            for corner in triangle {
                let point = section.position(corner);
                let is_right = |expected: DVec3| normal(corner).angle_between(expected).to_degrees() < 7.0;
                assert!(
                    is_right(point.with_z(0.0)) || (is_end && is_right(DVec3::Z * point.z)),
                    "{corner:?}"
                );
            }
        }

        let sphere = shape("hypersphere:12");
        let (mut scene, id) = Scene::single(sphere.clone(), Transform4::IDENTITY).unwrap();
        let (mesh, turn) = (scene.instance(id).unwrap().mesh, OBLIQUE.to_matrix());
        assert!(worst_angle(&mut path, &scene, &Hyperplane::default(), |point| point) < 1.5);
        scene
            .set_vertices(mesh, &sphere.vertices().iter().map(|&vertex| turn * vertex).collect::<Vec<_>>())
            .unwrap();
        assert!(worst_angle(&mut path, &scene, &Hyperplane::default(), |point| point) < 12.0);
        assert!(scene.current_mesh(mesh).unwrap().data().normals.is_empty());
    }
}

#[test]
fn pictures_of_a_curved_shape_have_no_facets() {
    let (sphere, spec) = (shape("hypersphere:2"), ImageSpec::new(200, 200));
    let values = sphere.vertices().iter().map(|vertex| vertex.y).collect();
    for data in [sphere.data().clone(), MeshData { values, ..sphere.data().clone() }] {
        let flat = MeshData { normals: Vec::new(), ..data.clone() };
        let [smooth, flat] = [data, flat].map(|data| {
            let scene = scene_of(&Mesh4::new(data).unwrap(), OBLIQUE);
            let frame =
                framed(&scene, Show::Slice, Style { supersampling: Some(1), ..Style::default() }, spec);
            both().map(|mut path| path.render(&scene, &frame, spec).unwrap())
        });
        let steepest = |image: &Image| {
            let pairs = (70..130)
                .flat_map(|y| (70..130).map(move |x| apart(image.pixel(x, y), image.pixel(x + 1, y))));
            pairs.max().unwrap()
        };
        assert!(smooth.iter().all(|image| steepest(image) <= 6), "{:?}", smooth.each_ref().map(steepest));
        assert!(flat.iter().all(|image| steepest(image) > 10));
        assert_alike("smooth", &smooth[0], &smooth[1], 0.01);
    }
}
