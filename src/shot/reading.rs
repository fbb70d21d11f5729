//! What a probe found, for people and for programs.

use glam::DVec4;
use serde_json::json;

use super::Shot;
use crate::gpu::Probe;
use crate::mesh::Element;

impl Probe {
    /// As the command's `--probe` prints it.
    pub fn to_json(&self) -> serde_json::Value {
        json!({
            "instance": self.instance.index(),
            "element": self.kind(),
            "index": self.number,
            "point": self.point.to_array(),
            "direction": self.direction.map(|direction| direction.to_array()),
            "axis": self.axis_name(),
            "w": self.w,
            "w_depth": self.w_depth,
            "distance": self.distance,
            "value": self.value,
        })
    }

    fn kind(&self) -> &'static str {
        match self.element {
            Element::Vertex(_) => "vertex",
            Element::Edge(_) => "edge",
            Element::Face(_) => "face",
            Element::Cell(_) => "cell",
        }
    }

    fn axis_name(&self) -> Option<&'static str> {
        self.axis.map(|axis| ["x", "y", "z", "w"][axis])
    }
}

impl Shot {
    /// A probe of this shot in words, as rows of a name and a text, to show beside the pointer.
    pub fn reading(&self, probe: &Probe) -> Vec<(&str, String)> {
        let extent = self.frame.camera4.distance() / 3.0;
        let vector = |vector: DVec4, span| vector.to_array().map(|part| number(part, span)).join(", ");
        let value_span = self.scene.value_range().map_or(0.0, |[least, most]| most - least);
        let value = |value: f64| {
            self.scene
                .classes()
                .get(value.round() as usize)
                .cloned()
                .unwrap_or_else(|| number(value, value_span))
        };
        let along = probe.axis_name().map(String::from).or(probe.direction.map(|way| vector(way, 1.0)));
        let rows = [
            (probe.kind(), Some(format!("{} of instance {}", probe.number, probe.instance.index()))),
            ("point", Some(vector(probe.point, extent))),
            ("along", along),
            ("view w", Some(number(probe.w, extent))),
            ("depth in W", probe.w_depth.map(|depth| format!("{:.0}%", 100.0 * depth))),
            ("distance", Some(number(probe.distance, probe.distance))),
            (Some(self.label()).filter(|label| !label.is_empty()).unwrap_or("value"), probe.value.map(value)),
        ];
        rows.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }
}

/// To about a thousandth of a span, so that a time stamp keeps the digits that change.
fn number(value: f64, span: f64) -> String {
    let step = span.log10().round() - 3.0;
    let decimals = if span > 0.0 { (-step).max(0.0) as usize } else { 3 };
    if decimals > 7 || value.abs() >= 1e15 {
        let digits = (value.abs().log10().floor() - step).clamp(0.0, 15.0) as usize;
        return format!("{value:.digits$e}");
    }
    let rounds_to_zero = value.abs() < 0.5 * 0.1f64.powi(decimals as i32);
    format!("{:.decimals$}", if rounds_to_zero { 0.0 } else { value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_change() {
        let cases = [
            (0.123_456, 1.0, "0.123"),
            (-1e-9, 1.0, "0.000"),
            (1_700_000_012.34, 100.0, "1700000012.3"),
            (1.234_56e-12, 1e-12, "1.235e-12"),
            (2.5e20, 1e20, "2.500e20"),
            (7.0, 0.0, "7.000"),
        ];
        cases.into_iter().for_each(|(value, span, text)| assert_eq!(number(value, span), text));
    }
}
