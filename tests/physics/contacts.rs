//! Bodies that meet: stacks, slopes, bounces and fast impacts.

use hyperslice::Transform4;
use hyperslice::glam::DVec4;
use hyperslice::physics::{Bivector, Body, Query, Shape, World};

use crate::support::*;

#[test]
fn a_stack_of_ten_tesseracts_stands_for_a_minute_awake_or_asleep() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (allows_sleep, untidiness) in [(false, 0.0), (false, 0.05), (true, 0.05)] {
        let mut world = ground();
        world.allows_sleep = allows_sleep;
        let add = |level: u32| {
            let home = (untidiness * random_point(&mut rng))
                .with_y(0.5 + f64::from(level) * (1.0 + 0.1 * untidiness));
            let [a, b, c, _] = (400.0 * untidiness * random_point(&mut rng)).to_array();
            let pose = turned(&format!("xz={a},xw={b},zw={c}"), home);
            (world.add(Body::dynamic(hull("tesseract"), pose)).unwrap(), home.with_y(0.5 + f64::from(level)))
        };
        let stack: Vec<_> = (0..10).map(add).collect();
        run(&mut world, 60.0);
        for (id, home) in stack {
            assert_near(place(&world, id).distance(home), 0.0, 0.05);
            assert_near(world.body(id).unwrap().velocity.length(), 0.0, 1e-3);
        }
        assert_eq!(world.is_at_rest(), allows_sleep);
    }
}

#[test]
fn a_tesseract_that_falls_flat_stays_where_it_lands() {
    for height in [0.6, 1.3, 3.0, 8.0] {
        let mut world = ground();
        let id = world.add(Body::dynamic(hull("tesseract"), at(height * DVec4::Y))).unwrap();
        run(&mut world, 4.0);
        assert_near(place(&world, id).distance(0.5 * DVec4::Y), 0.0, 0.005);
    }
}

/// The acceleration of a body on a slope, which descends along all three of the floor's axes.
fn slide(shape: Shape, floor: Shape, friction: f64, slope_deg: f64) -> f64 {
    let (downhill, (sin, cos)) = (DVec4::new(2.0, 0.0, -3.0, 6.0) / 7.0, slope_deg.to_radians().sin_cos());
    let mut world = World::new(G * (sin * downhill - cos * DVec4::Y), 1.0 / 60.0).unwrap();
    world.allows_sleep = false;
    world.add(Body::fixed(floor, Transform4::IDENTITY)).unwrap();
    let id =
        world.add(Body { friction: Some(friction), ..Body::dynamic(shape, at(0.5 * DVec4::Y)) }).unwrap();
    let [a, b, c] = [(); 3].map(|()| {
        run(&mut world, 0.5);
        place(&world, id) - 0.5 * DVec4::Y
    });
    assert_near(c.reject_from(downhill).length(), 0.0, 0.01);
    let acceleration = 4.0 * (c - 2.0 * b + a).dot(downhill);
    assert_near(c.dot(downhill), 1.125 * acceleration, 0.005 + 0.5 * acceleration.abs().min(0.1));
    acceleration
}

#[test]
fn a_slope_holds_or_slides_at_the_angle_of_friction_and_a_ball_rolls() {
    let slab = block([30.0, 1.0, 30.0, 30.0]).transformed(&at(-0.5 * DVec4::Y)).unwrap();
    for floor in [Shape::half_space(DVec4::ZERO, DVec4::Y).unwrap(), slab] {
        for friction in [0.2, 0.5, 0.8_f64] {
            let limit_deg = friction.atan().to_degrees();
            assert_near(slide(hull("tesseract"), floor.clone(), friction, limit_deg - 0.5), 0.0, 1e-4);
            for slope_deg in [limit_deg + 0.5, limit_deg + 10.0] {
                let (sin, cos) = slope_deg.to_radians().sin_cos();
                let acceleration = slide(hull("tesseract"), floor.clone(), friction, slope_deg);
                assert_near(acceleration / (G * (sin - friction * cos)), 1.0, 0.02);
            }
        }
        // A hypersphere's inertia is m r² / 3, so it rolls with three quarters of the acceleration.
        assert_near(slide(ball(0.5), floor, 0.8, 30.0) / (0.75 * 0.5 * G), 1.0, 0.01);
    }
}

#[test]
fn a_fast_body_passes_through_neither_the_floor_nor_a_thin_plate() {
    let mut rng = fastrand::Rng::with_seed(9);
    let plate = block([4e4, 0.01, 4e4, 4e4]).transformed(&at(-0.005 * DVec4::Y)).unwrap();
    let kinds = [ball(0.1), hull("tesseract"), hull("5-cell"), block([2.0, 0.2, 0.3, 0.2])];
    for floor in [Shape::half_space(DVec4::ZERO, DVec4::Y).unwrap(), plate] {
        for case in 0..48 {
            let (mut world, speed) =
                (World::new(-G * DVec4::Y, 1.0 / 60.0).unwrap(), [30.0, 300.0, 1e4][case % 3]);
            world.add(Body::fixed(floor.clone(), Transform4::IDENTITY)).unwrap();
            let pose = Transform4 { rotation: random_turn(&mut rng), ..at((3.0 + rng.f64()) * DVec4::Y) };
            let velocity = (0.3 * random_point(&mut rng)).with_y(-1.0) * speed;
            let id = world.add(Body { velocity, ..Body::dynamic(kinds[case % 4].clone(), pose) }).unwrap();
            for step in 0..60 {
                world.step();
                let body = world.body(id).unwrap();
                assert!(body.pose.translation.y > 0.0, "case {case}, step {step}: {:?}", body.pose);
                assert!(body.velocity.length() < 1.01 * velocity.length() + G, "case {case}, step {step}");
            }
        }
    }
}

#[test]
fn a_fast_body_that_misses_flies_on() {
    let (mut world, velocity) = (space(), 200.0 * DVec4::X);
    world.add(Body::fixed(hull("tesseract"), Transform4::IDENTITY)).unwrap();
    let id = world.add(Body { velocity, ..Body::dynamic(ball(0.5), at([-5.0, 0.9, 0.0, 0.9])) }).unwrap();
    run(&mut world, 0.2);
    assert_eq!(world.body(id).unwrap().velocity, velocity);
}

#[test]
fn a_bounce_reaches_the_square_of_the_restitution() {
    for (shape, restitution) in
        [(ball(0.5), 1.0), (ball(0.5), 0.5), (hull("tesseract"), 0.7), (ball(0.5), 0.0)]
    {
        let mut world = ground();
        let id = world.add(Body { restitution, ..Body::dynamic(shape, at(2.5 * DVec4::Y)) }).unwrap();
        run(&mut world, 0.7);
        let heights = (0..60).map(|_| {
            world.step();
            place(&world, id).y - 0.5
        });
        assert_near(heights.fold(0.0, f64::max), 2.0 * restitution * restitution, 0.02);
    }
}

#[test]
fn a_collision_keeps_momentum_and_an_elastic_one_energy() {
    let mut world = space();
    let mut add = |density, w: f64, speed: f64| {
        let body = Body::dynamic(ball(0.5), at(w * DVec4::W));
        world.add(Body { density, restitution: 1.0, velocity: speed * DVec4::W, ..body }).unwrap()
    };
    let ids = [add(1.0, -2.0, 4.0), add(3.0, 0.0, 0.0)];
    run(&mut world, 1.0);
    for (id, speed) in ids.into_iter().zip([-2.0, 2.0]) {
        assert!(world.body(id).unwrap().velocity.abs_diff_eq(speed * DVec4::W, 1e-9));
    }

    let mut world = space();
    let ids = [("xw=20,yz=50", [-2.0, 0.3, 0.1, 0.4], 2.0), ("xy=35,zw=10", [0.0; 4], 0.0)].map(
        |(turn, place, speed)| {
            world
                .add(Body {
                    velocity: speed * DVec4::X,
                    ..Body::dynamic(hull("tesseract"), turned(turn, place))
                })
                .unwrap()
        },
    );
    let totals = |world: &World| {
        ids.into_iter().fold((DVec4::ZERO, Bivector::ZERO), |(linear, angular), id| {
            let Body { pose, velocity, .. } = world.body(id).unwrap();
            (
                linear + velocity,
                angular + Bivector::wedge(pose.translation, velocity) + world.angular_momentum(id).unwrap(),
            )
        })
    };
    let before = totals(&world);
    run(&mut world, 2.0);
    let after = totals(&world);
    assert!(world.angular_momentum(ids[1]).unwrap().length() > 0.05);
    assert!(
        after.0.abs_diff_eq(before.0, 1e-12) && (after.1 - before.1).length() < 0.03,
        "{before:?} {after:?}"
    );
}

#[test]
fn a_kinematic_body_carries_and_pushes_and_does_not_yield() {
    let (mut world, velocity) = (ground(), DVec4::new(0.0, 0.2, 0.0, 0.5));
    let lift = world.add(Body::kinematic(block([4.0, 1.0, 4.0, 4.0]), at(0.5 * DVec4::Y))).unwrap();
    let load = world.add(Body::dynamic(hull("tesseract"), at(1.5 * DVec4::Y))).unwrap();
    run(&mut world, 1.0);
    assert!(world.is_at_rest());
    world.set_velocity(lift, velocity, Bivector::ZERO).unwrap();
    run(&mut world, 4.0);
    assert!(place(&world, lift).abs_diff_eq(0.5 * DVec4::Y + 4.0 * velocity, 1e-9));
    assert!(place(&world, load).abs_diff_eq(1.5 * DVec4::Y + 4.0 * velocity, 0.03));

    world.set_velocity(lift, DVec4::ZERO, Bivector([0.0, 0.0, 0.0, 0.5, 0.0, 0.0])).unwrap();
    run(&mut world, 2.0);
    assert_near(world.pose(lift).unwrap().rotation.xw, 1.0_f64.to_degrees(), 1e-6);
    assert_near(world.pose(load).unwrap().rotation.xw, 1.0_f64.to_degrees(), 3.0);
}

#[test]
fn a_pile_of_polytopes_comes_to_rest_with_no_overlap_in_any_units_and_at_any_place() {
    let kinds = ["tesseract", "5-cell", "16-cell", "duoprism:3,5"].map(hull);
    for (unit, home) in [(1.0, DVec4::ZERO), (1e-3, DVec4::ZERO), (1e3, DVec4::new(1e9, -1e8, 0.0, 1e7))] {
        let (mut world, mut rng) =
            (World::new(-G * unit * DVec4::Y, 1.0 / 60.0).unwrap(), fastrand::Rng::with_seed(10));
        let floor = Shape::half_space(home, DVec4::Y).unwrap();
        world.add(Body::fixed(floor.clone(), Transform4::IDENTITY)).unwrap();
        let add = |number: usize| {
            let translation = home + unit * (0.5 * random_point(&mut rng)).with_y(1.5 + 1.2 * number as f64);
            let pose = Transform4 { rotation: random_turn(&mut rng), scale: DVec4::splat(unit), translation };
            world.add(Body::dynamic(kinds[number % 4].clone(), pose)).unwrap()
        };
        let ids: Vec<_> = (0..16).map(add).collect();
        run(&mut world, 20.0);
        assert!(world.is_at_rest());
        let posed = ids
            .iter()
            .map(|&id| world.body(id).unwrap())
            .map(|body| body.shape.transformed(&body.pose).unwrap());
        let shapes: Vec<_> = posed.chain([floor]).collect();
        for (number, shape) in shapes.iter().enumerate() {
            let others = shapes.iter().enumerate().filter(|&(other, _)| other != number);
            let gaps = others.map(|(_, other)| Query::default().between(shape, other).distance / unit);
            assert_near(gaps.fold(f64::INFINITY, f64::min), 0.0, 0.01);
        }
    }
}
