//! A material as the shaders read it.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;

use crate::mesh::Color;
use crate::scene::Material;

/// The struct of the same name in `trace/body.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable, ShaderType)]
pub(in crate::gpu) struct MaterialRecord {
    pub mirror: f32,
    pub transparency: f32,
    pub index: f32,
    pub color: u32,
}

impl MaterialRecord {
    pub(super) fn new(Material { mirror, transparency, index }: Material, color: Option<Color>) -> Self {
        Self { mirror, transparency, index, color: color.map_or(0, |color| color.opaque().to_bits()) }
    }
}
