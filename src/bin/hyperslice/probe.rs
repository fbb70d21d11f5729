//! What the probe found, in words.

use hyperslice::{Element, Probe};
use serde_json::json;

/// The kind of element that was found, and its number.
pub fn element(probe: &Probe) -> (&'static str, u32) {
    match probe.element {
        Element::Vertex(index) => ("vertex", index),
        Element::Edge(index) => ("edge", index),
        Element::Face(index) => ("face", index),
        Element::Cell(index) => ("cell", index),
    }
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
