use std::sync::OnceLock;

use fastrand::Rng;
use hyperslice::glam::{DVec2, DVec3, DVec4};
use hyperslice::*;

use crate::alike::Tolerance;

pub const OBLIQUE: Euler4 = Euler4 { xy: 10.0, yz: 17.0, xz: 5.0, xw: 20.0, yw: 35.0, zw: 28.0 };

fn open(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    let adapter = adapter.expect("the GPU tests need an adapter; scripts/test installs a software one");
    pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap()
}

/// With wgpu's default limits and no optional feature.
pub fn device() -> &'static (wgpu::Device, wgpu::Queue) {
    static DEVICE: OnceLock<(wgpu::Device, wgpu::Queue)> = OnceLock::new();
    DEVICE.get_or_init(|| open(wgpu::Limits::default()))
}

pub fn gpu() -> Headless {
    Headless::with_device(&device().0, &device().1).unwrap()
}

/// With limits so low that a modest mesh spans many pages, parts and rows of workgroups.
pub fn cramped_gpu() -> Headless {
    let (device, queue) = open(wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 20,
        max_buffer_size: 8 << 20,
        max_compute_workgroups_per_dimension: 256,
        ..Default::default()
    });
    Headless::with_device(&device, &queue).unwrap()
}

pub fn cpu() -> Headless {
    Headless::new(Backend::Cpu).unwrap()
}

pub fn both() -> [Headless; 2] {
    [gpu(), cpu()]
}

pub fn shape(name: &str) -> Mesh4 {
    shapes::parse(name).unwrap().unwrap()
}

pub fn scene_of(mesh: &Mesh4, rotation: Euler4) -> Scene {
    Scene::single(mesh.clone(), Transform4::from_rotation(rotation)).unwrap().0
}

pub fn framed(scene: &Scene, show: Show, style: Style, spec: ImageSpec) -> Frame {
    let mut frame = Frame { show, style, at: 0.07, ..Frame::default() };
    frame.fit_camera4(scene).unwrap();
    frame.fit_camera3(scene, spec.aspect());
    frame
}

/// Within ±1.
pub fn random_point(rng: &mut Rng) -> DVec4 {
    DVec4::from_array([(); 4].map(|()| 2.0 * rng.f64() - 1.0))
}

pub fn random_turn(rng: &mut Rng) -> Euler4 {
    let mut turn = Euler4::IDENTITY;
    Plane::ALL.into_iter().for_each(|plane| turn[plane] = 1440.0 * rng.f64() - 720.0);
    turn
}

/// Random walks with short steps, and a few edges between any two vertices.
pub fn random_graph(rng: &mut Rng, count: u32) -> (Vec<DVec4>, Vec<[u32; 2]>) {
    let mut here = DVec4::ZERO;
    let mut step = |_| {
        here = if rng.u8(..50) == 0 { random_point(rng) } else { here + 0.05 * random_point(rng) };
        here
    };
    let vertices = (0..count).map(&mut step).collect();
    let mut edges: Vec<_> = (1..count).map(|vertex| [vertex - 1, vertex]).collect();
    edges.extend((0..count / 10).map(|_| [rng.u32(..count), rng.u32(..count)]));
    rng.shuffle(&mut edges);
    (vertices, edges)
}

/// Where a 3D point lands in a picture, if it is in front of the camera.
pub fn to_pixel(frame: &Frame, spec: ImageSpec, point: DVec3) -> Option<DVec2> {
    let clip = frame.camera3.clip_from_world(spec.aspect(), true).unwrap() * point.extend(1.0);
    (clip.z <= clip.w).then(|| (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * spec.size.as_dvec2())
}

fn around(image: &Image, x: u32, y: u32) -> impl Iterator<Item = Color> {
    let range = |middle: u32, size: u32| middle.saturating_sub(1)..(middle + 2).min(size);
    range(y, image.size.y).flat_map(move |y| range(x, image.size.x).map(move |x| image.pixel(x, y)))
}

pub fn is_lit(color: Color) -> bool {
    color != ImageSpec::BACKGROUND
}

pub fn lit_near(image: &Image, point: DVec2) -> bool {
    around(image, point.x as u32, point.y as u32).any(is_lit)
}

pub fn lit_count(image: &Image) -> usize {
    image.pixels.iter().filter(|&&pixel| is_lit(pixel)).count()
}

pub fn apart(a: Color, b: Color) -> u8 {
    (0..4).map(|channel| a.0[channel].abs_diff(b.0[channel])).max().unwrap()
}

/// A share of a picture's drawn pixels may differ plainly. Five times as many may differ faintly, as they do where
/// two rasterisers disagree on one sample of many.
pub fn tolerances(image: &Image, share_of_lit: f64) -> [Tolerance; 2] {
    let pixels = share_of_lit * lit_count(image) as f64;
    [Tolerance { levels: 24, pixels: pixels as usize }, Tolerance::pixels((5.0 * pixels) as usize)]
}

#[track_caller]
pub fn assert_alike(name: &str, a: &Image, b: &Image, share_of_lit: f64) {
    assert!(lit_count(a) > 100, "{name}: only {} pixels are drawn", lit_count(a));
    for tolerance in tolerances(a, share_of_lit) {
        tolerance.assert_alike(name, a, b);
    }
}
