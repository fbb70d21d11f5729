//! Bodies in flight, and a world's bookkeeping.

use hyperslice::glam::DVec4;
use hyperslice::physics::{Bivector, Body, BodyId, Shape, World};
use hyperslice::{Mesh4, Plane, Transform4};

use crate::support::*;

/// The angular momentum and the energy of a box about the origin, from its pose and its closed form.
fn momentum_and_energy(world: &World, id: BodyId, sides: [f64; 4]) -> (Bivector, f64) {
    let body = world.body(id).unwrap();
    let (axes, mass) = (body.pose.rotation.to_matrix(), sides.iter().product::<f64>());
    (0..4).fold((Bivector::ZERO, 0.0), |(momentum, energy), axis| {
        let (arm, weight) = (axes.col(axis), mass * sides[axis] * sides[axis] / 12.0);
        let velocity = body.angular_velocity.velocity_at(arm);
        (
            momentum + Bivector::wedge(arm, velocity) * weight,
            energy + 0.5 * weight * velocity.length_squared(),
        )
    })
}

#[test]
fn a_free_body_keeps_its_angular_momentum_and_its_energy_for_a_minute() {
    let cases = [([1.0, 2.0, 3.0, 5.0], 1.0), ([1.0, 2.0, 3.0, 5.0], 20.0), ([0.05, 0.06, 0.07, 3.0], 2.0)];
    for (sides, rate) in cases {
        let (mut world, angular_velocity) = (space(), Bivector([1.0, -2.0, 0.5, 1.5, 0.3, -0.7]) * rate);
        let body = Body::dynamic(block(sides), turned("xw=20,yz=35", DVec4::ZERO));
        let id = world.add(Body { angular_velocity, ..body }).unwrap();
        let ((momentum, energy), mut wobble) = (momentum_and_energy(&world, id, sides), 0.0_f64);
        for _ in 0..60 {
            run(&mut world, 1.0);
            let now = momentum_and_energy(&world, id, sides);
            assert_near((now.0 - momentum).length() / momentum.length(), 0.0, 1e-8);
            assert_near(
                (world.angular_momentum(id).unwrap() - momentum).length() / momentum.length(),
                0.0,
                1e-8,
            );
            assert_near(now.1 / energy, 1.0, 1e-5);
            wobble = wobble.max((world.body(id).unwrap().angular_velocity - angular_velocity).length());
        }
        assert!(wobble > 0.5 * rate, "the gyroscopic term changes the angular velocity");
    }
}

#[test]
fn a_body_falls_on_a_parabola_and_turns_as_its_angles_do() {
    for scale in [[2.0; 4], [-1.0, 1.0, 1.0, 1.0]].map(DVec4::from) {
        let (mut world, velocity) =
            (World::new(-G * DVec4::Y, 1.0 / 60.0).unwrap(), DVec4::new(1.0, 4.0, 0.0, 2.0));
        let body = Body::dynamic(hull("tesseract"), Transform4 { scale, ..Transform4::IDENTITY });
        let angular_velocity = Bivector([0.0, 0.5, 0.0, 1.0, 0.0, 0.0]);
        let id = world.add(Body { velocity, angular_velocity, ..body }).unwrap();
        run(&mut world, 1.0);
        for (share, seconds) in [(1.0, 1.0), (0.0, 59.0 / 60.0)] {
            let pose = world.pose_within_step(id, share).unwrap();
            let turn =
                Plane::Xw.rotation(f64::to_degrees(seconds)) * Plane::Yz.rotation(0.5 * seconds.to_degrees());
            let expected = turn * hyperslice::glam::DMat4::from_diagonal(scale);
            assert!(pose.to_affine().matrix.abs_diff_eq(expected, 1e-9), "{pose:?}");
            assert!(pose.translation.abs_diff_eq((velocity - 0.5 * G * seconds * DVec4::Y) * seconds, 1e-9));
        }
    }
}

#[test]
fn a_body_turns_about_its_centre_of_mass_and_yields_to_an_impulse() {
    let (mut world, center) = (space(), DVec4::new(5.0, 0.0, 0.0, 1.0));
    let shape = hull("tesseract").transformed(&at(center)).unwrap();
    let id = world.add(Body { density: 2.0, ..Body::dynamic(shape, Transform4::IDENTITY) }).unwrap();
    world.apply_impulse(id, DVec4::W, center + 0.5 * DVec4::X).unwrap();
    run(&mut world, 2.0);
    let body = world.body(id).unwrap();
    assert!(body.pose.to_affine().transform_point(center).abs_diff_eq(center + DVec4::W, 1e-9));
    assert_near(body.angular_velocity[Plane::Xw], 1.5, 1e-9);
}

/// Bodies of several kinds fall on each other.
fn heap() -> (World, Vec<BodyId>) {
    let (mut world, mut rng) = (ground(), fastrand::Rng::with_seed(7));
    let ends = [-0.4, 0.4].map(|x| Shape::sphere(x * DVec4::X, 0.4).unwrap());
    let kinds = [hull("tesseract"), ball(0.5), block([1.2, 0.3, 0.6, 0.8]), Shape::compound(ends).unwrap()];
    let add = |number: usize| {
        let place = random_point(&mut rng).with_y(1.0 + 0.3 * number as f64);
        let pose = Transform4 { rotation: random_turn(&mut rng), ..at(place) };
        world.add(Body::dynamic(kinds[number % 4].clone(), pose)).unwrap()
    };
    let ids = (0..160).map(add).collect();
    (world, ids)
}

#[test]
fn every_run_gives_the_same_bits_on_any_number_of_threads_and_from_a_clone() {
    let poses = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (mut world, ids) = heap();
            run(&mut world, 1.0);
            let mut world = if threads == 1 { world } else { world.clone() };
            run(&mut world, 1.0);
            assert!(world.touches().count() > 50);
            ids.into_iter().map(|id| world.pose(id).unwrap()).collect::<Vec<_>>()
        })
    });
    assert_eq!(poses[0], poses[1]);
}

#[test]
fn bodies_sleep_and_wake_when_struck_or_left_unsupported() {
    let mut world = ground();
    let [low, high] =
        [0.5, 1.5].map(|y| world.add(Body::dynamic(hull("tesseract"), at(y * DVec4::Y))).unwrap());
    run(&mut world, 2.0);
    assert!(world.is_at_rest() && world.is_asleep(high).unwrap());
    let carried = world.touches().filter(|touch| touch.bodies == [low, high]).map(|touch| touch.impulse);
    assert_near(60.0 * carried.sum::<f64>(), G, 0.01);
    let (seen, hit) = world.cast_ray(9.0 * DVec4::Y, -DVec4::Y).unwrap().unwrap();
    assert!(seen == high && (hit.distance - 7.0).abs() < 0.01);

    let pebble = world.add(Body::dynamic(ball(0.2), at(2.5 * DVec4::Y))).unwrap();
    run(&mut world, 0.4);
    assert!(!world.is_asleep(low).unwrap());
    run(&mut world, 2.0);
    assert!(world.is_at_rest());

    world.remove(low).unwrap();
    let next = world.add(Body::dynamic(ball(0.5), at([9.0; 4]))).unwrap();
    assert!(next != low && world.pose(low).is_err() && space().pose(high).is_err());
    run(&mut world, 2.0);
    assert_near(place(&world, high).y, 0.5, 0.01);
    assert_near(place(&world, pebble).y, 1.2, 0.01);

    world.set(high, Body { pose: at([5.0, 0.5, 0.0, 0.0]), ..world.body(high).unwrap() }).unwrap();
    run(&mut world, 2.0);
    assert_near(place(&world, pebble).y, 0.2, 0.01);
}

#[test]
fn a_body_on_its_edge_topples_whatever_its_size_and_gravity() {
    for (size, gravity, tilt_deg) in
        [(1.0, G, 44.9), (100.0, G, 40.0), (1.0, 0.1, 40.0), (100.0, G, 44.9_f64)]
    {
        let (mut world, (sin, cos)) = (ground(), tilt_deg.to_radians().sin_cos());
        world.set_gravity(-gravity * DVec4::Y).unwrap();
        let pose = turned(&format!("xy={tilt_deg}"), 0.5 * size * (sin + cos) * DVec4::Y);
        let id = world.add(Body::dynamic(block([size; 4]), pose)).unwrap();
        run(&mut world, 25.0 * (size / gravity).sqrt());
        assert_near(place(&world, id).y / size, 0.5, 0.005);
        assert!(world.is_at_rest(), "size {size}, gravity {gravity}, {tilt_deg}°");
    }
}

#[test]
fn a_large_body_lands_and_a_long_or_large_one_slides_on() {
    let mut world = ground();
    let id = world.add(Body::dynamic(block([1000.0; 4]), at(525.0 * DVec4::Y))).unwrap();
    run(&mut world, 30.0);
    assert_near(place(&world, id).y, 500.0, 0.1);
    assert!(world.is_at_rest());

    for sides in [[1.0, 1.0, 1.0, 1000.0], [1000.0; 4]] {
        let (mut world, body) = (ground(), Body::dynamic(block(sides), at(0.5 * sides[1] * DVec4::Y)));
        let id = world.add(Body { velocity: 2.0 * DVec4::X, friction: Some(0.0), ..body }).unwrap();
        run(&mut world, 20.0);
        assert_near(place(&world, id).x, 40.0, 0.01);
    }
}

#[test]
fn a_change_of_gravity_wakes_a_body_and_moves_it() {
    let mut world = ground();
    let id = world.add(Body::dynamic(ball(0.5), at(0.5 * DVec4::Y))).unwrap();
    run(&mut world, 1.0);
    assert!(world.is_at_rest() && world.set_gravity(DVec4::NAN).is_err());
    world.set_gravity(2.0 * DVec4::Y).unwrap();
    run(&mut world, 2.0);
    assert_near(place(&world, id).y, 4.5, 0.05);
}

#[test]
fn a_vertex_that_no_element_uses_is_no_part_of_a_body() {
    for depth in [3.0, 1e25] {
        let (mut data, mut world) = (named("tesseract").into_data(), ground());
        data.vertices.push(-depth * DVec4::Y);
        let shape = Shape::convex_hull(&Mesh4::new(data).unwrap()).unwrap();
        assert_near(shape.mass_properties().unwrap().volume, 1.0, 1e-12);
        let id = world.add(Body::dynamic(shape, at(4.0 * DVec4::Y))).unwrap();
        run(&mut world, 2.0);
        assert_near(place(&world, id).y, 0.5, 0.01);
    }
}

#[test]
fn a_body_adrift_never_sleeps() {
    let mut world = space();
    let id = world.add(Body { velocity: 1e-4 * DVec4::W, ..Body::dynamic(ball(1.0), at([0.0; 4])) }).unwrap();
    run(&mut world, 10.0);
    assert_near(place(&world, id).w, 1e-3, 1e-12);
}

#[test]
fn a_body_that_makes_no_sense_is_refused() {
    let (plain, floor) =
        (Body::dynamic(hull("tesseract"), at([0.0; 4])), Shape::half_space(DVec4::ZERO, DVec4::Y));
    let stretched = Transform4 { scale: DVec4::new(1.0, 2.0, 1.0, 1.0), ..Transform4::IDENTITY };
    let cases = [
        (Body { density: 0.0, ..plain.clone() }, "density"),
        (Body { friction: Some(-0.1), ..plain.clone() }, "friction"),
        (Body { restitution: 1.5, ..plain.clone() }, "restitution"),
        (Body { velocity: DVec4::NAN, ..plain.clone() }, "velocity"),
        (Body { angular_velocity: Bivector([f64::NAN; 6]), ..plain.clone() }, "angular velocity"),
        (Body { pose: stretched, ..plain.clone() }, "stretch its mesh"),
        (Body { shape: floor.unwrap(), ..plain }, "half-space"),
        (Body { velocity: DVec4::X, ..Body::fixed(ball(1.0), at([0.0; 4])) }, "kinematic"),
    ];
    for (body, cause) in cases {
        assert!(space().add(body).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
