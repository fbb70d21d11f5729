//! Lines and polygons with values, in parts that SVG can colour.

use crate::cpu::clip::{Corner, polygon_part};
use crate::mesh::Color;
use crate::plan::{ColorMapping, NO_DATA, Ramp, class_regions, is_no_data};

/// A polygon is cut into bands of one colour; the whole colour map has this many.
const BANDS: f64 = 48.0;
/// A gradient has a stop for each eighth of a colour map, up to a limit.
const STOPS: f32 = 8.0;
const MOST_STOPS: f32 = 64.0;

/// The same segments, each of one class. One has no data if either end has none.
pub(super) fn stretches(colors: &ColorMapping, segments: Vec<[Corner; 2]>) -> Vec<[Corner; 2]> {
    let mut stretches = Vec::with_capacity(segments.len());
    for [a, b] in segments {
        if colors.class_slots != 0 && a.value != b.value {
            let middle = a.lerp(b, 0.5);
            stretches
                .extend([[a, Corner { value: a.value, ..middle }], [Corner { value: b.value, ..middle }, b]]);
        } else if is_no_data(a.value.max(b.value) as f32) {
            stretches.push([a, b].map(|end| Corner { value: NO_DATA.into(), ..end }));
        } else {
            stretches.push([a, b]);
        }
    }
    stretches
}

/// The steps of a stroke's gradient.
pub(super) fn stops(colors: &ColorMapping, first: Corner, last: Corner) -> u32 {
    let values = [first.value as f32, last.value as f32];
    let of_values = if values[0] < 0.0 || is_no_data(values[0]) { 0.0 } else { colors.change(values) };
    (STOPS * of_values.max((first.w_depth - last.w_depth).abs() as f32)).min(MOST_STOPS).round() as u32
}

/// Hands over the convex parts of a triangle that have one colour each.
pub(super) fn patches(colors: &ColorMapping, corners: [Corner; 3], mut take: impl FnMut(&[Corner], Color)) {
    let values = corners.map(|corner| corner.value as f32);
    if colors.class_slots != 0 {
        return class_regions(corners, values, Corner::mean, |region, own| {
            take(region, colors.color(values[own]))
        });
    }
    if values.into_iter().any(is_no_data) {
        return take(&corners, colors.color(NO_DATA));
    }
    let [a, b, c] =
        values.map(|value| (f64::from(colors.place_of(value)).clamp(0.0, 1.0) * BANDS).round() as u32);
    let (lowest, highest) = (a.min(b).min(c), a.max(b).max(c));
    for level in lowest..=highest {
        let bound = |offset: f64| colors.value_at((f64::from(level) + offset) / BANDS);
        let low = if level == lowest { f64::MIN } else { bound(-0.5) };
        let high = if level == highest { f64::MAX } else { bound(0.5) };
        let band =
            polygon_part(&polygon_part(&corners, |corner| corner.value - low), |corner| high - corner.value);
        take(&band, Ramp(colors.ramp).at((f64::from(level) / BANDS) as f32));
    }
}
