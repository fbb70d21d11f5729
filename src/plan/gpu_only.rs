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

/// Only for a scene that has shrunken cells.
const CURVED_CELLS: &Effect = &Effect {
    name: "the curving of shrunken cells",
    is_in: |frame| {
        frame.show.wire()
            && (frame.style.bend != 0.0 || frame.camera4.projection() == Projection::Stereographic)
    },
    remove: |frame| {
        frame.style.bend = 0.0;
        if frame.camera4.projection() == Projection::Stereographic {
            frame.camera4 = frame.camera4.with_projection(Projection::Perspective);
        }
    },
};

impl Frame {
    /// The first thing that this frame asks for and the CPU path cannot draw.
    pub fn needs_gpu(&self) -> Option<&'static str> {
        GPU_ONLY.iter().find(|effect| (effect.is_in)(self)).map(|effect| effect.name)
    }

    /// Like [`needs_gpu`](Self::needs_gpu), but also for what a `Shot` has added to its scene.
    pub fn needs_gpu_for(&self, scene: &Scene) -> Option<&'static str> {
        self.gpu_effects(scene).next().map(|effect| effect.name)
    }

    /// Makes this the nearest frame of a scene that the CPU path can draw, and names each thing that it no longer has.
    pub fn reduce_to_cpu(&mut self, scene: &Scene) -> Vec<&'static str> {
        let present: Vec<_> = self.gpu_effects(scene).collect();
        present.iter().for_each(|effect| (effect.remove)(self));
        present.iter().map(|effect| effect.name).collect()
    }

    fn gpu_effects(&self, scene: &Scene) -> impl Iterator<Item = &'static Effect> {
        let has_cells = scene.summary().stats(Layer::Cells).count > 0.0;
        GPU_ONLY.iter().chain(has_cells.then_some(CURVED_CELLS)).filter(|effect| (effect.is_in)(self))
    }
}
