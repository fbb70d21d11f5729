//! The figures as a table.

use hyperslice::Headless;

use super::case::{Pass, Run};

pub fn heading(paths: &[Headless], copy_rate: Option<f64>) -> String {
    let mut lines: Vec<String> = paths.iter().map(Headless::describe).collect();
    lines.extend(copy_rate.map(|rate| {
        format!(
            "The device copies {:.1} GB/s. After each GPU pass: the least share of that which it uses.",
            rate / 1e9
        )
    }));
    lines.push(format!(
        "\n{:<6}{:>12}{:>14}{:>12}{:>12}",
        "", "upload ms", "geometry ms", "frame ms", "emitted"
    ));
    lines.join("\n")
}

/// For the runs of one input.
pub fn table(runs: &[Run]) -> String {
    let row = |run: &Run| {
        let Run { backend, upload_ms, geometry_ms, frame_ms, emitted, .. } = run;
        let passes: Vec<String> = run.passes.iter().map(describe).collect();
        let ours = format!(
            "  {backend:<6}{upload_ms:>10.1}{geometry_ms:>14.3}{frame_ms:>12.2}{emitted:>12}   {}",
            passes.join(", ")
        );
        match (run.plain_geometry_ms, run.plain_frame_ms) {
            (Some(ms), _) => {
                format!("{ours}\n    plain{ms:>23.3}{:27}{:.1} times as long", "", ms / geometry_ms)
            }
            (_, Some(ms)) => {
                format!("{ours}\n    plain{ms:>35.2}{:15}{:.1} times as long", "", ms / frame_ms)
            }
            _ => ours,
        }
    };
    runs.first()
        .map(|run| run.input.clone())
        .into_iter()
        .chain(runs.iter().map(row))
        .collect::<Vec<_>>()
        .join("\n")
}

fn describe(pass: &Pass) -> String {
    let share = pass.bandwidth_share.map(|share| format!(" ({:.0}%)", 100.0 * share));
    format!("{} {:.2}{}", pass.name, pass.ms, share.unwrap_or_default())
}
