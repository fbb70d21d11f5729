//! The twin of `transform.wgsl`.

use fearless_simd::prelude::*;
use glam::{Vec2, Vec4};

use super::lanes::Eight;
use super::pose::Pose;
use crate::accel::clusters::Cluster;
use crate::plan::{NO_DATA, ViewUniforms, is_no_data};

pub(super) const NO_VALUE: f32 = -1.0;

/// The values at a stroke's ends. If either has no data, the whole stroke has none.
#[inline(always)]
pub(super) fn stroke_values(a: f32, b: f32) -> Vec2 {
    if is_no_data(a.max(b)) { Vec2::splat(NO_DATA) } else { Vec2::new(a, b) }
}

impl Pose {
    #[inline(always)]
    pub fn to_view(&self, position: Vec4) -> Vec4 {
        self.matrix * position + self.offset
    }

    /// From 0 to 1 across the scene, or [`NO_DATA`].
    #[inline(always)]
    pub fn value_of(&self, view: &ViewUniforms, values: Option<&[f32]>, vertex: u8) -> f32 {
        values.map_or(NO_VALUE, |values| match values[usize::from(vertex)] {
            ..0.0 => NO_DATA,
            stored => ((stored + self.value_offset) * view.value_scale).clamp(0.0, 1.0),
        })
    }
}

/// Bit k says whether vertex k is above the hyperplane. This is the only place where a side is decided.
#[inline(always)]
pub(super) fn sides<S: Simd>(simd: S, pose: &Pose, cluster: Cluster) -> u128 {
    let mut sides = [0u8; 16];
    for (byte, eight) in sides.iter_mut().zip(cluster.positions().as_chunks().0) {
        *byte = Eight::load(simd, eight).dot(pose.normal).simd_gt(pose.level).to_bitmask() as u8;
    }
    u128::from_le_bytes(sides)
}
