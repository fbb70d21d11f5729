//! Round numbers along a range.

/// The multiples of the least step of 1, 2 or 5 times a power of ten that gives at most `most_ticks`:
/// each as its share of the way along the range, and its label. If those are fewer than two, the ends.
pub(super) fn round_ticks(least: f64, most: f64, most_ticks: usize) -> Vec<(f64, String)> {
    let span = most - least;
    if span == 0.0 {
        return vec![(0.5, format!("{least:?}"))];
    }
    let finest = (span / most_ticks.max(1) as f64).log10().floor() as i32;
    let steps = (finest..finest + 2)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)));
    // Rounding must not cost the tick at either end.
    let multiples = |step: f64| (least / step - 1e-9).ceil() as i64..=(most / step + 1e-9).floor() as i64;
    let fitting = steps.into_iter().find(|&(step, _)| multiples(step).nth(most_ticks).is_none());
    let (values, power) = match fitting.filter(|&(step, _)| multiples(step).nth(1).is_some()) {
        Some((step, power)) => (multiples(step).map(|multiple| multiple as f64 * step).collect(), power),
        None => (vec![least, most], finest - 1),
    };

    let magnitude = least.abs().max(most.abs()).log10().floor() as i32;
    let digits = |count: i32| count.max(0) as usize;
    // Powers of ten only where they save several zeros.
    let label = |value: f64| match value {
        0.0 => "0".into(),
        _ if power >= 5 || magnitude < -4 => format!("{value:.*e}", digits(magnitude - power)),
        _ => format!("{value:.*}", digits(-power)),
    };
    values.into_iter().map(|value| (((value - least) / span).clamp(0.0, 1.0), label(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(least: f64, most: f64, most_ticks: usize) -> String {
        round_ticks(least, most, most_ticks).into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn labels_are_round_and_short() {
        assert_eq!(labels(0.0, 0.3, 5), "0 0.1 0.2 0.3");
        assert_eq!(labels(-12.0, 37.0, 6), "-10 0 10 20 30");
        assert_eq!(labels(1.7e9, 1.7e9 + 45.0, 3), "1700000000 1700000020 1700000040");
        assert_eq!(labels(0.0, 4.2e-9, 3), "0 2e-9 4e-9");
        assert_eq!(labels(2.5, 2.5, 9), "2.5");
    }

    #[test]
    fn every_label_tells_the_value_at_its_tick() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let span = 10f64.powf(40.0 * rng.f64() - 20.0);
            let least = span * (rng.f64() - 0.5) * 10f64.powi(rng.i32(0..10));
            let most_ticks = rng.usize(2..10);
            let ticks = round_ticks(least, least + span, most_ticks);
            assert!((2..=most_ticks).contains(&ticks.len()), "{ticks:?}");
            for (share, label) in &ticks {
                let told = (label.parse::<f64>().unwrap() - least) / span;
                assert!((told - share).abs() < 0.03, "{least} and {span} give {ticks:?}");
            }
        }
    }
}
