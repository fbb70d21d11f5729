//! Slices ten million edges on both paths, checks that they cut the same ones, and times them.

use std::collections::HashSet;
use std::time::Instant;

use hyperslice::{Backend, Euler4, Frame, Headless, Scene, SectionKind, Show, Transform4, shapes};

const FRAMES: u32 = 50;

fn main() -> hyperslice::Result<()> {
    let pose = |frame: u32| {
        Transform4::from_rotation(Euler4 {
            xw: 20.0 + 0.1 * f64::from(frame),
            yw: 35.0,
            zw: 28.0,
            ..Euler4::IDENTITY
        })
    };
    let (mut scene, lattice) = Scene::single(shapes::lattice(40)?, pose(0))?;
    let frame = Frame { show: Show::Slice, at: 0.05, ..Frame::default() };

    let mut cut = Vec::new();
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut path = Headless::new(backend)?;
        scene.set_transform(lattice, pose(0))?;
        let points = path.slice(&scene, &frame.hyperplane(), SectionKind::Points)?;
        cut.push(points.vertices.iter().map(|point| point.source).collect::<HashSet<u32>>());

        let start = Instant::now();
        for turn in 1..=FRAMES {
            scene.set_transform(lattice, pose(turn))?;
            path.run_geometry(&scene, &frame)?;
        }
        println!(
            "{}: {:.2?} a slice, {} edges cut",
            path.describe(),
            start.elapsed() / FRAMES,
            points.vertices.len()
        );
    }
    println!("{} edges are cut by one path only", cut[0].symmetric_difference(&cut[1]).count());
    Ok(())
}
