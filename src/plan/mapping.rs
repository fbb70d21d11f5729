//! The twin of the values of `shared/color.wgsl`, which gives the method, and the numbers that it takes.

use encase::ShaderType;
use glam::{Vec2, Vec3};

use super::ColorScale;
use super::palette::{CLASS_COLORS, Ramp};
use crate::accel::MOST_STORED;
use crate::mesh::Color;
use crate::scene::Summary;

/// A missing value in the passes: a number that swamps any blend with it.
pub(crate) const NO_DATA: f32 = 1e20;
/// Of a mesh that has none.
pub(crate) const NO_VALUE: f32 = -1.0;
pub(crate) const PAIRS: f32 = 65536.0;
/// Values are held to this many times a colour map's range from its ends, so that an f32 resolves the range
/// however far an outlier lies. What that changes is a thousandth of an edge.
const REACH: f64 = 1000.0;
/// A logarithmic scale whose ends have a smaller ratio is as good as linear, and an f32 could not resolve it.
const LEAST_LOG_RATIO: f64 = 1.01;

#[inline(always)]
pub(crate) fn is_no_data(value: f32) -> bool {
    value.is_nan() || value.abs() > 1e3
}

/// The struct of the same name in `shared/color.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, ShaderType)]
pub(crate) struct ColorMapping {
    pub place: Vec3,
    pub ramp: u32,
    pub class_slots: u32,
    pub discrete: u32,
    pub fixed_counts: u32,
    pub value_scale: f32,
}

impl ColorMapping {
    /// Places `least + v * unit` as a scale does. On a logarithmic one `least` must be zero.
    pub(super) fn place_terms(scale: &ColorScale, least: f64, unit: f64) -> Vec3 {
        let [low, high] = scale.range();
        let terms = match () {
            () if low == high => [0.0; 3],
            () if is_curved(scale) => [unit / high, 1.0, (high / low).log2().recip()],
            () => [unit / (high - low), (least - low) / (high - low), 0.0],
        };
        Vec3::from_array(terms.map(|term| term.clamp(-1e30, 1e30) as f32))
    }

    pub fn is_log(&self) -> bool {
        self.place.z != 0.0
    }

    /// A vertex's value in the passes, from its excess over the frame's least.
    #[inline(always)]
    pub fn encode(&self, excess: f32) -> f32 {
        let is_missing = excess > MOST_STORED || (self.is_log() && excess <= 0.0);
        if self.class_slots != 0 {
            let slot = if is_missing { 0 } else { (excess + 0.5) as u32 % CLASS_COLORS as u32 + 1 };
            return ((slot * (self.class_slots + 1)) as f32 + 0.5) / PAIRS;
        }
        if is_missing { NO_DATA } else { (excess * self.value_scale).clamp(0.0, 1.0) }
    }

    /// The values at the ends of a stroke, from those of its two vertices. It changes class halfway, and a
    /// quantity has no data if either end has none.
    #[inline(always)]
    pub fn stroke_values(&self, a: f32, b: f32) -> Vec2 {
        if self.class_slots != 0 {
            let slots = self.class_slots as f32;
            return (slots * a + b) / (slots + 1.0) + Vec2::new(-0.25, 0.25) / PAIRS;
        }
        if is_no_data(a.max(b)) { Vec2::splat(NO_DATA) } else { Vec2::new(a, b) }
    }

    #[inline(always)]
    pub fn slot_of_class(&self, value: f32) -> u32 {
        let halves = (value * (2.0 * PAIRS)) as u32;
        if halves.is_multiple_of(2) { halves / 2 / self.class_slots } else { halves / 2 % self.class_slots }
    }

    #[inline(always)]
    pub fn place_of(&self, value: f32) -> f32 {
        let Vec3 { x, y, z } = self.place;
        y + if self.is_log() { z * (x * value).max(1e-37).log2() } else { x * value }
    }

    /// Undoes [`place_of`](Self::place_of).
    pub fn value_at(&self, place: f64) -> f64 {
        let [x, y, z] = self.place.as_dvec3().to_array();
        (if self.is_log() { ((place - y) / z).exp2() } else { place - y }) / x
    }

    /// How fast the colour changes along a stroke, where 1 is evenly through a whole ramp.
    #[inline(always)]
    pub fn change(&self, [a, b]: [f32; 2]) -> f32 {
        match self.class_slots {
            0 => (self.place_of(b) - self.place_of(a)).abs() * if self.is_log() { 4.0 } else { 1.0 },
            _ => f32::from(self.slot_of_class(a) != self.slot_of_class(b)),
        }
    }

    #[inline(always)]
    pub fn color(&self, value: f32) -> Color {
        let ramp = Ramp(self.ramp);
        match self.class_slots {
            0 if is_no_data(value) => ramp.no_data(),
            0 => ramp.at(self.place_of(value)),
            _ => ramp.colors()[usize::from(self.slot_of_class(value) as u8)],
        }
    }
}

fn is_curved(scale: &ColorScale) -> bool {
    scale.is_log() && scale.range()[1] >= LEAST_LOG_RATIO * scale.range()[0]
}

/// How a frame's values are held in the passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding {
    /// The values that become 0 and 1.
    pub range: [f64; 2],
    /// Of all the scene's.
    extremes: [f64; 2],
    pub colors: ColorMapping,
}

impl Encoding {
    /// From 0 to 1 across the scene's values, with no colours.
    pub(super) fn plain(summary: &Summary) -> Self {
        let extremes = summary.value_range().unwrap_or_default();
        let discrete = (summary.classes.range().is_some() && summary.quantities.range().is_none()).into();
        Self { range: extremes, extremes, colors: ColorMapping { discrete, ..Default::default() } }
            .within(extremes)
    }

    pub(super) fn of(summary: &Summary, scale: &ColorScale) -> Self {
        let (mut plain, [low, high]) = (Self::plain(summary), scale.range());
        plain.colors.ramp = scale.ramp.0;
        if let count @ 1.. = scale.classes().len() {
            plain.colors.class_slots = count.min(CLASS_COLORS) as u32 + 1;
            return plain.within([0.0, 1.0]);
        }
        let reach = REACH * (high - low);
        let [least, most] = match () {
            () if is_curved(scale) => [0.0, plain.extremes[1].clamp(high, REACH * high)],
            () if low == high => plain.extremes,
            () => plain.extremes.map(|end| end.clamp(low - reach, high + reach)),
        };
        plain.colors.place = ColorMapping::place_terms(scale, least, most - least);
        plain.within([least, most])
    }

    fn within(self, range @ [least, most]: [f64; 2]) -> Self {
        let value_scale = (most - least).recip().min(1e37) as f32;
        Self { range, colors: ColorMapping { value_scale, ..self.colors }, ..self }
    }

    pub fn encode(&self, value: f64) -> f32 {
        self.colors.encode(crate::accel::stored_value(value - self.range[0]))
    }

    /// `None` for no value, no data, or one that the passes do not hold.
    pub fn decode(&self, value: f32) -> Option<f64> {
        let ([least, most], [lowest, highest]) = (self.range, self.extremes);
        if value < 0.0 || is_no_data(value) {
            return None;
        }
        if self.colors.class_slots != 0 {
            let class = self.colors.slot_of_class(value).checked_sub(1)?;
            return (highest < CLASS_COLORS as f64).then_some(class.into());
        }
        let is_held = (value > 0.0 || least <= lowest) && (value < 1.0 || most >= highest);
        is_held.then(|| least + f64::from(value) * (most - least))
    }
}
