//! Geometry in: moving vertices, from a slice or from the host's own buffer.

use hyperslice::glam::{DVec3, DVec4, Vec4};
use hyperslice::{
    Backend, Camera3, Frame, Headless, Image, Instance, Mesh4, Scene, SectionKind, Show, Transform4, shapes,
};
use wgpu::BufferUsages;

use crate::support::*;

const FAR: DVec4 = DVec4::new(40.0, -24.0, 16.0, 64.0);

/// An affine map, so that cells stay flat, which takes a mesh well clear of where it was.
fn sheared_away(vertex: DVec4) -> DVec4 {
    FAR + DVec4::new(
        2.0 * vertex.x + vertex.w,
        vertex.y - 0.5 * vertex.x,
        1.5 * vertex.z,
        vertex.w + 0.3 * vertex.y,
    )
}

/// With loose tetrahedra in many clusters, convex cells, and star cells, whose filling adds vertices.
fn meshes() -> [(&'static str, Mesh4); 3] {
    let double_angle = |v: DVec4| DVec4::new(v.x * v.x - v.y * v.y, 2.0 * v.x * v.y, v.z, v.w);
    [
        ("hypersphere", shapes::hypersphere(5).unwrap()),
        ("tesseract", shapes::tesseract()),
        ("pentagram prism", warped(&shapes::duoprism(5, 4).unwrap(), double_angle)),
    ]
}

fn exact(mesh: &Mesh4, transform: Transform4, at: f64) -> Measures {
    Measures::of_mesh(&mesh.section(&transform, &hyperplane(at)).unwrap())
}

fn narrowed(mesh: &Mesh4) -> Vec<Vec4> {
    mesh.vertices().iter().map(|vertex| vertex.as_vec4()).collect()
}

fn move_on_gpu(host: &mut Host, scene: &Scene, moved: &Mesh4) {
    let positions = host.buffer_with(&narrowed(moved), BufferUsages::STORAGE);
    host.renderer.set_vertex_buffer(scene, mesh_of(scene), &positions).unwrap();
}

#[test]
fn from_a_slice_on_both_paths() {
    let (mut host, mut cpu) = (host(), Headless::new(Backend::Cpu).unwrap());
    for (name, mesh) in meshes() {
        let mut scene = scene_of(mesh.clone());
        let moved = warped(&mesh, sheared_away);
        for (now, at) in [(&mesh, 0.1), (&moved, FAR.w + 0.1), (&mesh, -0.2)] {
            scene.set_vertices(mesh_of(&scene), now.vertices()).unwrap();
            let expected = exact(now, Transform4::IDENTITY, at);
            Measures::of_vertices(&host.cut(&scene, at, SectionKind::Triangles))
                .assert_near(expected, (name, at));
            let on_cpu = cpu.slice(&scene, &hyperplane(at), SectionKind::Triangles).unwrap();
            Measures::of_mesh(&on_cpu.to_mesh3()).assert_near(expected, (name, at, "CPU"));
        }
    }
}

#[test]
fn from_a_buffer_that_the_same_encoder_fills() {
    let mut host = host();
    for (name, mesh) in meshes() {
        let scene = scene_of(mesh.clone());
        let positions = host.buffer_with(&narrowed(&mesh), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
        let moved = warped(&mesh, sheared_away);
        for (now, at) in [(&moved, FAR.w + 0.1), (&mesh, 0.1), (&moved, FAR.w - 0.2)] {
            let (mut encoder, source) =
                (host.encoder(), host.buffer_with(&narrowed(now), BufferUsages::COPY_SRC));
            host.renderer.set_vertex_buffer(&scene, mesh_of(&scene), &positions).unwrap();
            encoder.copy_buffer_to_buffer(&source, 0, &positions, 0, source.size());
            host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(at), &mut section).unwrap();
            host.finish(encoder);
            let actual = Measures::of_vertices(&host.read_section(&section).vertices);
            actual.assert_near(exact(now, Transform4::IDENTITY, at), (name, at));
        }
        assert_eq!(host.cut(&scene, 0.1, SectionKind::Triangles), [], "{name} is still where it was");
    }
}

#[test]
fn a_hosts_buffer_outlasts_other_changes_and_gives_way_to_a_slice() {
    let (mut host, mesh) = (host(), shapes::tesseract());
    let (mut scene, id) = Scene::single(mesh.clone(), Transform4::IDENTITY).unwrap();
    let moved = warped(&mesh, sheared_away);
    move_on_gpu(&mut host, &scene, &moved);
    assert_eq!(host.cut(&scene, FAR.w, SectionKind::Points).len(), 8);

    // A new pose, a new mesh beside it, and a rank that was not yet uploaded.
    scene.set_transform(id, oblique()).unwrap();
    let other = scene.add_mesh(mesh.clone());
    let aside = Transform4::from_translation(1e3 * DVec4::W);
    scene.add_instance(Instance { transform: aside, ..Instance::new(other) }).unwrap();
    let at = oblique().to_affine().transform_point(FAR).w;
    let actual = Measures::of_vertices(&host.cut(&scene, at, SectionKind::Triangles));
    actual.assert_near(exact(&moved, oblique(), at), "from the buffer");

    scene.set_vertices(mesh_of(&scene), mesh.vertices()).unwrap();
    let actual = Measures::of_vertices(&host.cut(&scene, 0.1, SectionKind::Triangles));
    actual.assert_near(exact(&mesh, oblique(), 0.1), "from the slice");
}

#[test]
fn both_end_cells_of_a_moved_tesseract_show_once() {
    let (mut host, mesh) = (host(), shapes::tesseract());
    for (offset, on_gpu) in [(FAR, false), (FAR, true), (-FAR, true)] {
        let (mut scene, moved) = (scene_of(mesh.clone()), warped(&mesh, |vertex| 2.0 * vertex + offset));
        match on_gpu {
            true => move_on_gpu(&mut host, &scene, &moved),
            false => scene.set_vertices(mesh_of(&scene), moved.vertices()).unwrap(),
        }
        for end in [-1.0, 1.0] {
            let cube = Measures { area: 24.0, centroid: offset.truncate() };
            let actual = Measures::of_vertices(&host.cut(&scene, offset.w + end, SectionKind::Triangles));
            actual.assert_near(cube, (offset, on_gpu, end));
            assert_eq!(host.cut(&scene, offset.w + 1.001 * end, SectionKind::Triangles), []);
        }
    }
}

/// On each route: the picture of a mesh that moved on the GPU, and of one that was made in that place.
fn moved_and_made_pictures() -> Vec<[Image; 2]> {
    let mut host = host();
    let mesh = warped(&shapes::tesseract(), |vertex| oblique().to_affine().transform_point(vertex));
    let moved = warped(&mesh, |vertex| vertex + FAR.with_w(0.2));
    // The mesh's old place is behind this camera.
    let camera3 = Camera3::orbit(FAR.truncate() + 0.1 * DVec3::Y, 4.5, 200.0, 18.0);
    let parallel = Frame { camera3, ..parallel_frame(Default::default()) };
    let wires = EDGE_ROUTES.map(|route| Frame { style: edge_style(route), ..parallel.clone() });
    let slice = Frame { show: Show::Slice, style: edge_style(EDGE_ROUTES[0]), ..parallel };
    let draw_both = |frame| {
        let (made, scene) = (host.draw(&scene_of(moved.clone()), &frame, PLAIN), scene_of(mesh.clone()));
        move_on_gpu(&mut host, &scene, &moved);
        [host.draw(&scene, &frame, PLAIN), made]
    };
    wires.into_iter().chain([slice]).map(draw_both).collect()
}

#[test]
fn a_mesh_that_moved_on_the_gpu_is_drawn_and_shaded_where_it_is_now() {
    for (route, [moved, made]) in moved_and_made_pictures().iter().enumerate() {
        assert_same(moved, made, route);
    }
}

#[test]
fn the_scenes_own_vertices_bring_their_bounds_back() {
    let (mut host, mesh) = (host(), shapes::tesseract());
    let mut scene = scene_of(mesh.clone());
    move_on_gpu(&mut host, &scene, &warped(&mesh, |vertex| 0.1 * vertex));
    assert_eq!(host.cut(&scene, 0.4, SectionKind::Points), []);
    scene.set_vertices(mesh_of(&scene), mesh.vertices()).unwrap();
    assert_eq!(host.cut(&scene, 0.4, SectionKind::Points).len(), 8);
}

#[test]
fn a_recorded_refit_does_not_touch_the_mesh_that_replaces_its_own() {
    let mut host = host();
    let mut scene = scene_of(shapes::lattice(4).unwrap());
    let gone = mesh_of(&scene);
    // It keeps the page alive.
    let keeper = scene.add_mesh(warped(&shapes::tesseract(), |vertex| vertex + FAR));
    scene.add_instance(Instance::new(keeper)).unwrap();
    let moved = warped(scene.mesh(gone).unwrap(), sheared_away);
    scene.set_vertices(gone, moved.vertices()).unwrap();

    let mut encoder = host.encoder();
    let mut sections =
        [(); 2].map(|()| host.renderer.create_section_buffer(SectionKind::Points, None).unwrap());
    host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(0.1), &mut sections[0]).unwrap();
    scene.remove_mesh(gone).unwrap();
    let fresh = scene.add_mesh(shapes::lattice(4).unwrap());
    scene.add_instance(Instance::new(fresh)).unwrap();
    host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(0.1), &mut sections[1]).unwrap();
    host.finish(encoder);
    assert_eq!(host.cut(&scene, 0.1, SectionKind::Points).len(), 64);
}

#[test]
fn a_hosts_buffer_has_no_say_in_the_shading_once_its_mesh_is_hidden_or_moved_by_the_scene() {
    let (mut host, long) =
        (host(), warped(&shapes::tesseract(), |vertex| vertex * DVec4::new(1.0, 1.0, 1.0, 4.0)));
    let (camera3, style) = (Camera3::default(), edge_style(EDGE_ROUTES[0]));
    let frame = Frame { camera3, style, ..parallel_frame(Default::default()) };
    let mut scene = scene_of(long.clone());
    let expected = host.draw(&scene, &frame, PLAIN);

    move_on_gpu(&mut host, &scene, &long);
    host.draw(&scene, &frame, PLAIN);
    scene.set_vertices(mesh_of(&scene), long.vertices()).unwrap();
    assert_same(&host.draw(&scene, &frame, PLAIN), &expected, "moved by the scene");

    let (hidden, positions) =
        (scene.add_mesh(long.clone()), host.buffer_with(&narrowed(&long), BufferUsages::STORAGE));
    host.renderer.set_vertex_buffer(&scene, hidden, &positions).unwrap();
    assert_same(&host.draw(&scene, &frame, PLAIN), &expected, "hidden");

    let shown = scene.add_instance(Instance::new(hidden)).unwrap();
    host.draw(&scene, &frame, PLAIN);
    scene.remove_instance(shown).unwrap();
    assert_same(&host.draw(&scene, &frame, PLAIN), &expected, "hidden again");
}
