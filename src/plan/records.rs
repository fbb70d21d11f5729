//! What the passes read of each instance and mesh, and what they write. Each has a WGSL twin.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{DVec4, Vec2, Vec3, Vec4};

use crate::mesh::Color;
use crate::scene::{MeshEntry, Placed};

/// A vertex of a section as the slice pass writes it: 32 bytes, laid out as in C.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct SectionVertex {
    /// The view's x, y and z.
    pub position: Vec3,
    /// From 0 to 1 across [`Scene::value_range`](crate::Scene::value_range), or −1 if the mesh has no values.
    /// Far above 1 where there is no data. A class is that of the nearer end of the edge that was cut.
    pub value: f32,
    /// Of a triangle: its outward normal times 127, and then zero, or 127 if each corner has a normal of its own.
    pub normal: [i8; 4],
    /// The instance's or the cell's. Alpha is zero where there is none, or where values take its place.
    pub color: Color,
    /// The [`index`](crate::InstanceId::index) of the instance.
    pub instance: u32,
    /// The number of the edge, face or cell that was cut.
    pub source: u32,
}

impl SectionVertex {
    /// The last part of the normal on a smooth surface.
    pub(crate) const SMOOTH: i8 = 127;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct InstanceRecord {
    pub center: [Vec4; 3],
    pub scale: Vec4,
    pub angles: [f32; 6],
    pub mesh: u32,
    pub tint: u32,
}

impl InstanceRecord {
    pub fn of(placed: &Placed) -> Self {
        let (instance, transform) = (&placed.instance, &placed.instance.transform);
        let within_half_turn = |angle: f64| angle % 360.0 - 360.0 * (angle % 360.0 / 360.0).round();
        Self {
            center: split_in_three(placed.center),
            scale: transform.scale.as_vec4(),
            angles: transform.rotation.to_array().map(|angle| within_half_turn(angle) as f32),
            mesh: instance.mesh.0.slot,
            tint: placed.tint.map_or(0, |color| color.opaque().to_bits()),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct MeshRecord {
    pub mean: Vec4,
    pub semi_axes: Vec4,
    pub value_origin: Vec2,
    pub radius: f32,
    /// Zero until the trail needs it, because counting the edges of faces and cells takes a while.
    pub edge_count: u32,
}

impl MeshRecord {
    pub fn of(entry: &MeshEntry, edge_count: u32) -> Self {
        Self {
            mean: (entry.bounds.mean - entry.bounds.bulk.center).as_vec4(),
            semi_axes: entry.bounds.bulk.semi_axes.as_vec4(),
            value_origin: split_in_two(entry.mesh.value_origin()),
            radius: entry.bounds.radius_about_bulk() as f32,
            edge_count,
        }
    }
}

/// What reductions found earlier in the frame; `shared/view.wgsl` describes the fields.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct Measured {
    pub center: Vec3,
    pub scale: f32,
    pub w_depth: Vec2,
    pub density: Vec2,
    pub nearness: Vec2,
}

/// Three f32s hold every bit of an f64.
pub(super) fn split_in_three(whole: DVec4) -> [Vec4; 3] {
    let high = whole.as_vec4();
    let middle = (whole - high.as_dvec4()).as_vec4();
    [high, middle, (whole - high.as_dvec4() - middle.as_dvec4()).as_vec4()]
}

pub(super) fn split_in_two(whole: f64) -> Vec2 {
    Vec2::new(whole as f32, (whole - f64::from(whole as f32)) as f32)
}
