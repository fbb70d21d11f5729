//! The frames of `frames.py`, from Rust. It takes a table of vertices and perhaps one of edges. For each line
//! of `key=text` settings on standard input, it draws a frame and prints the milliseconds that this took.

use std::time::Instant;

use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::{Backend, Headless, Result, Stage};

fn main() -> Result<()> {
    let (mut paths, mut reading) =
        (std::env::args().skip(1).filter(|word| word != "--bench"), Settings::default());
    let file = SceneFile::open(paths.next().unwrap_or_else(|| "tesseract".into()))?;
    reading.mesh.edges = paths.next().map(Into::into);
    let (mut stage, mut headless) = (Stage::new(file.with(&reading))?, Headless::new(Backend::Cpu)?);
    for line in std::io::stdin().lines() {
        let mut settings = Settings::default();
        line?
            .split(' ')
            .filter_map(|word| word.split_once('='))
            .try_for_each(|(key, text)| settings.set(key, text))?;
        let start = Instant::now();
        drop(stage.shot(&settings)?.picture(&mut headless)?);
        println!("{}", 1e3 * start.elapsed().as_secs_f64());
    }
    Ok(())
}
