//! The twin of `cull.wgsl`.

use glam::Vec4;

use super::pose::Pose;
use super::project::Projector;
use crate::mesh::clusters::{Box4, Cluster, Group};
use crate::plan::Lens;

#[inline(always)]
pub(super) fn meets_hyperplane(lens: &Lens, pose: &Pose, bounds: Box4) -> bool {
    let reach = pose.normal.abs().dot(bounds.extent) + pose.band + lens.slab;
    (pose.normal.dot(bounds.center) - pose.level).abs() <= reach
}

/// A straight projection takes a box to a zonotope in clip space, which each plane is tested against.
#[inline(always)]
pub(super) fn meets_frustum(projector: &Projector, pose: &Pose, bounds: Box4) -> bool {
    let center = projector.to_clip(pose.to_view(bounds.center));
    let axes: [Vec4; 4] =
        std::array::from_fn(|axis| projector.matrix * (pose.matrix.col(axis) * bounds.extent[axis]));
    let reach: Vec4 = axes.iter().map(|&axis| projector.window_margins(axis).abs()).sum();
    (projector.window_margins(center) + 1.001 * reach).cmpge(Vec4::ZERO).all()
}

/// The clusters of a group whose boxes pass a test, if the group's own does.
#[inline(always)]
pub(super) fn live_clusters(
    group: &Group,
    survives: impl Fn(Box4) -> bool,
) -> impl Iterator<Item = Cluster<'_>> + Clone {
    // Gathered as bits, because which clusters survive is hard to predict.
    let mut live = 0u128;
    if survives(group.bounds()) {
        for (index, bounds) in group.boxes().enumerate() {
            live |= u128::from(survives(bounds)) << index;
        }
    }
    std::iter::from_fn(move || {
        let index = (live != 0).then(|| live.trailing_zeros())?;
        live &= live - 1;
        Some(group.cluster(index as usize))
    })
}
