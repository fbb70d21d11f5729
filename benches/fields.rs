//! Builds the level set of a grid and cuts it on the CPU path. `against_flying_edges.py` runs this, and reads its JSON.
//!
//! The arguments are a file of little-endian f32 with the axes t, z, y and x, the samples along a side, the level, and
//! the angle of the oblique cut. The grid spans −1 to 1 on every axis.

mod support;

use std::error::Error;
use std::hint::black_box;

use hyperslice::glam::DVec4;
use hyperslice::{Backend, Contours, Euler4, Frame, Grid4, Headless, Scene, Show, Transform4};
use support::{median, time_ms};

const CUTS: u32 = 15;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [path, side, level, angle_deg] = &arguments[..] else {
        println!("run python benches/against_flying_edges.py");
        return Ok(());
    };
    let samples: Vec<f32> = bytemuck::pod_collect_to_vec(&std::fs::read(path)?);
    let (side, contours): (usize, _) = (side.parse()?, Contours::at(level.parse()?));
    let steps = samples.len() / side.pow(3);
    let spacing = 2.0 / (DVec4::splat(side as f64).with_w(steps as f64) - 1.0);
    let grid = Grid4::new(&samples, [steps, side, side, side])?.with_layout("tzyx".parse()?);
    let grid = grid.with_spacing(spacing).with_origin(DVec4::NEG_ONE);

    let mesh = grid.contour(&contours, None)?;
    let build_ms = median((0..5).map(|_| time_ms(|| drop(black_box(grid.contour(&contours, None))))));
    let tetrahedra = mesh.cell_count();
    let (mut scene, instance) = Scene::single(mesh, Transform4::IDENTITY)?;
    let (mut cpu, mut frame) =
        (Headless::new(Backend::Cpu)?, Frame { show: Show::Slice, ..Frame::default() });
    let mut uploaded = Ok(());
    let cluster_ms = time_ms(|| uploaded = cpu.upload(&scene, &frame));
    uploaded?;

    let mut cuts = Vec::new();
    for (xw, reach) in [(0.0, 0.97), (angle_deg.parse()?, 0.2)] {
        scene.set_transform(instance, Transform4::from_rotation(Euler4 { xw, ..Euler4::IDENTITY }))?;
        let (mut times, mut triangles) = (Vec::new(), Vec::new());
        for cut in 0..CUTS {
            frame.at = reach * (2.0 * (f64::from(cut) + 0.3) / f64::from(CUTS) - 1.0);
            let mut emitted = Ok(0);
            times.push(time_ms(|| emitted = cpu.run_geometry(&scene, &frame)));
            triangles.push(emitted? as f64);
        }
        cuts.push([median(times.into_iter()), median(triangles.into_iter())]);
    }
    let report = serde_json::json!({
        "tetrahedra": tetrahedra, "build_ms": build_ms, "cluster_ms": cluster_ms, "time": cuts[0], "oblique": cuts[1],
    });
    println!("{report}");
    Ok(())
}
