//! What the step from N dimensions down to four costs, as a share of a frame. The target is a fifth.
//!
//! `cargo bench --bench ndim` draws `hypercube:20` on a grand tour. After `--`, name another shape.

mod support;

use hyperslice::Shot;
use hyperslice::io::SceneFile;
use hyperslice::{Backend, Headless, Hyperplane, Result, SectionKind};
use support::{median, time_ms};

const FRAMES: u32 = 5;

fn main() -> Result<()> {
    let named = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let name = named.as_deref().unwrap_or("hypercube:20");
    let mut shot =
        SceneFile::parse(&format!("mesh.shape = {{ input = {name:?}, ndim.tour = true }}"), ".")?.load()?;
    println!("{name}: {} edges at 1920×1080", shot.scene.mesh(shot.meshes[0].1)?.edges().len());

    // A slice that misses brings the vertices down and refits the clusters, and then has nothing to do.
    let miss = Hyperplane { at: 1e6, ..Hyperplane::default() };
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut path = Headless::new(backend)?;
        let frame_ms = on_tour(&mut shot, |shot| path.run_frame(&shot.scene, &shot.frame, shot.spec))?;
        let step_ms =
            on_tour(&mut shot, |shot| path.slice(&shot.scene, &miss, SectionKind::Points).map(drop))?;
        let share = 100.0 * step_ms / frame_ms;
        println!(
            "{}\n  down to 4D {step_ms:.1} ms, whole frame {frame_ms:.1} ms: {share:.1}%",
            path.describe()
        );
    }
    Ok(())
}

/// The median milliseconds of a new pose and some work on it, after one to warm up.
fn on_tour(shot: &mut Shot, mut work: impl FnMut(&Shot) -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    for frame in 0..=FRAMES {
        let mut done = Ok(());
        times.push(time_ms(|| done = shot.seek(f64::from(frame) / 30.0).and_then(|()| work(shot))));
        done?;
    }
    Ok(median(times.into_iter().skip(1)))
}
