//! Chooses a level for a field that was given none.

use super::surface::is_measured;

/// From the values at some pairs of neighbouring samples. `None` if no two measured values differ.
pub(super) fn threshold(pairs: &[[f64; 2]]) -> Option<f64> {
    let mut values: Vec<f64> =
        pairs.as_flattened().iter().copied().filter(|&value| is_measured(value)).collect();
    values.sort_unstable_by(f64::total_cmp);
    let [least, most] = [*values.first()?, *values.last()?];
    let [low, high] = otsu(&without_outliers(&values)).or_else(|| otsu(&values))?;

    // A round number, and for whole numbers one that no sample is on.
    let (middle, decimals) = (low.midpoint(high), 1 - (high - low).log10().floor() as i32);
    let rounded = format!("{:.0}e{}", middle * 10f64.powi(decimals), -decimals).parse().unwrap_or(middle);
    let level = if values.iter().all(|value| value.fract() == 0.0) { middle.floor() + 0.5 } else { rounded };
    let level = if least < level && level < most { level } else { middle };

    // Noise and ringing about a background of zero cross it far more often than a front does.
    let crossings =
        |level: f64| pairs.iter().filter(|[a, b]| a.min(*b) < level && a.max(*b) >= level).count();
    // Stray samples beyond zero have no neighbours there, as those of a body have.
    let has_body = |sign: f64| {
        4 * pairs.iter().filter(|pair| pair.iter().all(|end| sign * end > 0.0)).count()
            >= crossings(0.0).max(1)
    };
    let is_signed = least.abs().min(most) > 0.005 * (high - low) && has_body(-1.0) && has_body(1.0);
    Some(if is_signed && 2 * crossings(0.0) <= 3 * crossings(level) { 0.0 } else { level + 0.0 })
}

/// The outermost thousandths of sorted values are moved in, so that a few hot pixels or a pole decide nothing.
fn without_outliers(values: &[f64]) -> Vec<f64> {
    let tail = values.len() / 1000;
    values.iter().map(|value| value.clamp(values[tail], values[values.len() - 1 - tail])).collect()
}

/// The means of the two parts of some sorted values that have the most variance between them.
fn otsu(values: &[f64]) -> Option<[f64; 2]> {
    let (count, least, spread) = (values.len() as f64, values[0], values[values.len() - 1] - values[0]);
    let scaled = |value: &f64| (value - least) / spread;
    let total: f64 = values.iter().map(scaled).sum();
    let (mut sum, mut best, mut means) = (0.0, 0.0, None);
    for (below, [value, next]) in (1..).map(f64::from).zip(values.array_windows()) {
        sum += scaled(value);
        let (low, high) = (sum / below, (total - sum) / (count - below));
        let variance = below * (count - below) * (high - low) * (high - low);
        if value < next && variance > best {
            (best, means) = (variance, Some([low, high].map(|mean| least + mean * spread)));
        }
    }
    means
}
