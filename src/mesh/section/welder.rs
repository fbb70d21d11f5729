//! Numbers the points of a section in the order in which they are first used.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::posed::{Cut, Posed, Sample};

pub(super) struct Welder<'a> {
    posed: &'a Posed<'a>,
    numbers: FxHashMap<Cut, u32>,
    samples: Vec<Sample>,
}

impl<'a> Welder<'a> {
    pub fn new(posed: &'a Posed<'a>) -> Self {
        Self { posed, numbers: FxHashMap::default(), samples: Vec::new() }
    }

    /// The number of the point on an edge.
    pub fn vertex(&mut self, cut: Cut) -> u32 {
        *self.numbers.entry(cut).or_insert_with(|| {
            // From the end below, so that edges at the same place give the same bits however they are numbered.
            let [a, b] = cut;
            self.samples.push(self.posed.sample(if self.posed.is_above(a) { [b, a] } else { [a, b] }));
            self.samples.len() as u32 - 1
        })
    }

    /// Numbers a point that lies on no edge.
    pub fn add(&mut self, sample: Sample) -> u32 {
        self.samples.push(sample);
        self.samples.len() as u32 - 1
    }

    /// Measured from [`Posed::origin`].
    pub fn position(&self, vertex: u32) -> DVec3 {
        self.samples[vertex as usize].position
    }

    /// The positions in view coordinates, and the values if the mesh has any.
    pub fn finish(self) -> (Vec<DVec3>, Vec<f64>) {
        let valued = if self.posed.mesh.data().values.is_empty() { &[] } else { &self.samples[..] };
        let positions = self.samples.iter().map(|sample| sample.position + self.posed.origin);
        (positions.collect(), valued.iter().map(|sample| sample.value).collect())
    }
}
