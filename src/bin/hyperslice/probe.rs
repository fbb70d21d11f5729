//! What the probe found, in words.

use hyperslice::{Element, Probe};
use serde_json::json;

/// The kind of element that was found, and its number.
pub fn element(probe: &Probe) -> (&'static str, u32) {
    let kind = match probe.element {
        Element::Vertex(_) => "vertex",
        Element::Edge(_) => "edge",
        Element::Face(_) => "face",
        Element::Cell(_) => "cell",
    };
    (kind, probe.number)
}

pub fn axis(probe: &Probe) -> Option<&'static str> {
    probe.axis.map(|axis| ["x", "y", "z", "w"][axis])
}

pub fn to_json(probe: &Probe) -> serde_json::Value {
    let (element, index) = element(probe);
    json!({
        "instance": probe.instance.index(),
        "element": element,
        "index": index,
        "point": probe.point.to_array(),
        "direction": probe.direction.map(|direction| direction.to_array()),
        "axis": axis(probe),
        "w": probe.w,
        "w_depth": probe.w_depth,
        "distance": probe.distance,
        "value": probe.value,
    })
}
