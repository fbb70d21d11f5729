//! The twin of `pose.wgsl`. Having f64, it builds the matrix in that.

use glam::{DMat4, Mat4, Vec4};

use crate::accel::clusters::Normal;
use crate::math::{Hyperplane, Ties};
use crate::mesh::Color;
use crate::plan::{InstanceRecord, MeshRecord, ViewUniforms};
use crate::scene::{InstanceId, MeshEntry, Placed};

/// Where an instance stands in view space.
pub(super) struct Pose {
    pub matrix: Mat4,
    pub offset: Vec4,
    /// A vertex is above the hyperplane if its dot product with `normal` exceeds `level`.
    pub normal: Vec4,
    pub level: f32,
    pub normal_as_sum: Normal,
    pub band: f32,
    /// Of the mesh's bulk.
    pub semi_axes: Vec4,
    /// Takes a normal from bulk space to the view's, up to its length. Zero unless the mesh is smooth.
    pub normal_from_bulk: Mat4,
    pub value_offset: f32,
    pub tint: Color,
    pub mirrored: bool,
    /// Whether the mesh is vertices alone.
    pub is_cloud: bool,
    pub instance: u32,
}

impl Pose {
    /// `None` if the frame wants only what the hyperplane meets, and it misses the instance's sphere.
    pub fn of(view: &ViewUniforms, id: InstanceId, placed: &Placed, entry: &MeshEntry) -> Option<Self> {
        let (record, transform) = (InstanceRecord::of(placed), &placed.instance.transform);
        let offset = view.basis * (0..3).map(|part| record.center[part] - view.anchor[part]).sum::<Vec4>();
        let height = f64::from(offset.w - view.at);
        if view.pose_all == 0 && height.abs() > 1.0001 * placed.radius + f64::from(view.slab) {
            return None;
        }
        let matrix: DMat4 = view.basis.as_dmat4() * transform.to_affine().matrix;
        let mesh = MeshRecord::of(entry, 0);
        let band = Hyperplane::TIE_BAND * (entry.bounds.bulk.reach(matrix.row(3)) + height.abs());
        let ties = Ties::new(band, matrix.row(3).dot(mesh.mean.as_dvec4()) + height);
        Some(Self {
            matrix: matrix.as_mat4(),
            offset,
            normal: matrix.row(3).as_vec4(),
            normal_as_sum: Normal::new(matrix.row(3).as_vec4()),
            level: (ties.threshold - height) as f32,
            band: ties.band as f32,
            semi_axes: mesh.semi_axes,
            normal_from_bulk: match entry.mesh.data().normals.is_empty() {
                true => Mat4::ZERO,
                false => {
                    let axes = entry.bounds.bulk.semi_axes;
                    let to_world =
                        transform.normal_matrix() * DMat4::from_diagonal(axes.min_element() / axes);
                    view.basis * to_world.as_mat4()
                }
            },
            value_offset: (mesh.value_origin - view.least_value).element_sum(),
            tint: Color(record.tint.to_le_bytes()),
            mirrored: transform.mirrors(),
            is_cloud: entry.mesh.is_wireframe() && entry.mesh.data().edges.is_empty(),
            instance: id.index(),
        })
    }
}
