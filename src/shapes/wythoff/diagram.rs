//! Coxeter diagrams in the usual plain-text notation.

use std::f64::consts::PI;

use glam::{DMat4, DVec4};

use crate::error::{Error, Result, ensure};

/// The largest mark, or numerator of one.
pub(super) const MAX_MARK: u32 = 256;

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
    marks: [[f64; 4]; 4],
    pub ringed: Nodes,
}

impl Diagram {
    pub fn parse(text: &str) -> Result<Self> {
        let malformed = |cause: &str| {
            Error::Invalid(message!(
                "the Coxeter diagram {text:?} {cause}; write four nodes, each x or o, with marks between them, \
                 as in x5o3x3o or x5/2o5o3o"
            ))
        };
        let value_of = |mark: &str| {
            let (sides, turns) = mark.split_once('/').unwrap_or((mark, "1"));
            let number = |digits: &str| digits.parse::<f64>().ok().filter(|&number| number > 0.0);
            let fault =
                || malformed(&format!("has the mark {mark}, which is no positive number or fraction"));
            let (sides, turns) = number(sides).zip(number(turns)).ok_or_else(fault)?;
            ensure!(
                sides > turns,
                Invalid,
                "the Coxeter diagram {text:?} has a mark below 2 that is not a fraction above 1"
            );
            ensure!(
                sides <= MAX_MARK.into(),
                TooLarge,
                "the Coxeter diagram {text:?} has a mark above {MAX_MARK}; use duoprism:P,Q"
            );
            Ok(sides / turns)
        };
        let mut marks = [[2.0; 4]; 4];
        let (mut rings, mut previous, mut mark) = (Vec::new(), None::<usize>, String::new());
        let mut symbols = text.chars().map(|symbol| symbol.to_ascii_lowercase());
        while let Some(symbol) = symbols.next() {
            let node = match symbol {
                'x' | 'o' if rings.len() == 4 => return Err(malformed("has more than four nodes")),
                'x' | 'o' => {
                    rings.push(symbol == 'x');
                    rings.len() - 1
                }
                '*' => {
                    let node = symbols.next().and_then(|letter| "abcd"[..rings.len()].find(letter));
                    node.ok_or_else(|| malformed("branches from no earlier node"))?
                }
                '0'..='9' | '/' if previous.is_some() => {
                    mark.push(symbol);
                    continue;
                }
                ' ' if mark.is_empty() => continue,
                _ => return Err(malformed(&format!("has a {symbol:?} that cannot stand there"))),
            };
            if let Some(previous) = previous.replace(node).filter(|_| !mark.is_empty()) {
                if previous == node || marks[previous][node] != 2.0 {
                    return Err(malformed("joins a node to itself, or two nodes twice"));
                }
                let value = value_of(&std::mem::take(&mut mark))?;
                (marks[previous][node], marks[node][previous]) = (value, value);
            }
        }
        if rings.len() < 4 || !mark.is_empty() {
            return Err(malformed("is incomplete"));
        }
        Ok(Self { marks, ringed: Nodes::matching(|node| rings[node]) })
    }

    /// The mirrors' unit normals as columns, or `None` if they fit no sphere.
    ///
    /// They are the Cholesky factor of the matrix of their dot products, which is positive definite
    /// just when they do. The first three mirrors contain the W axis.
    pub fn mirrors(&self) -> Option<DMat4> {
        // Far below sin²(π / MAX_MARK), the least pivot of a finite group, and far above rounding.
        const LEAST_PIVOT: f64 = 1e-9;
        let mut normals = [DVec4::ZERO; 4];
        for a in 0..4 {
            for b in 0..a {
                let dot = -(PI / self.marks[a][b]).cos();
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
        others.iter().any(|other| self.marks[node][other] != 2.0)
    }
}
