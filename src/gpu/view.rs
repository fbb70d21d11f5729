//! What belongs to one camera.

use std::task::Poll;

use glam::{UVec2, Vec2};

use super::canvas::Canvas;
use super::composite::Composite;
use super::probe::{Probe, Probes};
use crate::scene::Scene;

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

/// One picture of a scene: its own uniforms, colour and depth. Any number can be prepared in a frame.
pub struct View {
    /// May be changed before any [`prepare`](crate::Renderer::prepare).
    pub target: Target,
    pub(super) renderer: u64,
    pub(super) canvas: Option<Canvas>,
    /// Once the view is prepared.
    pub(super) composite: Option<Composite>,
    pub(super) probes: Probes,
}

impl View {
    /// Asks the next [`prepare`](crate::Renderer::prepare) what lies at a point, given in pixels from the
    /// top left corner of the viewport. Edges are found within [`Probe::REACH_PX`].
    pub fn probe_at(&mut self, point_px: Vec2) {
        self.probes.wanted = Some(point_px);
    }

    /// The answer to the latest probe that the GPU has finished since the last call: `Ready(None)` if
    /// nothing was there. It never waits; answers arrive as the host submits or polls its device.
    pub fn poll_probe(&mut self, scene: &Scene) -> Poll<Option<Probe>> {
        self.probes.poll(scene)
    }
}
