//! What a frame records and allocates on a card, whichever adapter is at hand.

use glam::{DVec3, DVec4, Vec4};
use wgpu::util::DeviceExt;

use super::recorder::Tally;
use super::{Recorder, Renderer, Target, Tuning};
use crate::math::{Camera3, Transform4};
use crate::mesh::Color;
use crate::scene::{EdgeStyle, Frame, Instance, Layer, Raster, Scene, Show, Style};
use crate::shapes;

const MIB: u64 = 1 << 20;

/// A renderer on a device whose bindings have this many bytes, or as many as the adapter allows.
fn renderer(binding_bytes: u64, tuning: Tuning) -> Renderer {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits {
        max_storage_buffer_binding_size: binding_bytes.min(adapter.limits().max_storage_buffer_binding_size),
        max_buffer_size: adapter.limits().max_buffer_size,
        ..Default::default()
    };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    renderer.set_tuning(tuning);
    renderer
}

/// Records a frame, and does not run it.
fn tally(renderer: &mut Renderer, scene: &Scene, frame: &Frame, size: [u32; 2]) -> Tally {
    let mut view = renderer.create_view(Target::new(size, wgpu::TextureFormat::Rgba8Unorm));
    let mut encoder = renderer.gpu.device.create_command_encoder(&Default::default());
    let mut recorder = Recorder::new(&mut encoder, None);
    renderer.record_frame(&mut recorder, scene, frame, &mut view).unwrap();
    recorder.tally
}

fn scratch_bytes(renderer: &Renderer) -> u64 {
    renderer.allocated_bytes() - renderer.store.bytes()
}

fn oblique() -> Transform4 {
    Transform4::from_rotation("xy=10,xw=20,yw=35,zw=28".parse().unwrap())
}

fn single(name: &str) -> Scene {
    Scene::single(shapes::parse(name).unwrap().unwrap(), oblique()).unwrap().0
}

fn every_style() -> impl Iterator<Item = Frame> {
    let edges = [EdgeStyle::Auto, EdgeStyle::Tubes, EdgeStyle::Lines, EdgeStyle::Density];
    let styles = edges.into_iter().flat_map(|edges| {
        [Raster::Auto, Raster::Draw].map(|raster| Style { edges, raster, ..Style::default() })
    });
    styles.flat_map(|style| {
        [Show::Wire, Show::Slice, Show::Both].map(|show| Frame {
            show,
            style: style.clone(),
            ..Frame::default()
        })
    })
}

#[test]
fn thirty_thousand_bent_instances_take_few_commands_and_little_scratch() {
    let (mut renderer, mut scene) = (renderer(128 * MIB, Tuning::CARD), Scene::new());
    let mesh = scene.add_mesh(shapes::parse("120-cell").unwrap().unwrap());
    for index in 0..30_000u32 {
        let translation =
            3.0 * DVec4::new((index % 10).into(), 0.0, (index / 10 % 10).into(), (index / 100).into());
        scene
            .add_instance(Instance {
                transform: Transform4 { translation, ..oblique() },
                ..Instance::new(mesh)
            })
            .unwrap();
    }
    for mut frame in every_style() {
        frame.style.bend = 0.01;
        let Tally { passes, dispatches } = tally(&mut renderer, &scene, &frame, [1920, 1080]);
        // Each pass is two command buffers, and clears and copies before it may add a third.
        assert!(
            dispatches <= 100 && 3 * passes <= 128,
            "{passes} passes, {dispatches} dispatches: {frame:?}"
        );
        assert!(scratch_bytes(&renderer) <= 128 * MIB + 8 * 30_000 * 1200);
    }
}

/// Commands follow the number of pages. The 100 million edges of `lattice:71` fill about 19 of 128 MiB.
#[test]
fn twenty_pages_take_at_most_250_dispatches_in_any_style() {
    let mut renderer = renderer(MIB + MIB / 8, Tuning { band_lines: 1 << 13, ..Tuning::CARD });
    let scene = single("lattice:22");
    for steady_radius in [None, Some(1.0)] {
        for mut frame in every_style() {
            frame.style.steady_radius = steady_radius;
            let Tally { dispatches, .. } = tally(&mut renderer, &scene, &frame, [400, 300]);
            assert!(dispatches <= 250, "{dispatches} dispatches: {frame:?}");
        }
    }
    assert!(renderer.store.list(Layer::Wires).runs.len() >= 19);
}

/// `lattice:71` fills three of 1 GiB.
#[test]
fn a_cut_of_three_pages_takes_at_most_32_dispatches() {
    let mut renderer = renderer(8 * MIB, Tuning::CARD);
    let scene = single("lattice:22");
    for frame in every_style().filter(|frame| frame.show == Show::Slice) {
        let Tally { dispatches, .. } = tally(&mut renderer, &scene, &frame, [400, 300]);
        assert!(dispatches <= 32, "{dispatches} dispatches: {frame:?}");
    }
    assert!(renderer.store.bytes() > 16 * MIB);
}

#[test]
fn scratch_does_not_follow_the_size_of_a_binding() {
    let (mut renderer, scene) = (renderer(1 << 30, Tuning::CARD), single("hypersphere:27"));
    let tetrahedra = scene.mesh(scene.instances().next().unwrap().1.mesh).unwrap().cell_count() as u64;
    tally(&mut renderer, &scene, &Frame { show: Show::Slice, ..Frame::default() }, [1920, 1080]);
    // A triangle of each half of every tetrahedron would take 180 MB.
    assert!(tetrahedra > 900_000 && scratch_bytes(&renderer) < 48 * MIB, "{}", scratch_bytes(&renderer));
}

/// The pixels of a frame, and its dispatches.
fn picture(renderer: &mut Renderer, scene: &Scene, frame: &Frame) -> (Vec<Color>, u32) {
    const SIZE: [u32; 2] = [256, 192];
    let (device, queue) = (renderer.gpu.device.clone(), renderer.gpu.queue.clone());
    let (format, bytes) = (wgpu::TextureFormat::Rgba8Unorm, 4 * SIZE[0] * SIZE[1]);
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let target = super::texture(&device, "picture", SIZE, format, usage);
    let buffer = renderer.gpu.buffer("pixels", bytes.into(), wgpu::BufferUsages::MAP_READ);
    let (mut view, mut encoder) =
        (renderer.create_view(Target::new(SIZE, format)), device.create_command_encoder(&Default::default()));

    let mut recorder = Recorder::new(&mut encoder, None);
    renderer.record_frame(&mut recorder, scene, frame, &mut view).unwrap();
    renderer
        .render(&mut recorder.render("host", Some((&target, Some(wgpu::Color::BLACK))), None), &view)
        .unwrap();
    let dispatches = recorder.tally.dispatches;
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    let (texture, rows) = (target.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
    encoder.copy_texture_to_buffer(texture.as_image_copy(), rows, texture.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    (bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap()), dispatches)
}

/// Instances of a lattice that spans several pages, overlapping in depth, and a solid among them.
#[test]
fn occlusion_culling_changes_no_pixel_under_a_cards_tuning() {
    let mut scene = Scene::new();
    let lattice = shapes::lattice(15).unwrap();
    let warped: Vec<Vec4> = lattice
        .vertices()
        .iter()
        .map(|vertex| (*vertex + 0.4 * vertex.x * vertex.x * DVec4::Z).as_vec4())
        .collect();
    let (mesh, solid) = (scene.add_mesh(lattice), scene.add_mesh(shapes::tesseract()));
    for (mesh, x, z) in [(mesh, 0.0, 0.0), (mesh, 0.5, -0.8), (solid, -0.6, 0.5)] {
        let transform = Transform4 { translation: DVec4::new(x, 0.0, z, 0.0), ..oblique() };
        scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
    }
    let mut renderer = renderer(2 * MIB, Tuning::CARD);
    for hosted in [false, true] {
        if hosted {
            let (contents, usage) = (bytemuck::cast_slice(&warped), wgpu::BufferUsages::STORAGE);
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
            renderer
                .set_vertex_buffer(&scene, mesh, &renderer.gpu.device.create_buffer_init(&descriptor))
                .unwrap();
        }
        for (show, raster) in
            [(Show::Wire, Raster::Compute), (Show::Both, Raster::Compute), (Show::Both, Raster::Draw)]
        {
            let frame = Frame {
                show,
                camera3: Camera3::orbit(DVec3::ZERO, 3.5, 3.0, 2.0),
                style: Style { edges: EdgeStyle::Lines, raster, supersampling: Some(1), ..Style::default() },
                ..Frame::default()
            };
            let [banded, whole] = [1 << 15, u32::MAX].map(|band_lines| {
                renderer.set_tuning(Tuning { band_lines, ..Tuning::CARD });
                picture(&mut renderer, &scene, &frame)
            });
            assert!(banded.1 > whole.1, "{show:?} by {raster:?} takes no bands");
            assert!(whole.0.iter().filter(|pixel| pixel.0[2] > 0).count() > 10_000);
            // Drawn lines of different colours may tie for a sample.
            let differing = banded.0.iter().zip(&whole.0).filter(|(a, b)| a != b).count();
            assert!(
                differing <= if raster == Raster::Draw { 20 } else { 0 },
                "{show:?}, {raster:?}, {hosted}: {differing}"
            );
        }
    }
    assert!(renderer.store.list(Layer::Wires).runs.len() > 1);
}
