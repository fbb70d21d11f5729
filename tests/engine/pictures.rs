//! Both paths and both raster routes draw the same pictures.

use hyperslice::glam::DVec4;
use hyperslice::*;

use crate::support::*;

fn spec() -> ImageSpec {
    ImageSpec::new(360, 270)
}

fn assert_routes_agree(name: &str, paths: &mut [Headless; 2], scene: &Scene, frame: &Frame, share: f64) {
    let [gpu, cpu] = paths;
    let expected = cpu.render(scene, frame, spec()).unwrap();
    for raster in [Raster::Compute, Raster::Draw] {
        let frame = Frame { style: Style { raster, ..frame.style.clone() }, ..frame.clone() };
        assert_alike(
            &format!("{name}-{raster:?}").replace(':', ""),
            &expected,
            &gpu.render(scene, &frame, spec()).unwrap(),
            share,
        );
    }
}

#[test]
fn every_plain_style_agrees() {
    let mut paths = both();
    for (name, show, edges, thickness) in [
        ("tesseract", Show::Wire, EdgeStyle::Auto, 0.0),
        ("120-cell", Show::Wire, EdgeStyle::Lines, 0.0),
        ("hopf:40,2000", Show::Wire, EdgeStyle::Lines, 0.0),
        ("lattice:12", Show::Wire, EdgeStyle::Density, 0.0),
        ("hopf:300,300", Show::Wire, EdgeStyle::Density, 0.0),
        ("lattice:5", Show::Slice, EdgeStyle::Auto, 0.0),
        ("lattice:24", Show::Slice, EdgeStyle::Auto, 0.0),
        ("lattice:6", Show::Slice, EdgeStyle::Lines, 0.1),
        ("lattice:4", Show::Slice, EdgeStyle::Auto, 0.2),
        ("600-cell", Show::Slice, EdgeStyle::Auto, 0.0),
        ("24-cell", Show::Both, EdgeStyle::Lines, 0.0),
        ("spheritorus:5", Show::Both, EdgeStyle::Density, 0.0),
        ("clifford-torus:20", Show::Both, EdgeStyle::Auto, 0.0),
    ] {
        let scene = scene_of(&shape(name), OBLIQUE);
        let frame = framed(&scene, show, Style { edges, thickness, ..Style::default() }, spec());
        assert_routes_agree(name, &mut paths, &scene, &frame, 0.02);
    }
}

#[test]
fn they_agree_on_steady_framing_and_on_lines_that_curve() {
    let [mut gpu, mut cpu] = both();
    let steady = Style { steady_radius: Some(2.0), ..Style::default() };
    let bent = Style { bend: 0.08, ..Style::default() };
    for (case, (name, show, projection, style)) in [
        ("tesseract", Show::Wire, Projection::Perspective, steady.clone()),
        ("24-cell", Show::Slice, Projection::Perspective, steady.clone()),
        ("lattice:3", Show::Wire, Projection::Perspective, bent.clone()),
        ("lattice:3", Show::Wire, Projection::Parallel, Style { steady_radius: Some(2.0), ..bent }),
        ("tesseract", Show::Wire, Projection::Stereographic, Style::default()),
    ]
    .into_iter()
    .enumerate()
    {
        let scene = scene_of(&shape(name), OBLIQUE);
        let mut frame = framed(&scene, show, style, spec());
        frame.camera4 = frame.camera4.with_projection(projection);
        frame.fit_camera3(&scene, spec().aspect());
        let [drawn, twin] = [&mut gpu, &mut cpu].map(|path| path.render(&scene, &frame, spec()).unwrap());
        // The rims of curving tubes differ faintly in a fifth of their pixels, and cancel in the sums.
        let [plainly, _] = tolerances(&drawn, 0.02);
        assert!(lit_count(&drawn) > 100, "case {case}");
        plainly.assert_alike(&format!("curves-{case}"), &drawn, &twin);
    }
}

#[test]
fn they_agree_from_inside_where_both_cameras_clip() {
    let mut paths = both();
    for (name, show, edges) in [
        ("lattice:7", Show::Wire, EdgeStyle::Lines),
        ("tesseract", Show::Wire, EdgeStyle::Tubes),
        ("120-cell", Show::Slice, EdgeStyle::Auto),
    ] {
        let camera4 = Camera4::default().moved_to(DVec4::ZERO, 0.4).unwrap();
        let camera3 = Camera3::LookAt {
            eye: [0.1, 0.05, 0.2].into(),
            target: [0.0, 0.0, -9.0].into(),
            up: [0.0, 1.0, 0.0].into(),
            fov_y_deg: 100.0,
        };
        let frame = Frame { camera4, camera3, show, at: 0.07, style: Style { edges, ..Style::default() } };
        assert_routes_agree(
            &format!("inside-{name}"),
            &mut paths,
            &scene_of(&shape(name), OBLIQUE),
            &frame,
            0.03,
        );
    }
}

#[test]
fn they_agree_on_values_and_instance_colours() {
    let mut data = shape("24-cell").into_data();
    data.values = data.vertices.iter().map(|vertex| vertex.x).collect();
    let mut scene = scene_of(&Mesh4::new(data).unwrap(), OBLIQUE);
    let mesh = scene.add_mesh(shapes::tesseract());
    let transform = Transform4 { translation: DVec4::X, ..Transform4::from_rotation(OBLIQUE) };
    scene
        .add_instance(Instance { transform, color: Some(Color::rgb(255, 0, 0)), ..Instance::new(mesh) })
        .unwrap();

    let (mut paths, middle) = (both(), ColorScale::linear([0.0, 1.0]).color_at(0.5));
    for (show, edges) in [(Show::Wire, EdgeStyle::Lines), (Show::Both, EdgeStyle::Tubes)] {
        let frame = framed(&scene, show, Style { edges, ..Style::default() }, spec());
        assert_routes_agree("coloured", &mut paths, &scene, &frame, 0.02);
        let image = paths[1].render(&scene, &frame, spec()).unwrap();
        assert!(image.pixels.iter().filter(|pixel| pixel.0[0] > 100 && pixel.0[1] < 30).count() > 300);
        assert!(image.pixels.iter().any(|&pixel| apart(pixel, middle) < 12));
    }
    // Unlit and unblended, a line has the colour map's own colours.
    let sharp = Style { edges: EdgeStyle::Lines, supersampling: Some(1), ..Style::default() };
    for path in &mut paths {
        let image = path.render(&scene, &framed(&scene, Show::Wire, sharp.clone(), spec()), spec()).unwrap();
        assert!(image.pixels.iter().any(|&pixel| apart(pixel, middle) <= 1));
    }
}

#[test]
fn framing_gives_the_same_picture_at_any_size_and_place() {
    let (mesh, mut paths) = (shape("24-cell"), both());
    for (path, show) in paths.iter_mut().zip([Show::Both, Show::Wire]) {
        let mut picture = |size: f64, place: DVec4| {
            let transform = Transform4 { rotation: OBLIQUE, scale: DVec4::splat(size), translation: place };
            let scene = Scene::single(mesh.clone(), transform).unwrap().0;
            let mut frame = Frame { show, at: place.w + 0.1 * size, ..Frame::default() };
            frame.fit_camera4(&scene).unwrap();
            frame.fit_camera3(&scene, spec().aspect());
            path.render(&scene, &frame, spec()).unwrap()
        };
        let usual = picture(1.0, DVec4::ZERO);
        let rows: Vec<u32> = (0..270).filter(|&y| (0..360).any(|x| is_lit(usual.pixel(x, y)))).collect();
        assert!(
            rows[0] > 0 && rows[rows.len() - 1] < 269 && rows.len() > 240,
            "it does not fill the picture"
        );
        for (size, place) in
            [(1e-20, DVec4::ZERO), (1e20, DVec4::ZERO), (1.0, DVec4::new(5e6, -3e7, 1e4, 1.8e9))]
        {
            assert_alike("anywhere", &usual, &picture(size, place), 0.005);
        }
    }
}

#[test]
fn edges_give_way_to_density_as_they_crowd() {
    let mut path = cpu();
    for (name, expected) in [
        ("120-cell", EdgeStyle::Tubes),
        ("hopf:20,20000", EdgeStyle::Lines),
        ("lattice:16", EdgeStyle::Density),
    ] {
        let scene = scene_of(&shape(name), OBLIQUE);
        let [chosen, forced] = [EdgeStyle::Auto, expected].map(|edges| {
            path.render(
                &scene,
                &framed(&scene, Show::Wire, Style { edges, ..Style::default() }, spec()),
                spec(),
            )
            .unwrap()
        });
        assert!(chosen == forced, "{name} is not drawn as {expected:?}");
    }
}

#[test]
fn of_two_cells_that_coincide_one_shows_whole() {
    let turn = |xw| Transform4::from_rotation(Euler4 { xw, ..Euler4::IDENTITY });
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(shapes::tesseract());
    // Mirror images in w have the same section at w = 0, cut into other triangles.
    for (xw, color) in [(30.0, Color::rgb(255, 0, 0)), (-30.0, Color::rgb(0, 255, 0))] {
        scene
            .add_instance(Instance { transform: turn(xw), color: Some(color), ..Instance::new(mesh) })
            .unwrap();
    }
    let frame = Frame { at: 0.0, ..framed(&scene, Show::Slice, Style::default(), spec()) };
    let mut paths = both();
    assert_routes_agree("coincident", &mut paths, &scene, &frame, 0.005);
    let image = paths[0].render(&scene, &frame, spec()).unwrap();
    let [red, green] = [0, 1]
        .map(|own| image.pixels.iter().filter(|pixel| pixel.0[own] > 80 && pixel.0[1 - own] < 30).count());
    assert!(red.min(green) * 200 < red.max(green), "{red} red and {green} green");
}

#[test]
fn edges_stand_out_from_a_white_background() {
    let scene = scene_of(&shape("24-cell"), OBLIQUE);
    let frame = framed(&scene, Show::Wire, Style { edges: EdgeStyle::Lines, ..Style::default() }, spec());
    for mut path in both() {
        let image = path.render(&scene, &frame, ImageSpec { background: Color([255; 4]), ..spec() }).unwrap();
        let drawn: Vec<_> = image.pixels.iter().filter(|&&pixel| pixel != Color([255; 4])).collect();
        assert!(drawn.len() > 1000 && drawn.iter().all(|pixel| pixel.0[1] < 170));
    }
}

#[test]
fn a_transparent_background_leaves_straight_alpha() {
    let scene = scene_of(&shape("24-cell"), OBLIQUE);
    let frame = framed(&scene, Show::Both, Style::default(), spec());
    for mut path in both() {
        let mut clear =
            path.render(&scene, &frame, ImageSpec { background: Color([0; 4]), ..spec() }).unwrap();
        assert!(clear.pixel(0, 0).0[3] == 0 && clear.pixel(180, 135).0[3] == 255);
        for Color(pixel) in &mut clear.pixels {
            let alpha = f32::from(pixel[3]) / 255.0;
            let [r, g, b] = [0, 1, 2].map(|k| {
                (f32::from(pixel[k]) * alpha + f32::from(ImageSpec::BACKGROUND.0[k]) * (1.0 - alpha)).round()
                    as u8
            });
            *pixel = [r, g, b, 255];
        }
        assert_alike("transparent", &clear, &path.render(&scene, &frame, spec()).unwrap(), 0.0);
    }
}
