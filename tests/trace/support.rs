//! One device for all the tests, and cameras whose rays are known in f64.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use hyperslice::glam::dcamera::rh::{proj::directx, view};
use hyperslice::glam::{DVec2, DVec3, DVec4};
use hyperslice::trace::*;
use hyperslice::*;

pub const SIDE: u32 = 64;
pub const CLEAR: Color = Color([0; 4]);
pub const BLACK: Color = Color::rgb(0, 0, 0);
pub const WHITE: Color = Color([255; 4]);
pub const RED: Color = Color::rgb(255, 0, 0);
pub const OBLIQUE: Euler4 = Euler4 { xy: 10.0, yz: 17.0, xz: 5.0, xw: 20.0, yw: 35.0, zw: 28.0 };

pub static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> =
    LazyLock::new(|| request_device(true).expect("these tests need an adapter"));

/// Shared, because a software adapter takes a while to compile the shader.
pub fn headless() -> MutexGuard<'static, Headless> {
    static SHARED: LazyLock<Mutex<Headless>> =
        LazyLock::new(|| Mutex::new(Headless::with_device(&DEVICE.0, &DEVICE.1).unwrap()));
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One sample, through the middle of each pixel.
pub fn spec(background: Color) -> TraceSpec {
    TraceSpec { samples: 1, ..TraceSpec::new([SIDE; 2], background) }
}

pub fn trace(scene: &Scene, frame: &Frame, lighting: &Lighting, spec: TraceSpec) -> Traced {
    let traced = headless().trace(scene, frame, lighting, spec, drop).unwrap();
    assert_eq!(traced.cut_short, 0);
    traced
}

pub fn distances(scene: &Scene, frame: &Frame) -> Vec<f32> {
    trace(scene, frame, &Lighting::default(), spec(CLEAR)).distances
}

pub fn single(mesh: Mesh4, transform: Transform4) -> Scene {
    Scene::single(mesh, transform).unwrap().0
}

pub fn slice_at(at: f64, camera3: Camera3) -> Frame {
    Frame { at, camera3, show: Show::Slice, ..Frame::default() }
}

/// The middle of each pixel, row by row, from −1 to 1 with y upward.
pub fn pixels() -> impl Iterator<Item = DVec2> {
    let middle = |index: u32| (f64::from(index) + 0.5) / f64::from(SIDE) * 2.0 - 1.0;
    (0..SIDE * SIDE).map(move |pixel| DVec2::new(middle(pixel % SIDE), -middle(pixel / SIDE)))
}

/// The eye, and the direction through each pixel.
pub fn rays(camera: Camera3) -> impl Iterator<Item = (DVec3, DVec3)> {
    let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else { panic!("a camera with an eye") };
    let ahead = (target - eye).normalize();
    let (right, slope) = (ahead.cross(up).normalize(), (0.5 * fov_y_deg).to_radians().tan());
    pixels().map(move |at| (eye, (ahead + slope * (at.x * right + at.y * right.cross(ahead))).normalize()))
}

/// Parallel rays toward the origin, which start from a square about `from` with this half side.
pub fn parallel(from: DVec3, up: DVec3, half: f64) -> Camera3 {
    let lens = directx::orthographic(-half, half, -half, half, 0.0, 2.0 * from.length());
    Camera3::Matrix(lens * view::look_at_mat4(from, DVec3::ZERO, up))
}

pub fn sun(toward: DVec4, intensity: f64) -> Light {
    Light { lamp: Lamp::Directional { toward, radius_deg: 0.0 }, color: WHITE, intensity }
}

/// The plain, endless hyperplane y = 0.
pub fn ground(color: Color, material: Material) -> Option<Floor> {
    Some(Floor { center: DVec4::ZERO, normal: DVec4::Y, radius: None, tile: None, color, material })
}

/// Asserts that a pixel's red shows this much linear light, to within the rounding of its byte.
#[track_caller]
pub fn assert_light(pixel: Color, light: f64) {
    let encoded = if light <= 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    assert!((f64::from(pixel.0[0]) - 255.0 * encoded).abs() < 1.0, "{pixel:?} should show {light}");
}

/// Asserts that distances agree, but for two pixels that may lie on an edge, and that many are hits.
#[track_caller]
pub fn assert_distances(traced: &[f32], expected: impl IntoIterator<Item = f64>, within: f64, case: &str) {
    let expected: Vec<f64> = expected.into_iter().collect();
    let agrees = |traced: f64, expected: f64| traced == expected || (traced - expected).abs() < within;
    let wrong: Vec<_> = traced.iter().zip(&expected).filter(|&(&a, &b)| !agrees(a.into(), b)).collect();
    assert!(wrong.len() <= 2, "{case}: {} pixels differ, such as {:?}", wrong.len(), wrong[0]);
    let hits = expected.iter().filter(|distance| distance.is_finite()).count();
    assert!(hits > 200, "{case}: only {hits} pixels are hits");
}
