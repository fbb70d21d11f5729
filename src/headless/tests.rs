//! Choices that no caller can make, and that must not change a result.

use glam::{DMat4, DVec3, DVec4, Vec4};

use super::*;
use crate::cpu::CpuRenderer;
use crate::gpu::Tuning;
use crate::math::{Camera3, Transform4};
use crate::mesh::{Color, Mesh4, MeshData};
use crate::scene::{EdgeStyle, Show, Style};
use crate::shapes;

fn tuned((device, queue): &(wgpu::Device, wgpu::Queue), tuning: Tuning) -> Headless {
    let mut host = GpuHost::new(device, queue).unwrap();
    host.renderer.set_tuning(tuning);
    Headless { paths: Paths::new(Backend::Gpu, Some(host)) }
}

/// Wherever the tests run, this is the only one that covers the kernels of the other kind of adapter.
#[test]
fn kernels_tuned_for_a_gpu_and_for_software_agree() {
    let gpu = request_device(true).unwrap();
    let mut paths = [Tuning::CARD, Tuning::SOFTWARE].map(|tuning| tuned(&gpu, tuning));
    let pose = Transform4::from_rotation("xy=10,xw=20,yw=35,zw=28".parse().unwrap());
    for name in ["lattice:11", "hopf:50,700", "120-cell", "hypersphere:9"] {
        let scene = Scene::single(shapes::parse(name).unwrap().unwrap(), pose).unwrap().0;
        let mut frame = Frame { at: 0.05, show: Show::Wire, ..Frame::default() };
        for kind in [SectionKind::Points, SectionKind::Segments, SectionKind::Triangles] {
            let [usual, other] = paths
                .each_mut()
                .map(|path| path.slice(&scene, &frame.hyperplane(), kind).unwrap().to_mesh3());
            assert!(
                usual == other && (kind != SectionKind::Points || !usual.vertices.is_empty()),
                "{name}: {kind:?}"
            );
        }
        (frame.style.steady_radius, frame.style.raster) = (Some(1.0), crate::Raster::Compute);
        for edges in [EdgeStyle::Lines, EdgeStyle::Density] {
            frame.style.edges = edges;
            let [usual, other] =
                paths.each_mut().map(|path| path.render(&scene, &frame, ImageSpec::new(200, 150)).unwrap());
            let differing = usual.pixels.iter().zip(&other.pixels).filter(|(a, b)| a != b).count();
            assert!(
                differing < 30 && usual.pixels.iter().any(|&pixel| pixel != ImageSpec::BACKGROUND),
                "{name}: {edges:?}"
            );
        }
    }
}

/// A wall of short lines, pierced by the tips of long ones, with more short ones behind its rim.
fn wall_and_spikes() -> Mesh4 {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut within = |reach: DVec4| reach * DVec4::from_array([(); 4].map(|()| 2.0 * rng.f64() - 1.0));
    let (flat, mut vertices) = (DVec4::new(1.0, 1.0, 0.0, 0.0), Vec::new());
    for (count, reach, start, end) in
        [(300_000, 1.0, 0.0, 0.0), (3000, 0.6, -2.0, 0.05), (30_000, 1.1, -0.8, -0.8)]
    {
        for _ in 0..count {
            let place = within(reach * flat);
            vertices.extend([place + start * DVec4::Z, place + end * DVec4::Z + within(0.1 * flat)]);
        }
    }
    let edges = (0..vertices.len() as u32).step_by(2).map(|first| [first, first + 1]).collect();
    Mesh4::from_edges(vertices, edges).unwrap()
}

/// Lines so dense that they are drawn in bands of depth.
fn dense_wireframes() -> impl Iterator<Item = (Scene, Frame, ImageSpec)> {
    let lattice = shapes::lattice(18).unwrap();
    let values = lattice.vertices().iter().map(|vertex| vertex.x).collect();
    let valued = Mesh4::new(MeshData { values, ..lattice.data().clone() }).unwrap();
    let oblique = "xy=10,xw=20,yw=35,zw=28";
    let from =
        |distance| Frame { camera3: Camera3::orbit(DVec3::ZERO, distance, 3.0, 2.0), ..Frame::default() };
    let steady = Frame { style: Style { steady_radius: Some(1.0), ..Style::default() }, ..from(3.0) };
    let parallel = Frame {
        camera3: Camera3::Matrix(
            DMat4::from_translation(0.3 * DVec3::Z) * DMat4::from_scale(DVec3::new(0.7, 0.9, -0.2)),
        ),
        ..Frame::default()
    };
    let cases = [
        (wall_and_spikes(), "xy=10", from(5.0)),
        (wall_and_spikes(), "xy=10", steady),
        (wall_and_spikes(), "yz=3", parallel),
        (valued, oblique, from(3.0)),
        // From inside, where boxes reach the eye.
        (lattice, oblique, from(0.2)),
    ];
    cases.into_iter().map(|(mesh, pose, mut frame)| {
        frame.style.edges = EdgeStyle::Lines;
        let scene = Scene::single(mesh, Transform4::from_rotation(pose.parse().unwrap())).unwrap().0;
        (scene, frame, ImageSpec::new(333, 250))
    })
}

fn differing(a: &[Color], b: &[Color]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}

/// A card takes no bands for so few lines.
#[test]
fn occlusion_culling_changes_no_pixel_on_the_gpu_path() {
    let gpu = request_device(true).unwrap();
    let mut paths = [Tuning::CARD, Tuning::SOFTWARE].map(|tuning| tuned(&gpu, tuning));
    for (case, (scene, frame, spec)) in dense_wireframes().enumerate() {
        let plan = Plan::picture(&scene, &frame, spec.size, false, CanvasLimits::LARGEST).unwrap();
        assert!(plan.steps[0].bands(1 << 16) > 1);
        let [usual, other] = paths.each_mut().map(|path| path.render(&scene, &frame, spec).unwrap().pixels);
        // Lines of different colours may tie for a sample.
        assert!(differing(&usual, &other) <= if plan.colored { 20 } else { 0 }, "case {case}");
    }
}

#[test]
fn occlusion_culling_changes_no_pixel_on_the_cpu_path() {
    for (scene, frame, spec) in dense_wireframes().filter(|(_, frame, _)| frame.needs_gpu().is_none()) {
        let mut plan = Plan::picture(&scene, &frame, spec.size, false, CanvasLimits::LARGEST).unwrap();
        assert!(plan.steps[0].bands(1 << 16) > 1);
        let mut cpu = CpuRenderer::new();
        let culled = cpu.render(&scene, &plan, Vec4::ZERO).unwrap();
        plan.steps[0].coverage = 0.0;
        assert_eq!(differing(&culled, &cpu.render(&scene, &plan, Vec4::ZERO).unwrap()), 0);
    }
}

#[test]
fn the_automatic_backend_gives_up_a_card_that_is_too_small_and_says_so() {
    let (device, queue) = request_device(true).unwrap();
    let on_card =
        |backend| Headless { paths: Paths::new(backend, Some(GpuHost::new(&device, &queue).unwrap())) };
    let scene = Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap().0;
    let (mut auto, frame, wide) = (on_card(Backend::Auto), Frame::default(), ImageSpec::new(20_000, 4));
    assert!(on_card(Backend::Gpu).render(&scene, &frame, wide).is_err() && auto.adapter().is_some());

    let image = auto.render(&scene, &frame, wide).unwrap();
    assert!(image == Headless::new(Backend::Cpu).unwrap().render(&scene, &frame, wide).unwrap());
    assert!(auto.adapter().is_none() && !auto.describe().contains("no hardware"));
    assert!(
        matches!(&auto.take_warnings()[..], [warning] if warning.to_string().contains("takes over from"))
    );
}

#[test]
fn one_probe_does_not_keep_the_automatic_backend_on_a_software_adapter() {
    let mut auto = Headless { paths: Paths::new(Backend::Auto, None) };
    let (scene, frame) =
        (Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap().0, Frame::default());
    auto.probe(&scene, &frame, UVec2::splat(16), Vec2::ONE).unwrap();
    assert!(auto.adapter().is_some());
    auto.render(&scene, &frame, ImageSpec::new(16, 16)).unwrap();
    assert!(auto.adapter().is_none());
}

#[test]
fn awaited_calls_give_what_blocking_ones_do() {
    let pose = Transform4::from_rotation("xw=20,yw=35".parse().unwrap());
    let scene = Scene::single(shapes::tesseract(), pose).unwrap().0;
    let (frame, spec) = (Frame { show: Show::Slice, ..Frame::default() }, ImageSpec::new(64, 48));
    let (hyperplane, kind, middle) = (frame.hyperplane(), SectionKind::Triangles, Vec2::new(32.0, 24.0));
    let mut path = pollster::block_on(Headless::new_async(Backend::Gpu)).unwrap();
    let image = path.render(&scene, &frame, spec).unwrap();
    let section = path.slice(&scene, &hyperplane, kind).unwrap().to_mesh3();
    let found = path.probe(&scene, &frame, spec.size, middle).unwrap().unwrap();
    pollster::block_on(async {
        let pending = path.start_render(&scene, &frame, spec).unwrap();
        assert_eq!(path.slice_async(&scene, &hyperplane, kind).await.unwrap().to_mesh3(), section);
        assert_eq!(pending.await.unwrap(), image);
        assert_eq!(path.render_async(&scene, &frame, spec).await.unwrap(), image);
        assert_eq!(path.project_async(&scene, &frame.camera4).await.unwrap().primitives().len(), 32);
        assert_eq!(path.probe_async(&scene, &frame, spec.size, middle).await.unwrap(), Some(found));
    });
}
