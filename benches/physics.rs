//! The goals for queries and for dynamics: `cargo bench --bench physics`.
//!
//! A warm query between 120-cells costs at most twice one between tesseracts. A pile of 1,000 tesseracts steps in
//! 16.7 ms on two cores, and ten times the bodies cost at most twelve times as much.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use hyperslice::glam::DVec4;
use hyperslice::physics::{Body, Query, Shape, World};
use hyperslice::{Euler4, Plane, Transform4, shapes};

/// A pile is five bodies high when it starts to fall, with this much room for each.
const LAYERS: usize = 5;
const SPACING: f64 = 1.6;
const TIMED_STEPS: u64 = 10;

/// Two shapes of radius 1, one turning by about half a degree between queries. It keeps a gap of 0.1 or an
/// overlap of 0.01.
fn queries(criterion: &mut Criterion) {
    for (name, gap) in [("apart", 0.1), ("overlapping", -0.01)] {
        for shape in ["tesseract", "120-cell"] {
            let mesh = shapes::parse(shape).unwrap().unwrap();
            let scale = DVec4::splat(mesh.bounds().radius.recip());
            let hull = Shape::convex_hull(&mesh).unwrap();
            let still = hull.transformed(&Transform4 { scale, ..Transform4::IDENTITY }).unwrap();
            let posed = |frame: u32| {
                let angle = 0.25 * f64::from(frame);
                let rotation = Euler4 { xw: angle, yz: 2.0 * angle, xy: 17.0, zw: 40.0, ..Euler4::IDENTITY };
                let far = Transform4 {
                    rotation,
                    translation: DVec4::new(1.5, 1.1, 0.7, 0.9),
                    ..Transform4::IDENTITY
                };
                let far = still.transformed(&far).unwrap();
                let found = Query::default().between(&still, &far);
                far.transformed(&Transform4::from_translation(found.normal * (gap - found.distance))).unwrap()
            };
            let poses: Vec<_> = (0..1440).map(posed).collect();
            let (mut query, mut poses) = (Query::default(), poses.iter().cycle());
            criterion.bench_function(&format!("warm query/{name}/{shape}"), |bencher| {
                bencher.iter(|| black_box(query.between(&still, poses.next().unwrap())));
            });
        }
    }
}

/// Tesseracts in random poses fall into a box, where none may sleep. This is one second later, when a step costs most.
fn pile(count: usize) -> World {
    let (mut world, mut rng) =
        (World::new(-9.81 * DVec4::Y, 1.0 / 60.0).unwrap(), fastrand::Rng::with_seed(1));
    world.allows_sleep = false;
    let sides = match count {
        100 => [2, 2, 5],
        1000 => [5, 5, 8],
        _ => [10, 10, 20],
    };
    let far = DVec4::new(sides[0] as f64, 0.0, sides[1] as f64, sides[2] as f64) * SPACING;
    let lower = DVec4::AXES.map(|normal| (DVec4::ZERO, normal));
    for (point, normal) in lower.into_iter().chain([DVec4::X, DVec4::Z, DVec4::W].map(|axis| (far, -axis))) {
        world.add(Body::fixed(Shape::half_space(point, normal).unwrap(), Transform4::IDENTITY)).unwrap();
    }
    let tesseract = Shape::convex_hull(&shapes::tesseract()).unwrap();
    for body in 0..count {
        let (y, column) = (body % LAYERS, body / LAYERS);
        let place = [column % sides[0], y, column / sides[0] % sides[1], column / sides[0] / sides[1]];
        let translation = DVec4::from_array(place.map(|step| (step as f64 + 0.5) * SPACING));
        let mut rotation = Euler4::IDENTITY;
        Plane::ALL.into_iter().for_each(|plane| rotation[plane] = 360.0 * rng.f64());
        let pose = Transform4 { rotation, translation, ..Transform4::IDENTITY };
        world.add(Body::dynamic(tesseract.clone(), pose)).unwrap();
    }
    (0..60).for_each(|_| world.step());
    world
}

/// An iteration is a step. Each sample starts from the same moment.
fn piles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pile");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for count in [100, 1000, 10_000] {
        let start = LazyLock::new(|| pile(count));
        group.bench_function(format!("{count}"), |bencher| {
            bencher.iter_custom(|steps| {
                let time = |_| {
                    let mut world = start.clone();
                    // A clone has yet to grow its buffers.
                    (0..2).for_each(|_| world.step());
                    let began = Instant::now();
                    (0..TIMED_STEPS).for_each(|_| world.step());
                    began.elapsed()
                };
                let runs = steps.div_ceil(TIMED_STEPS);
                (0..runs).map(time).sum::<Duration>().mul_f64(steps as f64 / (runs * TIMED_STEPS) as f64)
            });
        });
    }
}

criterion_group!(benches, queries, piles);
criterion_main!(benches);
