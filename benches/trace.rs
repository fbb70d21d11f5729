//! Rays a second, and how a ray's cost grows with the mesh: `cargo bench --bench trace`.
//!
//! It fails if a hundred times the tetrahedra cost more than three times as much for each ray.

mod support;

use std::process::ExitCode;

use hyperslice::Shot;
use hyperslice::io::SceneFile;
use hyperslice::trace::{Floor, Lighting, Sight, TraceSpec, Traced};
use hyperslice::{Backend, Frame, Headless, Result, Scene, Show};
use support::{Subject, median};

/// Each larger mesh has a little over a hundred times the tetrahedra of the smaller.
const PAIRS: [[&str; 2]; 2] = [["hypersphere:6", "hypersphere:28"], ["spheritorus:3", "spheritorus:14"]];
const MOST_GROWTH: f64 = 3.0;
const SIZE: [u32; 2] = [512, 512];

fn main() -> Result<ExitCode> {
    let mut headless = Headless::new(Backend::Gpu)?;
    println!("{}", headless.describe());
    let example = SceneFile::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/glass_and_shadow.toml"))?;
    let mut shot = Shot::new(&example)?;
    let hyperslice::trace::TraceSetup { frame, lighting, spec } = shot.trace_setup()?;
    let spec = TraceSpec { size: [640, 360].into(), samples: 2, ..spec };
    let rate = rays_a_second(&mut headless, &shot.scene, &frame, &lighting, spec)?;
    println!("the example scene: {:.2} million rays a second\n", rate / 1e6);

    println!(
        "{:<16}{:>12}{:>10}{:>22}{:>22}",
        "mesh", "tetrahedra", "build ms", "camera Mrays/s", "lit Mrays/s"
    );
    let mut met = true;
    for pair in PAIRS {
        let [small, large] = [measure(&mut headless, pair[0])?, measure(&mut headless, pair[1])?];
        let growth = [0, 1].map(|kind| small[kind] / large[kind]);
        println!(
            "{:<38}{:>21.2}×{:>21.2}×",
            format!("  cost of a ray (at most {MOST_GROWTH}×)"),
            growth[0],
            growth[1]
        );
        met &= growth.iter().all(|&growth| growth <= MOST_GROWTH);
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The rates of the camera's rays alone, and of all the rays of a lit picture with a floor.
fn measure(headless: &mut Headless, shape: &str) -> Result<[f64; 2]> {
    let mesh = support::mesh(shape);
    let Subject { scene, mut frame, spec, .. } = Subject::new(mesh.clone(), Show::Slice);
    frame.fit_camera3(&scene, 1.0);
    let (spec, dark) =
        (TraceSpec { samples: 2, ..TraceSpec::new(SIZE, spec.background) }, Lighting::default());
    let lit =
        Lighting { floor: Some(Floor::under(&scene, &frame)), ..Lighting::studio(&frame, Sight::Slice) };

    let camera = rays_a_second(headless, &scene, &frame, &dark, TraceSpec { bounces: 0, ..spec })?;
    let all = rays_a_second(headless, &scene, &frame, &lit, spec)?;
    // A new scene, of which one pixel is traced twice over: the first time may compile the shader.
    let mut build = || {
        let scene = Subject::new(mesh.clone(), Show::Slice).scene;
        timed(headless, &scene, &frame, &dark, TraceSpec { size: [1, 1].into(), ..spec })
    };
    let (_, build_ms) = build().and_then(|_| build())?;
    println!("{shape:<16}{:>12}{build_ms:>10.0}{:>22.2}{:>22.2}", mesh.cell_count(), camera / 1e6, all / 1e6);
    Ok([camera, all])
}

/// The median of five pictures, readback included.
fn rays_a_second(
    headless: &mut Headless,
    scene: &Scene,
    frame: &Frame,
    lighting: &Lighting,
    spec: TraceSpec,
) -> Result<f64> {
    let rate =
        |_| timed(headless, scene, frame, lighting, spec).map(|(traced, ms)| traced.rays as f64 / ms * 1e3);
    Ok(median((0..5).map(rate).collect::<Result<Vec<_>>>()?.into_iter()))
}

fn timed(
    headless: &mut Headless,
    scene: &Scene,
    frame: &Frame,
    lighting: &Lighting,
    spec: TraceSpec,
) -> Result<(Traced, f64)> {
    let start = std::time::Instant::now();
    let traced = headless.trace(scene, frame, lighting, spec, drop)?;
    Ok((traced, start.elapsed().as_secs_f64() * 1e3))
}
