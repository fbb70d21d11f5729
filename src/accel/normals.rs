//! The normals of a smooth mesh, as the passes and the rays read them.

use glam::{DVec4, UVec4, Vec4};

/// Four bfloat16s, as `unpack_bfloat16` reads them. Each part has an exponent of its own, so axes in unlike units
/// all keep their digits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct PackedNormal([u32; 2]);

impl PackedNormal {
    pub fn new(normal: DVec4) -> Self {
        let [x, y, z, w] = normal.as_vec4().to_array().map(|part| (part.to_bits() + 0x8000) >> 16);
        Self([x | z << 16, y | w << 16])
    }

    #[inline(always)]
    pub fn unpack(self) -> Vec4 {
        let [low, high] = self.0;
        bytemuck::cast(UVec4::new(low << 16, high << 16, low & 0xffff_0000, high & 0xffff_0000))
    }
}

/// An object's normal in the space of a bulk with these semi-axes, of length one. Zero if it has no direction.
pub(super) fn in_bulk(normal: Vec4, semi_axes: DVec4) -> DVec4 {
    (normal.as_dvec4() * semi_axes).normalize_or_zero()
}
