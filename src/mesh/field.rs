//! Named data at vertices.

use crate::error::{Error, Result, ensure};

/// A number or a class for each vertex, under a name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// What tables and `.vtu` files call it.
    pub name: String,
    /// One for each vertex. NaN means no data.
    pub values: Vec<f64>,
    /// Empty for a quantity. Otherwise the names of the classes, and each value is a place in this list.
    pub classes: Vec<String>,
}

/// Checks that there is a value for each vertex, and that each is a class if there are classes.
pub(super) fn check_field(name: &str, values: &[f64], classes: &[String], vertices: usize) -> Result<()> {
    let (given, count) = (values.len(), classes.len());
    ensure!(given == vertices, Invalid, "there are {given} {name} for {vertices} vertices");
    let is_class =
        |value: f64| value.is_nan() || (value.fract() == 0.0 && (0.0..count as f64).contains(&value));
    let stray = values.iter().take_while(|_| count > 0).position(|&value| !is_class(value));
    let Some(vertex) = stray else { return Ok(()) };
    Err(Error::Invalid(message!(
        "vertex {vertex} has {} among the {name}, but there are {count} classes, numbered from 0",
        values[vertex]
    )))
}
