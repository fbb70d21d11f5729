//! What the camera's rays hit first.

use hyperslice::glam::{DMat3, DMat4, DVec3, DVec4, Vec4Swizzles};
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

fn nearest(distances: impl Iterator<Item = Option<f64>>) -> f64 {
    distances.flatten().fold(f64::INFINITY, f64::min)
}

fn meet_triangle(eye: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let solved = DMat3::from_cols(b - a, c - a, -direction).try_inverse()? * (eye - a);
    (solved.min_element() >= 0.0 && solved.x + solved.y <= 1.0).then_some(solved.z)
}

fn meet_tetrahedron(origin: DVec4, direction: DVec4, [a, b, c, d]: [DVec4; 4]) -> Option<f64> {
    let solved = DMat4::from_cols(b - a, c - a, d - a, -direction).try_inverse()? * (origin - a);
    (solved.xyz().min_element() >= 0.0 && solved.xyz().element_sum() <= 1.0).then_some(solved.w)
}

#[test]
fn depth_is_that_of_the_section_that_the_slice_pass_cuts() {
    let turned = Transform4::from_rotation(OBLIQUE);
    let within_xyz = Transform4::from_rotation(Euler4 { xy: 25.0, yz: 40.0, ..Euler4::IDENTITY });
    let mirrored = Transform4 { scale: DVec4::new(-1.0, 0.6, 1.2, 0.8), ..turned };
    let cases = [
        ("tesseract", Transform4::IDENTITY, 0.0),
        ("tesseract", Transform4::IDENTITY, 0.5),
        ("tesseract", Transform4::IDENTITY, -0.5),
        ("tesseract", within_xyz, 0.5),
        ("tesseract", turned, 0.2),
        ("24-cell", Transform4::IDENTITY, 0.0),
        ("120-cell", mirrored, -0.3),
        ("hypersphere:4", Transform4::IDENTITY, 0.0),
    ];
    for (shape, transform, at) in cases {
        let scene = single(shapes::parse(shape).unwrap().unwrap(), transform);
        let mut frame = slice_at(at, Camera3::default());
        frame.fit_camera3(&scene, 1.0);
        let section = headless().slice(&scene, &frame.hyperplane(), SectionKind::Triangles).unwrap();
        let triangles: Vec<_> = section
            .primitives()
            .map(|corners| [0, 1, 2].map(|corner| section.position(&corners[corner])))
            .collect();
        let expected = rays(frame.camera3).map(|(eye, direction)| {
            nearest(triangles.iter().map(|&corners| meet_triangle(eye, direction, corners)))
        });
        assert_distances(&distances(&scene, &frame), expected, 1e-4, &format!("{shape} at {at}"));
    }
}

#[test]
fn a_hyperplane_just_past_an_end_cell_shows_nothing() {
    let scene = single(shapes::tesseract(), Transform4::IDENTITY);
    for at in [-0.50001, 0.50001] {
        assert!(
            distances(&scene, &slice_at(at, Camera3::default()))
                .iter()
                .all(|distance| distance.is_infinite())
        );
    }
}

#[test]
fn the_silhouette_is_that_of_the_rasterised_section() {
    let scene = single(shapes::spheritorus(3).unwrap(), Transform4::from_rotation(OBLIQUE));
    let mut frame = slice_at(0.2, Camera3::default());
    frame.style.supersampling = Some(1);
    frame.fit_camera3(&scene, 1.5);
    let spec = TraceSpec { size: [150, 100].into(), ..spec(CLEAR) };
    let drawn = headless().render(&scene, &frame, ImageSpec { size: spec.size, background: CLEAR }).unwrap();
    let traced = trace(&scene, &frame, &Lighting::default(), spec).image;
    let differing = drawn.pixels.iter().zip(&traced.pixels).filter(|(a, b)| a.0[3] != b.0[3]).count();
    assert!(differing <= 3, "{differing} pixels differ");
    assert!(traced.pixels.iter().filter(|pixel| pixel.0[3] == 255).count() > 2000);
}

#[test]
fn a_hyperspheres_section_has_the_radius_that_pythagoras_gives() {
    let (center, radius) = (DVec4::new(0.1, -0.2, 0.3, 1e9), 1.0);
    let spheres = vec![Sphere { center, radius, color: WHITE, material: Material::MATTE }];
    let lighting = Lighting { spheres, ..Lighting::default() };
    for w in [0.0, 0.625, -0.875] {
        let frame = slice_at(center.w + w, parallel(3.0 * DVec3::Z, DVec3::Y, 1.25));
        let expected = pixels().map(|at| {
            let squared = radius * radius - w * w - (1.25 * at).distance_squared(center.xy());
            if squared > 0.0 { 3.0 - center.z - squared.sqrt() } else { f64::INFINITY }
        });
        let traced = trace(&Scene::new(), &frame, &lighting, spec(CLEAR));
        assert_distances(&traced.distances, expected, 1e-4, &format!("w = {w}"));
    }
}

/// Instances of two heaps of unrelated tetrahedra, and the corners of every tetrahedron in the world.
fn heaps() -> (Scene, Vec<[DVec4; 4]>) {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut random = || DVec4::from_array([(); 4].map(|()| 2.0 * rng.f64() - 1.0));
    let (mut scene, mut world) = (Scene::new(), Vec::new());
    for count in [150, 40] {
        let corners: Vec<[DVec4; 4]> = (0..count)
            .map(|_| {
                let middle = 0.5 * random();
                [(); 4].map(|()| middle + 0.4 * random())
            })
            .collect();
        let numbers = (0..count).map(|number| [0, 1, 2, 3].map(|corner| 4 * number + corner)).collect();
        let mesh = scene.add_mesh(Mesh4::from_tetrahedra(corners.concat(), numbers).unwrap());
        for _ in 0..9 {
            let ([xy, yz, xz, xw], stretch) = ((180.0 * random()).to_array(), random());
            let rotation = Euler4 { xy, yz, xz, xw, ..OBLIQUE };
            let transform = Transform4 {
                rotation,
                scale: 0.5 * (stretch + stretch.signum()),
                translation: 0.7 * random(),
            };
            scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
            let pose = transform.to_affine();
            world.extend(corners.iter().map(|corners| corners.map(|corner| pose.transform_point(corner))));
        }
    }
    (scene, world)
}

#[test]
fn the_hierarchies_agree_with_brute_force_in_both_views() {
    let (scene, world) = heaps();
    let camera =
        Camera4::look_at(DVec4::new(1.0, 2.0, -1.5, 4.0), DVec4::splat(0.1), DVec4::Y, DVec4::Z).unwrap();
    let view = camera.view_from_world();
    let tetrahedra: Vec<_> =
        world.iter().map(|corners| corners.map(|corner| view.transform_point(corner))).collect();
    let camera3 = Camera3::orbit(DVec3::new(0.1, 0.0, -0.2), 5.0, 40.0, 20.0);
    let facing = (rays(camera3).map(|(_, direction)| -direction).sum::<DVec3>()).normalize();

    let cases = [
        (Sight::Slice, Projection::Perspective),
        (Sight::Layer(0.15), Projection::Perspective),
        (Sight::Layer(-0.3), Projection::Parallel),
    ];
    for (sight, projection) in cases {
        let frame = Frame { camera4: camera.with_projection(projection), ..slice_at(0.25, camera3) };
        let expected = rays(camera3).map(|(eye, direction)| {
            let on_layer = |depth: f64| {
                (eye + direction * (depth - facing.dot(eye)) / facing.dot(direction)).extend(0.0)
            };
            let eye4 = DVec4::W * camera.distance();
            let (origin, direction) = match (sight, projection) {
                (Sight::Slice, _) => (eye.extend(frame.at), direction.extend(0.0)),
                (Sight::Layer(depth), Projection::Parallel) => (on_layer(depth), DVec4::NEG_W),
                (Sight::Layer(depth), _) => (eye4, (on_layer(depth) - eye4).normalize()),
            };
            nearest(tetrahedra.iter().map(|&corners| meet_tetrahedron(origin, direction, corners)))
        });
        let traced = trace(&scene, &frame, &Lighting::default(), TraceSpec { sight, ..spec(CLEAR) });
        assert_distances(&traced.distances, expected, 1e-3, &format!("{sight:?}, {projection:?}"));
    }
}

#[test]
fn no_size_or_place_changes_the_picture() {
    let picture = |stored: DVec4, size: f64, w: f64| {
        let mut data = shapes::parse("24-cell").unwrap().unwrap().into_data();
        let turn = OBLIQUE.to_matrix();
        data.vertices.iter_mut().for_each(|vertex| *vertex = turn * *vertex * stored);
        let transform = Transform4 { scale: size / stored, ..Transform4::from_translation(DVec4::W * w) };
        let (scene, id) = Scene::single(Mesh4::new(data).unwrap(), transform).unwrap();
        let frame = slice_at(w + 0.25 * size, Camera3::orbit(DVec3::ZERO, 5.0 * size, 24.0, 18.0));
        let mut lighting =
            Lighting { floor: Some(Floor::under(&scene, &frame)), ..Lighting::studio(&frame, Sight::Slice) };
        let lamp = Lamp::Point { position: DVec4::new(0.0, 3.0 * size, 0.0, w), radius: 0.0 };
        lighting.lights.push(Light { lamp, color: RED, intensity: 8.0 * size.powi(3) });
        lighting.materials.insert(id, Material { transparency: 0.5, ..Material::GLASS });
        trace(&scene, &frame, &lighting, spec(BLACK)).image.pixels
    };
    let usual = picture(DVec4::ONE, 1.0, 0.0);
    assert!(usual.iter().filter(|&&pixel| pixel != BLACK).count() > 2000);
    let others =
        [(1.0, 1e-20, 0.0), (1.0, 1e20, 0.0), (1e-15, 1.0, 0.0), (1e25, 1e25, 0.0), (1.0, 1.0, 1.7e9)];
    for (stored, size, w) in others {
        let differs = |(a, b): &(Color, &Color)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2);
        let differing =
            picture(DVec4::splat(stored), size, w).into_iter().zip(&usual).filter(differs).count();
        assert!(differing <= 8, "stored at {stored}, shown at {size}, at w = {w}: {differing} pixels differ");
    }
}

#[test]
fn a_mesh_far_longer_in_w_than_in_space_stays_sharp() {
    let mut data = shapes::hypersphere(3).unwrap().into_data();
    let (frame, stretch) = (slice_at(0.3, Camera3::default()), DVec4::new(1.0, 1.0, 1.0, 1e3));
    let expected = distances(&single(Mesh4::new(data.clone()).unwrap(), Transform4::IDENTITY), &frame);
    data.vertices.iter_mut().for_each(|vertex| *vertex *= stretch);
    let long = single(Mesh4::new(data).unwrap(), Transform4::IDENTITY);
    let traced = distances(&long, &Frame { at: 300.0, ..frame });
    assert_distances(&traced, expected.into_iter().map(f64::from), 1e-3, "stretched");
}
