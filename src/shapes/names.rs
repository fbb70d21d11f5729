//! Shapes by name, as the command line and scene files give them.

use std::num::IntErrorKind;

use super::{hopf, lattice, tesseract};
use crate::error::{Error, Result, ensure};
use crate::mesh::Mesh4;

/// A shape that [`parse`] knows.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name and any parameters, such as `hopf:F,E`.
    pub usage: &'static str,
    /// What it is, in a few words.
    pub summary: &'static str,
    make: fn(Parameters) -> Result<Mesh4>,
}

/// Every shape, in the order for a help text.
pub const CATALOG: &[Entry] = &[
    Entry::new("tesseract", "the 4-cube, corners at ±0.5", |given| given.none().map(|()| tesseract())),
    Entry::new("lattice:N", "a grid of N⁴ vertices and its edges", |given| {
        given.counts().and_then(|[n]| lattice(n))
    }),
    Entry::new("hopf:F,E", "F Hopf fibres of E edges each", |given| {
        given.counts().and_then(|[fibres, edges_each]| hopf(fibres, edges_each))
    }),
];

/// Makes the shape that a text such as `120-cell` or `hopf:2000,5000` names, in any letter case.
///
/// Returns `None` if what stands before the colon is no shape's name, so that the caller can take the
/// text for a path.
pub fn parse(text: &str) -> Option<Result<Mesh4>> {
    let (name, parameters) = split(text);
    let entry = CATALOG.iter().find(|entry| split(entry.usage).0.eq_ignore_ascii_case(name))?;
    Some((entry.make)(Parameters { text: parameters, usage: entry.usage }))
}

fn split(text: &str) -> (&str, &str) {
    let (name, parameters) = text.split_once(':').unwrap_or((text, ""));
    (name.trim(), parameters.trim())
}

impl Entry {
    const fn new(usage: &'static str, summary: &'static str, make: fn(Parameters) -> Result<Mesh4>) -> Self {
        Self { usage, summary, make }
    }
}

/// What follows the colon.
#[derive(Clone, Copy)]
struct Parameters<'a> {
    text: &'a str,
    usage: &'static str,
}

impl Parameters<'_> {
    fn none(self) -> Result<()> {
        let Self { text, usage } = self;
        ensure!(text.is_empty(), Invalid, "{usage} takes no parameters, but was given {text:?}");
        Ok(())
    }

    fn counts<const N: usize>(self) -> Result<[usize; N]> {
        let Self { text, usage } = self;
        let wanted = if N == 1 { "a whole number" } else { "two whole numbers" };
        let malformed = || Error::Invalid(format!("{usage} needs {wanted}, but was given {text:?}"));
        let count = |word: &str| {
            word.trim().parse::<usize>().map_err(|error| match error.kind() {
                IntErrorKind::PosOverflow => Error::TooLarge(format!("{word} is too large for {usage}")),
                _ => malformed(),
            })
        };
        text.split(',').map(count).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| malformed())
    }
}
