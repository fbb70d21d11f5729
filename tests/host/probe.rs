//! The probe, against closed forms.

use std::task::Poll;

use hyperslice::glam::{DMat4, DVec2, DVec3, DVec4, Vec2};
use hyperslice::{
    Camera3, Camera4, Element, Frame, Instance, Mesh4, MeshData, Probe, Scene, Show, Style, Transform4,
    shapes,
};

use crate::support::*;

const EYE: DVec3 = DVec3::new(0.0, 0.0, 4.0);

fn probe(host: &mut Host, scene: &Scene, frame: &Frame, point_px: DVec2) -> Option<Probe> {
    let (mut encoder, mut view) = (host.encoder(), host.renderer.create_view(PLAIN));
    view.probe_at(point_px.as_vec2());
    host.renderer.prepare(&mut encoder, scene, frame, &mut view).unwrap();
    host.finish(encoder);
    let Poll::Ready(found) = view.poll_probe(scene) else { panic!("an idle device has not answered") };
    found
}

fn front() -> (DMat4, Frame) {
    let matrix = host_matrix(EYE, true, false);
    (matrix, parallel_frame(matrix))
}

fn wireframe(edges: &[[DVec4; 2]]) -> Mesh4 {
    let ends = (0..edges.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect();
    Mesh4::from_edges(edges.concat(), ends).unwrap()
}

#[test]
fn finds_edges_with_their_point_axis_depth_and_distance() {
    let (mut host, mesh, mut scene) = (host(), shapes::tesseract(), Scene::new());
    let pose = Transform4 { translation: DVec4::new(0.1, 0.0, 0.0, 0.2), ..oblique() };
    let id = scene.add_mesh(mesh.clone());
    scene.add_instance(Instance { visible: false, ..Instance::new(id) }).unwrap();
    let instance = scene.add_instance(Instance { transform: pose, ..Instance::new(id) }).unwrap();

    let camera4 =
        Camera4::look_at(DVec4::new(1.0, 0.5, 0.0, 3.0), 0.1 * DVec4::Y, DVec4::Y, DVec4::Z).unwrap();
    let to_view = |world: DVec4| camera4.view_from_world().transform_point(world);
    let to_space = |world| to_view(world).truncate() / (1.0 - to_view(world).w / camera4.distance());
    let posed: Vec<_> =
        mesh.vertices().iter().map(|&vertex| pose.to_affine().transform_point(vertex)).collect();
    let [least, most] =
        [f64::min, f64::max].map(|pick| posed.iter().map(|&v| to_view(v).w).reduce(pick).unwrap());
    let (matrix, frame) = front();
    let along = |[a, b]: [u32; 2], share: f64| posed[a as usize].lerp(posed[b as usize], share);

    // For each edge, a point that no other edge comes near in the picture.
    let clear_point = |ends: [u32; 2]| {
        let others = mesh.edges().iter().filter(|&&other| other != ends);
        let others =
            others.flat_map(|&other| (0..=128).map(move |step| along(other, f64::from(step) / 128.0)));
        let others: Vec<_> = others.map(|point| pixel_of(matrix, to_space(point))).collect();
        let is_clear = |&point: &DVec4| {
            others.iter().all(|other| other.distance(pixel_of(matrix, to_space(point))) > 1.5)
        };
        (1..16).map(|step| along(ends, f64::from(step) / 16.0)).find(is_clear)
    };
    let aims: Vec<_> =
        (0..).zip(mesh.edges()).filter_map(|(edge, &ends)| Some((edge, ends, clear_point(ends)?))).collect();
    assert!(aims.len() >= 24, "only {} edges stand clear", aims.len());

    for route in EDGE_ROUTES {
        let style = Style { radius_px: Some(0.5), ..edge_style(route) };
        let frame = Frame { camera4, style, ..frame.clone() };
        for &(edge, ends, point) in &aims {
            let found = probe(&mut host, &scene, &frame, pixel_of(matrix, to_space(point))).unwrap();
            let own_direction = mesh.vertices()[ends[1] as usize] - mesh.vertices()[ends[0] as usize];
            let expected = (instance, Element::Edge(edge), Some(own_direction.abs().max_position()), None);
            assert_eq!((found.instance, found.element, found.axis, found.value), expected, "{route:?}");
            let errors = [
                found.point.distance(point),
                found.direction.unwrap().dot(along(ends, 1.0) - along(ends, 0.0)).abs() - 1.0,
                found.w - to_view(point).w,
                found.w_depth.unwrap() - (to_view(point).w - least) / (most - least),
                found.distance - to_space(point).distance(EYE),
            ];
            assert!(errors.iter().all(|error| error.abs() < 1e-3), "{route:?}, edge {edge}: {errors:?}");
        }
    }
}

#[test]
fn reaches_a_few_pixels_and_takes_the_closer_edge() {
    let (mut host, (matrix, frame)) = (host(), front());
    let across = |y: f64| [DVec4::new(-1.0, y, 0.0, 0.0), DVec4::new(1.0, y, 0.0, 0.5)];
    let scene = scene_of(wireframe(&[across(0.0), across(0.15)]));
    let [lower, upper] = [0.0, 0.15].map(|y| pixel_of(matrix, y * DVec3::Y));
    let reach = f64::from(Probe::REACH_PX);
    for route in EDGE_ROUTES {
        let frame = Frame { style: Style { radius_px: Some(0.5), ..edge_style(route) }, ..frame.clone() };
        let mut at = |point| probe(&mut host, &scene, &frame, point).map(|found| (found.element, found.axis));
        assert_eq!(at(lower + DVec2::Y * (reach - 0.5)), Some((Element::Edge(0), None)), "{route:?}");
        assert_eq!(at(lower + DVec2::Y * (reach + 1.5)), None, "{route:?}");
        assert_eq!(at(lower.lerp(upper, 0.4)), Some((Element::Edge(0), None)), "{route:?}");
        assert_eq!(at(lower.lerp(upper, 0.6)), Some((Element::Edge(1), None)), "{route:?}");
    }
}

#[test]
fn finds_nothing_outside_the_picture() {
    let (mut host, (matrix, frame)) = (host(), front());
    let scene = scene_of(wireframe(&[[-5.0 * DVec4::X, 5.0 * DVec4::X]]));
    assert!(probe(&mut host, &scene, &frame, pixel_of(matrix, DVec3::X)).is_some());
    for nowhere in [pixel_of(matrix, 4.0 * DVec3::X), DVec2::splat(-1e9), DVec2::INFINITY, DVec2::NAN] {
        assert_eq!(probe(&mut host, &scene, &frame, nowhere), None, "at {nowhere}");
    }
}

#[test]
fn finds_the_cell_of_a_section_and_the_value_there() {
    let (mut host, (matrix, frame)) = (host(), front());
    let data = shapes::tesseract().into_data();
    let value_at = |point: DVec4| 20.0 + point.dot(DVec4::new(1.0, 2.0, 3.0, 4.0));
    let is_front = |faces: &[u32]| {
        faces.iter().flat_map(|&face| &data.faces[face as usize]).all(|&v| data.vertices[v as usize].z > 0.0)
    };
    let cell = data.cells.iter().position(is_front).unwrap() as u32;
    let values = data.vertices.iter().copied().map(value_at).collect();
    let scene = scene_of(Mesh4::new(MeshData { values, ..data }).unwrap());
    let frame = Frame { show: Show::Slice, at: 0.2, ..frame };

    for point in
        [DVec4::new(0.3, -0.1, 0.5, 0.2), DVec4::new(0.0, 0.0, 0.5, 0.2), DVec4::new(-0.45, 0.45, 0.5, 0.2)]
    {
        let found = probe(&mut host, &scene, &frame, pixel_of(matrix, point.truncate())).unwrap();
        assert_eq!((found.element, found.direction, found.axis), (Element::Cell(cell), None, None));
        let errors = [
            found.point.distance(point),
            found.w - 0.2,
            found.value.unwrap() - value_at(point),
            found.distance - point.truncate().distance(EYE),
        ];
        assert!(errors.iter().all(|error| error.abs() < 1e-3), "at {point}: {errors:?}");
    }
    assert_eq!(probe(&mut host, &scene, &frame, pixel_of(matrix, DVec3::new(0.7, 0.0, 0.5))), None);
}

#[test]
fn finds_crossing_points_and_lone_vertices() {
    let (mut host, (matrix, frame)) = (host(), front());
    let upright = |x: f64| [DVec4::new(x, 0.2, 0.0, -1.0), DVec4::new(x, 0.2, 0.0, 1.0)];
    let (edges, point) = ([upright(-0.5), upright(0.5)], DVec4::new(0.5, 0.2, 0.0, 0.3));
    let cloud = Mesh4::from_edges(vec![-point, DVec4::ZERO, point], Vec::new()).unwrap();
    let cases = [
        (wireframe(&edges), Show::Slice, Element::Edge(1), Some(3)),
        (cloud, Show::Wire, Element::Vertex(2), None),
    ];
    for (mesh, show, element, axis) in cases {
        let frame = Frame { show, at: 0.3, ..frame.clone() };
        let found =
            probe(&mut host, &scene_of(mesh), &frame, pixel_of(matrix, point.truncate()) + 1.0).unwrap();
        assert_eq!((found.element, found.axis), (element, axis));
        assert!(found.point.distance(point) < 1e-5, "{found:?}");
    }
}

#[test]
fn does_not_find_what_is_hidden() {
    let (mut host, (matrix, frame)) = (host(), front());
    let edge = |half: DVec4, z: f64| [z * DVec4::Z - half, z * DVec4::Z + half];
    let mut scene = scene_of(shapes::tesseract());
    let edges = scene.add_mesh(wireframe(&[edge(DVec4::X, -0.8), edge(DVec4::Y, 0.8)]));
    let edges = scene.add_instance(Instance { show: Show::Wire, ..Instance::new(edges) }).unwrap();
    for route in EDGE_ROUTES {
        let mut at = |show, x: f64| {
            let frame = Frame { show, style: edge_style(route), ..frame.clone() };
            let found = probe(&mut host, &scene, &frame, pixel_of(matrix, DVec3::new(x, 0.0, -0.8))).unwrap();
            (found.instance == edges).then_some(found.element)
        };
        assert_eq!(at(Show::Wire, 0.0), Some(Element::Edge(1)), "{route:?}: the nearer of two that cross");
        assert_eq!(at(Show::Both, 0.0), Some(Element::Edge(1)), "{route:?}: in front of the section");
        assert_eq!(at(Show::Wire, 0.28), Some(Element::Edge(0)), "{route:?}: with no section");
        assert_eq!(at(Show::Both, 0.28), None, "{route:?}: behind the section");
        assert_eq!(at(Show::Both, 0.95), Some(Element::Edge(0)), "{route:?}: beside the section");
    }
}

#[test]
fn finds_a_translucent_section_where_an_edge_runs_behind_it() {
    let (mut host, (matrix, frame)) = (host(), front());
    let mut scene = scene_of(shapes::tesseract());
    let behind = scene.add_mesh(wireframe(&[[-1.0, 1.0].map(|x| DVec4::new(x, 0.0, -0.8, 0.0))]));
    scene.add_instance(Instance { show: Show::Wire, ..Instance::new(behind) }).unwrap();
    let frame =
        Frame { show: Show::Both, style: Style { section_opacity: 0.7, ..Style::default() }, ..frame };
    let found = probe(&mut host, &scene, &frame, pixel_of(matrix, DVec3::ZERO)).expect("the cell in front");
    assert!(found.point.distance(0.5 * DVec4::Z) < 1e-3, "{found:?}");
}

#[test]
fn follows_the_bend() {
    let (mut host, (matrix, frame)) = (host(), front());
    let bend = 0.04;
    let bent = |point: DVec3| point - DVec3::Y * bend * (point - EYE).with_y(0.0).length_squared();
    let frame = Frame { style: Style { bend, ..edge_style(EDGE_ROUTES[0]) }, ..frame };
    let edge = [DVec4::new(-1.0, 0.6, 1.5, 0.0), DVec4::new(1.5, 0.6, -2.5, 1.0)];
    let (wire, solid) = (scene_of(wireframe(&[edge])), scene_of(shapes::tesseract()));
    let cases = [
        (&wire, Show::Wire, edge[0].lerp(edge[1], 0.5)),
        (&solid, Show::Slice, DVec4::new(0.2, 0.3, 0.5, 0.0)),
    ];
    for (scene, show, point) in cases {
        let (frame, drawn_at) = (Frame { show, ..frame.clone() }, bent(point.truncate()));
        let found = probe(&mut host, scene, &frame, pixel_of(matrix, drawn_at)).unwrap();
        // Curves are drawn as chords, a fraction of a pixel off.
        assert!(found.point.distance(point) < 0.02, "{found:?} is not at {point}");
        assert!((found.distance - drawn_at.distance(EYE)).abs() < 0.02, "{found:?}");
        assert_eq!(probe(&mut host, scene, &frame, pixel_of(matrix, point.truncate())), None);
    }
}

#[test]
fn answers_once_with_the_latest_and_never_for_an_instance_that_is_gone() {
    let mut host = host();
    let (mut scene, id) = Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap();
    let camera3 = Camera3::orbit(DVec3::ZERO, 4.0, 0.0, 0.0);
    let mut view = host.renderer.create_view(PLAIN);
    let mut ask = |view: &mut hyperslice::View, scene: &Scene, at: f64| {
        let (mut encoder, frame) =
            (host.encoder(), Frame { camera3, show: Show::Slice, at, ..Frame::default() });
        view.probe_at(Vec2::new(60.0, 40.0));
        host.renderer.prepare(&mut encoder, scene, &frame, view).unwrap();
        host.finish(encoder);
    };
    assert!(view.poll_probe(&scene).is_pending());
    (0..20).for_each(|step| ask(&mut view, &scene, 0.01 * f64::from(step)));
    assert!(matches!(view.poll_probe(&scene), Poll::Ready(Some(found)) if (found.w - 0.19).abs() < 1e-6));
    assert!(view.poll_probe(&scene).is_pending());

    ask(&mut view, &scene, 0.0);
    let instance = scene.instance(id).unwrap();
    scene.remove_instance(id).unwrap();
    assert_eq!(scene.add_instance(instance).unwrap().index(), id.index());
    assert_eq!(view.poll_probe(&scene), Poll::Ready(None));
}
