//! What density costs on the CPU path when it keeps values, against plain density. The goal is at most twice.

use std::sync::Arc;

use hyperslice::glam::DVec4;
use hyperslice::{Backend, EdgeStyle, Headless, Mesh4, MeshData, Result, Show};

use crate::support::{self, Subject, median, time_ms};

const FRAMES: usize = 15;

pub fn report() -> Result<()> {
    println!("\ndensity on the CPU path        plain    quantity   logarithm     classes");
    for name in ["lattice:40", "hopf:2000,5000", "10000000 points", "1000000 points"] {
        let plain = match name.strip_suffix(" points") {
            Some(count) => cloud(count.parse().expect("a number of points")),
            None => Arc::unwrap_or_clone(support::mesh(name)).into_data(),
        };
        let with = |value: fn(&DVec4) -> f64, classes: usize| MeshData {
            values: plain.vertices.iter().map(value).collect(),
            classes: (0..classes).map(|class| class.to_string()).collect(),
            ..plain.clone()
        };
        let quantity = with(|vertex| (3.0 * vertex.x).exp(), 0);
        let classes = with(|vertex| (9.0 * vertex.x).rem_euclid(6.0).floor(), 7);
        let mut drawers = [
            drawer(plain, false)?,
            drawer(quantity.clone(), false)?,
            drawer(quantity, true)?,
            drawer(classes, false)?,
        ];
        // They take turns, so that whatever else the machine does slows them alike.
        let rounds: Vec<_> = (0..FRAMES).map(|_| drawers.each_mut().map(|frame_ms| frame_ms())).collect();
        let ratio = |kind: usize| format!("{:>11.2}×", median(rounds.iter().map(|ms| ms[kind] / ms[0])));
        println!(
            "  {name:<24}{:>7.1} ms{}",
            median(rounds.iter().map(|ms| ms[0])),
            [1, 2, 3].map(ratio).concat()
        );
    }
    Ok(())
}

/// Nearly Gaussian.
fn cloud(count: usize) -> MeshData {
    let mut rng = fastrand::Rng::with_seed(4);
    let point = |_| DVec4::from_array([(); 4].map(|()| rng.f64() + rng.f64() + rng.f64() - 1.5));
    MeshData { vertices: (0..count).map(point).collect(), ..MeshData::default() }
}

/// What this returns draws the next frame, and gives its milliseconds.
fn drawer(data: MeshData, log: bool) -> Result<impl FnMut() -> f64> {
    let (mut subject, mut path) =
        (Subject::new(Mesh4::new(data)?.into(), Show::Wire), Headless::new(Backend::Cpu)?);
    (subject.frame.style.edges, subject.frame.style.coloring.log) = (EdgeStyle::Density, log);
    path.upload(&subject.scene, &subject.frame)?;
    Ok(move || {
        subject.nudge();
        time_ms(|| path.run_frame(&subject.scene, &subject.frame, subject.spec).expect("the frame draws"))
    })
}
