//! What density costs on the CPU path when it keeps values, against plain density. The goal is at most twice.

use std::sync::Arc;

use hyperslice::glam::DVec4;
use hyperslice::{Backend, EdgeStyle, Headless, Mesh4, MeshData, Result, Show};

use crate::support::{self, Subject};

const FRAMES: usize = 9;

pub fn report() -> Result<()> {
    println!("\ndensity on the CPU path (ms)   plain        quantity       logarithm         classes");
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
        let [plain_ms] = frame_ms(plain.clone(), [false])?;
        let [linear_ms, log_ms] = frame_ms(with(|vertex| (3.0 * vertex.x).exp(), 0), [false, true])?;
        let [classes_ms] = frame_ms(with(|vertex| (9.0 * vertex.x).rem_euclid(6.0).floor(), 7), [false])?;
        let columns = [linear_ms, log_ms, classes_ms].map(|ms| format!("{ms:>9.1} {:>5.2}×", ms / plain_ms));
        println!("  {name:<26}{plain_ms:>8.1}{}", columns.concat());
    }
    Ok(())
}

/// Nearly Gaussian.
fn cloud(count: usize) -> MeshData {
    let mut rng = fastrand::Rng::with_seed(4);
    let point = |_| DVec4::from_array([(); 4].map(|()| rng.f64() + rng.f64() + rng.f64() - 1.5));
    MeshData { vertices: (0..count).map(point).collect(), ..MeshData::default() }
}

/// With and without a logarithmic scale, as asked.
fn frame_ms<const N: usize>(data: MeshData, logs: [bool; N]) -> Result<[f64; N]> {
    let (mut subject, mut path) =
        (Subject::new(Mesh4::new(data)?.into(), Show::Wire), Headless::new(Backend::Cpu)?);
    subject.frame.style.edges = EdgeStyle::Density;
    path.upload(&subject.scene, &subject.frame)?;
    Ok(logs.map(|log| {
        subject.frame.style.coloring.log = log;
        subject.median_ms(FRAMES, |subject| {
            path.run_frame(&subject.scene, &subject.frame, subject.spec).expect("the frame draws")
        })
    }))
}
