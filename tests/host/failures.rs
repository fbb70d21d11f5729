//! What goes wrong is an error, never a panic, and leaves the host able to go on.

use hyperslice::glam::{DMat4, DVec4, UVec2, Vec4};
use hyperslice::{Error, Frame, Instance, Renderer, Scene, SectionKind, Target, Transform4, shapes};
use wgpu::BufferUsages;

use crate::support::*;

/// The result is an error of this kind, whose message has these words.
macro_rules! assert_fails {
    ($result:expr, $kind:ident, $words:expr) => {
        match $result.map(drop) {
            Err(Error::$kind(message)) if message.to_string().contains($words) => {}
            other => panic!("expected {} with {:?}, not {other:?}", stringify!($kind), $words),
        }
    };
}

#[test]
fn views_and_section_buffers_of_another_renderer_are_refused() {
    let (mut host, scene, frame) = (host(), oblique_tesseract(), Frame::default());
    let mut other = Renderer::new(&host.device, &host.queue).unwrap();
    let mut encoder = host.encoder();
    let mut view = host.view(&mut encoder, &scene, &frame, PLAIN);
    let mut section = host.renderer.create_section_buffer(SectionKind::Points, None).unwrap();

    assert_fails!(other.prepare(&mut encoder, &scene, &frame, &mut view), Handle, "another renderer");
    assert_fails!(
        other.prepare_section(&mut encoder, &scene, &hyperplane(0.0), &mut section),
        Handle,
        "another"
    );
    let image = host.picture(encoder, PLAIN, |pass| {
        assert_fails!(other.render(pass, &view), Handle, "another renderer");
        assert_fails!(other.render(pass, &other.create_view(PLAIN)), Invalid, "prepared");
        host.renderer.render(pass, &view).unwrap();
    });
    assert_same(&image, &host.draw(&scene, &frame, PLAIN), "after the refusals");
}

#[test]
fn removed_and_foreign_handles_are_refused_though_their_slots_are_in_use() {
    let mut host = host();
    let positions = host.buffer_with(&[Vec4::ZERO; 16], BufferUsages::STORAGE);
    let (mut scene, removed) = Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap();
    let (other, foreign) = Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap();
    let stale = [(scene.instance(removed), removed), (other.instance(foreign), foreign)];
    let stale = stale.map(|(instance, id)| (instance.unwrap().mesh, id));
    scene.remove_mesh(stale[0].0).unwrap();
    let successor = scene.add_mesh(shapes::tesseract());
    let current = scene.add_instance(Instance::new(successor)).unwrap();

    for (mesh, instance) in stale {
        assert_eq!(instance.index(), current.index());
        assert_fails!(scene.mesh(mesh), Handle, "mesh");
        assert_fails!(scene.remove_mesh(mesh), Handle, "mesh");
        assert_fails!(scene.add_instance(Instance::new(mesh)), Handle, "mesh");
        assert_fails!(scene.set_instance(current, Instance::new(mesh)), Handle, "mesh");
        assert_fails!(scene.set_vertices(mesh, &[DVec4::ZERO; 16]), Handle, "mesh");
        assert_fails!(host.renderer.set_vertex_buffer(&scene, mesh, &positions), Handle, "mesh");
        assert_fails!(scene.instance(instance), Handle, "instance");
        assert_fails!(scene.remove_instance(instance), Handle, "instance");
        assert_fails!(scene.set_transform(instance, oblique()), Handle, "instance");
        assert_fails!(scene.set_instance(instance, Instance::new(successor)), Handle, "instance");
    }
    assert_eq!(host.cut(&scene, 0.0, SectionKind::Points).len(), 8);
}

#[test]
fn a_bad_request_leaves_the_encoder_and_the_view_sound() {
    let (mut host, mut scene, frame) = (host(), oblique_tesseract(), Frame::default());
    let expected = host.draw(&scene, &frame, PLAIN);
    let mesh = mesh_of(&scene);
    let short = host.buffer_with(&[Vec4::ZERO; 15], BufferUsages::STORAGE);
    let unbindable = host.buffer_with(&[Vec4::ZERO; 16], BufferUsages::VERTEX);
    assert_fails!(host.renderer.set_vertex_buffer(&scene, mesh, &short), Invalid, "16 vertices");
    assert_fails!(host.renderer.set_vertex_buffer(&scene, mesh, &unbindable), Invalid, "STORAGE");
    assert_fails!(scene.set_vertices(mesh, &[DVec4::ZERO; 15]), Invalid, "15 positions");
    assert_fails!(scene.set_vertices(mesh, &[DVec4::NAN; 16]), Invalid, "finite");
    assert_fails!(
        host.renderer.create_section_buffer(SectionKind::Points, Some(u32::MAX)),
        TooLarge,
        "at most"
    );

    let (mut encoder, mut view) = (host.encoder(), host.renderer.create_view(PLAIN));
    let mut prepare = |frame: &Frame, target| {
        view.target = target;
        host.renderer.prepare(&mut encoder, &scene, frame, &mut view)
    };
    assert_fails!(prepare(&frame, Target { size: UVec2::new(0, 9), ..PLAIN }), Invalid, "no pixels");
    assert_fails!(prepare(&frame, Target { size: UVec2::MAX, ..PLAIN }), TooLarge, "limit");
    assert_fails!(prepare(&parallel_frame(DMat4::ZERO), PLAIN), Invalid, "inverse");
    assert_fails!(prepare(&Frame { at: f64::NAN, ..Frame::default() }, PLAIN), Invalid, "finite");
    let impossible = [
        Target { samples: 3, ..PLAIN },
        Target { format: wgpu::TextureFormat::Rgba8Uint, ..PLAIN },
        Target { depth: Some(PLAIN.format), ..PLAIN },
    ];
    // Twice each, because a pipeline that failed must not be remembered as made.
    for target in impossible.into_iter().chain(impossible) {
        assert!(prepare(&frame, target).is_err(), "{target:?}");
    }
    prepare(&frame, PLAIN).unwrap();
    let image = host.picture(encoder, PLAIN, |pass| host.renderer.render(pass, &view).unwrap());
    assert_same(&image, &expected, "after the errors");
}

#[test]
fn a_device_without_compute_shaders_is_refused() {
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let request = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter(false).request_device(&request)).unwrap();
    assert_fails!(Renderer::new(&device, &queue), Unsupported, "compute shaders");
}

#[test]
fn a_lost_device_is_an_error_and_the_host_still_hears_of_it() {
    let (mut host, scene, frame) = (Host::on(&adapter(false)), oblique_tesseract(), Frame::default());
    let (sender, lost) = std::sync::mpsc::channel();
    host.device.set_device_lost_callback(move |reason, _| sender.send(reason).unwrap());
    let mut encoder = host.encoder();
    let mut view = host.view(&mut encoder, &scene, &frame, PLAIN);
    let mut section = host.renderer.create_section_buffer(SectionKind::Points, None).unwrap();
    host.finish(encoder);

    let mut encoder = host.encoder();
    host.device.destroy();
    _ = host.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!(lost.try_recv(), Ok(wgpu::DeviceLostReason::Destroyed));
    for _ in 0..2 {
        assert_fails!(host.renderer.prepare(&mut encoder, &scene, &frame, &mut view), Device, "lost");
        let cut = host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(0.0), &mut section);
        assert_fails!(cut, Device, "lost");
    }
}

/// A software adapter's memory is the process's own, so the test runs itself again under a limit on that.
#[cfg(target_os = "linux")]
#[test]
fn a_failed_allocation_is_an_error_and_the_renderer_recovers() {
    const LIMITED: &str = "HYPERSLICE_TEST_MEMORY_IS_LIMITED";
    if std::env::var_os(LIMITED).is_none() {
        let child = std::process::Command::new("sh")
            .args(["-c", r#"ulimit -d 2000000 && exec "$0" --exact "$1""#])
            .arg(std::env::current_exe().unwrap())
            .arg(std::thread::current().name().unwrap())
            .envs([(LIMITED, "1"), ("LP_NUM_THREADS", "2"), ("RAYON_NUM_THREADS", "2")])
            // OpenGL reports no failed allocation.
            .env("WGPU_BACKEND", "vulkan")
            .output()
            .unwrap();
        let [report, errors] = [&child.stdout, &child.stderr].map(|text| String::from_utf8_lossy(text));
        assert!(child.status.success() && report.contains(" 1 passed"), "{report}{errors}");
        return;
    }

    let (mut host, scene, frame) = (Host::on(&adapter(true)), oblique_tesseract(), Frame::default());
    let expected = host.draw(&scene, &frame, PLAIN);
    // Nothing is submitted, so these large views are never touched and cost no real memory.
    let (mut encoder, mut views) = (host.encoder(), Vec::new());
    let hoarded = (0..64).try_for_each(|_| {
        let view = views.push_mut(host.renderer.create_view(Target { size: UVec2::splat(5000), ..PLAIN }));
        host.renderer.prepare(&mut encoder, &scene, &frame, view)
    });
    assert_fails!(hoarded, Device, "out of memory");
    drop((encoder, views));
    host.finish(host.encoder());
    assert_same(&host.draw(&scene, &frame, PLAIN), &expected, "after the failure");
}
