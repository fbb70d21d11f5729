//! What colouring needs to know of a mesh's values.

use crate::math::MAX_COORDINATE;

/// Of the values of one mesh or several. NaN is no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ValueStats {
    least: f64,
    most: f64,
    pub least_positive: f64,
    pub has_no_data: bool,
}

impl ValueStats {
    pub const EMPTY: Self = Self {
        least: f64::INFINITY,
        most: f64::NEG_INFINITY,
        least_positive: f64::INFINITY,
        has_no_data: false,
    };

    pub fn of(values: &[f64]) -> Self {
        let of_one = |&value: &f64| match value.is_nan() {
            true => Self { has_no_data: true, ..Self::EMPTY },
            false => {
                let least_positive = if value > 0.0 { value } else { f64::INFINITY };
                Self { least: value, most: value, least_positive, has_no_data: false }
            }
        };
        values.iter().map(of_one).fold(Self::EMPTY, Self::join)
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            least_positive: self.least_positive.min(other.least_positive),
            has_no_data: self.has_no_data || other.has_no_data,
        }
    }

    pub fn range(self) -> Option<[f64; 2]> {
        (self.least <= self.most).then_some([self.least, self.most])
    }
}

impl Default for ValueStats {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// What the passes measure values from, so that an f32 keeps their differences wherever an outlier lies: the
/// median if most are close to it, as time stamps are, and otherwise the end of their range nearest zero, or zero.
pub(super) fn value_origin(values: &[f64], stats: ValueStats) -> f64 {
    const SAMPLES: usize = 1024;
    let mut sample: Vec<f64> = values.iter().copied().step_by(values.len() / SAMPLES + 1).collect();
    sample.retain(|value| !value.is_nan());
    sample.sort_unstable_by(f64::total_cmp);
    match [1, 2, 3].map(|quarter| sample.get(sample.len() * quarter / 4)) {
        [Some(low), Some(&median), Some(high)] if low < high && high - low < median.abs() / 256.0 => median,
        _ => {
            let nearest_zero = stats.range().map_or(0.0, |[least, most]| 0f64.clamp(least, most));
            if nearest_zero.abs() < MAX_COORDINATE.recip() { 0.0 } else { nearest_zero }
        }
    }
}
