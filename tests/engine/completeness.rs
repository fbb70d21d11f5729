//! No edge is ever lost.

use fastrand::Rng;
use hyperslice::glam::{DMat4, DVec4};
use hyperslice::*;

use crate::sections::{check_crossings, volume_and_area};
use crate::support::*;

#[test]
fn meshes_span_pages_parts_and_folded_dispatches() {
    let mut path = cramped_gpu();
    let mut rng = Rng::with_seed(6);
    let vertices = (0..100_000).map(|_| random_point(&mut rng)).collect();
    let mesh =
        Mesh4::from_edges(vertices, (0..300_000).map(|_| [rng.u32(..100_000), rng.u32(..100_000)]).collect())
            .unwrap();
    assert!(
        check_crossings(&mut path, &mesh, Transform4::from_rotation(OBLIQUE), Hyperplane::default())
            > 140_000
    );
    assert_eq!(
        path.project(&scene_of(&mesh, OBLIQUE), &Camera4::default()).unwrap().primitives().len(),
        300_000
    );

    let ball = path
        .slice(&scene_of(&shape("hypersphere:24"), OBLIQUE), &Hyperplane::default(), SectionKind::Triangles)
        .unwrap();
    assert!((volume_and_area(&ball).0 / (4.0 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 5e-3);
}

#[test]
fn low_limits_change_no_picture() {
    let (mut roomy, mut cramped) = (gpu(), cramped_gpu());
    let spec = ImageSpec::new(400, 300);
    for (name, show, edges, raster) in [
        ("hopf:60,3000", Show::Wire, EdgeStyle::Lines, Raster::Compute),
        ("hopf:60,3000", Show::Wire, EdgeStyle::Lines, Raster::Draw),
        ("lattice:14", Show::Wire, EdgeStyle::Density, Raster::Draw),
        ("hypersphere:20", Show::Slice, EdgeStyle::Auto, Raster::Auto),
    ] {
        let scene = scene_of(&shape(name), OBLIQUE);
        let frame =
            framed(&scene, show, Style { edges, raster, supersampling: Some(1), ..Style::default() }, spec);
        assert_alike(
            "cramped",
            &roomy.render(&scene, &frame, spec).unwrap(),
            &cramped.render(&scene, &frame, spec).unwrap(),
            1e-4,
        );
    }
}

/// These crowds make more records than the cramped device can list.
#[test]
fn primitives_that_outgrow_their_lists_are_all_drawn() {
    let (mut roomy, mut cramped) = (gpu(), cramped_gpu());
    let (spec, mut rng) = (ImageSpec::new(300, 200), Rng::with_seed(8));
    let mut crowd = |name: &str, count| {
        let (mut scene, data) = (Scene::new(), shape(name).into_data());
        let values = data.vertices.iter().map(|vertex| vertex.y).collect();
        let mesh = scene.add_mesh(Mesh4::new(MeshData { values, ..data }).unwrap());
        for _ in 0..count {
            let translation = DVec4::new(12.0, 8.0, 3.0, 0.3) * random_point(&mut rng);
            let transform = Transform4 { translation, ..Transform4::from_rotation(random_turn(&mut rng)) };
            scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
        }
        scene
    };
    let (many, few) = (crowd("120-cell", 150), crowd("600-cell", 40));
    let plain = Style { supersampling: Some(1), ..Style::default() };
    let bent = Style { bend: 0.02, ..plain.clone() };
    let trail = Some(Trail { laps: 0.3, tail: 700.0 });
    for (case, (scene, show, style)) in [
        (&many, Show::Slice, plain.clone()),
        (&many, Show::Slice, Style { edges: EdgeStyle::Lines, section_opacity: 0.5, ..bent.clone() }),
        (&many, Show::Wire, Style { edges: EdgeStyle::Tubes, ..bent.clone() }),
        (&few, Show::Wire, Style { glass: Some(Glass { opacity: 0.05, faces: Vec::new() }), trail, ..bent }),
    ]
    .into_iter()
    .enumerate()
    {
        let frame = framed(scene, show, style, spec);
        let [whole, overflowed] =
            [&mut roomy, &mut cramped].map(|path| path.render(scene, &frame, spec).unwrap());
        assert_alike(&format!("overflow-{case}"), &whole, &overflowed, 2e-3);
    }
}

/// One page holds all the instances, and they have 300,000 hits where the cramped device lists 262,144.
#[test]
fn hits_that_outgrow_their_list_are_all_cut() {
    let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(9));
    let mut end = |end: u32| random_point(&mut rng).with_w(f64::from(end % 2) - 0.5);
    let edges = (0..3000).map(|edge| [2 * edge, 2 * edge + 1]).collect();
    let mesh = scene.add_mesh(Mesh4::from_edges((0..6000).map(&mut end).collect(), edges).unwrap());
    for x in 0..100 {
        let transform =
            Transform4::from_translation(DVec4::new(f64::from(x % 10), f64::from(x / 10), 0.0, 0.0));
        scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
    }
    let (mut cramped, spec) = (cramped_gpu(), ImageSpec::new(400, 400));
    let points = cramped.slice(&scene, &Hyperplane::default(), SectionKind::Points).unwrap().vertices;
    let distinct: std::collections::HashSet<_> =
        points.iter().map(|point| (point.instance, point.source)).collect();
    assert_eq!((points.len(), distinct.len()), (300_000, 300_000));

    let frame = framed(&scene, Show::Slice, Style { edges: EdgeStyle::Density, ..Style::default() }, spec);
    let [listed, unlisted] =
        [&mut gpu(), &mut cramped].map(|path| path.render(&scene, &frame, spec).unwrap());
    assert_alike("unlisted", &listed, &unlisted, 1e-4);
}

/// The vertices are 320 MB, and so is the output.
#[test]
fn ten_million_edges_all_cross_in_the_first_frame() {
    const COUNT: u32 = 10_000_000;
    let column = |edge: u32| {
        DVec4::new(f64::from(edge % 250), f64::from(edge / 250 % 200), f64::from(edge / 50_000), 0.0)
    };
    let vertices = (0..2 * COUNT).map(|end| column(end / 2).with_w(f64::from(end % 2) - 0.5)).collect();
    let mesh =
        Mesh4::from_edges(vertices, (0..COUNT).map(|edge| [2 * edge, 2 * edge + 1]).collect()).unwrap();
    let scene = Scene::single(mesh, Transform4::IDENTITY).unwrap().0;
    for mut path in both() {
        let found = path.slice(&scene, &Hyperplane::default(), SectionKind::Points).unwrap();
        let mut seen = vec![false; COUNT as usize];
        for point in &found.vertices {
            assert!(found.position(point).distance(column(point.source).truncate()) < 1e-3);
            seen[point.source as usize] = true;
        }
        assert!(found.vertices.len() == seen.len() && seen.iter().all(|&seen| seen));
    }
}

/// Looks along -z at the square from 0 to 1.
fn flat_frame(edges: EdgeStyle, raster: Raster) -> Frame {
    let matrix =
        DMat4::from_translation([-1.0, -1.0, 0.5].into()) * DMat4::from_scale([2.0, 2.0, -0.1].into());
    let camera4 = Camera4::default().with_projection(Projection::Parallel);
    Frame {
        camera4,
        camera3: Camera3::Matrix(matrix),
        style: Style { edges, raster, ..Style::default() },
        ..Frame::default()
    }
}

const THIN: [(EdgeStyle, Raster); 4] = [
    (EdgeStyle::Lines, Raster::Compute),
    (EdgeStyle::Lines, Raster::Draw),
    (EdgeStyle::Density, Raster::Compute),
    (EdgeStyle::Density, Raster::Draw),
];

#[test]
fn edges_shorter_than_a_pixel_still_show() {
    let mut rng = Rng::with_seed(7);
    let mut vertices = Vec::new();
    for spot in 0..400 {
        let middle = (DVec4::new(f64::from(spot % 20), f64::from(spot / 20), 0.0, 0.0)
            + 0.5
            + 0.1 * random_point(&mut rng))
            / 20.0;
        vertices.extend([middle, middle + random_point(&mut rng) * [0.0, 1e-6, 1e-3][spot as usize % 3]]);
    }
    let scene = scene_of(
        &Mesh4::from_edges(vertices, (0..400).map(|edge| [2 * edge, 2 * edge + 1]).collect()).unwrap(),
        Euler4::IDENTITY,
    );
    for mut path in both() {
        for (edges, raster) in THIN {
            let image = path.render(&scene, &flat_frame(edges, raster), ImageSpec::new(200, 200)).unwrap();
            assert_eq!(lit_count(&image), 400, "{edges:?} by {raster:?} on the {}", path.describe());
        }
    }
}

/// Mesa's software adapter ends long loops without a word.
#[test]
fn edges_across_the_widest_picture_are_whole() {
    let vertices = (0..256)
        .map(|end| {
            DVec4::new(f64::from(end % 2) * 300.0 - 150.0, (f64::from(end / 2) + 0.5) / 128.0, 0.0, 0.0)
        })
        .collect();
    let scene = scene_of(
        &Mesh4::from_edges(vertices, (0..128).map(|edge| [2 * edge, 2 * edge + 1]).collect()).unwrap(),
        Euler4::IDENTITY,
    );
    for mut path in both() {
        for ((edges, raster), width) in THIN.into_iter().flat_map(|thin| [(thin, 3750), (thin, 8192)]) {
            let image = path.render(&scene, &flat_frame(edges, raster), ImageSpec::new(width, 128)).unwrap();
            assert_eq!(
                lit_count(&image),
                128 * width as usize,
                "{edges:?} by {raster:?} on the {}",
                path.describe()
            );
        }
    }
}
