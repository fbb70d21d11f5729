//! Shapes by name, as the command line and scene files give them.

use std::num::IntErrorKind;

use super::{
    clifford_torus, duocylinder, duoprism, e8, hopf, hypercube, hypersphere, lattice, orthoplex, simplex,
    spheritorus, tesseract, wythoff,
};
use crate::error::{Error, Result, ensure};
use crate::mesh::{Mesh4, MeshN};

/// A shape that [`parse`] or [`parse_n`] knows.
struct Entry<Mesh = Mesh4> {
    /// The name and any parameters, such as `hopf:F,E`.
    usage: &'static str,
    /// What it is, in a few words.
    summary: &'static str,
    make: fn(Parameters) -> Result<Mesh>,
}

/// Every 4D shape, in the order for a help text.
const CATALOG: &[Entry] = &[
    Entry::new("tesseract", "the 4-cube, corners at ±0.5", |given| given.none().map(|()| tesseract())),
    Entry::new("5-cell", "5 tetrahedra", |given| given.regular("x3o3o3o")),
    Entry::new("8-cell", "8 cubes: the tesseract", |given| given.none().map(|()| tesseract())),
    Entry::new("16-cell", "16 tetrahedra", |given| given.regular("o4o3o3x")),
    Entry::new("24-cell", "24 octahedra", |given| given.regular("o4o3x3o")),
    Entry::new("120-cell", "120 dodecahedra", |given| given.regular("x5o3o3o")),
    Entry::new("600-cell", "600 tetrahedra", |given| given.regular("o5o3o3x")),
    Entry::new("icosahedral-120-cell", "the regular star {3,5,5/2}", |given| given.regular("x3o5o5/2o")),
    Entry::new("small-stellated-120-cell", "the regular star {5/2,5,3}", |given| given.regular("x5/2o5o3o")),
    Entry::new("great-120-cell", "the regular star {5,5/2,5}", |given| given.regular("x5o5/2o5o")),
    Entry::new("grand-120-cell", "the regular star {5,3,5/2}", |given| given.regular("x5o3o5/2o")),
    Entry::new("great-stellated-120-cell", "the regular star {5/2,3,5}", |given| given.regular("x5/2o3o5o")),
    Entry::new("grand-stellated-120-cell", "the regular star {5/2,5,5/2}", |given| {
        given.regular("x5/2o5o5/2o")
    }),
    Entry::new("great-grand-120-cell", "the regular star {5,5/2,3}", |given| given.regular("x5o5/2o3o")),
    Entry::new("great-icosahedral-120-cell", "the regular star {3,5/2,5}", |given| {
        given.regular("x3o5/2o5o")
    }),
    Entry::new("grand-600-cell", "the regular star {3,3,5/2}", |given| given.regular("x3o3o5/2o")),
    Entry::new("great-grand-stellated-120-cell", "the regular star {5/2,3,3}", |given| {
        given.regular("x5/2o3o3o")
    }),
    Entry::new("wythoff:DIAGRAM", "a uniform polychoron, such as x5x3x3x", |given| wythoff(given.text)),
    Entry::new("duoprism:P,Q", "a P-gon times a Q-gon", |given| given.two(duoprism)),
    Entry::new("hypersphere:N", "the unit 3-sphere, 48N³ tetrahedra", |given| given.one(hypersphere)),
    Entry::new("duocylinder:N", "a disc times a disc, 48N³ tetrahedra", |given| given.one(duocylinder)),
    Entry::new("spheritorus:N", "a ball swept round, 288N³ tetrahedra", |given| given.one(spheritorus)),
    Entry::new("clifford-torus:N", "a surface of N² squares", |given| given.one(clifford_torus)),
    Entry::new("lattice:N", "a grid of N⁴ vertices and its edges", |given| given.one(lattice)),
    Entry::new("hopf:F,E", "F Hopf fibres of E edges each", |given| given.two(hopf)),
];

/// Every shape of more dimensions.
const CATALOG_N: &[Entry<MeshN>] = &[
    Entry::new("hypercube:N", "the N-cube, corners at ±0.5; N up to 24", |given| given.one(hypercube)),
    Entry::new("simplex:N", "N+1 vertices, all joined", |given| given.one(simplex)),
    Entry::new("orthoplex:N", "the cross-polytope, 2N vertices", |given| given.one(orthoplex)),
    Entry::new("e8", "the 240 roots of E8 and their 6,720 edges", |given| given.none().and_then(|()| e8())),
];

/// Every shape's name with its parameters, such as `hopf:F,E`, and what it is in a few words.
pub fn usages() -> impl Iterator<Item = (&'static str, &'static str)> {
    let higher = CATALOG_N.iter().map(|entry| (entry.usage, entry.summary));
    CATALOG.iter().map(|entry| (entry.usage, entry.summary)).chain(higher)
}

/// Makes the shape that a text such as `120-cell` or `hopf:2000,5000` names, in any letter case.
///
/// Returns `None` if what stands before the colon is no shape's name, so that the caller can take the
/// text for a path.
pub fn parse(text: &str) -> Option<Result<Mesh4>> {
    make(CATALOG, text)
}

/// Like [`parse`], for a text such as `hypercube:12` or `e8`.
pub fn parse_n(text: &str) -> Option<Result<MeshN>> {
    make(CATALOG_N, text)
}

fn make<Mesh>(catalog: &[Entry<Mesh>], text: &str) -> Option<Result<Mesh>> {
    let (name, parameters) = split(text);
    let entry = catalog.iter().find(|entry| split(entry.usage).0.eq_ignore_ascii_case(name))?;
    Some((entry.make)(Parameters { text: parameters, usage: entry.usage }))
}

fn split(text: &str) -> (&str, &str) {
    let (name, parameters) = text.split_once(':').unwrap_or((text, ""));
    (name.trim(), parameters.trim())
}

impl<Mesh> Entry<Mesh> {
    const fn new(usage: &'static str, summary: &'static str, make: fn(Parameters) -> Result<Mesh>) -> Self {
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

    fn regular(self, diagram: &str) -> Result<Mesh4> {
        self.none().and_then(|()| wythoff(diagram))
    }

    fn one<Mesh>(self, make: fn(usize) -> Result<Mesh>) -> Result<Mesh> {
        self.counts().and_then(|[n]| make(n))
    }

    fn two(self, make: fn(usize, usize) -> Result<Mesh4>) -> Result<Mesh4> {
        self.counts().and_then(|[first, second]| make(first, second))
    }

    fn counts<const N: usize>(self) -> Result<[usize; N]> {
        let Self { text, usage } = self;
        let wanted = if N == 1 { "a whole number" } else { "two whole numbers" };
        let malformed = || Error::Invalid(message!("{usage} needs {wanted}, but was given {text:?}"));
        let count = |word: &str| {
            word.trim().parse::<usize>().map_err(|error| match error.kind() {
                IntErrorKind::PosOverflow => Error::TooLarge(message!("{word} is too large for {usage}")),
                _ => malformed(),
            })
        };
        text.split(',').map(count).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| malformed())
    }
}
