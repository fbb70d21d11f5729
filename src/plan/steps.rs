//! A step of a frame: one layer of primitives, with a draw mode and its parameters.

use encase::ShaderType;
use glam::{UVec4, Vec2};

use crate::scene::{Glass, Layer};

/// More lines than this are a crowd.
const MAX_FEW_LINES: f64 = 20_000.0;
/// Occlusion culling takes this many bands of depth, whose lines each cover the picture about this often.
const BANDS: std::ops::RangeInclusive<u32> = 4..=10;
const BAND_COVERAGE: f64 = 1.5;

/// How a step's primitives are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DrawMode {
    /// They are not drawn, but kept as vertices.
    Geometry,
    Tube,
    Line,
    Density,
    Surface,
    Glass,
    Glow,
}

impl DrawMode {
    pub fn is_translucent(self) -> bool {
        matches!(self, Self::Glass | Self::Glow)
    }
}

/// The struct of the same name in `shared/view.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, ShaderType)]
pub(crate) struct DrawParams {
    pub layer: u32,
    pub radius: f32,
    pub depth_bias: f32,
    pub opacity: f32,
    pub trail: Vec2,
    pub on_solid: u32,
    pub face_count: u32,
    pub faces: [UVec4; Glass::MAX_FACES / 4],
}

impl DrawParams {
    /// Goes from pixels to samples.
    pub(super) fn magnify(&mut self, samples: f32) {
        self.radius *= samples;
        self.depth_bias *= samples;
    }
}

/// One layer through the passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub layer: Layer,
    pub mode: DrawMode,
    /// Whether the compute rasteriser draws it. That is so for at most one step of a frame.
    pub rastered: bool,
    pub params: DrawParams,
    /// About how many primitives it draws.
    pub count: f64,
    /// Of a wireframe: about how many times its lines would cover their part of the picture.
    pub coverage: f64,
}

impl Step {
    /// Whether thin strokes would be too many to draw as two triangles each.
    pub fn is_crowded(&self) -> bool {
        self.count > MAX_FEW_LINES
    }

    /// How far outside the canvas, in samples, a stroke can be and still show.
    pub fn margin(&self) -> f32 {
        if matches!(self.mode, DrawMode::Tube | DrawMode::Glow) {
            3.0 * self.params.radius + 1.0
        } else {
            0.0
        }
    }

    /// The bands of depth for occlusion culling, each of at least `least_lines` lines. One band means
    /// no occlusion culling.
    pub fn bands(&self, least_lines: u32) -> u32 {
        let worthwhile = (self.coverage / BAND_COVERAGE).min(self.count / f64::from(least_lines)) as u32;
        if self.mode == DrawMode::Line && worthwhile >= *BANDS.start() {
            worthwhile.min(*BANDS.end())
        } else {
            1
        }
    }

    pub(super) fn new(layer: Layer, mode: DrawMode, count: f64) -> Self {
        let params = DrawParams { layer: layer as u32, opacity: 1.0, ..DrawParams::default() };
        Self { layer, mode, rastered: false, params, count, coverage: 0.0 }
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut DrawParams)) -> Self {
        change(&mut self.params);
        self
    }
}
