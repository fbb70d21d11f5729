//! The host's render pass.

use glam::UVec2;

/// The host's render pass, as far as a view must know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Of the viewport, in pixels.
    pub size: UVec2,
    /// Of the pass's one colour attachment. sRGB and float formats get linear light; others get
    /// sRGB-encoded values.
    pub format: wgpu::TextureFormat,
    /// The pass's sample count.
    pub samples: u32,
    /// Of the pass's depth attachment, if it has one.
    pub depth: Option<wgpu::TextureFormat>,
    /// Whether greater depth is nearer, in that attachment and in a [`Camera3::Matrix`](crate::Camera3::Matrix).
    pub reversed_z: bool,
}

impl Target {
    /// A pass with one sample and no depth attachment.
    pub fn new(size: impl Into<UVec2>, format: wgpu::TextureFormat) -> Self {
        Self { size: size.into(), format, samples: 1, depth: None, reversed_z: false }
    }
}
