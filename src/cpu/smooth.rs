//! The twin of `smooth_corner` in `cut.wgsl`: the normals and default colours of a smooth mesh's section, for
//! eight vertices at a time.

use fearless_simd::prelude::*;
use glam::Vec4;

use super::lanes::Eight;
use super::normals::{color_of_normal, to_bytes};
use super::pose::Pose;
use crate::mesh::Color;
use crate::plan::SectionVertex;

const WAITING: usize = 128;

/// The latest vertices of a section, which wait for [`finish`](Self::finish).
pub(super) struct SmoothNormals {
    /// In bulk space.
    normals: [Vec4; WAITING],
    count: usize,
}

impl SmoothNormals {
    #[inline(always)]
    pub fn new() -> Self {
        Self { normals: [Vec4::ZERO; WAITING], count: 0 }
    }

    /// For the vertices that were appended last.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, normals: [Vec4; N]) {
        self.normals[self.count..self.count + N].copy_from_slice(&normals);
        self.count += N;
    }

    /// Whether a tetrahedron's vertices might not fit.
    pub fn is_full(&self) -> bool {
        self.count + 6 > WAITING
    }

    /// Vertices with no colour and no value take a colour from their normals.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, pose: &Pose, vertices: &mut [SectionVertex]) {
        let first = vertices.len() - std::mem::take(&mut self.count);
        let rows = pose.normal_from_bulk.transpose();
        for (vertices, in_bulk) in vertices[first..].chunks_mut(8).zip(self.normals.as_chunks().0) {
            let in_bulk = Eight::load(simd, in_bulk);
            let normals = (to_bytes(in_bulk.dots(&rows)) | i32::from(SectionVertex::SMOOTH) << 24).to_array();
            let colors = color_of_normal(in_bulk).to_colors().to_array();
            for ((vertex, normal), color) in vertices.iter_mut().zip(normals).zip(colors) {
                vertex.normal = normal.to_le_bytes().map(u8::cast_signed);
                let is_plain = vertex.color.0[3] == 0 && vertex.value < 0.0;
                vertex.color = if is_plain { Color(color.to_le_bytes()) } else { vertex.color };
            }
        }
    }
}
