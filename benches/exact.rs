//! The work that is done in f64, as a Markdown table: sections, the filling of cells, and hulls.

mod support;

use std::f64::consts::TAU;

use hyperslice::Source;
use hyperslice::glam::{DVec2, DVec3, DVec4};
use hyperslice::{Hyperplane, Mesh3, Mesh4, Result, Transform4, shapes};
use support::{OBLIQUE, median, time_ms};

fn main() -> Result<()> {
    let (pose, hyperplane) =
        (Transform4::from_rotation(OBLIQUE), Hyperplane { at: 0.1, ..Hyperplane::default() });
    let fill = |mesh: hyperslice::Mesh4| Source::Shape(mesh.into()).check_filling();
    println!("| Work | ms |\n| --- | --- |");
    report("`section` of `hypersphere:60`", shapes::hypersphere(60)?, |mesh| {
        mesh.section(&pose, &hyperplane)
    })?;
    report("`crossing_points` of `lattice:40`", shapes::lattice(40)?, |mesh| {
        mesh.crossing_points(&pose, &hyperplane)
    })?;
    report("filling the omnitruncated 120-cell, 2,640 cells", shapes::wythoff("x5x3x3x")?, fill)?;
    report("filling an extruded ring of 57,800 triangles", Mesh4::extrude(&ring(170), 1.0)?, fill)?;
    report("`convex_hull` of 100,000 points on a 3-sphere", points_on_sphere(100_000)?, |mesh| {
        mesh.convex_hull()
    })
}

/// Each run has a copy of the mesh, which has derived nothing yet.
fn report<T>(name: &str, mesh: Mesh4, work: impl Fn(Mesh4) -> Result<T>) -> Result<()> {
    let mut done = Ok(());
    let ms = median((0..3).map(|_| mesh.clone()).map(|copy| time_ms(|| done = work(copy).map(drop))));
    done.map(|()| println!("| {name} | {ms:.0} |"))
}

/// A torus of twice `steps` squared triangles.
fn ring(steps: u32) -> Mesh3 {
    let circle = |step: u32| DVec2::from_angle(TAU * f64::from(step) / f64::from(steps));
    let place = |vertex: u32| -> DVec3 {
        let tube = 0.4 * circle(vertex % steps);
        ((1.0 + tube.x) * circle(vertex / steps)).extend(tube.y)
    };
    let square = |vertex: u32| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(i, j)| (vertex / steps + i) % steps * steps + (vertex + j) % steps);
        [[a, b, c], [a, c, d]]
    };
    let all = 0..steps * steps;
    Mesh3 {
        vertices: all.clone().map(place).collect(),
        faces: all.flat_map(square).collect(),
        ..Mesh3::default()
    }
}

fn points_on_sphere(count: usize) -> Result<Mesh4> {
    let mut rng = fastrand::Rng::with_seed(5);
    let in_cube = std::iter::repeat_with(|| DVec4::from_array([(); 4].map(|()| rng.f64() - 0.5)));
    let points = in_cube.filter(|point| point.length() < 0.5).map(DVec4::normalize).take(count);
    Mesh4::from_edges(points.collect(), Vec::new())
}
