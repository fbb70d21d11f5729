//! The host's geometry and ours hide each other.
//!
//! The host draws a wall through the origin, square to the camera. Our mesh is pressed flat and leans
//! through it, so its left half is in front and its right half behind.

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{
    Camera3, Color, EdgeStyle, Frame, Glass, Image, Mesh4, Raster, Show, Style, Target, shapes,
};

use crate::cameras::LENSES;
use crate::support::*;

const WALL: Color = Color::rgb(255, 0, 255);
/// Beside the crossing, a tube's own thickness decides what shows.
const MARGIN_PX: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum First {
    Wall,
    Ours,
}

fn wall_shader(depth: f64) -> String {
    format!(
        "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, {depth:?}, 1.0);
        }}
        @fragment fn fragment() -> @location(0) vec4f {{
            return vec4f(1.0, 0.0, 1.0, 1.0);
        }}"
    )
}

/// For each of the host's matrices, and for our own camera with the matrix that it gives the host.
fn check(mesh: &Mesh4, show: Show, style: Style, orders: &[First]) {
    let mut host = host();
    let lean = |v: DVec4| DVec4::new(2.0 * v.x, 1.2 * v.y + 0.2 * v.w, 0.02 * v.z - 1.6 * v.x, v.w);
    let scene = scene_of(warped(mesh, lean));
    let matrices = LENSES.map(|(perspective, reversed_z)| {
        (Camera3::Matrix(host_matrix(4.0 * DVec3::Z, perspective, reversed_z)), reversed_z)
    });
    let ours = [false, true].map(|reversed_z| (Camera3::orbit(DVec3::ZERO, 4.5, 0.0, 0.0), reversed_z));

    for (case, (camera3, reversed_z)) in matrices.into_iter().chain(ours).enumerate() {
        let samples = if reversed_z { 4 } else { 1 };
        let target = Target { samples, depth: Some(wgpu::TextureFormat::Depth32Float), reversed_z, ..PLAIN };
        let matrix = camera3.clip_from_world(f64::from(SIZE.x) / f64::from(SIZE.y), reversed_z).unwrap();
        let frame = Frame { camera3, show, style: style.clone(), ..parallel_frame(matrix) };
        let wall = host.pipeline(target, &wall_shader(matrix.project_point3(DVec3::ZERO).z), &[]);
        let alone = host.draw(&scene, &frame, target);
        for &first in orders {
            let mut encoder = host.encoder();
            let view = host.view(&mut encoder, &scene, &frame, target);
            let together = host.picture(encoder, target, |pass| {
                if first == First::Ours {
                    host.renderer.render(pass, &view).unwrap();
                }
                pass.set_pipeline(&wall);
                pass.draw(0..3, 0..1);
                if first == First::Wall {
                    host.renderer.render(pass, &view).unwrap();
                }
            });
            assert_crosses(&alone, &together, first, &format!("camera {case}, {first:?} first"));
        }
    }
}

fn assert_crosses(alone: &Image, together: &Image, first: First, what: &str) {
    let (mut shown, mut hidden) = (0, 0);
    for (place, ours) in places(alone) {
        let (actual, alpha) = (together.pixel(place.x, place.y), u32::from(ours.0[3]));
        if alpha == 0 || place.x >= SIZE.x / 2 + MARGIN_PX {
            assert_eq!(actual, WALL, "{what}: the wall should show at {place}");
            hidden += usize::from(alpha > 0);
        } else if place.x < SIZE.x / 2 - MARGIN_PX && (first == First::Wall || alpha == 255) {
            let over = |channel: usize| {
                u32::from(ours.0[channel]) + u32::from(WALL.0[channel]) * (255 - alpha) / 255
            };
            let blended = (0..4).all(|channel| over(channel).abs_diff(actual.0[channel].into()) <= 3);
            assert!(blended, "{what}: {actual:?} at {place} is not {ours:?} over the wall");
            shown += 1;
        }
    }
    assert!(shown > 50 && hidden > 50, "{what}: only {shown} pixels are shown and {hidden} hidden");
}

const EITHER: &[First] = &[First::Wall, First::Ours];

#[test]
fn tubes() {
    check(&shapes::tesseract(), Show::Wire, edge_style((EdgeStyle::Tubes, Raster::Draw)), EITHER);
}

#[test]
fn sections() {
    check(&shapes::tesseract(), Show::Slice, Style::default(), EITHER);
}

#[test]
fn drawn_lines() {
    check(&shapes::tesseract(), Show::Wire, edge_style((EdgeStyle::Lines, Raster::Draw)), EITHER);
}

#[test]
fn compute_rasterised_lines() {
    check(&shapes::tesseract(), Show::Wire, edge_style((EdgeStyle::Lines, Raster::Compute)), EITHER);
}

#[test]
fn density() {
    for raster in [Raster::Draw, Raster::Compute] {
        check(&shapes::lattice(5).unwrap(), Show::Wire, edge_style((EdgeStyle::Density, raster)), EITHER);
    }
}

#[test]
fn glass() {
    let glass = Some(Glass { opacity: 0.2, ..Glass::default() });
    check(&shapes::tesseract(), Show::Wire, Style { glass, ..Style::default() }, &[First::Wall]);
}

#[test]
fn translucent_sections() {
    check(
        &shapes::tesseract(),
        Show::Slice,
        Style { section_opacity: 0.4, ..Style::default() },
        &[First::Wall],
    );
}
