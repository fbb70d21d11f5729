//! The twin of `transform.wgsl`.

use fearless_simd::prelude::*;
use glam::Vec4;

use super::lanes::Eight;
use super::pose::Pose;
use crate::accel::clusters::Cluster;
use crate::plan::{NO_VALUE, ViewUniforms};

impl Pose {
    #[inline(always)]
    pub fn to_view(&self, position: Vec4) -> Vec4 {
        self.matrix * position + self.offset
    }

    #[inline(always)]
    pub fn value_of(&self, view: &ViewUniforms, values: Option<&[f32]>, vertex: u8) -> f32 {
        values.map_or(NO_VALUE, |values| view.colors.encode(values[usize::from(vertex)] + self.value_offset))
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
