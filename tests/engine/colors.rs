//! Colour maps, classes and density that keeps values, on every route.

use std::collections::HashSet;

use fastrand::Rng;
use hyperslice::glam::{DVec2, DVec3, DVec4, Vec2};
use hyperslice::*;

use crate::support::*;

fn spec() -> ImageSpec {
    ImageSpec::new(160, 120)
}

/// Hands over the picture of each path and raster route, with what drew it.
fn on_every_route(scene: &Scene, frame: &Frame, mut check: impl FnMut(&Image, &mut Headless, String)) {
    for (mut path, raster) in [(cpu(), Raster::Auto), (gpu(), Raster::Compute), (gpu(), Raster::Draw)] {
        let frame = Frame { style: Style { raster, ..frame.style.clone() }, ..frame.clone() };
        let (image, name) = (path.render(scene, &frame, spec()).unwrap(), path.describe());
        check(&image, &mut path, format!("{name}, {raster}, {}", frame.style.edges));
    }
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|class| format!("class {class}")).collect()
}

fn scene_from(data: MeshData) -> Scene {
    scene_of(&Mesh4::new(data).unwrap(), Euler4::IDENTITY)
}

/// It looks straight at the plane z = w = 0, of which x from −1 to 1 is in sight.
fn face_on(edges: EdgeStyle, coloring: Coloring) -> Frame {
    let camera3 = Camera3::orbit(DVec3::ZERO, 3.2, 0.0, 0.0);
    let style = Style { edges, coloring, supersampling: Some(1), ..Style::default() };
    Frame {
        camera3,
        camera4: Camera4::default().with_projection(Projection::Parallel),
        style,
        ..Frame::default()
    }
}

fn pixel_of(frame: &Frame, point: DVec4) -> DVec2 {
    to_pixel(frame, spec(), point.truncate()).unwrap()
}

/// Whether a pixel is a colour under some share of light, to within rounding.
fn is_shade_of(pixel: Color, color: Color) -> bool {
    let [pixel, color] = [pixel, color].map(|Color([r, g, b, _])| DVec3::new(r.into(), g.into(), b.into()));
    pixel.reject_from(color).length() < 2.5
}

/// Whether a pixel is a colour laid over the background, with some opacity.
fn is_tint_of(pixel: Color, color: Color) -> bool {
    let [pixel, color, back] = [pixel, color, ImageSpec::BACKGROUND]
        .map(|Color([r, g, b, _])| DVec3::new(r.into(), g.into(), b.into()));
    (pixel - back).reject_from(color - back).length() < 3.0
        && pixel.distance(back) > 0.2 * color.distance(back)
}

#[test]
fn a_value_is_interpolated_before_it_is_placed_whatever_outliers_there_are() {
    let grey = Colormap { gradient: Gradient::Grey, reversed: false };
    // The ends of an edge, an outlier, the range, whether it is logarithmic, and where a value belongs in it.
    type Case = ([f64; 2], f64, [f64; 2], bool, fn(f64) -> f64);
    let cases: [Case; 4] = [
        ([0.0, 10.0], -1e20, [2.0, 5.0], false, |value| (value - 2.0) / 3.0),
        ([1.7e9, 1.7e9 + 9.0], -9999.0, [1.7e9, 1.7e9 + 8.0], false, |value| (value - 1.7e9) / 8.0),
        ([1e-9, 1e-6], -5.0, [1e-8, 1e-6], true, |value| (value.log10() + 8.0) / 2.0),
        ([1.0, 300.0], 1e25, [10.0, 100.0], true, |value| value.log10() - 1.0),
    ];
    for ([first, last], outlier, range, log, place) in cases {
        let mut vertices = [DVec4::new(-1.0, 0.01, 0.0, 0.0), DVec4::new(1.0, 0.01, 0.0, 0.0)].repeat(3);
        vertices.push(DVec4::Y * 0.5);
        let values = vec![first, last, first, last, first, last, outlier];
        let scene =
            scene_from(MeshData { vertices, values, edges: vec![[0, 1], [6, 6]], ..MeshData::default() });
        for edges in [EdgeStyle::Lines, EdgeStyle::Density] {
            let frame = face_on(edges, Coloring { colormap: grey, range: Some(range), log });
            let [start, end] = [-1.0, 1.0].map(|x| pixel_of(&frame, DVec4::new(x, 0.01, 0.0, 0.0)));
            on_every_route(&scene, &frame, |image, path, route| {
                // The line adds 1 to each of its pixels.
                let opacity = path.counts().unwrap().map_or(255, |counts| counts.scale.color(1.0).0[3]);
                let (opacity, back) = (f64::from(opacity) / 255.0, f64::from(ImageSpec::BACKGROUND.0[0]));
                for x in start.x as u32 + 2..end.x as u32 - 1 {
                    let value = first + (last - first) * (f64::from(x) + 0.5 - start.x) / (end.x - start.x);
                    let expected = 255.0 * (0.2 + 0.8 * place(value).clamp(0.0, 1.0));
                    let expected = back + (expected - back) * opacity;
                    let found = image.pixel(x, start.y as u32).0[0];
                    assert!((f64::from(found) - expected).abs() < 4.0, "{route}: {found} for {value} at {x}");
                }
            });
        }
    }
}

#[test]
fn no_third_class_appears_along_an_edge() {
    let mut rng = Rng::with_seed(3);
    // Few edges and a crowd of them, which takes other routes; the most classes that have colours, and more.
    for (count, classes, used) in
        [(60, 5, [0, 4]), (21_000, 5, [3, 0]), (60, 255, [254, 1]), (60, 700, [699, 2])]
    {
        let reach = if count > 1000 { 0.02 } else { 0.9 };
        let edge = |_| {
            let start = 1.3 * random_point(&mut rng);
            [start, start + reach * random_point(&mut rng)]
        };
        let vertices: Vec<_> = (0..count).flat_map(edge).collect();
        let values = (0..2 * count).map(|vertex| used[vertex as usize % 2].into()).collect();
        let edges = (0..count).map(|edge| [2 * edge, 2 * edge + 1]).collect();
        let scene =
            scene_from(MeshData { vertices, edges, values, classes: names(classes), ..MeshData::default() });
        let scale = ColorScale::of(&scene, &Style::default()).unwrap().unwrap();
        let colors = HashSet::from(used.map(|class: u32| scale.color(class.into())));
        for (show, bend) in
            [(Show::Wire, 0.0), if count > 1000 { (Show::Slice, 0.0) } else { (Show::Wire, 0.02) }]
        {
            let mut frame = Frame { show, ..face_on(EdgeStyle::Lines, Coloring::default()) };
            (frame.style.bend, frame.style.radius_px) = (bend, Some(0.5));
            on_every_route(&scene, &frame, |image, _, route| {
                let found: HashSet<_> = image.pixels.iter().copied().filter(|&pixel| is_lit(pixel)).collect();
                assert_eq!(found, colors, "{route}, {show}, {count} edges");
            });
        }
    }
}

#[test]
fn an_edge_changes_class_halfway_even_where_it_is_clipped() {
    let vertices = vec![DVec4::new(-3.0, 0.01, 0.0, 0.0), DVec4::new(2.0, 0.01, 0.0, 0.0)];
    let data = MeshData { vertices, edges: vec![[0, 1]], classes: names(3), ..MeshData::default() };
    for values in [vec![2.0, 0.0], vec![f64::NAN, 1.0]] {
        let scene = scene_from(MeshData { values: values.clone(), ..data.clone() });
        let scale = ColorScale::of(&scene, &Style::default()).unwrap().unwrap();
        for edges in [EdgeStyle::Lines, EdgeStyle::Density, EdgeStyle::Tubes] {
            let mut frame = face_on(edges, Coloring::default());
            frame.style.radius_px = Some(1.2);
            let middle = pixel_of(&frame, DVec4::new(-0.5, 0.01, 0.0, 0.0));
            on_every_route(&scene, &frame, |image, path, route| {
                for x in (1..159).filter(|&x| (f64::from(x) + 0.5 - middle.x).abs() > 1.0) {
                    let (found, own) =
                        (image.pixel(x, middle.y as u32), values[usize::from(f64::from(x) > middle.x)]);
                    let nearest = [0.0, 1.0, 2.0, f64::NAN]
                        .into_iter()
                        .min_by_key(|&class| apart(scale.color(class), found));
                    assert_eq!(scale.color(nearest.unwrap()), scale.color(own), "{route}: at {x}");
                }
                if path.adapter().is_some() {
                    let probe = path.probe(&scene, &frame, spec().size, Vec2::new(120.0, middle.y as f32));
                    assert_eq!(probe.unwrap().unwrap().value, Some(values[1]), "{route}");
                }
            });
        }
    }
}

#[test]
fn no_third_class_appears_across_a_section() {
    let mut rng = Rng::with_seed(5);
    for name in ["120-cell", "hypersphere:4"] {
        let mut data = shape(name).into_data();
        data.values = data.vertices.iter().map(|_| [0.0, 2.0, 5.0][rng.usize(..3)]).collect();
        let scene = scene_of(&Mesh4::new(MeshData { classes: names(6), ..data }).unwrap(), OBLIQUE);
        let scale = ColorScale::of(&scene, &Style::default()).unwrap().unwrap();
        let style = Style { supersampling: Some(1), edges: EdgeStyle::Lines, ..Style::default() };
        let frame = framed(&scene, Show::Slice, style, spec());
        let [on_gpu, on_cpu] = both().map(|mut path| {
            let image = path.render(&scene, &frame, spec()).unwrap();
            let count_of = |color| {
                image.pixels.iter().filter(|&&pixel| is_lit(pixel) && is_shade_of(pixel, color)).count()
            };
            let counts = [0.0, 2.0, 5.0].map(|class| count_of(scale.color(class)));
            assert!(counts.iter().all(|&count| count > 500), "{name}: {counts:?}");
            let outlines = count_of(Color::rgb(247, 247, 255));
            assert_eq!(
                counts.iter().sum::<usize>() + outlines,
                lit_count(&image),
                "{name}, {}",
                path.describe()
            );

            let cut = path.slice(&scene, &frame.hyperplane(), SectionKind::Triangles).unwrap();
            let classes: HashSet<_> =
                cut.vertices.iter().map(|vertex| (1000.0 * vertex.value).round() as u32).collect();
            assert_eq!(classes, HashSet::from([0, 400, 1000]), "{name}");
            image
        });
        assert_alike("classes", &on_gpu, &on_cpu, 0.02);
    }
}

#[test]
fn classes_agree_by_name_in_all_meshes() {
    let mut scene = Scene::new();
    let mut add = |y: f64, classes: [&str; 2]| {
        let vertices = vec![DVec4::new(-0.5, y, 0.0, 0.0), DVec4::new(0.5, y, 0.0, 0.0)];
        let (values, classes) = (vec![0.0, 1.0], classes.map(String::from).into());
        let mesh = scene
            .add_mesh(Mesh4::new(MeshData { vertices, values, classes, ..MeshData::default() }).unwrap());
        scene.add_instance(Instance::new(mesh)).map(|_| mesh).unwrap()
    };
    let [_, last] = [add(0.3, ["oak", "ash"]), add(-0.3, ["elm", "oak"])];
    assert_eq!(**scene.classes(), ["oak", "ash", "elm"]);
    let frame = face_on(EdgeStyle::Lines, Coloring::default());
    let scale = ColorScale::of(&scene, &frame.style).unwrap().unwrap();
    on_every_route(&scene, &frame, |image, _, route| {
        for (x, y, class) in [(-0.5, 0.3, 0.0), (0.5, 0.3, 1.0), (-0.5, -0.3, 2.0), (0.5, -0.3, 0.0)] {
            let at = pixel_of(&frame, DVec4::new(x, y, 0.0, 0.0)).as_uvec2();
            assert_eq!(image.pixel(at.x, at.y), scale.color(class), "{route}");
        }
    });
    scene.remove_mesh(last).unwrap();
    assert_eq!(**scene.classes(), ["oak", "ash"]);
}

/// Piles of points, each given as how many have which value. They stand in a row.
fn piles(piles: &[&[(usize, f64)]], classes: usize) -> (Scene, Vec<DVec4>) {
    let places: Vec<_> =
        (0..piles.len()).map(|pile| DVec4::new(0.3 * pile as f64 - 0.83, 0.11, 0.0, 0.0)).collect();
    let mut data = MeshData { classes: names(classes), ..MeshData::default() };
    for (&place, pile) in places.iter().zip(piles) {
        for &(count, value) in *pile {
            data.vertices.extend(std::iter::repeat_n(place, count));
            data.values.extend(std::iter::repeat_n(value, count));
        }
    }
    (scene_from(data), places)
}

#[test]
fn density_has_the_hue_of_the_mean_and_is_brighter_where_there_are_more() {
    let nan = f64::NAN;
    let (scene, places) = piles(
        &[
            &[(1, 4.0)],
            &[(3, 2.0), (3, 6.0)],
            &[(20_000, 1.0), (10_000, 10.0), (70_000, nan)],
            &[(9, -10.0), (1, 100.0)],
            &[(5, nan)],
        ],
        0,
    );
    let frame = face_on(EdgeStyle::Density, Coloring { range: Some([0.0, 8.0]), ..Coloring::default() });
    on_every_route(&scene, &frame, |image, path, route| {
        let at: Vec<_> = places.iter().map(|&place| pixel_of(&frame, place).as_uvec2()).collect();
        let pixels: Vec<_> = at.iter().map(|at| image.pixel(at.x, at.y)).collect();
        for (&pixel, mean) in pixels.iter().zip([4.0, 4.0, 4.0, 1.0, f32::NAN]) {
            assert!(is_tint_of(pixel, value_color(mean / 8.0)), "{route}: {pixel} for {mean}");
        }
        assert!(pixels[0].0[1] < pixels[1].0[1] && pixels[1].0[1] < pixels[2].0[1], "{route}: {pixels:?}");

        let counts = path.counts().unwrap().unwrap();
        let found: Vec<_> =
            at.iter().map(|at| counts.values[(at.y * counts.size.x + at.x) as usize]).collect();
        assert_eq!(found, [1.0, 6.0, 100_000.0, 10.0, 5.0], "{route}");
        assert_eq!(counts.values.iter().sum::<f32>(), 100_022.0, "{route}");
        // Nothing is left over from one picture for the next.
        assert_eq!(&path.render(&scene, &frame, spec()).unwrap(), image, "{route}");
    });
}

#[test]
fn density_mixes_classes_by_their_shares_however_many_points_a_pixel_has() {
    let (scene, places) =
        piles(&[&[(2, 3.0)], &[(3, 0.0), (1, 1.0)], &[(1_200_000, 1.0), (300_000, 2.0)]], 4);
    let frame = face_on(EdgeStyle::Auto, Coloring::default());
    let scale = ColorScale::of(&scene, &frame.style).unwrap().unwrap();
    let mix = |a: f64, b: f64, share: f64| {
        let [a, b] = [a, b].map(|class| scale.color(class).0.map(f64::from));
        Color(std::array::from_fn(|channel| (a[channel] * (1.0 - share) + b[channel] * share).round() as u8))
    };
    for mut path in both() {
        let image = path.render(&scene, &frame, spec()).unwrap();
        for (&place, color) in places.iter().zip([scale.color(3.0), mix(0.0, 1.0, 0.25), mix(1.0, 2.0, 0.2)])
        {
            let at = pixel_of(&frame, place).as_uvec2();
            assert!(is_tint_of(image.pixel(at.x, at.y), color), "{}: not {color}", path.describe());
        }
    }
}

#[test]
fn every_route_agrees_on_density_with_values() {
    let mut data = shape("lattice:9").into_data();
    data.values = data
        .vertices
        .iter()
        .map(|vertex| if vertex.y > 0.4 { f64::NAN } else { (9.0 * vertex.x).exp() })
        .collect();
    let classes =
        data.vertices.iter().map(|vertex| f64::from(u8::from(vertex.x > 0.0) + 2 * u8::from(vertex.w > 0.1)));
    let classed = MeshData { values: classes.collect(), classes: names(4), ..data.clone() };
    for (data, log, show) in
        [(&data, true, Show::Wire), (&classed, false, Show::Wire), (&data, false, Show::Slice)]
    {
        let scene = scene_of(&Mesh4::new(data.clone()).unwrap(), OBLIQUE);
        let (coloring, thickness) = (Coloring { log, ..Coloring::default() }, 0.2);
        let frame = framed(
            &scene,
            show,
            Style { edges: EdgeStyle::Density, coloring, thickness, ..Style::default() },
            spec(),
        );
        let expected = cpu().render(&scene, &frame, spec()).unwrap();
        on_every_route(&scene, &frame, |image, _, _| assert_alike("hues", &expected, image, 0.03));
    }
}

#[test]
fn the_scale_of_counts_gives_each_pixel_its_colour() {
    let mut rng = Rng::with_seed(8);
    let vertices =
        (0..30_000).map(|_| (random_point(&mut rng) * random_point(&mut rng)).with_z(0.0) * 0.7).collect();
    let scene = scene_from(MeshData { vertices, ..MeshData::default() });
    let colormap = "plasma_r".parse().unwrap();
    for (range, log) in [(None, false), (Some([0.0, 30.0]), false), (Some([2.0, 200.0]), true)] {
        let frame = face_on(EdgeStyle::Density, Coloring { colormap, range, log });
        on_every_route(&scene, &frame, |image, path, route| {
            let Counts { values, scale, .. } = path.counts().unwrap().unwrap();
            assert_eq!(
                (values.iter().sum::<f32>(), range.unwrap_or(scale.range())),
                (30_000.0, scale.range())
            );
            for (&count, &pixel) in values.iter().zip(&image.pixels) {
                let expected = if count == 0.0 { ImageSpec::BACKGROUND } else { scale.color(count.into()) };
                assert!(apart(pixel, expected) <= 4, "{route}: {pixel} for {count}");
            }
            path.render(&scene, &face_on(EdgeStyle::Lines, Coloring::default()), spec()).unwrap();
            assert_eq!(path.counts().unwrap(), None);
        });
    }
}

#[test]
fn the_first_classes_are_distinct_to_dichromats() {
    // Machado, Oliveira and Fernandes's matrices for protanopia and deuteranopia, by rows.
    let eyes = [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ];
    let scale = ColorScale::of(&piles(&[&[(1, 0.0)]], 255).0, &Style::default()).unwrap().unwrap();
    let colors: Vec<_> = (0..255).map(|class| scale.color(class.into())).collect();
    assert_eq!(colors.iter().collect::<HashSet<_>>().len(), 255);
    for eye in eyes {
        let seen = |&Color([r, g, b, _]): &Color| {
            let light = (DVec3::new(r.into(), g.into(), b.into()) / 255.0).powf(2.2);
            DVec3::from_array(eye.map(|row| light.dot(row.into()).max(0.0).powf(1.0 / 2.2)))
        };
        for (class, color) in colors[..10].iter().enumerate() {
            let nearest =
                colors[..class].iter().map(|other| seen(other).distance(seen(color))).fold(1.0, f64::min);
            assert!(nearest > 0.12, "class {class} is {nearest} from another");
        }
    }
}
