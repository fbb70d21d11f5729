//! What belongs to one camera.

use std::fmt;
use std::task::Poll;

use glam::Vec2;

use super::canvas::Canvas;
use super::composite::Composite;
use super::probe::{Probe, Probes};
use super::target::Target;
use crate::plan::Plan;
use crate::scene::Scene;

/// One picture of a scene: its own uniforms, colour and depth. Any number can be prepared in a frame.
pub struct View {
    /// May be changed before any [`prepare`](crate::Renderer::prepare).
    pub target: Target,
    pub(super) renderer: u64,
    pub(super) canvas: Option<Canvas>,
    /// Once the view is prepared.
    pub(super) composite: Option<Composite>,
    /// What the canvas holds, if that is density.
    pub(super) counted: Option<Plan>,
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

    /// The plan of the latest frame and the buffer that starts with its counts, if it had density.
    pub(crate) fn counts(&self) -> Option<(&Plan, &wgpu::Buffer)> {
        self.counted.as_ref().zip(self.canvas.as_ref().map(Canvas::accumulation))
    }

    /// No commands that use it may be waiting to be submitted.
    pub(crate) fn destroy_canvas(&mut self) {
        self.composite = None;
        self.canvas.take().inspect(Canvas::destroy);
    }
}

impl fmt::Debug for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("View").field("target", &self.target).finish_non_exhaustive()
    }
}
