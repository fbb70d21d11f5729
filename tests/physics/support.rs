//! Shapes, poses and worlds for the tests.

use hyperslice::glam::DVec4;
use hyperslice::physics::{Body, BodyId, Shape, World};
use hyperslice::{Euler4, Mesh4, Plane, Transform4, shapes};

pub const G: f64 = 9.81;

pub fn named(name: &str) -> Mesh4 {
    shapes::parse(name).unwrap().unwrap()
}

pub fn hull(name: &str) -> Shape {
    Shape::convex_hull(&named(name)).unwrap()
}

pub fn ball(radius: f64) -> Shape {
    Shape::sphere(DVec4::ZERO, radius).unwrap()
}

/// A box with these sides.
pub fn block(sides: [f64; 4]) -> Shape {
    hull("tesseract").transformed(&Transform4 { scale: sides.into(), ..Transform4::IDENTITY }).unwrap()
}

pub fn at(place: impl Into<DVec4>) -> Transform4 {
    Transform4::from_translation(place.into())
}

pub fn turned(angles: &str, place: impl Into<DVec4>) -> Transform4 {
    Transform4 { rotation: angles.parse().unwrap(), ..at(place) }
}

/// Each coordinate is between −1 and 1.
pub fn random_point(rng: &mut fastrand::Rng) -> DVec4 {
    DVec4::from_array([(); 4].map(|()| 2.0 * rng.f64() - 1.0))
}

pub fn random_turn(rng: &mut fastrand::Rng) -> Euler4 {
    let mut turn = Euler4::IDENTITY;
    Plane::ALL.into_iter().for_each(|plane| turn[plane] = 360.0 * rng.f64());
    turn
}

pub fn corners(mesh: &Mesh4, pose: &Transform4) -> Vec<DVec4> {
    let map = pose.to_affine();
    mesh.vertices().iter().map(|&vertex| map.transform_point(vertex)).collect()
}

pub fn space() -> World {
    World::new(DVec4::ZERO, 1.0 / 60.0).unwrap()
}

/// With the Earth's gravity, and a floor at y = 0.
pub fn ground() -> World {
    let mut world = World::new(-G * DVec4::Y, 1.0 / 60.0).unwrap();
    world.add(Body::fixed(Shape::half_space(DVec4::ZERO, DVec4::Y).unwrap(), Transform4::IDENTITY)).unwrap();
    world
}

pub fn run(world: &mut World, seconds: f64) {
    (0..(60.0 * seconds).round() as u32).for_each(|_| world.step());
}

pub fn place(world: &World, id: BodyId) -> DVec4 {
    world.pose(id).unwrap().translation
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
