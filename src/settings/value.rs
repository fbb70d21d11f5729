//! The values of settings, read from the text that follows a flag.
//!
//! A TOML value is first spelled as that text, so each kind has one parser: `[0, 0, 0, 2]` becomes
//! `0,0,0,2`, and `{ xw = 20 }` becomes `xw=20`.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use glam::{DVec2, DVec3, DVec4, UVec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;

use super::Mobility;
use super::cells::Cells;
use super::mesh_input::MeshInput;
use crate::animation::{Harmonic, Rhythm, Space};
use crate::choice::choose;
use crate::contour::{CutPlane, Layout};
use crate::error::{Error, Result, ensure};
use crate::headless::Backend;
use crate::io::{Input, Paths};
use crate::math::ndim::Turn;
use crate::math::{Crossing, Euler4, Plane, Projection};
use crate::mesh::{Color, ColorBy, First};
use crate::scene::{Colormap, EdgeStyle, Material, Raster, Show};

/// What a flag or a key of a scene file can be set to.
pub trait Setting: Sized {
    /// Whether the flag alone means `true`.
    const IS_SWITCH: bool = false;

    /// Reads the text that follows the flag.
    fn parse(text: &str) -> Result<Self>;

    /// Text that [`parse`](Self::parse) reads back as the same value.
    fn text(&self) -> String;

    /// The value that stands for a file or an array, if the setting takes one.
    fn of_input(_input: &Input) -> Option<Self> {
        None
    }
}

/// How much the world bends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bend {
    /// By name.
    Preset(Space),
    /// By the coefficient itself.
    Number(f64),
}

/// What a mesh turns about.
#[derive(Clone, Debug, PartialEq)]
pub enum Pivot {
    /// The mean of its vertices.
    Middle,
    /// The mean of the vertices of all 4D meshes, so that they turn as one.
    Scene,
    /// A point, in its coordinates.
    Point(Box<[f64]>),
}

/// How far the hyperplane sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SweepRange {
    /// From the least w that the scene reaches to the greatest.
    All,
    /// From one value of `at` to another.
    Between(f64, f64),
}

pub(super) fn deserialize<'de, T: Setting, D: Deserializer<'de>>(source: D) -> Result<Option<T>, D::Error> {
    T::parse(&spelled(&Value::deserialize(source)?)).map(Some).map_err(serde::de::Error::custom)
}

/// Numbers, switches and lists of numbers are written as such where that reads back alike, and the rest as text.
pub(super) fn serialize<T: Setting, S: Serializer>(setting: &Option<T>, sink: S) -> Result<S::Ok, S::Error> {
    let text = setting.as_ref().map(T::text).unwrap_or_default();
    let typed = if text.contains(',') { format!("[{text}]") } else { text.clone() }.parse::<Value>().ok();
    let is_alike = |value: &Value| T::parse(&spelled(value)).is_ok_and(|read| read.text() == text);
    typed.filter(is_alike).unwrap_or(Value::String(text)).serialize(sink)
}

fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(spelled).collect::<Vec<_>>().join(","),
        Value::Table(table) => {
            table.iter().map(|(key, value)| format!("{key}={}", spelled(value))).collect::<Vec<_>>().join(",")
        }
        plain => plain.to_string(),
    }
}

fn expected<T>(parsed: Option<T>, text: &str, kind: &str) -> Result<T> {
    parsed.ok_or_else(|| Error::Invalid(message!("`{text}` is not {kind}")))
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    expected((*<Box<[f64]>>::parse(text)?).try_into().ok(), text, &format!("{N} numbers with commas between"))
}

fn whole_pair(text: &str, separators: &[&str], kind: &str) -> Result<(u32, u32)> {
    let halves = separators.iter().find_map(|separator| text.split_once(separator));
    expected(halves.and_then(|(a, b)| u32::parse(a).ok().zip(u32::parse(b).ok())), text, kind)
}

fn joined<T: Setting>(items: &[T]) -> String {
    items.iter().map(T::text).collect::<Vec<_>>().join(",")
}

/// Each row is a type, how it is read, and how it is written.
macro_rules! values {
    ($($kind:ty: |$text:ident| $parse:expr, |$value:ident| $write:expr;)+) => {$(
        impl Setting for $kind {
            fn parse($text: &str) -> Result<Self> {
                $parse
            }

            fn text(&self) -> String {
                let $value = self;
                $write
            }
        }
    )+};
    ($($kind:ty),+) => {
        values! { $($kind: |text| text.parse(), |value| value.to_string();)+ }
    };
}

values!(Backend, Bend, Color, Crossing, EdgeStyle, Euler4, Plane, Projection, Raster, Show, SweepRange, Turn);
values!(Colormap, CutPlane, Layout, Mobility);
values!(Cells, ColorBy, First);

values! {
    String: |text| Ok(text.into()), |text| text.clone();
    MeshInput: |text| Ok(text.into()), |input| input.name().display().to_string();
    f64: |text| expected(text.trim().parse().ok().filter(|number: &f64| number.is_finite()), text, "a finite number"),
        |number| format!("{number:?}");
    f32: |text| f64::parse(text).map(|number| number as f32), |number| format!("{number:?}");
    u32: |text| expected(text.trim().parse().ok(), text, "a whole number from 0 to 4294967295"),
        |number| number.to_string();
    DVec2: |text| numbers(text).map(Self::from_array), |vector| joined(&vector.to_array());
    DVec3: |text| numbers(text).map(Self::from_array), |vector| joined(&vector.to_array());
    DVec4: |text| numbers(text).map(Self::from_array), |vector| joined(&vector.to_array());
    UVec2: |text| whole_pair(text, &["x", "X", "×", ","], "a size such as 1920x1080").map(Self::from),
        |size| format!("{}x{}", size.x, size.y);
}

impl Setting for Input {
    fn parse(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn text(&self) -> String {
        self.name().display().to_string()
    }

    fn of_input(input: &Input) -> Option<Self> {
        Some(input.clone())
    }
}

impl Setting for bool {
    const IS_SWITCH: bool = true;

    fn parse(text: &str) -> Result<Self> {
        choose(text, &[("true", true), ("false", false)])
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Setting for Pivot {
    fn parse(text: &str) -> Result<Self> {
        let point = || <Box<[f64]>>::parse(text).ok().filter(|point| point.len() >= 4).map(Self::Point);
        let named = choose(text, &[("middle", true), ("scene", false)]).ok();
        let named = named.map(|is_own| if is_own { Self::Middle } else { Self::Scene });
        expected(named.or_else(point), text, "`middle`, `scene` or a point such as 1,2,3,4")
    }

    fn text(&self) -> String {
        match self {
            Self::Middle => "middle".into(),
            Self::Scene => "scene".into(),
            Self::Point(point) => joined(point),
        }
    }
}

/// A switch, or a column.
impl Setting for Paths {
    const IS_SWITCH: bool = true;

    fn parse(text: &str) -> Result<Self> {
        Ok(bool::parse(text)
            .map_or_else(|_| Self::By(text.into()), |on| if on { Self::Rows } else { Self::Off }))
    }

    fn text(&self) -> String {
        if let Self::By(column) = self { column.clone() } else { (*self == Self::Rows).text() }
    }
}

/// With commas between.
impl<T: Setting> Setting for Box<[T]> {
    fn parse(text: &str) -> Result<Self> {
        text.split(',').map(|item| T::parse(item.trim())).collect()
    }

    fn text(&self) -> String {
        joined(self)
    }
}

/// `A..B`, which leaves B out.
impl Setting for Range<u32> {
    fn parse(text: &str) -> Result<Self> {
        let (start, end) = whole_pair(text, &["..", ","], "a range of frames such as 0..120")?;
        ensure!(start < end, Invalid, "`{text}` holds no frame: A..B runs from A to B−1");
        Ok(start..end)
    }

    fn text(&self) -> String {
        format!("{self:?}")
    }
}

/// The period, and then each harmonic's amplitude and shift.
impl Setting for Rhythm {
    fn parse(text: &str) -> Result<Self> {
        let numbers = <Box<[f64]>>::parse(text)?;
        let parts = numbers.split_first().filter(|(_, rest)| rest.len() % 2 == 0);
        let (&period_s, rest) =
            expected(parts, text, "a period, then an amplitude and a shift for each harmonic")?;
        let harmonics =
            rest.as_chunks().0.iter().map(|&[amplitude_s, shift_s]| Harmonic { amplitude_s, shift_s });
        Self::new(period_s, harmonics.collect())
    }

    fn text(&self) -> String {
        let harmonics = self.harmonics().iter().flat_map(|harmonic| [harmonic.amplitude_s, harmonic.shift_s]);
        joined(&[self.period_s()].into_iter().chain(harmonics).collect::<Vec<_>>())
    }
}

/// A name, shares, or a name and then shares: `glass`, `mirror=0.4` or `glass,index=1.33`.
impl Setting for Material {
    fn parse(text: &str) -> Result<Self> {
        let named = [
            ("matte", Self::MATTE),
            ("glossy", Self::GLOSSY),
            ("mirror", Self::MIRROR),
            ("glass", Self::GLASS),
        ];
        let mut material = Self::MATTE;
        for (place, part) in text.split(',').enumerate() {
            let Some((key, number)) = part.split_once('=') else {
                ensure!(place == 0, Invalid, "in `{text}`, only the first part can be a material's name");
                material = choose(part, &named)?;
                continue;
            };
            let Self { mirror, transparency, index } = &mut material;
            let field = choose(key, &[("mirror", 0), ("transparency", 1), ("index", 2)])?;
            *[mirror, transparency, index][field] = f32::parse(number)?;
        }
        material.validate().map(|()| material)
    }

    fn text(&self) -> String {
        format!("mirror={},transparency={},index={}", self.mirror, self.transparency, self.index)
    }
}

impl FromStr for Bend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bend = text.parse().map(Self::Preset).or_else(|_| f64::parse(text).map(Self::Number));
        expected(bend.ok(), text, "`euclidean`, `elliptic`, `hyperbolic` or a number")
    }
}

impl Display for Bend {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Preset(space) => space.fmt(out),
            Self::Number(number) => out.pad(&number.text()),
        }
    }
}

impl FromStr for SweepRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let between = || numbers(text).map(|[from, to]| Self::Between(from, to));
        expected(choose(text, &[("all", Self::All)]).or_else(|_| between()).ok(), text, "`all` or FROM,TO")
    }
}

impl Display for SweepRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::All => out.pad("all"),
            Self::Between(from, to) => out.pad(&joined(&[from, to])),
        }
    }
}
