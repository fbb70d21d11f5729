//! The effects that have no twin on the CPU path.

use crate::math::Projection;
use crate::scene::{Frame, Layer, Scene};

struct Effect {
    name: &'static str,
    is_in: fn(&Frame) -> bool,
    /// Leaves the nearest frame that does without it.
    remove: fn(&mut Frame),
}

const GPU_ONLY: &[Effect] = &[
    Effect {
        name: "glass",
        is_in: |frame| frame.show.wire() && frame.style.glass.is_some(),
        remove: |frame| frame.style.glass = None,
    },
    Effect {
        name: "a translucent section",
        is_in: |frame| frame.show.slice() && frame.style.section_opacity < 1.0,
        remove: |frame| frame.style.section_opacity = 1.0,
    },
    Effect {
        name: "the trail",
        is_in: |frame| frame.show.wire() && frame.style.trail.is_some(),
        remove: |frame| frame.style.trail = None,
    },
    Effect {
        name: "a section under world bending",
        is_in: |frame| frame.show.slice() && frame.style.bend != 0.0,
        remove: |frame| frame.style.bend = 0.0,
    },
    Effect {
        name: "a section in stereographic projection",
        is_in: |frame| frame.show.slice() && frame.projector().projection() == Projection::Stereographic,
        remove: |frame| frame.camera4 = frame.camera4.with_projection(Projection::Perspective),
    },
];

impl Frame {
    /// The first thing that this frame asks for and the CPU path cannot draw.
    pub fn needs_gpu(&self) -> Option<&'static str> {
        GPU_ONLY.iter().find(|effect| (effect.is_in)(self)).map(|effect| effect.name)
    }

    /// Like [`needs_gpu`](Self::needs_gpu), but also for what a `Shot` has added to its scene.
    pub fn needs_gpu_for(&self, scene: &Scene) -> Option<&'static str> {
        let has_cells = self.show.wire() && scene.summary().stats(Layer::Cells).count > 0.0;
        let curves = self.style.bend != 0.0 || self.camera4.projection() == Projection::Stereographic;
        self.needs_gpu().or((has_cells && curves).then_some("shrunken cells that curve"))
    }

    /// Makes this the nearest frame that the CPU path can draw, and names each thing that it no longer has.
    pub fn reduce_to_cpu(&mut self) -> Vec<&'static str> {
        let present: Vec<_> = GPU_ONLY.iter().filter(|effect| (effect.is_in)(self)).collect();
        present.iter().for_each(|effect| (effect.remove)(self));
        present.iter().map(|effect| effect.name).collect()
    }
}
