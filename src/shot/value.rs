//! The values of settings, read from the text that follows a flag.
//!
//! A TOML value is first spelled as that text, so each kind has one parser: `[0, 0, 0, 2]` becomes
//! `0,0,0,2`, and `{ xw = 20 }` becomes `xw=20`.

use std::ops::Range;
use std::path::PathBuf;

use glam::{DVec2, DVec3, DVec4, UVec2};
use serde::{Deserialize, Deserializer};

use crate::animation::{Harmonic, Rhythm, Space};
use crate::error::{Error, Result, ensure};
use crate::headless::Backend;
use crate::math::{Euler4, Plane, Projection};
use crate::mesh::Color;
use crate::scene::{EdgeStyle, Raster, Show};

/// What a flag or a key of a scene file can be set to.
pub trait Setting: Sized {
    /// Whether the flag alone means `true`.
    const IS_SWITCH: bool = false;

    /// Reads the text that follows the flag.
    fn parse(text: &str) -> Result<Self>;
}

/// How much the world bends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bend {
    /// By name.
    Preset(Space),
    /// By the coefficient itself.
    Number(f64),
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
    T::parse(&spelled(&toml::Value::deserialize(source)?)).map(Some).map_err(serde::de::Error::custom)
}

fn spelled(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) => items.iter().map(spelled).collect::<Vec<_>>().join(","),
        toml::Value::Table(table) => {
            table.iter().map(|(key, value)| format!("{key}={}", spelled(value))).collect::<Vec<_>>().join(",")
        }
        plain => plain.to_string(),
    }
}

fn expected<T>(parsed: Option<T>, text: &str, kind: &str) -> Result<T> {
    parsed.ok_or_else(|| Error::Invalid(message!("`{text}` is not {kind}")))
}

pub(super) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let names: Vec<_> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
    expected(chosen.map(|&(_, value)| value), text, &format!("one of {}", names.join(", ")))
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    expected((*<Box<[f64]>>::parse(text)?).try_into().ok(), text, &format!("{N} numbers with commas between"))
}

fn whole_pair(text: &str, separators: &[&str], kind: &str) -> Result<(u32, u32)> {
    let halves = separators.iter().find_map(|separator| text.split_once(separator));
    expected(halves.and_then(|(a, b)| u32::parse(a).ok().zip(u32::parse(b).ok())), text, kind)
}

macro_rules! parsers {
    ($($kind:ty: |$text:ident| $parse:expr;)+) => {$(
        impl Setting for $kind {
            fn parse($text: &str) -> Result<Self> {
                $parse
            }
        }
    )+};
}

parsers! {
    String: |text| Ok(text.into());
    PathBuf: |text| Ok(text.into());
    f64: |text| expected(text.trim().parse().ok().filter(|number: &f64| number.is_finite()), text, "a finite number");
    f32: |text| f64::parse(text).map(|number| number as f32);
    u32: |text| expected(text.trim().parse().ok(), text, "a whole number from 0 to 4294967295");
    DVec2: |text| numbers(text).map(Self::from_array);
    DVec3: |text| numbers(text).map(Self::from_array);
    DVec4: |text| numbers(text).map(Self::from_array);
    UVec2: |text| whole_pair(text, &["x", "X", "×", ","], "a size such as 1920x1080").map(Self::from);
    Euler4: |text| text.parse();
    Plane: |text| choice(text, &Self::ALL.map(|plane| (plane.name(), plane)));
    Backend: |text| choice(text, &[("auto", Self::Auto), ("gpu", Self::Gpu), ("cpu", Self::Cpu)]);
    Raster: |text| choice(text, &[("auto", Self::Auto), ("compute", Self::Compute), ("draw", Self::Draw)]);
    EdgeStyle: |text| {
        choice(text, &[("auto", Self::Auto), ("tubes", Self::Tubes), ("lines", Self::Lines), ("density", Self::Density)])
    };
    Projection: |text| {
        let all = [("parallel", Self::Parallel), ("perspective", Self::Perspective), ("stereographic", Self::Stereographic)];
        choice(text, &all)
    };
    Show: |text| {
        let parts = text.split(',').map(|part| choice(part, &[("wire", Self::Wire), ("slice", Self::Slice)]));
        parts.reduce(|a, b| Ok(if a? == b.clone()? { b? } else { Self::Both })).unwrap_or(Ok(Self::Wire))
    };
    Color: |text| {
        let named = [("transparent", Self([0; 4])), ("black", Self::rgb(0, 0, 0)), ("white", Self([255; 4]))];
        choice(text, &named).or_else(|_| text.parse())
    };
    Bend: |text| {
        let bend = choice(text, &Space::NAMED).map(Self::Preset).or_else(|_| f64::parse(text).map(Self::Number));
        expected(bend.ok(), text, "`euclidean`, `elliptic`, `hyperbolic` or a number")
    };
    SweepRange: |text| {
        let range = choice(text, &[("all", Self::All)]).or_else(|_| numbers(text).map(|[a, b]| Self::Between(a, b)));
        expected(range.ok(), text, "`all` or FROM,TO")
    };
}

impl Setting for bool {
    const IS_SWITCH: bool = true;

    fn parse(text: &str) -> Result<Self> {
        choice(text, &[("true", true), ("false", false)])
    }
}

/// With commas between.
impl<T: Setting> Setting for Box<[T]> {
    fn parse(text: &str) -> Result<Self> {
        text.split(',').map(|item| T::parse(item.trim())).collect()
    }
}

/// `A..B`, which leaves B out.
impl Setting for Range<u32> {
    fn parse(text: &str) -> Result<Self> {
        let (start, end) = whole_pair(text, &["..", ","], "a range of frames such as 0..120")?;
        ensure!(start < end, Invalid, "`{text}` holds no frame: A..B runs from A to B−1");
        Ok(start..end)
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
}
