//! Round numbers along a range.

/// The multiples of the least step of 1, 2 or 5 times a power of ten that gives at most `most_ticks`:
/// each with its label. If those are fewer than two, the first and the last of the greatest step that has two.
pub(super) fn round_ticks(least: f64, most: f64, most_ticks: usize) -> Vec<(f64, String)> {
    let span = most - least;
    if span == 0.0 {
        return vec![(least, format!("{least:?}"))];
    }
    let finest = (span / most_ticks.max(1) as f64).log10().floor() as i32;
    let steps = (finest - 1..finest + 2)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)));
    // Rounding must not cost the tick at either end.
    let multiples = |step: f64| (least / step - 1e-9).ceil() as i64..=(most / step + 1e-9).floor() as i64;
    let mut with_two = steps.filter(|&(step, _)| multiples(step).nth(1).is_some());
    let fitting = with_two.clone().find(|&(step, _)| multiples(step).nth(most_ticks).is_none());
    let (values, power): (Vec<_>, _) = match (fitting, with_two.next_back()) {
        (Some((step, power)), _) => (multiples(step).map(|multiple| multiple as f64 * step).collect(), power),
        (None, Some((step, power))) => {
            (<[i64; 2]>::from(multiples(step).into_inner()).map(|end| end as f64 * step).into(), power)
        }
        (None, None) => (vec![least, most], finest - 1),
    };

    let magnitude = least.abs().max(most.abs()).log10().floor() as i32;
    let digits = |count: i32| count.max(0) as usize;
    // Powers of ten only where they save several zeros.
    let label = |value: f64| match value {
        0.0 => "0".into(),
        _ if power >= 5 || magnitude < -4 => format!("{value:.*e}", digits(magnitude - power)),
        _ => format!("{value:.*}", digits(-power)),
    };
    values.into_iter().map(|value| (value, label(value))).collect()
}

/// The same along a logarithmic scale: powers of ten, with 2 and 5 times each where there is room. Ticks between
/// them have no label.
pub(super) fn log_ticks(least: f64, most: f64, most_ticks: usize) -> Vec<(f64, String)> {
    let share = |value: f64| (value.ln() - least.ln()) / (most.ln() - least.ln());
    if most < 8.0 * least {
        return round_ticks(least, most, (most_ticks * 2 / 3).max(2));
    }
    let (decades, most_ticks) = (most.log10() - least.log10(), most_ticks.max(2) as f64);
    let stride = (decades / most_ticks).ceil() as i32;
    let is_plain = least > 1e-4 && most < 1e5;
    let powers = least.log10().floor() as i32..=most.log10().ceil() as i32;
    let tick = |power: i32, digit: u8| {
        let value = f64::from(digit) * 10f64.powi(power);
        let is_labelled = match digit {
            1 => power % stride == 0,
            2 | 5 => decades < 2.0 || (decades < 2.5 && most_ticks > 7.0),
            _ => false,
        };
        let label = match digit {
            _ if !is_labelled => String::new(),
            _ if is_plain => format!("{value:.*}", (-power).max(0) as usize),
            1 => format!("10{}", raised(power)),
            _ => format!("{digit}×10{}", raised(power)),
        };
        let has_room = is_labelled || decades * if digit == 1 { 0.2 } else { 1.4 } < most_ticks;
        (has_room && (-1e-9..=1.0 + 1e-9).contains(&share(value))).then_some((value, label))
    };
    powers.flat_map(|power| (1..=9).filter_map(move |digit| tick(power, digit))).collect()
}

fn raised(power: i32) -> String {
    let digits = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    power
        .to_string()
        .chars()
        .map(|sign| sign.to_digit(10).map_or('⁻', |digit| digits[digit as usize]))
        .collect()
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
        assert_eq!(labels(-2333.0, 2653.0, 2), "-2000 2000");
        assert_eq!(labels(2.5, 2.5, 9), "2.5");
    }

    #[test]
    fn a_logarithmic_scale_has_powers_of_ten() {
        let labels = |least: f64, most: f64| {
            let labelled = log_ticks(least, most, 6).into_iter().filter(|(_, label)| !label.is_empty());
            let share = |value: f64| (value / least).ln() / (most / least).ln();
            labelled
                .map(|(value, label)| format!("{label}@{:.2}", share(value)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(labels(0.1, 1000.0), "0.1@0.00 1@0.25 10@0.50 100@0.75 1000@1.00");
        assert_eq!(labels(1.0, 10.0), "1@0.00 2@0.30 5@0.70 10@1.00");
        assert_eq!(
            labels(1e-12, 1e12),
            "10⁻¹²@0.00 10⁻⁸@0.17 10⁻⁴@0.33 10⁰@0.50 10⁴@0.67 10⁸@0.83 10¹²@1.00"
        );
        assert_eq!(labels(1.0, 4.0), "1@0.00 2@0.50 3@0.79 4@1.00");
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
            for (value, label) in &ticks {
                let told = label.parse::<f64>().unwrap();
                assert!((told - value).abs() < 0.03 * span, "{least} and {span} give {ticks:?}");
            }
        }
    }
}
