//! Numbers the points of a section in the order in which they are first used.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::blend::{Blend, Stencil, carry};
use super::posed::{Cut, Posed};
use crate::mesh::Mesh3;

pub(super) struct Welder<'a> {
    posed: &'a Posed<'a>,
    numbers: FxHashMap<Cut, u32>,
    /// Measured from [`Posed::origin`].
    positions: Vec<DVec3>,
    blends: Vec<Blend>,
    /// Of the points that lie on no edge, in place of their blends.
    stencils: FxHashMap<usize, Stencil>,
}

impl<'a> Welder<'a> {
    pub fn new(posed: &'a Posed<'a>) -> Self {
        let (numbers, stencils) = Default::default();
        Self { posed, numbers, positions: Vec::new(), blends: Vec::new(), stencils }
    }

    /// The number of the point on an edge.
    pub fn vertex(&mut self, cut: Cut) -> u32 {
        *self.numbers.entry(cut).or_insert_with(|| {
            // From the end below, so that edges at the same place give the same bits however they are numbered.
            let [a, b] = cut;
            let (position, blend) = self.posed.sample(if self.posed.is_above(a) { [b, a] } else { [a, b] });
            self.positions.push(position);
            self.blends.push(blend);
            self.positions.len() as u32 - 1
        })
    }

    /// Numbers a point that lies between two others, on no edge.
    pub fn between(&mut self, cuts: [Cut; 2], share: f64) -> u32 {
        let [(from, first), (to, second)] = cuts.map(|cut| self.posed.sample(cut));
        self.stencils.insert(self.positions.len(), Stencil::Between([first, second], share));
        self.positions.push(from + (to - from) * share);
        self.blends.push(first);
        self.positions.len() as u32 - 1
    }

    /// Measured from [`Posed::origin`].
    pub fn position(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize]
    }

    /// The points in view coordinates, with their data.
    pub fn finish(self) -> Mesh3 {
        let Self { posed, mut positions, blends, stencils, .. } = self;
        let stencil = |point| stencils.get(&point).copied().unwrap_or(Stencil::Edge(blends[point]));
        let (values, fields) = carry(posed.mesh.data(), positions.len(), stencil);
        positions.iter_mut().for_each(|position| *position += posed.origin);
        Mesh3 {
            vertices: positions,
            values,
            classes: posed.mesh.data().classes.clone(),
            fields,
            ..Mesh3::default()
        }
    }
}
