//! What the passes make of N-dimensional vertices.

use std::sync::LazyLock;

use fastrand::Rng;
use hyperslice::glam::{DVec3, DVec4, UVec2};
use hyperslice::ndim::{CameraN, Descent, MeshN, TransformN};
use hyperslice::{
    Backend, Camera4, Element, Euler4, Frame, Headless, Hyperplane, ImageSpec, MeshData, Projection,
    Renderer, Scene, SectionKind, Show, Transform4, request_device, shapes, wgpu,
};

use crate::alike::Tolerance;
use crate::reference::{self, random_descent, random_path};
use crate::scene_of;

static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| request_device(true).unwrap());

fn gpu() -> Headless {
    Headless::with_device(&DEVICE.0, &DEVICE.1).unwrap()
}

fn both_paths() -> [Headless; 2] {
    [gpu(), Headless::new(Backend::Cpu).unwrap()]
}

/// Compares both ends of every edge, in all four coordinates.
#[track_caller]
fn assert_projects_to(path: &mut Headless, scene: &Scene, edges: &[[u32; 2]], expected: &[DVec4]) {
    let found = path.project(scene, &Camera4::default().with_projection(Projection::Parallel)).unwrap();
    let (center, radius) = scene.bounding_sphere();
    assert_eq!(found.primitives().len(), edges.len());
    for ends in found.primitives() {
        for (end, vertex) in ends.iter().zip(edges[ends[0].source as usize]) {
            let (at, expected) =
                (found.position(end).extend(center.w + f64::from(end.value)), expected[vertex as usize]);
            assert!(at.distance(expected) < 2e-6 * radius, "{}: {at} is not {expected}", path.describe());
        }
    }
}

#[test]
fn both_paths_match_the_f64_reference_as_the_descent_changes() {
    let (rng, mut paths) = (&mut Rng::with_seed(1), both_paths());
    for dimension in [4, 5, 8, 11, 24] {
        let mesh = random_path(rng, dimension, 5000);
        let (mut scene, id) = scene_of(mesh.clone(), &random_descent(rng, dimension));
        for _ in 0..2 {
            let descent = random_descent(rng, dimension);
            scene.set_descent(id, &descent).unwrap();
            for path in &mut paths {
                assert_projects_to(
                    path,
                    &scene,
                    mesh.stand_in().edges(),
                    &reference::descend(&mesh, &descent),
                );
            }
        }
    }
}

#[test]
fn a_mesh_keeps_its_precision_at_any_size_and_far_from_the_origin() {
    let (rng, mut paths) = (&mut Rng::with_seed(2), both_paths());
    for (size, offset) in [(1e-20, 0.0), (1e20, 0.0), (1.0, 1.7e9)] {
        let small = random_path(rng, 7, 100);
        let coordinates = small.coordinates().iter().map(|number| number * size + offset).collect();
        let mesh = MeshN::new(7, coordinates, small.stand_in().data().clone()).unwrap();
        let camera = CameraN::oblique(7).unwrap().with_center(&[offset; 7]).unwrap();
        let descent = Descent::new(camera.with_eyes(&[Some(9.0 * size); 3]).unwrap());
        let (scene, _) = scene_of(mesh.clone(), &descent);
        for path in &mut paths {
            assert_projects_to(path, &scene, mesh.stand_in().edges(), &reference::descend(&mesh, &descent));
        }
    }
}

#[test]
fn a_mesh_larger_than_a_binding_comes_down_in_parts() {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    // Positions take two bindings, and coordinates five.
    let rng = &mut Rng::with_seed(3);
    let (mesh, descent) = (random_path(rng, 9, 70_001), random_descent(rng, 9));
    let (scene, _) = scene_of(mesh.clone(), &descent);
    let path = &mut Headless::with_device(&device, &queue).unwrap();
    assert_projects_to(path, &scene, mesh.stand_in().edges(), &reference::descend(&mesh, &descent));
}

#[test]
fn four_dimensions_by_this_route_equal_the_4d_route() {
    let mesh = shapes::parse("24-cell").unwrap().unwrap();
    let pose = Transform4 {
        rotation: Euler4 { xy: 10.0, yz: 17.0, xz: 5.0, xw: 20.0, yw: -35.0, zw: 28.0 },
        scale: DVec4::new(1.0, 1.5, 0.8, 1.2),
        translation: DVec4::new(0.1, -0.2, 0.3, 0.05),
    };
    let transform = TransformN {
        turns: ["3-4=28", "2-4=-35", "1-4=20", "1-3=5", "2-3=17", "1-2=10"]
            .map(|turn| turn.parse().unwrap())
            .into(),
        scale: pose.scale.to_array().into(),
        translation: pose.translation.to_array().into(),
    };
    let coordinates = mesh.vertices().iter().flat_map(DVec4::to_array).collect();
    let higher = MeshN::new(4, coordinates, mesh.data().clone()).unwrap();
    let (by_descent, _) = scene_of(higher, &Descent { transform, camera: CameraN::along_axes(4).unwrap() });
    let (direct, _) = Scene::single(mesh, pose).unwrap();

    let mut frame = Frame { show: Show::Both, at: 0.2, ..Frame::default() };
    frame.style.radius_px = Some(2.0);
    frame.fit_camera3(&direct, 1.0);
    for mut path in both_paths() {
        let [a, b] = [&direct, &by_descent].map(|scene| {
            let section = path.slice(scene, &frame.hyperplane(), SectionKind::Triangles).unwrap();
            let corners =
                section.primitives().map(|corners| [0, 1, 2].map(|k| section.position(&corners[k])));
            let volume: f64 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            (volume, path.render(scene, &frame, ImageSpec::new(200, 200)).unwrap())
        });
        assert!(a.0 > 0.5 && (a.0 - b.0).abs() < 1e-5, "volumes of {} and {}", a.0, b.0);
        assert!(a.1.pixels.iter().filter(|&&pixel| pixel != a.1.pixels[0]).count() > 5000);
        Tolerance::pixels(39).assert_alike(&path.describe(), &a.1, &b.1);
    }
}

/// Compares the total length of the segments.
#[track_caller]
fn assert_cuts_exactly(mesh: MeshN, descent: &Descent) {
    let (scene, id) = scene_of(mesh, descent);
    let (center, radius) = scene.bounding_sphere();
    let hyperplane = Hyperplane { at: center.w + 0.03 * radius, ..Hyperplane::default() };
    let exact = scene.current_mesh(id).unwrap().section(&Transform4::IDENTITY, &hyperplane).unwrap();
    let length = |[a, b]: [DVec3; 2]| a.distance(b);
    let expected: f64 =
        exact.segments.iter().map(|ends| length(ends.map(|end| exact.vertices[end as usize]))).sum();
    for mut path in both_paths() {
        let cut = path.slice(&scene, &hyperplane, SectionKind::Segments).unwrap();
        let found: f64 =
            cut.primitives().map(|ends| length([0, 1].map(|end| cut.position(&ends[end])))).sum();
        assert!((found / expected - 1.0).abs() < 1e-5, "{found} is not {expected}");
    }
}

#[test]
fn the_passes_cut_what_the_exact_section_cuts() {
    let rng = &mut Rng::with_seed(4);
    assert_cuts_exactly(shapes::hypercube(7).unwrap(), &random_descent(rng, 7));

    // Filling a pentagram adds vertices, which must come down with the others.
    let corners = (0..5).map(|corner| (144.0 * f64::from(corner)).to_radians().sin_cos());
    let coordinates = corners.flat_map(|(sin, cos)| [cos, 0.0, 0.0, 0.0, sin]).collect();
    let star = MeshN::new(
        5,
        coordinates,
        MeshData { faces: [[0, 1, 2, 3, 4]].into_iter().collect(), ..MeshData::default() },
    );
    let Descent { transform, camera } = random_descent(rng, 5);
    assert_cuts_exactly(star.unwrap(), &Descent { transform, camera: camera.with_eyes(&[None]).unwrap() });
}

#[test]
fn the_probe_finds_an_edge_where_the_reference_puts_it() {
    let rng = &mut Rng::with_seed(5);
    let (mesh, descent) = (random_path(rng, 6, 2), random_descent(rng, 6));
    let ends = reference::descend(&mesh, &descent);
    let (middle, (scene, _)) = (ends[0].midpoint(ends[1]), scene_of(mesh, &descent));
    let mut frame =
        Frame { camera4: Camera4::default().with_projection(Projection::Parallel), ..Frame::default() };
    frame.fit_camera3(&scene, 1.0);
    let clip = frame.camera3.clip_from_world(1.0, false).unwrap().project_point3(middle.truncate());
    let pixel = [1.0 + clip.x, 1.0 - clip.y].map(|half| 200.0 * half as f32);
    let probe = gpu().probe(&scene, &frame, UVec2::splat(400), pixel.into()).unwrap().unwrap();
    assert_eq!(probe.element, Element::Edge(0));
    assert!(
        probe.point.distance(middle) < 0.01 * ends[0].distance(ends[1]),
        "{} is not {middle}",
        probe.point
    );
}

#[test]
fn a_new_descent_uploads_no_vertices() {
    let ((device, queue), rng) = (&*DEVICE, &mut Rng::with_seed(6));
    let (mut scene, id) = scene_of(random_path(rng, 20, 20_000), &random_descent(rng, 20));
    let mut renderer = Renderer::new(device, queue).unwrap();
    let mut section = renderer.create_section_buffer(SectionKind::Points, None).unwrap();
    let [first, second] = [(); 2].map(|()| {
        scene.set_descent(id, &random_descent(rng, 20)).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.prepare_section(&mut encoder, &scene, &Hyperplane::default(), &mut section).unwrap();
        queue.submit([encoder.finish()]);
        renderer.uploaded_bytes()
    });
    assert!(first > 20_000 * 20 * 4 && second - first < 4096, "{first} and then {second} bytes");
}

#[test]
fn no_vertices_or_one_still_draw() {
    for mut path in both_paths() {
        for count in [0, 1] {
            let mesh = MeshN::new(6, vec![0.0; 6 * count], MeshData::default()).unwrap();
            let (scene, _) = scene_of(mesh, &Descent::new(CameraN::oblique(6).unwrap()));
            let pixels = path.render(&scene, &Frame::default(), ImageSpec::new(200, 200)).unwrap().pixels;
            assert_eq!(pixels.iter().any(|&pixel| pixel != pixels[0]), count == 1);
        }
    }
}
