//! What a frame's density keeps, and what its counts stand for.

use glam::Vec2;

use super::mapping::ColorMapping;
use super::palette::Ramp;
use super::{ColorScale, DrawMode, Step};
use crate::mesh::Color;
use crate::scene::{Coloring, Style, Summary};

/// What a point adds to a count, or a stroke for each sample of its length.
pub(crate) const DENSITY_UNIT: f32 = 16.0;

/// Of a frame that has a step of density.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Density {
    /// The words that each sample has on the GPU beside its count; see `shared/hues.wgsl`. Zero unless it
    /// keeps values.
    pub hue_words: u32,
    is_points: bool,
    coloring: Coloring,
    on_light: bool,
}

impl Density {
    pub(super) fn of(summary: &Summary, style: &Style, steps: &[Step]) -> Option<Self> {
        let layer = steps.iter().find(|step| step.mode == DrawMode::Density)?.layer;
        let hue_words = match () {
            () if summary.classes.range().is_some() => 4,
            () if summary.shows_values() => 3,
            () => 0,
        };
        let is_points = layer.is_points() || summary.stats(layer).length == 0.0;
        Some(Self { hue_words, is_points, coloring: style.coloring, on_light: style.light_background })
    }

    /// What each 1 in the counts of a pixel's samples is, as points or as pixels of line.
    pub fn unit(self, samples: u32) -> f64 {
        (f64::from(DENSITY_UNIT) * if self.is_points { 1.0 } else { samples.into() }).recip()
    }

    /// The same, if all of a pixel's samples had the one count.
    fn unit_of_one_sample(self, samples: u32) -> f64 {
        self.unit(samples) * f64::from(samples * samples)
    }

    /// Counts take the colouring where no values need it.
    pub(super) fn color(self, colors: &mut ColorMapping, samples: u32) {
        if self.hue_words == 0 {
            colors.ramp = self.ramp().0;
            if let Some(scale) = self.fixed_scale() {
                colors.place = ColorMapping::place_terms(&scale, 0.0, self.unit_of_one_sample(samples));
                colors.fixed_counts = 1;
            }
        }
    }

    /// The key to a picture's counts, from the spread that was measured in it and its greatest count.
    pub fn scale(self, samples: u32, spread: Vec2, densest: u32) -> ColorScale {
        let unit = self.unit_of_one_sample(samples);
        let typical = unit / f64::from(spread.x);
        let greatest = typical * (f64::from(spread.y).recip().exp2() - 1.0);
        let ink = if self.on_light { Color::rgb(24, 26, 34) } else { Color::rgb(226, 229, 238) };
        let ink = (self.hue_words != 0).then_some(ink);
        let measured = ColorScale { knee: Some(typical), ink, ..self.scale_over([0.0, greatest]) };
        let scale = self.fixed_scale().unwrap_or(measured);
        ColorScale { is_exceeded: [false, unit * f64::from(densest) > 1.001 * scale.range[1]], ..scale }
    }

    fn fixed_scale(self) -> Option<ColorScale> {
        let range = self.coloring.range.filter(|_| self.hue_words == 0)?;
        Some(ColorScale { is_log: self.coloring.log, ..self.scale_over(range) })
    }

    fn scale_over(self, range: [f64; 2]) -> ColorScale {
        ColorScale { ramp: self.ramp(), ..ColorScale::linear(range) }
    }

    fn ramp(self) -> Ramp {
        Ramp::of_counts(self.coloring.colormap, self.on_light)
    }
}
