//! The twin of `transform.wgsl`.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};
use glam::Vec4;

use super::pose::Pose;
use crate::mesh::clusters::Cluster;
use crate::plan::Lens;

pub(super) const NO_VALUE: f32 = -1.0;

impl Pose {
    #[inline(always)]
    pub fn to_view(&self, position: Vec4) -> Vec4 {
        self.matrix * position + self.offset
    }

    /// From 0 to 1 across the scene.
    #[inline(always)]
    pub fn value_of(&self, lens: &Lens, values: Option<&[f32]>, vertex: u8) -> f32 {
        values.map_or(NO_VALUE, |values| {
            ((values[usize::from(vertex)] + self.value_offset) * lens.value_scale).clamp(0.0, 1.0)
        })
    }
}

/// Bit k says whether vertex k is above the hyperplane. This is the only place where a side is decided.
#[inline(always)]
pub(super) fn sides<S: Simd>(simd: S, pose: &Pose, cluster: Cluster) -> u128 {
    let normal = f32x8::block_splat(f32x4::from_slice(simd, &pose.normal.to_array()));
    let floats: &[f32] = bytemuck::cast_slice(cluster.positions());
    let mut sides = [0u8; 16];
    for (byte, eight) in sides.iter_mut().zip(floats.as_chunks::<32>().0) {
        let (a, b) =
            (f32x8::from_slice(simd, &eight[..8]) * normal, f32x8::from_slice(simd, &eight[8..16]) * normal);
        let (c, d) = (
            f32x8::from_slice(simd, &eight[16..24]) * normal,
            f32x8::from_slice(simd, &eight[24..]) * normal,
        );
        *byte = add_pairs(add_pairs(a, b), add_pairs(c, d)).simd_gt(pose.level).to_bitmask() as u8;
    }
    u128::from_le_bytes(sides)
}

#[inline(always)]
fn add_pairs<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    first.unzip_low(second) + first.unzip_high(second)
}
