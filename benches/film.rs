//! A PNG sequence against its rendering alone and its encoding alone, on both paths.
//!
//!     cargo bench --bench film
//!
//! The sequence should take at most 1.3 times the larger of the two. Where the CPU renders, as on the CPU
//! path or a software adapter, both compete for the same cores, so their sum is shown too.

use std::path::Path;
use std::time::Instant;

use hyperslice::Shot;
use hyperslice::io::{Film, Output, SceneFile, write_png};
use hyperslice::{Backend, Headless, Image, PendingImage, Result};

const FRAMES: u32 = 24;
const FPS: f64 = 30.0;
const RUNS: usize = 3;
const TARGET: f64 = 1.3;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut headless = Headless::new(backend)?;
        println!("{}; 1920x1080, in ms a frame", headless.describe());
        println!(
            "{:<16}{:>10}{:>10}{:>10}{:>12}{:>10}",
            "", "render", "encode", "sequence", "÷ larger", "÷ sum"
        );
        for shape in ["120-cell", "hopf:100,500"] {
            let scene = format!("mesh.shape.input = '{shape}'\ninstance = [{{ spin = 'xw=20' }}]");
            let mut shot = SceneFile::parse(&scene, ".")?.load()?;
            let [render, encode, sequence] = measure(&mut shot, &mut headless, folder.path())?;
            let (of_larger, of_sum) = (sequence / render.max(encode), sequence / (render + encode));
            let verdict = if of_larger <= TARGET { "" } else { "  over the target" };
            println!(
                "{shape:<16}{render:>10.1}{encode:>10.1}{sequence:>10.1}{of_larger:>12.2}{of_sum:>10.2}{verdict}"
            );
        }
    }
    Ok(())
}

fn measure(shot: &mut Shot, headless: &mut Headless, folder: &Path) -> Result<[f64; 3]> {
    let spec = shot.spec;
    let mut start = |frame: u32| -> Result<PendingImage> {
        shot.seek(f64::from(frame) / FPS)?;
        headless.start_render(&shot.scene, &shot.frame, spec)
    };
    // This also warms up the pipelines.
    let images: Vec<Image> = (0..FRAMES).map(|frame| start(frame)?.wait()).collect::<Result<_>>()?;

    let mut runs = [const { Vec::new() }; 3];
    for _ in 0..RUNS {
        runs[0].push(ms_per_frame(|| (0..FRAMES).try_for_each(|frame| start(frame)?.wait().map(drop)))?);
        runs[1].push(ms_per_frame(|| {
            images.iter().enumerate().try_for_each(|(frame, image)| {
                let mut output = Output::create(folder.join(format!("alone_{frame}.png")))?;
                write_png(&mut output, image).and_then(|()| output.commit())
            })
        })?);
        runs[2].push(ms_per_frame(|| {
            let film = Film::create(folder.join("film_%d.png"), 0..FRAMES, FPS, spec)?;
            film.record(|frame| start(frame).map(|pending| || pending.wait()))
        })?);
        // Replacing a file waits for the disk, which a fresh sequence does not.
        std::fs::read_dir(folder)?.try_for_each(|file| std::fs::remove_file(file?.path()))?;
    }
    Ok(runs.map(|mut times| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1))
}

fn ms_per_frame(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| 1e3 * start.elapsed().as_secs_f64() / f64::from(FRAMES))
}
