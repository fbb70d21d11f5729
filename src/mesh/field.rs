//! Named data at vertices.

use rustc_hash::FxHashMap;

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

impl Field {
    /// Adds the values of `added` vertices after those of `count`. Either side may have none. Classes are
    /// matched by name, and beside them a quantity counts as no data.
    pub(super) fn append(&mut self, count: usize, mut part: Self, added: usize) {
        if self.values.is_empty() && part.values.is_empty() {
            self.classes =
                if self.classes.is_empty() { part.classes } else { std::mem::take(&mut self.classes) };
            return;
        }
        if self.classes.is_empty() != part.classes.is_empty() {
            if self.classes.is_empty() { self.values.clear() } else { part.values.clear() }
        }
        if self.classes != part.classes {
            let mut places: FxHashMap<String, usize> = self.classes.iter().cloned().zip(0..).collect();
            let place = |name: String| {
                *places.entry(name).or_insert_with_key(|name| {
                    self.classes.push(name.clone());
                    self.classes.len() - 1
                })
            };
            let places: Vec<_> = part.classes.into_iter().map(place).collect();
            let known = part.values.iter_mut().filter(|value| !value.is_nan());
            known.for_each(|value| *value = places[*value as usize] as f64);
        }
        self.values.resize(count, f64::NAN);
        self.values.extend(part.values);
        self.values.resize(count + added, f64::NAN);
    }
}

/// Joins the fields of so many vertices with those of so many more, by name. What one side lacks is NaN.
pub(super) fn append_fields((whole, count): (&mut Vec<Field>, usize), (parts, added): (Vec<Field>, usize)) {
    for part in parts {
        let place = whole.iter().position(|field| field.name == part.name).unwrap_or_else(|| {
            whole.push(Field { name: part.name.clone(), ..Field::default() });
            whole.len() - 1
        });
        whole[place].append(count, part, added);
    }
    whole.iter_mut().for_each(|field| field.values.resize(count + added, f64::NAN));
}

/// Checks that there is a value for each vertex, and that each is a class if there are classes.
pub(crate) fn check_field(name: &str, values: &[f64], classes: &[String], vertices: usize) -> Result<()> {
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

/// The value a share of the way along an edge. A class is that of the nearer end, and an end needs no other.
#[inline]
pub(crate) fn interpolate([from, to]: [f64; 2], share: f64, are_classes: bool) -> f64 {
    let nearer = if share <= 0.5 { from } else { to };
    if are_classes || share == 0.0 || share == 1.0 { nearer } else { from + (to - from) * share }
}
