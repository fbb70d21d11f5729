//! Hierarchy, steady framing, glass, the trail, bending and thick slices, against closed forms.

use hyperslice::glam::{DMat4, DVec2, DVec3, DVec4};
use hyperslice::*;

use crate::support::*;

/// Looks along -z at the square from -1 to 1, with no perspective.
fn flat(show: Show, style: Style) -> Frame {
    let camera3 =
        Camera3::Matrix(DMat4::from_translation(DVec3::Z * 0.5) * DMat4::from_scale([1.0, 1.0, -0.1].into()));
    Frame { camera4: Camera4::default().with_projection(Projection::Parallel), camera3, show, style, at: 0.0 }
}

fn lines(ends: &[[f64; 4]]) -> Scene {
    let edges = (0..ends.len() as u32 / 2).map(|edge| [2 * edge, 2 * edge + 1]).collect();
    scene_of(
        &Mesh4::from_edges(ends.iter().copied().map(DVec4::from).collect(), edges).unwrap(),
        Euler4::IDENTITY,
    )
}

const CLEAR: ImageSpec = ImageSpec { size: glam::UVec2::new(200, 200), background: Color([0; 4]) };

/// The pixels that are covered in a column, between two rows.
fn width_at(image: &Image, x: u32, rows: std::ops::Range<u32>) -> f64 {
    rows.map(|y| f64::from(image.pixel(x, y).0[3]) / 255.0).sum()
}

#[test]
fn depth_in_w_sets_radius_and_brightness() {
    let mut scene =
        lines(&[[-0.8, 0.5, 0.0, 7.0], [0.8, 0.5, 0.0, 7.0], [-0.8, -0.5, 0.0, 9.0], [0.8, -0.5, 0.0, 9.0]]);
    for mut path in both() {
        let tubes = path
            .render(&scene, &flat(Show::Wire, Style { radius_px: Some(10.0), ..Style::default() }), CLEAR)
            .unwrap();
        assert!((width_at(&tubes, 100, 0..100) - 20.0 * 0.58).abs() < 0.4);
        assert!((width_at(&tubes, 100, 100..200) - 20.0 * 1.42).abs() < 0.4);
    }

    // White lines, halfway between the nearest and the farthest that the scene could be.
    let (id, instance) = scene.instances().map(|(id, instance)| (id, *instance)).next().unwrap();
    scene.set_instance(id, Instance { color: Some(Color::rgb(255, 255, 255)), ..instance }).unwrap();
    for mut path in both() {
        let image = path
            .render(&scene, &flat(Show::Wire, Style { edges: EdgeStyle::Lines, ..Style::default() }), CLEAR)
            .unwrap();
        for (rows, depth) in [(0..100, 0.0), (100..200, 1.0)] {
            let light = (f64::from(rows.map(|y| image.pixel(100, y).0[0]).max().unwrap()) / 255.0).powf(2.2);
            assert!((light - (0.26 + 0.52 * depth + 0.22 * 0.5)).abs() < 0.01, "{light} at depth {depth}");
        }
    }
}

#[test]
fn steady_framing_centres_the_projection_and_holds_its_radius() {
    let (mesh, mut path) = (shape("hopf:30,400"), gpu());
    let spec = ImageSpec::new(300, 300);
    let style = Style { steady_radius: Some(0.9), edges: EdgeStyle::Lines, ..Style::default() };
    for turn in [0.0, 40.0, 75.0] {
        let transform = Transform4 {
            rotation: Euler4 { xw: turn, ..OBLIQUE },
            scale: DVec4::new(1.0, 0.5, 2.0, 1.5),
            translation: DVec4::new(3.0, 1.0, 0.0, 0.4),
        };
        let frame = Frame { camera4: Camera4::default(), ..flat(Show::Wire, style.clone()) };
        let image = path.render(&Scene::single(mesh.clone(), transform).unwrap().0, &frame, spec).unwrap();

        let project = |&vertex| frame.camera4.project(transform.to_affine().transform_point(vertex)).unwrap();
        let points: Vec<DVec3> = mesh.vertices().iter().map(project).collect();
        let middle = points
            .iter()
            .copied()
            .fold(DVec3::MAX, DVec3::min)
            .midpoint(points.iter().copied().fold(DVec3::MIN, DVec3::max));
        let scale = 0.9 / points.iter().map(|point| point.distance(middle)).fold(0.0, f64::max);
        let placed = points.iter().map(|point| ((point - middle) * scale).extend(0.0)).collect();
        let expected = scene_of(&Mesh4::from_edges(placed, mesh.edges().to_vec()).unwrap(), Euler4::IDENTITY);
        let expected = path
            .render(&expected, &flat(Show::Wire, Style { steady_radius: None, ..style.clone() }), spec)
            .unwrap();
        let differing =
            image.pixels.iter().zip(&expected.pixels).filter(|&(&a, &b)| is_lit(a) != is_lit(b)).count();
        assert!(differing * 200 < lit_count(&expected), "{differing} pixels differ at {turn}°");
    }
}

#[test]
fn glass_adds_up_in_any_order_and_only_for_the_chosen_faces() {
    let square =
        |z: f64| [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| DVec4::new(x, y, z, 0.0));
    let mut path = gpu();
    let mut middle = |depths: [f64; 3], faces: Vec<u32>| {
        let mesh = Mesh4::new(MeshData {
            vertices: depths.into_iter().flat_map(square).collect(),
            faces: [0..4, 4..8, 8..12].into_iter().collect(),
            face_colors: [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
                .map(|[r, g, b]| Some(Color::rgb(r, g, b)))
                .into(),
            ..MeshData::default()
        });
        let frame =
            flat(Show::Wire, Style { glass: Some(Glass { opacity: 0.4, faces }), ..Style::default() });
        path.render(&scene_of(&mesh.unwrap(), Euler4::IDENTITY), &frame, CLEAR).unwrap().pixel(110, 95)
    };
    let three = Color([85, 85, 85, (255.0 * (1.0 - 0.6f64.powi(3))) as u8]);
    assert!(
        apart(middle([0.0, 1.0, 2.0], vec![]), three) <= 2
            && apart(middle([2.0, 0.0, 1.0], vec![]), three) <= 2
    );
    assert!(apart(middle([0.0, 1.0, 2.0], vec![1]), Color([0, 255, 0, 102])) <= 2);
}

#[test]
fn a_translucent_section_shows_its_two_walls() {
    let frame = flat(Show::Slice, Style { section_opacity: 0.3, ..Style::default() });
    let image = gpu().render(&scene_of(&shapes::tesseract(), Euler4::IDENTITY), &frame, CLEAR).unwrap();
    assert!(image.pixel(110, 95).0[3].abs_diff((255.0 * (1.0 - 0.7 * 0.7)) as u8) <= 2);
}

#[test]
fn the_trail_fades_behind_its_head_and_nearer_edges_hide_it() {
    // One stroke along the x axis, from either end, and a nearer edge of another mesh across it.
    let vertices = (0..=10).map(|step| DVec4::X * (0.18 * f64::from(step) - 0.9)).collect();
    let scene = scene_of(
        &Mesh4::from_edges(vertices, (0..10).map(|edge| [edge, edge + 1]).collect()).unwrap(),
        Euler4::IDENTITY,
    );
    let mut path = gpu();
    let mut glow = |scene: &Scene, laps: f64| -> Vec<u8> {
        let [on, off] = [Some(Trail { laps, tail: 4.0 }), None].map(|trail| {
            path.render(
                scene,
                &flat(Show::Wire, Style { trail, radius_px: Some(1.5), ..Style::default() }),
                CLEAR,
            )
            .unwrap()
        });
        (0..200).map(|x| apart(on.pixel(x, 100), off.pixel(x, 100))).collect()
    };
    let mut light = glow(&scene, 3.5);
    let backward = light[130] > 0;
    if backward {
        light.reverse();
    }
    assert!(light[..27].iter().chain(&light[120..]).all(|&light| light == 0), "{light:?}");
    assert!(0 < light[40] && light[40] < light[65] && light[65] < light[95], "{light:?}");

    let mut crossed = scene;
    let x = if backward { 0.25 } else { -0.25 };
    let bar = crossed.add_mesh(
        Mesh4::from_edges(vec![DVec4::new(x, -0.1, 2.0, 0.0), DVec4::new(x, 9.0, 2.0, 0.0)], vec![[0, 1]])
            .unwrap(),
    );
    crossed.add_instance(Instance::new(bar)).unwrap();
    let (light, column) = (glow(&crossed, 3.5), (100.0 + 100.0 * x) as usize);
    assert!(light[column] == 0 && light[column + 5] > 0 && light[column - 5] > 0, "{light:?}");
}

/// The oracle culls nothing: it bends points all along every edge in f64.
#[test]
fn bent_edges_curve_and_culling_drops_none() {
    let grid = |x: u32, z: u32| DVec4::new(4.0 * f64::from(x) - 60.0, 0.0, 4.0 * f64::from(z) - 60.0, 0.0);
    let rails = Mesh4::from_edges(
        (0..31).flat_map(|x| [grid(x, 0), grid(x, 30)]).collect(),
        (0..31).map(|x| [2 * x, 2 * x + 1]).collect(),
    )
    .unwrap();
    let (spec, mut path) = (ImageSpec::new(320, 240), gpu());
    let eye = DVec3::new(1.0, 6.0, 30.0);
    // Each camera looks where unbent bounds would hold nothing.
    for (bend, target) in [(0.01, DVec3::new(0.0, -12.0, 0.0)), (-0.01, DVec3::new(0.0, 22.0, -15.0))] {
        let mut scene = Scene::new();
        let mut points = Vec::new();
        let (long, small) = (scene.add_mesh(rails.clone()), scene.add_mesh(shapes::tesseract()));
        let cubes = (0..225).map(|index| (small, grid(2 * (index % 15) + 1, 2 * (index / 15))));
        for (mesh, place) in cubes.chain([(long, DVec4::ZERO)]) {
            scene
                .add_instance(Instance {
                    transform: Transform4::from_translation(place),
                    ..Instance::new(mesh)
                })
                .unwrap();
            let mesh = scene.mesh(mesh).unwrap();
            for [a, b] in mesh
                .edges()
                .iter()
                .map(|ends| ends.map(|end| (mesh.vertices()[end as usize] + place).truncate()))
            {
                let steps = (a.distance(b) * 4.0) as u32;
                points.extend((0..=steps).map(|step| a.lerp(b, f64::from(step) / f64::from(steps.max(1)))));
            }
        }
        let camera3 = Camera3::LookAt { eye, target, up: DVec3::Y, fov_y_deg: 24.0 };
        let frame = Frame {
            camera3,
            ..flat(Show::Wire, Style { bend, edges: EdgeStyle::Lines, ..Style::default() })
        };
        let image = path.render(&scene, &frame, spec).unwrap();

        let bent =
            points.iter().map(|&point| point - DVec3::Y * bend * (point - eye).with_y(0.0).length_squared());
        let in_view =
            |pixel: &DVec2| pixel.cmpgt(DVec2::ONE).all() && pixel.cmplt(spec.size.as_dvec2() - 1.0).all();
        let seen: Vec<DVec2> =
            bent.filter_map(|point| to_pixel(&frame, spec, point)).filter(in_view).collect();
        assert!(seen.len() > 1000 && lit_count(&image) < image.pixels.len() / 4);
        assert_eq!(
            seen.iter().filter(|&&pixel| !lit_near(&image, pixel)).count(),
            0,
            "with a bend of {bend}"
        );
    }
}

#[test]
fn framing_keeps_a_strongly_bent_scene_in_view() {
    let (scene, spec) = (scene_of(&shapes::tesseract(), OBLIQUE), ImageSpec::new(200, 150));
    for bend in [-0.2, 0.2] {
        let image = gpu()
            .render(&scene, &framed(&scene, Show::Wire, Style { bend, ..Style::default() }, spec), spec)
            .unwrap();
        assert!(
            lit_count(&image) > 300
                && (0..200).all(|x| !is_lit(image.pixel(x, 0)) && !is_lit(image.pixel(x, 149)))
        );
    }
}

#[test]
fn a_large_face_curves() {
    let slab = Transform4 {
        scale: DVec4::new(1.6, 0.2, 0.01, 1.0),
        translation: DVec4::Y * 0.5,
        ..Transform4::IDENTITY
    };
    let scene = Scene::single(shapes::tesseract(), slab).unwrap().0;
    // The camera stands over x = 0, at z = 5.
    let lift = Camera3::Matrix(
        DMat4::from_translation([0.0, 25.0, 0.5].into()) * DMat4::from_scale([1.0, 1.0, -0.1].into()),
    );
    let frame = Frame { camera3: lift, ..flat(Show::Slice, Style { bend: 1.0, ..Style::default() }) };
    let image = gpu().render(&scene, &frame, CLEAR).unwrap();
    for x in [30, 70, 100, 150] {
        let row = (100.0 - 100.0 * (0.5 - (f64::from(x) / 100.0 - 1.0).powi(2))) as u32;
        assert!(
            image.pixel(x, row).0[3] == 255
                && image.pixel(x, row + 20).0[3] == 0
                && image.pixel(x, row - 20).0[3] == 0,
            "column {x}"
        );
    }
}

#[test]
fn a_thick_slice_fades_with_distance_and_shows_lone_points() {
    let style = Style { thickness: 0.5, edges: EdgeStyle::Lines, ..Style::default() };
    let cloud = [[-0.5, 0.0, 0.0, 0.1], [0.5, 0.0, 0.0, 0.6]].map(DVec4::from);
    for mut path in both() {
        let image = path
            .render(
                &lines(&[[-1.0, 0.005, 0.0, -1.0], [1.0, 0.005, 0.0, 1.0]]),
                &flat(Show::Slice, style.clone()),
                CLEAR,
            )
            .unwrap();
        for (x, expected) in [(40, 0.0), (75, 0.5), (100, 1.0), (140, 0.2), (160, 0.0)] {
            assert!((width_at(&image, x, 0..200) - expected).abs() < 0.03, "column {x}");
        }
        let scene = scene_of(&Mesh4::from_edges(cloud.into(), Vec::new()).unwrap(), Euler4::IDENTITY);
        let image = path
            .render(&scene, &flat(Show::Slice, Style { edges: EdgeStyle::Auto, ..style.clone() }), CLEAR)
            .unwrap();
        assert!(width_at(&image, 50, 0..200) > 0.5 && width_at(&image, 150, 0..200) == 0.0);
    }
}
