//! Coxeter diagrams in the usual plain-text notation.

use std::f64::consts::PI;

use glam::{DMat4, DVec4};

use crate::error::{Error, Result, ensure};

/// The largest mark. Listing a group takes time in the cube of its marks.
const MAX_MARK: u32 = 256;

/// A set of a diagram's nodes, a bit for each.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Nodes(u8);

impl Nodes {
    pub const ALL: Self = Self(0b1111);

    pub fn matching(test: impl Fn(usize) -> bool) -> Self {
        Self((0..4).filter(|&node| test(node)).map(|node| 1 << node).sum())
    }

    pub fn contains(self, node: usize) -> bool {
        self.0 >> node & 1 == 1
    }

    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(move |&node| self.contains(node))
    }
}

/// Four mirrors, and which of them the first vertex is off.
pub(super) struct Diagram {
    /// Mirrors a and b meet at an angle of π / `marks[a][b]`.
    pub marks: [[u32; 4]; 4],
    pub ringed: Nodes,
}

impl Diagram {
    pub fn parse(text: &str) -> Result<Self> {
        let malformed = |cause: &str| {
            Error::Invalid(message!(
                "the Coxeter diagram {text:?} {cause}; write four nodes, each x or o, with whole marks \
                 between them, as in x5o3x3o"
            ))
        };
        let mut marks = [[2; 4]; 4];
        let mut rings = Vec::new();
        let (mut previous, mut mark) = (None::<usize>, None::<u32>);
        let mut symbols = text.chars().map(|symbol| symbol.to_ascii_lowercase());
        while let Some(symbol) = symbols.next() {
            match (symbol, previous) {
                ('x' | 'o', _) if rings.len() == 4 => return Err(malformed("has more than four nodes")),
                ('x' | 'o', _) => {
                    let (node, mark) = (rings.len(), mark.take().unwrap_or(2));
                    ensure!(mark >= 2, Invalid, "the Coxeter diagram {text:?} has a mark below 2");
                    ensure!(
                        mark <= MAX_MARK,
                        TooLarge,
                        "the Coxeter diagram {text:?} has a mark above {MAX_MARK}; use duoprism:P,Q"
                    );
                    if let Some(previous) = previous {
                        (marks[previous][node], marks[node][previous]) = (mark, mark);
                    }
                    rings.push(symbol == 'x');
                    previous = Some(node);
                }
                ('0'..='9', Some(_)) => {
                    let digit = symbol as u32 - '0' as u32;
                    mark = Some(mark.unwrap_or(0).saturating_mul(10).saturating_add(digit));
                }
                ('*', _) if mark.is_some() => {
                    return Err(malformed("has a loop, so its group is infinite"));
                }
                ('*', _) => {
                    let node = symbols.next().and_then(|letter| "abcd"[..rings.len()].find(letter));
                    previous = Some(node.ok_or_else(|| malformed("branches from no earlier node"))?);
                }
                (' ', _) if mark.is_none() => {}
                _ => return Err(malformed(&format!("has a {symbol:?} that cannot stand there"))),
            }
        }
        if rings.len() < 4 || mark.is_some() {
            return Err(malformed("is incomplete"));
        }
        Ok(Self { marks, ringed: Nodes::matching(|node| rings[node]) })
    }

    /// The mirrors' unit normals as columns, or `None` if they generate an infinite group.
    ///
    /// They are the Cholesky factor of the matrix of their dot products, which is positive definite
    /// just when the group is finite. The first three mirrors contain the W axis.
    pub fn mirrors(&self) -> Option<DMat4> {
        // Far below sin²(π / MAX_MARK), the least pivot of a finite group, and far above rounding.
        const LEAST_PIVOT: f64 = 1e-9;
        let mut normals = [DVec4::ZERO; 4];
        for a in 0..4 {
            for b in 0..a {
                let dot = -(PI / f64::from(self.marks[a][b])).cos();
                normals[a][b] = (dot - normals[a].dot(normals[b])) / normals[b][b];
            }
            normals[a][a] =
                Some(1.0 - normals[a].length_squared()).filter(|&pivot| pivot > LEAST_PIVOT)?.sqrt();
        }
        Some(DMat4::from_cols(normals[0], normals[1], normals[2], normals[3]))
    }

    /// Whether these mirrors spread the first vertex over as many dimensions as there are mirrors:
    /// each must be joined, through the others, to a ringed one.
    pub fn spans(&self, nodes: Nodes) -> bool {
        let spread = |reached: Nodes| {
            Nodes::matching(|node| {
                nodes.contains(node) && (self.ringed.contains(node) || self.touches(node, reached))
            })
        };
        (0..4).fold(Nodes(0), |reached, _| spread(reached)) == nodes
    }

    /// The sets of mirrors that each make one kind of element of this dimension.
    pub fn kinds(&self, dimension: u32) -> impl Iterator<Item = Nodes> {
        (0..16).map(Nodes).filter(move |&nodes| nodes.0.count_ones() == dimension && self.spans(nodes))
    }

    /// The mirrors that map the first element of a kind onto itself.
    pub fn stabilizer(&self, kind: Nodes) -> Nodes {
        Nodes::matching(|node| {
            kind.contains(node) || !(self.ringed.contains(node) || self.touches(node, kind))
        })
    }

    fn touches(&self, node: usize, others: Nodes) -> bool {
        others.iter().any(|other| self.marks[node][other] > 2)
    }
}
