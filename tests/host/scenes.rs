//! Scenes of many instances that change between frames.

use std::sync::Arc;

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{Color, Frame, Instance, InstanceId, Scene, SectionKind, Show, Transform4, shapes};

use crate::support::*;

/// Two tesseracts, one in each half of the picture.
fn pair() -> (Scene, [InstanceId; 2], Frame) {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(shapes::tesseract());
    let instances = [-0.8, 0.8].map(|x| {
        let transform = Transform4 { scale: DVec4::splat(0.7), translation: x * DVec4::X, ..oblique() };
        scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap()
    });
    (scene, instances, parallel_frame(host_matrix(4.0 * DVec3::Z, false, false)))
}

fn change(scene: &mut Scene, id: InstanceId, change: impl FnOnce(&mut Instance)) {
    let mut instance = scene.instance(id).unwrap();
    change(&mut instance);
    scene.set_instance(id, instance).unwrap();
}

#[test]
fn each_instance_has_its_own_colour_on_every_route() {
    let (mut host, (mut scene, [left, right], frame)) = (host(), pair());
    change(&mut scene, left, |instance| instance.color = Some(Color::rgb(255, 0, 0)));
    change(&mut scene, right, |instance| instance.color = Some(Color::rgb(0, 255, 0)));
    let wires = EDGE_ROUTES.map(|route| Frame { style: edge_style(route), ..frame.clone() });
    for frame in wires.into_iter().chain([Frame { show: Show::Slice, ..frame }]) {
        let mut tinted = [0, 0];
        for (place, Color([red, green, _, alpha])) in marks(&host.draw(&scene, &frame, PLAIN)) {
            let half = usize::from(place.x >= SIZE.x / 2);
            let [own, other] = [[red, green], [green, red]][half];
            assert!(own.saturating_add(alpha / 8) >= other, "the wrong colour at {place} in {frame:?}");
            tinted[half] += usize::from(own / 2 > other);
        }
        assert!(tinted[0] > 100 && tinted[1] > 100, "{tinted:?} pixels are tinted in {frame:?}");
    }
}

#[test]
fn show_and_visible_limit_what_is_drawn_of_one_instance() {
    let (mut host, (mut scene, [left, _], frame)) = (host(), pair());
    let mut marked = |scene: &Scene, show| {
        let image =
            host.draw(scene, &Frame { show, style: edge_style(EDGE_ROUTES[0]), ..frame.clone() }, PLAIN);
        [false, true].map(|right| marks(&image).filter(|(place, _)| (place.x >= SIZE.x / 2) == right).count())
    };
    let ([wire, right_wire], [slice, right_slice]) =
        (marked(&scene, Show::Wire), marked(&scene, Show::Slice));
    assert!(wire > 100 && slice > 100);
    let cases = [
        (Show::Wire, true, [wire, 0]),
        (Show::Slice, true, [0, slice]),
        (Show::Both, false, [0, 0]),
        (Show::Both, true, [wire, slice]),
    ];
    for (show, visible, expected) in cases {
        change(&mut scene, left, |instance| (instance.show, instance.visible) = (show, visible));
        let actual = [marked(&scene, Show::Wire), marked(&scene, Show::Slice)].concat();
        let expected = [expected[0], right_wire, expected[1], right_slice];
        let near =
            actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= expected / 20);
        assert!(near, "{show:?}, visible {visible}: {actual:?} marks, not {expected:?}");
    }
}

#[test]
fn an_empty_scene_draws_nothing() {
    let (mut host, (mut scene, instances, frame)) = (host(), pair());
    let frame = Frame { show: Show::Both, ..frame };
    assert!(marks(&host.draw(&scene, &frame, PLAIN)).count() > 0);
    instances.into_iter().for_each(|id| scene.remove_instance(id).unwrap());
    for scene in [scene, Scene::new(), scene_of(Default::default())] {
        assert_eq!(marks(&host.draw(&scene, &frame, PLAIN)).count(), 0);
        assert_eq!(host.cut(&scene, 0.0, SectionKind::Triangles), []);
    }
}

/// After each round of random changes, every instance's section is its exact one.
#[test]
fn the_gpu_follows_any_sequence_of_changes() {
    let (mut host, mut scene, mut random) = (host(), Scene::new(), fastrand::Rng::with_seed(4));
    let kinds = ["tesseract", "5-cell", "24-cell", "hypersphere:3"];
    let kinds = kinds.map(|name| Arc::new(shapes::parse(name).unwrap().unwrap()));
    let mut meshes = kinds.clone().map(|mesh| scene.add_mesh(mesh));
    let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
    let mut compared = 0;
    for round in 0..60 {
        // Now and then, more changes than the scene keeps a record of.
        for _ in 0..if round % 20 == 19 { 600 } else { random.usize(1..12) } {
            let kind = random.usize(..kinds.len());
            let translation = DVec4::new(4.0 * random.f64(), 4.0 * random.f64(), 0.0, 0.2 * random.f64());
            let transform = Transform4 { translation, ..oblique() };
            let instance = Instance { transform, visible: random.u8(..5) > 0, ..Instance::new(meshes[kind]) };
            let chosen = random.choice(scene.instances().map(|(id, _)| id).collect::<Vec<_>>());
            match (random.u8(..20), chosen) {
                (0, _) => {
                    scene.remove_mesh(meshes[kind]).unwrap();
                    meshes[kind] = scene.add_mesh(kinds[kind].clone());
                }
                (1..4, Some(id)) => scene.remove_instance(id).unwrap(),
                (4..10, Some(id)) => scene.set_instance(id, instance).unwrap(),
                _ => _ = scene.add_instance(instance).unwrap(),
            }
        }
        let mut vertices = host.cut_into(&scene, &hyperplane(0.0), &mut section).vertices;
        for (id, instance) in scene.instances().filter(|(_, instance)| instance.visible) {
            let own: Vec<_> = vertices.extract_if(.., |vertex| vertex.instance == id.index()).collect();
            let exact = scene.mesh(instance.mesh).unwrap().section(&instance.transform, &hyperplane(0.0));
            Measures::of_vertices(&own).assert_near(Measures::of_mesh(&exact.unwrap()), (round, id));
            compared += 1;
        }
        assert_eq!(vertices, [], "round {round} drew what is hidden or gone");
    }
    assert!(compared > 300);
}

#[test]
fn only_what_changed_is_uploaded() {
    let (mut host, mut scene) = (host(), Scene::new());
    let (lattice, tesseract) =
        (scene.add_mesh(shapes::lattice(12).unwrap()), scene.add_mesh(shapes::tesseract()));
    let beside = |mesh, x: u32| Instance {
        transform: Transform4::from_translation(f64::from(x) * DVec4::X),
        ..Instance::new(mesh)
    };
    let big = scene.add_instance(Instance::new(lattice)).unwrap();
    let small: Vec<_> = (0..5000).map(|x| scene.add_instance(beside(tesseract, x)).unwrap()).collect();

    let mut view = host.renderer.create_view(PLAIN);
    let mut bytes_for = |scene: &Scene, at| {
        let (before, mut encoder) = (host.renderer.uploaded_bytes(), host.encoder());
        let frame = Frame { show: Show::Slice, at, ..Frame::default() };
        host.renderer.prepare(&mut encoder, scene, &frame, &mut view).unwrap();
        host.finish(encoder);
        host.renderer.uploaded_bytes() - before
    };
    assert!(bytes_for(&scene, 0.0) > 500_000);
    let uniforms = bytes_for(&scene, 0.1);
    assert!(uniforms < 4096, "a frame with no change took {uniforms} bytes");

    let mut assert_extra = |scene: &Scene, most: u64, what| {
        let bytes = bytes_for(scene, 0.1);
        assert!(bytes <= uniforms + most, "{what} took {bytes} bytes, and no change takes {uniforms}");
    };
    scene.set_transform(big, oblique()).unwrap();
    assert_extra(&scene, 128, "turning a large mesh");
    [small[3], small[4990]].into_iter().for_each(|id| scene.set_transform(id, oblique()).unwrap());
    assert_extra(&scene, 256, "moving two distant instances");
    scene.remove_instance(small[100]).unwrap();
    assert_extra(&scene, 1024, "removing an instance");
    scene.add_instance(beside(tesseract, 2)).unwrap();
    assert_extra(&scene, 1024, "adding an instance");
    change(&mut scene, small[200], |instance| instance.visible = false);
    assert_extra(&scene, 1024, "hiding an instance");
    let mesh = scene.add_mesh(shapes::tesseract());
    scene.add_instance(beside(mesh, 3)).unwrap();
    assert_extra(&scene, 16_384, "adding a small mesh");
}

/// By the renderer's own count, and by the driver's allocator if wgpu can ask it.
fn memory(host: &Host) -> (u64, Option<u64>) {
    host.finish(host.encoder());
    let report = host.device.generate_allocator_report();
    (host.renderer.allocated_bytes(), report.map(|report| report.total_allocated_bytes))
}

#[test]
fn a_thousand_cycles_of_adding_and_removing_do_not_grow_memory() {
    let (mut host, mut scene) = (host(), oblique_tesseract());
    let meshes = [2, 3, 4, 5].map(|side| Arc::new(shapes::lattice(side).unwrap()));
    let mut section = host.renderer.create_section_buffer(SectionKind::Points, None).unwrap();
    let mut view = host.renderer.create_view(hyperslice::Target { size: [8, 8].into(), ..PLAIN });
    let frame = Frame { style: edge_style(EDGE_ROUTES[2]), ..Frame::default() };
    let (mut live, mut settled) = (std::collections::VecDeque::new(), None);
    for cycle in 1..=1020 {
        let mesh = scene.add_mesh(meshes[cycle % meshes.len()].clone());
        (0..2).for_each(|_| _ = scene.add_instance(Instance::new(mesh)).unwrap());
        // Three are alive at a time, so that what is freed lies between what is kept.
        live.push_back(mesh);
        if live.len() > 3 {
            scene.remove_mesh(live.pop_front().unwrap()).unwrap();
        }
        let mut encoder = host.encoder();
        host.renderer.prepare(&mut encoder, &scene, &frame, &mut view).unwrap();
        host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(0.1), &mut section).unwrap();
        host.finish(encoder);
        if cycle == 20 {
            settled = Some(memory(&host));
        }
    }
    let (early, late) = (settled.unwrap(), memory(&host));
    assert!(late.0 <= early.0 && late.1 <= early.1, "memory grew from {early:?} to {late:?}");
}

#[test]
fn a_removed_mesh_gives_its_memory_back() {
    let (mut host, mut scene) = (host(), oblique_tesseract());
    let frame = Frame { show: Show::Slice, ..Frame::default() };
    let mut held_for = |scene: &Scene| {
        host.draw(scene, &frame, PLAIN);
        host.renderer.allocated_bytes()
    };
    let before = held_for(&scene);
    let large = scene.add_mesh(shapes::lattice(24).unwrap());
    scene.add_instance(Instance::new(large)).unwrap();
    let during = held_for(&scene);
    scene.remove_mesh(large).unwrap();
    let after = held_for(&scene);
    assert!(during > before + (8 << 20), "the mesh took only {before} to {during} bytes");
    assert!(after < before + (during - before) / 10, "{before}, then {during}, then {after} bytes");
}
