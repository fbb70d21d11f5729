//! A step of a frame: one layer of primitives, with a pen and a brush.

use encase::ShaderType;
use glam::{UVec4, Vec2};

use crate::scene::{Glass, Layer};

/// Occlusion culling takes this many bands of depth, whose lines each cover the picture about this often.
const BANDS: std::ops::RangeInclusive<u32> = 4..=10;
const BAND_COVERAGE: f64 = 1.5;

/// What a step's primitives are in the picture. The numbers are those of `common.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Wire,
    /// Edges in a thick slice.
    Slab,
    Points,
    Outline,
    Trail,
    Solid,
    Faces,
}

impl Role {
    /// Whether the slice pass makes these primitives.
    pub fn is_cut(self) -> bool {
        matches!(self, Self::Points | Self::Outline | Self::Solid)
    }
}

/// What becomes of a step's primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pen {
    /// They are kept as vertices.
    Geometry,
    Tube,
    Line,
    Density,
    Surface,
    Glass,
    Glow,
}

impl Pen {
    pub fn is_translucent(self) -> bool {
        matches!(self, Self::Glass | Self::Glow)
    }
}

/// The struct of the same name in `common.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, ShaderType)]
pub(crate) struct Brush {
    pub role: u32,
    pub radius: f32,
    pub lift: f32,
    pub opacity: f32,
    pub trail: Vec2,
    pub inked: u32,
    pub face_count: u32,
    pub faces: [UVec4; Glass::MAX_FACES / 4],
}

impl Brush {
    /// Goes from pixels to samples.
    pub(super) fn magnify(&mut self, samples: f32) {
        self.radius *= samples;
        self.lift *= samples;
    }
}

/// One layer through the passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub layer: Layer,
    pub role: Role,
    pub pen: Pen,
    /// Whether the compute rasteriser draws it. That is so for at most one step of a frame.
    pub rastered: bool,
    pub brush: Brush,
    /// About how many primitives it draws.
    pub count: f64,
    /// Of a wireframe: about how many times its lines would cover their part of the picture.
    pub coverage: f64,
}

impl Step {
    pub(super) fn geometry(layer: Layer, role: Role) -> Self {
        Self::new(layer, role, Pen::Geometry, 0.0)
    }

    /// How far outside the canvas, in samples, a stroke can be and still show.
    pub fn margin(&self) -> f32 {
        if matches!(self.pen, Pen::Tube | Pen::Glow) { 3.0 * self.brush.radius + 1.0 } else { 0.0 }
    }

    /// The bands of depth for occlusion culling, if a band is worth its cost from `least_lines` on. One
    /// band means none of that.
    pub fn bands(&self, least_lines: u32) -> u32 {
        let worthwhile = (self.coverage / BAND_COVERAGE).min(self.count / f64::from(least_lines)) as u32;
        if self.pen == Pen::Line && worthwhile >= *BANDS.start() { worthwhile.min(*BANDS.end()) } else { 1 }
    }

    pub(super) fn new(layer: Layer, role: Role, pen: Pen, count: f64) -> Self {
        let brush = Brush { role: role as u32, opacity: 1.0, ..Brush::default() };
        Self { layer, role, pen, rastered: false, brush, count, coverage: 0.0 }
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut Brush)) -> Self {
        change(&mut self.brush);
        self
    }
}
