//! The twin of `cull.wgsl`.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec4;
use rayon::prelude::*;

use super::pose::Pose;
use super::project::Projector;
use crate::accel::clusters::{Box4, Cluster, Group, Narrowed};
use crate::plan::ViewUniforms;

/// The rounding of a box's heights, as a share of the greatest. It outgrows the tie band about an outlier.
const BOX_ROUNDING: f32 = 1e-6;

/// How far a box may miss the hyperplane and still be kept.
#[inline(always)]
fn cull_margin(pose: &Pose, bounds: Box4) -> f32 {
    pose.band + BOX_ROUNDING * pose.normal.abs().dot(bounds.center.abs() + bounds.extent)
}

#[inline(always)]
pub(super) fn intersects_hyperplane(view: &ViewUniforms, pose: &Pose, bounds: Box4) -> bool {
    let reach = pose.normal.abs().dot(bounds.extent) + cull_margin(pose, bounds) + view.slab;
    (pose.normal.dot(bounds.center) - pose.level).abs() <= reach
}

/// For each vertex, a bit if it may be above the hyperplane's slab or in it, and one if it may be below or in it.
/// A primitive that is cut has both among its vertices.
pub(super) fn vertex_sides(view: &ViewUniforms, pose: &Pose, vertices: Narrowed) -> Vec<u8> {
    let sides = |id: u32| {
        let center = vertices.position(id);
        let reach = cull_margin(pose, Box4 { center, extent: Vec4::ZERO }) + view.slab;
        let height = pose.normal.dot(center) - pose.level;
        u8::from(height >= -reach) | u8::from(height <= reach) << 1
    };
    (0..vertices.count() as u32).into_par_iter().with_min_len(1 << 14).map(sides).collect()
}

#[inline(always)]
pub(super) fn intersects_frustum(projector: &Projector, pose: &Pose, bounds: Box4) -> bool {
    let (center, axes) = projector.zonotope(pose, bounds);
    let reach: Vec4 = axes.iter().map(|&axis| projector.window_margins(axis).abs()).sum();
    (projector.window_margins(center) + 1.001 * reach).cmpge(Vec4::ZERO).all()
}

/// The clusters of a group whose boxes pass a test, if the group's own does. The test is told when
/// the box is the group's.
#[inline(always)]
pub(super) fn live_clusters(
    group: &Group,
    survives: impl Fn(Box4, bool) -> bool,
) -> impl Iterator<Item = Cluster<'_>> + Clone {
    // Gathered as bits, because which clusters survive is hard to predict.
    let mut live = 0u128;
    if !group.is_bounded {
        live = every_cluster(group);
    } else if survives(group.bounds(), true) {
        for (index, bounds) in group.boxes().enumerate() {
            live |= u128::from(survives(bounds, false)) << index;
        }
    }
    clusters_in(group, live)
}

/// The clusters of a group that the hyperplane may cut, by their supports.
#[inline(always)]
pub(super) fn cut_clusters<'a, S: Simd>(
    simd: S,
    pose: &Pose,
    group: &'a Group,
) -> impl Iterator<Item = Cluster<'a>> + Clone {
    if !group.is_bounded {
        return clusters_in(group, every_cluster(group));
    }
    let bounds = group.bounds();
    let (height, reach) = (pose.normal.dot(bounds.center) - pose.level, pose.normal.abs().dot(bounds.extent));
    let (terms, margin) = (pose.normal_as_sum.terms(bounds), cull_margin(pose, bounds));
    let mut live = 0u128;
    for sixteen in 0..group.cluster_count().div_ceil(16) {
        let (mut up, mut down) = (f32x16::splat(simd, margin + height), f32x16::splat(simd, margin - height));
        for (along, against, scale) in terms {
            up += f32x16::from_slice(simd, &group.supports(along)[sixteen].map(f32::from)) * scale;
            down += f32x16::from_slice(simd, &group.supports(against)[sixteen].map(f32::from)) * scale;
        }
        live |= u128::from(up.min(down).simd_ge(reach).to_bitmask()) << (16 * sixteen);
    }
    clusters_in(group, live & every_cluster(group))
}

#[inline(always)]
fn every_cluster(group: &Group) -> u128 {
    u128::MAX.unbounded_shr(128 - group.cluster_count() as u32)
}

#[inline(always)]
fn clusters_in(group: &Group, mut live: u128) -> impl Iterator<Item = Cluster<'_>> + Clone {
    std::iter::from_fn(move || {
        let index = (live != 0).then(|| live.trailing_zeros())?;
        live &= live - 1;
        Some(group.cluster(index as usize))
    })
}
