//! The twin of `project_faces` in `passes/project.wgsl`, for the opaque faces of cells.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::pose::Pose;
use crate::accel::clusters::Cluster;
use crate::math::polygon::{clip, fan};
use crate::plan::{SectionVertex, ViewUniforms};

/// Appends a cluster's triangles, each moved along the 4D eye's sight to w = 0. From there they are drawn as a
/// section is.
pub(super) fn project_faces(
    view: &ViewUniforms,
    pose: &Pose,
    cluster: Cluster,
    out: &mut Vec<SectionVertex>,
) {
    let moved =
        |point: Vec4| -> Vec3 { (point.xyz() + view.shear * point.w) / (1.0 - view.recede * point.w) };
    for (primitive, &[a, b, c, _]) in cluster.corners()[..cluster.primitive_count()].iter().enumerate() {
        let color = if pose.tint.0[3] > 0 { pose.tint } else { cluster.color(primitive) };
        let mut append = |corners: [Vec4; 3]| {
            let [a, b, c] = corners.map(moved);
            let Some(normal) = (b - a).as_dvec3().cross((c - a).as_dvec3()).try_normalize() else { return };
            let normal = (normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8);
            let (instance, source) = (pose.instance, cluster.sources()[primitive]);
            out.extend([a, b, c].map(|position| SectionVertex {
                position,
                value: -1.0,
                normal,
                color,
                instance,
                source,
            }));
        };
        let corners = [a, b, c].map(|corner| pose.to_view(cluster.positions()[usize::from(corner)]));
        if corners.iter().all(|corner| corner.w <= view.w_limit) {
            append(corners);
        } else {
            let seen = clip(
                &corners,
                |corner| (view.w_limit - corner.w).into(),
                |a, b, share| a.lerp(b, share as f32),
            );
            fan(&seen).for_each(append);
        }
    }
}
