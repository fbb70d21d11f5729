//! The time and the memory of clustering and uploading, measured in a process of their own.

use std::process::Command;

use hyperslice::{Backend, Headless, Result, Show};

use crate::support::{self, Subject};

/// The argument that makes the benchmark run [`measure_alone`].
pub const CHILD: &str = "upload-alone";

pub fn report(name: &str, edges: usize, plain_loop_ms: f64) -> Result<()> {
    let output = Command::new(std::env::current_exe()?).args([CHILD, name]).output()?;
    let figures: Vec<f64> = String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect();
    let [ms, bytes] = figures[..] else {
        panic!("the upload failed: {}", String::from_utf8_lossy(&output.stderr))
    };
    println!(
        "  {:<20}{ms:>10.2} ms   {:.0} plain-loop frames; peak {:.0} bytes an edge",
        "upload",
        ms / plain_loop_ms,
        bytes / edges as f64
    );
    Ok(())
}

/// Prints the milliseconds of the upload, and by how many bytes it, a slice and a wireframe raise the
/// process's peak memory. With a software adapter that includes the GPU's.
pub fn measure_alone(name: &str) -> Result<()> {
    let mut gpu = Headless::new(Backend::Gpu)?;
    let mut subject = Subject::new(support::mesh(name), Show::Slice);
    let before = memory("VmRSS:");
    let mut uploaded = Ok(());
    let ms = support::time_ms(|| uploaded = gpu.upload(&subject.scene, &subject.frame));
    uploaded?;
    for show in [Show::Slice, Show::Wire] {
        subject.frame.show = show;
        gpu.run_frame(&subject.scene, &subject.frame, subject.spec)?;
    }
    println!("{ms} {}", memory("VmHWM:") - before);
    Ok(())
}

/// Not a number where there is no /proc.
fn memory(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    1024.0 * kilobytes.unwrap_or(f64::NAN)
}
