//! Shadows, mirrors and glass, against closed forms.

use hyperslice::glam::{DVec2, DVec3, DVec4};
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

/// Looks straight down on the floor, from −2 to 2.
fn from_above() -> (Frame, impl Iterator<Item = DVec4>) {
    let points = pixels().map(|at| DVec4::new(2.0 * at.x, 0.0, -2.0 * at.y, 0.0));
    (slice_at(0.0, parallel(9.0 * DVec3::Y, DVec3::NEG_Z, 2.0)), points)
}

/// With no bounces, a matte surface shows the lamps' light alone.
fn direct() -> TraceSpec {
    TraceSpec { bounces: 0, ..spec(BLACK) }
}

#[test]
fn a_point_light_outside_the_slice_falls_off_with_the_cube_of_distance() {
    let (position, intensity) = (DVec4::new(0.5, 1.0, -0.25, 0.75), 1.5);
    let lights = vec![Light { lamp: Lamp::Point { position, radius: 0.0 }, color: WHITE, intensity }];
    let lighting = Lighting { lights, floor: ground(WHITE, Material::MATTE), ..Lighting::default() };
    let (frame, points) = from_above();
    for (pixel, point) in
        trace(&Scene::new(), &frame, &lighting, direct()).image.pixels.into_iter().zip(points)
    {
        let distance = point.distance(position);
        assert_light(pixel, intensity * (position.y / distance) / distance.powi(3));
    }
}

#[test]
fn bodies_outside_the_slice_cast_shadows_into_it() {
    let toward = DVec4::new(0.0, 0.8, 0.0, 0.6);
    let (ball, radius) = (DVec4::new(-1.0, 2.0, 0.3, 1.8), 0.8);
    let cube =
        Transform4 { translation: DVec4::new(0.9, 2.0, -0.5, 1.6), ..Transform4::from_rotation(OBLIQUE) };
    let spheres = vec![Sphere { center: ball, radius, color: WHITE, material: Material::MATTE }];
    let lighting = Lighting {
        lights: vec![sun(toward, 0.5)],
        spheres,
        floor: ground(WHITE, Material::MATTE),
        ..Lighting::default()
    };
    let (frame, points) = from_above();
    let traced = trace(&single(shapes::tesseract(), cube), &frame, &lighting, direct());
    assert!(traced.distances.iter().all(|distance| (distance - 9.0).abs() < 1e-4), "only the floor is seen");

    let (to_cube, mut shaded) = (cube.inverse().unwrap(), [0, 0]);
    for (pixel, point) in traced.image.pixels.into_iter().zip(points) {
        let (origin, direction) = (to_cube.transform_point(point), to_cube.matrix * toward);
        let [a, b] = [-0.5, 0.5].map(|side| (side - origin) / direction);
        // Each is positive inside its body's shadow.
        let margins = [
            radius - (ball - point).reject_from(toward).length(),
            a.max(b).min_element() - a.min(b).max_element(),
        ];
        if margins.iter().all(|margin| margin.abs() > 1e-3) {
            assert_light(
                pixel,
                if margins.iter().any(|&margin| margin > 0.0) { 0.0 } else { 0.5 * toward.y },
            );
        }
        shaded.iter_mut().zip(margins).for_each(|(count, margin)| *count += u32::from(margin > 0.0));
    }
    assert!(shaded.iter().all(|&count| count > 200), "{shaded:?}");
}

/// Looks down −Z at a tesseract of side 2, turned in ZW, and asserts that a red ball of radius 0.5 shows
/// as a disc of radius 0.4: as it does if the rays that reach it pass 0.3 from its centre.
#[track_caller]
fn assert_ball_shows(turn_deg: f64, material: Material, center: DVec4) {
    let rotation = Euler4 { zw: turn_deg, ..Euler4::IDENTITY };
    let transform = Transform4 { scale: DVec4::splat(2.0), ..Transform4::from_rotation(rotation) };
    let (mut scene, id) = Scene::single(shapes::tesseract(), transform).unwrap();
    scene.set_instance(id, Instance { color: Some(WHITE), ..scene.instance(id).unwrap() }).unwrap();
    let lighting = Lighting {
        sky: WHITE,
        spheres: vec![Sphere { center, radius: 0.5, color: RED, material: Material::MATTE }],
        materials: [(id, material)].into(),
        ..Lighting::default()
    };
    let frame = slice_at(0.0, parallel(9.0 * DVec3::Z, DVec3::Y, 0.6));
    let image = trace(&scene, &frame, &lighting, TraceSpec { exposure: 0.5, ..spec(WHITE) }).image;
    for (Color([_, green, ..]), at) in image.pixels.into_iter().zip(pixels()) {
        let from_middle = DVec2::length(0.6 * at);
        assert!(
            (from_middle - 0.4).abs() < 2e-3 || (green < 128) == (from_middle < 0.4),
            "at {at}, green is {green}"
        );
    }
}

#[test]
fn glass_bends_rays_out_of_the_slice_by_snells_law() {
    for (incidence_deg, index) in [(25.0, 1.5), (30.0, 1.2), (20.0, 2.0)] {
        let incidence = f64::to_radians(incidence_deg);
        let refraction = (incidence.sin() / index).asin();
        let shift = 2.0 * (incidence - refraction).sin() / refraction.cos();
        let glass = Material { index: index as f32, ..Material::GLASS };
        assert_ball_shows(incidence_deg, glass, DVec4::new(0.0, 0.0, -4.0, -shift - 0.3));
    }
}

#[test]
fn a_mirror_shows_a_ball_that_the_slice_misses() {
    let turn = 20f64.to_radians();
    let (sin, cos) = (2.0 * turn).sin_cos();
    let center =
        DVec4::Z / turn.cos() + 4.0 * DVec4::new(0.0, 0.0, cos, sin) + 0.3 * DVec4::new(0.0, 0.0, -sin, cos);
    assert_ball_shows(20.0, Material::MIRROR, center);
}

#[test]
fn reflection_follows_fresnel_and_is_total_past_the_critical_angle() {
    for (index, incidence_deg) in
        [(1.5, 5.0), (1.5, 56.3), (1.5, 80.0), (2.4, 40.0), (0.75, 45.0), (0.75, 50.0)]
    {
        let i = f64::to_radians(incidence_deg);
        let t = (i.sin() / index).asin();
        let (across, along) = ((i - t).sin() / (i + t).sin(), (i - t).tan() / (i + t).tan());
        let reflected = if t.is_nan() { 1.0 } else { 0.5 * (across * across + along * along) };

        let floor = ground(BLACK, Material { index: index as f32, ..Material::MATTE });
        let frame = slice_at(0.0, parallel(9.0 * DVec3::new(0.0, i.cos(), i.sin()), DVec3::Y, 0.1));
        let lighting = Lighting { floor, sky: WHITE, ..Lighting::default() };
        let image = trace(&Scene::new(), &frame, &lighting, TraceSpec { exposure: 0.7, ..spec(WHITE) }).image;
        assert_light(image.pixel(20, 40), 0.7 * reflected);
    }
}

#[test]
fn a_glass_cube_passes_no_ray_between_adjacent_sides() {
    // A ray that enters the top at 60° meets the far side past the critical angle if the index is above 1.33.
    let red_pixels = |index| {
        let (mut scene, id) = Scene::single(shapes::tesseract(), Transform4::IDENTITY).unwrap();
        scene.set_instance(id, Instance { color: Some(WHITE), ..scene.instance(id).unwrap() }).unwrap();
        let wall =
            Floor { center: -0.6 * DVec4::Z, normal: DVec4::Z, ..ground(RED, Material::MATTE).unwrap() };
        let materials = [(id, Material { index, ..Material::GLASS })].into();
        let lighting = Lighting { floor: Some(wall), sky: WHITE, materials, ..Lighting::default() };
        let target = DVec3::new(0.0, 0.5, -0.3);
        let frame = slice_at(
            0.0,
            Camera3::LookAt {
                eye: target + DVec3::new(0.0, 5.0, 75f64.sqrt()),
                target,
                up: DVec3::Y,
                fov_y_deg: 0.2,
            },
        );
        // Two bounces go in and out, and end on the wall. What the top reflects is as faint as 9%.
        let image = trace(&scene, &frame, &lighting, TraceSpec { bounces: 2, ..spec(BLACK) }).image;
        image.pixels.iter().filter(|pixel| pixel.0[0] > 128).count() as u32
    };
    assert_eq!((red_pixels(1.25), red_pixels(1.4)), (SIDE * SIDE, 0));
}

#[test]
fn white_bodies_under_an_even_sky_neither_make_nor_lose_light() {
    for material in [Material::MATTE, Material::GLOSSY, Material::MIRROR, Material::GLASS] {
        let spheres = vec![Sphere { center: DVec4::W * 0.4, radius: 1.0, color: WHITE, material }];
        let lighting = Lighting { spheres, sky: WHITE, ..Lighting::default() };
        let frame = slice_at(0.0, parallel(4.0 * DVec3::Z, DVec3::Y, 0.5));
        let image = trace(&Scene::new(), &frame, &lighting, TraceSpec { exposure: 0.5, ..spec(WHITE) }).image;
        image.pixels.into_iter().for_each(|pixel| assert_light(pixel, 0.499));
    }
}

#[test]
fn a_ball_hides_as_much_sky_as_its_4d_form_factor() {
    // A ball straight above, of angular radius a, covers sin³a of the cosine-weighted sky.
    let spheres =
        vec![Sphere { center: 2.0 * DVec4::Y, radius: 1.5, color: BLACK, material: Material::MATTE }];
    let lighting =
        Lighting { spheres, sky: WHITE, floor: ground(WHITE, Material::MATTE), ..Lighting::default() };
    let frame = slice_at(0.0, parallel(0.25 * DVec3::Y, DVec3::Z, 1e-3));
    // With one sample, each pixel is white if its random ray finds the sky, and black if not.
    let image = trace(&Scene::new(), &frame, &lighting, spec(BLACK)).image;
    let hidden = image.pixels.iter().filter(|&&pixel| pixel == BLACK).count() as f64 / f64::from(SIDE * SIDE);
    assert!((hidden - 0.75f64.powi(3)).abs() < 0.01, "{hidden}");
}

#[test]
fn a_surface_has_its_instances_colour_or_its_values_or_its_cells() {
    let face_on = |data: MeshData, color: Option<Color>| {
        let (mut scene, id) = Scene::single(Mesh4::new(data).unwrap(), Transform4::IDENTITY).unwrap();
        scene.set_instance(id, Instance { color, ..scene.instance(id).unwrap() }).unwrap();
        let lighting = Lighting { lights: vec![sun(DVec4::Z, 1.0)], ..Lighting::default() };
        trace(&scene, &slice_at(0.0, parallel(DVec3::Z, DVec3::Y, 0.5)), &lighting, direct()).image
    };
    let (plain, teal, brown) =
        (shapes::tesseract().into_data(), Color::rgb(20, 140, 150), Color::rgb(150, 90, 30));
    let colored = MeshData { cell_colors: vec![Some(teal); 8], ..plain.clone() };
    assert_eq!(face_on(colored.clone(), None).pixel(9, 30), teal);
    assert_eq!(face_on(colored, Some(brown)).pixel(9, 30), brown);

    let valued = MeshData { values: plain.vertices.iter().map(|vertex| 1e9 + vertex.x).collect(), ..plain };
    let mut gaps = valued.clone();
    gaps.values
        .iter_mut()
        .zip(&valued.vertices)
        .filter(|(_, at)| at.w > 0.0)
        .for_each(|(v, _)| *v = f64::NAN);
    assert_eq!(face_on(gaps, None).pixel(9, 30), ColorScale::linear([0.0, 1.0]).color_at(f32::NAN));
    let image = face_on(valued, None);
    for x in [3, 20, 40] {
        assert_eq!(
            image.pixel(x, 30),
            ColorScale::linear([0.0, 1.0]).color_at((x as f32 + 0.5) / SIDE as f32)
        );
    }
}

#[test]
fn a_coarse_hypersphere_is_lit_as_a_round_one_and_does_not_shadow_itself() {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(shapes::hypersphere(3).unwrap());
    scene.add_instance(Instance { color: Some(WHITE), ..Instance::new(mesh) }).unwrap();
    let toward = DVec4::new(0.8, 0.0, 0.6, 0.0);
    let lighting =
        Lighting { lights: vec![sun(toward, 0.5)], sky: BLACK, floor: None, ..Lighting::default() };
    let frame = slice_at(0.0, parallel(5.0 * DVec3::Z, DVec3::Y, 1.0));
    let traced = trace(&scene, &frame, &lighting, TraceSpec { bounces: 0, ..spec(BLACK) });
    let mut lit = 0;
    for ((at, distance), pixel) in pixels().zip(traced.distances).zip(traced.image.pixels) {
        let cosine = at.extend(5.0 - f64::from(distance)).normalize().dot(toward.truncate());
        if at.length() < 0.85 && cosine > 0.03 {
            let light = (f64::from(pixel.0[0]) / 255.0 * 0.948 + 0.052).powf(2.4);
            assert!((2.0 * light - cosine).abs() < 0.02, "{light} for {cosine} at {at}");
            lit += 1;
        }
    }
    assert!(lit > 1000);
}
