//! What the step from N dimensions down to four costs, as a share of a frame. The target is a fifth.
//!
//! `cargo bench --bench ndim` draws `hypercube:20` on a grand tour. After `--`, name another shape.

mod support;

use hyperslice::io::{SceneFile, Shot};
use hyperslice::{Backend, Headless, Result};
use support::{median, time_ms};

const FRAMES: u32 = 3;

fn main() -> Result<()> {
    let named = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let name = named.as_deref().unwrap_or("hypercube:20");
    let mut shot =
        SceneFile::parse(&format!("mesh.shape = {{ input = {name:?}, ndim.tour = true }}"), ".")?.load()?;
    println!("{name}: {} edges at 1920×1080", shot.scene.mesh(shot.meshes[0].1)?.edges().len());

    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut path = Headless::new(backend)?;
        path.run_frame(&shot.scene, &shot.frame, shot.spec)?;
        let measure = if backend == Backend::Gpu { on_gpu } else { on_cpu };
        let mut frames = Vec::new();
        for frame in 1..=FRAMES {
            let mut posed = Ok(());
            let pose_ms = time_ms(|| posed = shot.seek(f64::from(frame) / 30.0));
            let [descend_ms, refit_ms, whole_ms] = posed.and_then(|()| measure(&mut path, &shot))?;
            frames.push([pose_ms, descend_ms, refit_ms, pose_ms + whole_ms]);
        }
        let [pose, descend, refit, whole] =
            [0, 1, 2, 3].map(|part| median(frames.iter().map(|times| times[part])));
        println!("{}", path.describe());
        println!(
            "  pose {pose:.2} ms, descend {descend:.1} ms, refit {refit:.0} ms, whole frame {whole:.0} ms"
        );
        println!(
            "  down to 4D, refit included: {:.1}% of the frame",
            100.0 * (pose + descend + refit) / whole
        );
    }
    Ok(())
}

/// The milliseconds of the descent, of the refit, and of the whole frame.
fn on_gpu(path: &mut Headless, shot: &Shot) -> Result<[f64; 3]> {
    let mut passes = Ok(Vec::new());
    let whole_ms = time_ms(|| passes = path.time_passes(&shot.scene, &shot.frame, Some(shot.spec)));
    let passes = passes?;
    let ms_of = |wanted| {
        let (_, time) =
            passes.iter().find(|(label, _)| *label == wanted).expect("the adapter has timestamp queries");
        time.as_secs_f64() * 1e3
    };
    Ok([ms_of("descend"), ms_of("refit"), whole_ms])
}

/// The same. This path keeps what each stage found, so the stages can be asked for in turn.
fn on_cpu(path: &mut Headless, shot: &Shot) -> Result<[f64; 3]> {
    let mut done = Ok(());
    let descend_ms = time_ms(|| done = shot.scene.vertices(shot.meshes[0].1).map(drop));
    let refit_ms = time_ms(|| done = done.clone().and(path.upload(&shot.scene, &shot.frame)));
    let rest_ms = time_ms(|| done = done.clone().and(path.run_frame(&shot.scene, &shot.frame, shot.spec)));
    done.map(|()| [descend_ms, refit_ms, descend_ms + refit_ms + rest_ms])
}
