//! Accumulation in a host's own submissions, changes to the scene, and refusals.

use hyperslice::glam::DVec4;
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

fn lit_tesseract() -> (Scene, InstanceId, Frame, Lighting) {
    let (scene, id) = Scene::single(shapes::tesseract(), Transform4::from_rotation(OBLIQUE)).unwrap();
    let frame = slice_at(0.1, Camera3::default());
    let lighting =
        Lighting { floor: Some(Floor::under(&scene, &frame)), ..Lighting::studio(&frame, Sight::Slice) };
    (scene, id, frame, lighting)
}

fn read(texture: &wgpu::Texture) -> Vec<Color> {
    let (device, queue) = &*DEVICE;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIDE * SIDE),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder
        .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
}

#[test]
fn a_host_gets_the_same_picture_however_the_work_is_cut() {
    let (device, queue) = &*DEVICE;
    let (mut scene, id, frame, lighting) = lit_tesseract();
    let mut renderer = Renderer::new(device, queue).unwrap();
    let mut tracer = renderer.create_tracer(TraceSpec { samples: 2, ..spec(BLACK) });
    tracer.samples_per_call = 640;
    // Two calls to a submission. Returns the picture, and the submissions that it took.
    let mut finish = |scene: &Scene, tracer: &mut Tracer| {
        let submissions = (1..).find(|_| {
            let mut encoder = device.create_command_encoder(&Default::default());
            (0..2).for_each(|_| renderer.trace(&mut encoder, scene, &frame, &lighting, tracer).unwrap());
            queue.submit([encoder.finish()]);
            tracer.progress() == 1.0
        });
        let picture = read(tracer.picture().unwrap().texture());
        assert!(picture == trace(scene, &frame, &lighting, tracer.spec).image.pixels);
        (picture, submissions.unwrap())
    };

    let (coarse, submissions) = finish(&scene, &mut tracer);
    assert_eq!(submissions, (2 * SIDE * SIDE).div_ceil(1280));
    tracer.spec.samples = 3;
    let (finer, submissions) = finish(&scene, &mut tracer);
    assert_eq!(submissions, (SIDE * SIDE).div_ceil(1280), "only the third sample is added");
    scene.set_transform(id, Transform4::IDENTITY).unwrap();
    let (moved, submissions) = finish(&scene, &mut tracer);
    assert_eq!(submissions, (3 * SIDE * SIDE).div_ceil(1280), "a change starts again");
    assert!(coarse != finer && finer != moved);
}

#[test]
fn moving_an_instance_builds_no_hierarchy_and_moving_vertices_builds_one() {
    let (mut scene, id, frame, lighting) = lit_tesseract();
    let other = scene.add_mesh(shapes::hypersphere(2).unwrap());
    let aside = Instance { transform: Transform4::from_translation(DVec4::X * 1.5), ..Instance::new(other) };
    scene.add_instance(aside).unwrap();
    let mut headless = headless();
    let mut trace = |scene: &Scene| headless.trace(scene, &frame, &lighting, spec(BLACK), drop).unwrap();
    assert_eq!(trace(&scene).hierarchies_built, 2);

    let squashed =
        Transform4 { scale: DVec4::new(1.0, 0.5, 1.5, 1.0), ..Transform4::from_translation(DVec4::Y * 0.2) };
    scene.set_transform(id, squashed).unwrap();
    let by_transform = trace(&scene);
    assert_eq!(by_transform.hierarchies_built, 0);

    let (mesh, pose) = (scene.instance(id).unwrap().mesh, squashed.to_affine());
    let moved: Vec<_> =
        scene.vertices(mesh).unwrap().iter().map(|&vertex| pose.transform_point(vertex)).collect();
    scene.set_vertices(mesh, &moved).unwrap();
    scene.set_transform(id, Transform4::IDENTITY).unwrap();
    let by_vertices = trace(&scene);
    assert_eq!(by_vertices.hierarchies_built, 1);
    assert_distances(&by_vertices.distances, by_transform.distances.iter().map(|&d| d.into()), 1e-4, "moved");
}

#[test]
fn instances_that_are_hidden_removed_or_wires_are_not_hit() {
    let (mut scene, id, frame, _) = lit_tesseract();
    let shown = scene.instance(id).unwrap();
    let hits = |scene: &Scene| distances(scene, &frame).iter().any(|distance| distance.is_finite());
    for (instance, expected) in [
        (Instance { visible: false, ..shown }, false),
        (Instance { show: Show::Wire, ..shown }, false),
        (shown, true),
    ] {
        scene.set_instance(id, instance).unwrap();
        assert_eq!(hits(&scene), expected);
    }
    scene.remove_mesh(shown.mesh).unwrap();
    assert!(!hits(&scene));
}

#[test]
fn a_sample_that_passes_the_bound_on_its_work_is_reported() {
    // Every ray meets the box of each of these, and has to test them all.
    let corners =
        vec![DVec4::ONE, DVec4::NEG_ONE, DVec4::new(1.0, 1.0, 1.0, 0.9), DVec4::new(1.0, 1.0, 0.9, 1.0)];
    let scene =
        single(Mesh4::from_tetrahedra(corners, vec![[0, 1, 2, 3]; 70_000]).unwrap(), Transform4::IDENTITY);
    let spec = TraceSpec { size: [1; 2].into(), ..spec(CLEAR) };
    let frame = slice_at(0.5, Camera3::default());
    assert_eq!(headless().trace(&scene, &frame, &Lighting::default(), spec, drop).unwrap().cut_short, 1);
}

#[test]
fn bad_requests_name_their_cause_and_leave_the_tracer_sound() {
    let (scene, id, frame, lighting) = lit_tesseract();
    let usual = spec(BLACK);
    let before = trace(&scene, &frame, &lighting, usual).image;
    let stereographic =
        Frame { camera4: frame.camera4.with_projection(Projection::Stereographic), ..frame.clone() };
    let lights = |lights| Lighting { lights, ..lighting.clone() };
    let materials = [(id, Material { index: f32::NAN, ..Material::GLASS })].into();
    let cases = [
        (&frame, lighting.clone(), TraceSpec { samples: 0, ..usual }, "samples"),
        (&frame, lighting.clone(), TraceSpec { size: [0, 4].into(), ..usual }, "no pixels"),
        (&frame, lighting.clone(), TraceSpec { size: [u32::MAX; 2].into(), ..usual }, "limit"),
        (&stereographic, lighting.clone(), TraceSpec { sight: Sight::Layer(0.0), ..usual }, "stereographic"),
        (&frame, lights(vec![sun(DVec4::ZERO, 1.0)]), usual, "not zero"),
        (&frame, lights(vec![sun(DVec4::Y, 1.0); 17]), usual, "17 lights"),
        (&frame, Lighting { materials, ..lighting.clone() }, usual, "index"),
    ];
    for (frame, lighting, spec, cause) in cases {
        let error = headless().trace(&scene, frame, &lighting, spec, drop).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(trace(&scene, &frame, &lighting, usual).image == before);
    let on_cpu = Headless::new(Backend::Cpu).unwrap().trace(&scene, &frame, &lighting, usual, drop);
    assert!(on_cpu.unwrap_err().to_string().contains("needs the GPU path"));
}

#[test]
fn a_renderer_refuses_what_it_cannot_trace() {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap();
    let (scene, id, frame, lighting) = lit_tesseract();
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    let refusal = |renderer: &mut Renderer, scene: &Scene, tracer: &mut Tracer| {
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.trace(&mut encoder, scene, &frame, &lighting, tracer).unwrap_err().to_string()
    };
    let mut tracer = renderer.create_tracer(spec(BLACK));
    assert!(
        refusal(&mut Renderer::new(&device, &queue).unwrap(), &scene, &mut tracer)
            .contains("another renderer")
    );

    let large = single(shapes::hypersphere(18).unwrap(), Transform4::IDENTITY);
    let error = refusal(&mut renderer, &large, &mut tracer);
    assert!(error.contains("279936 tetrahedra") && error.contains("holds 1.0 MiB"), "{error}");

    let usage = wgpu::BufferUsages::STORAGE;
    let positions = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 256,
        usage,
        mapped_at_creation: false,
    });
    renderer.set_vertex_buffer(&scene, scene.instance(id).unwrap().mesh, &positions).unwrap();
    assert!(refusal(&mut renderer, &scene, &mut tracer).contains("set_vertices"));
}
