//! Which colour stands for which value.

use std::sync::Arc;

use super::palette::{CLASS_COLORS, Ramp, hue_opacity};
use crate::error::{Result, ensure};
use crate::math::MAX_COORDINATE;
use crate::mesh::Color;
use crate::message::Key;
use crate::scene::{Coloring, Gradient, Scene, Style};

/// The key to a picture's colours, for a colour bar, a legend, or geometry that carries colours.
///
/// ```
/// use hyperslice::{ColorScale, Mesh4, MeshData, Scene, Style, Transform4, glam::DVec4};
///
/// let data = MeshData { vertices: vec![DVec4::X, DVec4::Y], values: vec![1.0, 100.0], ..MeshData::default() };
/// let (scene, _) = Scene::single(Mesh4::new(data)?, Transform4::IDENTITY)?;
/// let mut style = Style::default();
/// style.coloring.log = true;
///
/// let scale = ColorScale::of(&scene, &style)?.expect("there are values");
/// assert!((scale.place(10.0) - 0.5).abs() < 1e-12);
/// assert_eq!(scale.color(100.0), scale.color_at(1.0));
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ColorScale {
    pub(super) ramp: Ramp,
    pub(super) range: [f64; 2],
    pub(super) is_log: bool,
    /// Of counts: the scale is nearly linear below this, and nearly logarithmic above.
    pub(super) knee: Option<f64>,
    /// In place of the ramp, one colour that grows more opaque.
    pub(super) ink: Option<Color>,
    pub(super) classes: Arc<[String]>,
    pub(super) has_no_data: bool,
    pub(super) is_exceeded: [bool; 2],
}

impl ColorScale {
    /// The scale of the values that a scene shows: `None` if no visible instance is coloured by values. It fails
    /// if some are classes and some a quantity, or the colouring does not suit them.
    pub fn of(scene: &Scene, style: &Style) -> Result<Option<Self>> {
        let (Coloring { colormap, range, log }, summary) = (style.coloring, scene.summary());
        style.coloring.validate()?;
        if summary.classes.range().is_some() {
            ensure!(
                summary.quantities.range().is_none(),
                Invalid,
                "one mesh has classes and another a quantity, and a picture has one key; give either a {}",
                Key("color")
            );
            let (classes, has_no_data) = (scene.classes().clone(), summary.classes.has_no_data);
            let plain = Self::linear([0.0, classes.len() as f64 - 1.0]);
            return Ok(Some(Self { ramp: Ramp::CLASSES, classes, has_no_data, ..plain }));
        }

        let values = summary.quantities;
        let Some([least, most]) = values.range() else { return Ok(None) };
        let tiny = MAX_COORDINATE.recip();
        ensure!(
            !log || range.is_some() || most >= tiny,
            Invalid,
            "{} needs positive values, from {tiny:.0e} up, and the greatest is {most:?}",
            Key("log")
        );
        let least_shown = if log { values.least_positive } else { least };
        let [low, high] = range.unwrap_or(match colormap.gradient {
            _ if log => [least_shown.max(most / Coloring::MAX_RATIO).max(tiny), most],
            Gradient::Diverging if least < 0.0 && most > 0.0 => [least.min(-most), most.max(-least)],
            _ => [least, most],
        });
        Ok(Some(Self {
            ramp: Ramp::of_values(colormap, style.light_background),
            is_log: log,
            has_no_data: values.has_no_data || (log && least <= 0.0),
            is_exceeded: [least_shown < low, most > high],
            ..Self::linear([low, high])
        }))
    }

    /// The default colour map, evenly over a range.
    pub fn linear(range: [f64; 2]) -> Self {
        Self {
            ramp: Ramp::of_values(Default::default(), false),
            range,
            is_log: false,
            knee: None,
            ink: None,
            classes: Arc::default(),
            has_no_data: false,
            is_exceeded: [false; 2],
        }
    }

    /// The values at the two ends. They are equal if there is only one value.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// Whether equal ratios are equally far apart.
    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// The names of the classes that the values number, or none for a quantity.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Whether anything has the colour of NaN.
    pub fn has_no_data(&self) -> bool {
        self.has_no_data
    }

    /// Whether there are values below the range, and above it. They have the colour of that end.
    pub fn is_exceeded(&self) -> [bool; 2] {
        self.is_exceeded
    }

    /// Where a value lies, from 0 at the low end to 1 at the high end, or beyond. NaN for no data.
    pub fn place(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        match self.knee {
            _ if value.is_nan() || (self.is_log && value <= 0.0) => f64::NAN,
            _ if low == high => 0.0,
            Some(knee) => (value / knee).ln_1p() / (high / knee).ln_1p(),
            None if self.is_log => (value / low).ln() / (high / low).ln(),
            None => (value - low) / (high - low),
        }
    }

    /// The colour at a [place](Self::place).
    pub fn color_at(&self, place: f32) -> Color {
        let [low, high] = self.range;
        match self.ink {
            _ if place.is_nan() => self.ramp.no_data(),
            Some(ink) => Color::from_vec4(ink.to_vec4().with_w(hue_opacity(place))),
            None if self.classes.is_empty() => self.ramp.at(if low == high { 0.0 } else { place }),
            None => self.color((f64::from(place.clamp(0.0, 1.0)) * high).round()),
        }
    }

    /// The colour of a value, or of a class by its number.
    pub fn color(&self, value: f64) -> Color {
        match self.classes.is_empty() || value.is_nan() {
            true => self.color_at(self.place(value) as f32),
            false => self.ramp.colors()[1 + value as usize % CLASS_COLORS],
        }
    }
}
