//! The plain CPU baseline: one thread transforms every vertex, then tests every edge.

use hyperslice::glam::{Mat4, Vec3, Vec4};

pub struct PlainCpu<'a> {
    positions: &'a [Vec4],
    edges: &'a [[u32; 2]],
    transformed: Vec<Vec4>,
    crossings: Vec<(Vec3, u32)>,
}

impl<'a> PlainCpu<'a> {
    pub fn new(positions: &'a [Vec4], edges: &'a [[u32; 2]]) -> Self {
        Self { positions, edges, transformed: Vec::new(), crossings: Vec::new() }
    }

    /// Returns the number of crossings.
    pub fn slice(&mut self, view_from_object: Mat4, at: f32) -> u64 {
        self.transformed.clear();
        self.transformed.extend(self.positions.iter().map(|&position| view_from_object * position));
        self.crossings.clear();
        for (edge, &[a, b]) in self.edges.iter().enumerate() {
            let (a, b) = (self.transformed[a as usize], self.transformed[b as usize]);
            if (a.w < at) != (b.w < at) {
                self.crossings.push((a.lerp(b, (at - a.w) / (b.w - a.w)).truncate(), edge as u32));
            }
        }
        std::hint::black_box(&self.crossings).len() as u64
    }
}
