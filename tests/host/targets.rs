//! Whatever the host draws into, the picture is the same.

use hyperslice::glam::UVec2;
use hyperslice::{Camera3, Color, EdgeStyle, Frame, Image, Raster, Show, Style, Target, View};
use wgpu::TextureFormat::*;

use crate::support::*;

fn place_viewport(pass: &mut wgpu::RenderPass, corner: UVec2, view: &View) {
    let ([x, y], [width, height]) = (corner.as_vec2().to_array(), view.target.size.as_vec2().to_array());
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
}

fn crop(image: &Image, corner: UVec2, size: UVec2) -> Image {
    let inside = |(place, _): &(UVec2, Color)| place.cmpge(corner).all() && place.cmplt(corner + size).all();
    Image { size, pixels: places(image).filter(inside).map(|(_, color)| color).collect() }
}

#[test]
fn formats_samples_and_depths_agree_away_from_silhouettes() {
    let (mut host, scene) = (host(), oblique_tesseract());
    let frame = Frame { show: Show::Both, ..Frame::default() };
    let expected = host.draw(&scene, &frame, PLAIN);
    let covered = |color: &Color| color.0[3] == 255;
    assert!(expected.pixels.iter().filter(|color| covered(color)).count() > 1000);

    let colors = [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb, Rgba16Float]
        .into_iter()
        .flat_map(|format| [(format, 1), (format, 4)])
        .chain([(Rgba32Float, 1)]);
    for (format, samples) in colors {
        for (depth, reversed_z) in
            [(None, false), (Some(Depth24PlusStencil8), false), (Some(Depth32Float), true)]
        {
            let target = Target { size: SIZE, format, samples, depth, reversed_z };
            let actual = host.draw(&scene, &frame, target);
            // Where a pixel is partly covered, its colour depends on the space that the format blends in.
            let wrong = actual.pixels.iter().zip(&expected.pixels).filter(|(actual, expected)| {
                let first_channel = if covered(expected) { 0 } else { 3 };
                (first_channel..4).any(|channel| actual.0[channel].abs_diff(expected.0[channel]) > 2)
            });
            assert_eq!(wrong.count(), 0, "{target:?}");
        }
    }
}

#[test]
fn a_viewport_inside_a_larger_target_gets_the_same_picture_and_nothing_spills() {
    let (mut host, scene) = (host(), oblique_tesseract());
    // So close that the tesseract runs over every side of the viewport.
    let camera3 = Camera3::orbit(Default::default(), 1.8, 24.0, 18.0);
    for route in EDGE_ROUTES {
        let frame = Frame { camera3, style: edge_style(route), ..Frame::default() };
        let mut encoder = host.encoder();
        let (view, corner) = (host.view(&mut encoder, &scene, &frame, PLAIN), UVec2::new(37, 21));
        let whole = host.picture(encoder, Target { size: UVec2::new(211, 150), ..PLAIN }, |pass| {
            place_viewport(pass, corner, &view);
            host.renderer.render(pass, &view).unwrap();
        });
        let inside = crop(&whole, corner, SIZE);
        assert_same(&inside, &host.draw(&scene, &frame, PLAIN), route);
        assert_eq!(marks(&whole).count(), marks(&inside).count(), "{route:?}");
    }
}

#[test]
fn views_in_one_submission_share_no_camera_hyperplane_or_style() {
    let (mut host, scene) = (host(), oblique_tesseract());
    let from = |yaw_deg| Camera3::orbit(Default::default(), 4.0, yaw_deg, 10.0);
    let rastered = edge_style((EdgeStyle::Lines, Raster::Compute));
    let density = Style { edges: EdgeStyle::Density, ..rastered.clone() };
    let frames = [
        Frame { camera3: from(0.0), ..Frame::default() },
        Frame { camera3: from(50.0), ..Frame::default() },
        Frame { show: Show::Slice, at: 0.4, ..Frame::default() },
        Frame { show: Show::Slice, at: -0.2, ..Frame::default() },
        Frame { camera3: from(100.0), style: rastered.clone(), ..Frame::default() },
        Frame { camera3: from(150.0), style: rastered, ..Frame::default() },
        Frame { camera3: from(200.0), style: density, ..Frame::default() },
    ];
    let corner = |index: usize| UVec2::new(index as u32 * SIZE.x, 0);

    let mut encoder = host.encoder();
    let views = frames.each_ref().map(|frame| host.view(&mut encoder, &scene, frame, PLAIN));
    let strip = host.picture(encoder, Target { size: corner(views.len()).with_y(SIZE.y), ..PLAIN }, |pass| {
        for (index, view) in views.iter().enumerate() {
            place_viewport(pass, corner(index), view);
            host.renderer.render(pass, view).unwrap();
        }
    });
    for (index, frame) in frames.iter().enumerate() {
        assert_same(&crop(&strip, corner(index), SIZE), &host.draw(&scene, frame, PLAIN), index);
    }
}

#[test]
fn a_view_keeps_nothing_of_its_last_frame() {
    let (mut host, scene) = (host(), oblique_tesseract());
    let mut view = host.renderer.create_view(PLAIN);
    let larger =
        Target { size: UVec2::new(150, 101), format: Rgba16Float, depth: Some(Depth32Float), ..PLAIN };
    for route in EDGE_ROUTES {
        for (yaw_deg, target) in [(0.0, PLAIN), (40.0, PLAIN), (80.0, larger)] {
            let camera3 = Camera3::orbit(Default::default(), 4.0, yaw_deg, 10.0);
            let frame = Frame { camera3, style: edge_style(route), ..Frame::default() };
            let mut encoder = host.encoder();
            view.target = target;
            host.renderer.prepare(&mut encoder, &scene, &frame, &mut view).unwrap();
            let reused = host.picture(encoder, target, |pass| host.renderer.render(pass, &view).unwrap());
            assert_same(&reused, &host.draw(&scene, &frame, target), (route, yaw_deg));
        }
    }
}
