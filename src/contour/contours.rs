//! Which level sets of a field are wanted.

use std::fmt;
use std::str::FromStr;

use glam::DVec4;

use super::surface::Surface;
use crate::error::{Error, Result, ensure};
use crate::math::{MAX_COORDINATE, in_range};
use crate::progress::Progress;

/// What to take from a field. All of it goes into one mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contours {
    /// The values whose level sets are built. Each faces toward greater values.
    pub levels: Vec<f64>,
    /// A plane on which the field is shown.
    pub plane: Option<CutPlane>,
}

/// The points p with `normal · p = offset`: a plane through the volume at each time. It faces along its normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CutPlane {
    /// Of any length but zero.
    pub normal: DVec4,
    /// In the units of the normal.
    pub offset: f64,
}

/// A function whose level set is wanted.
#[derive(Clone, Copy)]
pub(super) enum Contour {
    /// The field itself. Samples from `threshold` up count as above the level.
    Level { level: f64, threshold: f64 },
    /// The height above a plane, likewise.
    Plane { plane: CutPlane, threshold: f64 },
}

impl Contours {
    /// The level set at one value.
    pub fn at(level: f64) -> Self {
        Self { levels: vec![level], plane: None }
    }

    /// Whether the field's own value differs between the places that are wanted.
    pub(super) fn shows_field(&self) -> bool {
        self.plane.is_some() || self.levels.iter().any(|&level| level != self.levels[0])
    }

    /// Has `march` build each, and joins them. A sample on a level counts as above it, unless none would then be below.
    /// Also returns those that are empty.
    pub(super) fn build(&self, march: impl Fn(Contour) -> Result<Surface>) -> Result<(Surface, Self)> {
        let (mut whole, mut empty) = (Surface::default(), Self::default());
        let mut add = |level: f64, contour: &dyn Fn(f64) -> Contour| {
            Progress::check()?;
            let part = march(contour(level))?;
            let part = if part.tetrahedra.is_empty() { march(contour(level.next_up()))? } else { part };
            match contour(level) {
                _ if !part.tetrahedra.is_empty() => {}
                Contour::Level { .. } => empty.levels.push(level),
                Contour::Plane { plane, .. } => empty.plane = Some(plane),
            }
            whole.append(part)
        };
        for (earlier, &level) in self.levels.iter().enumerate() {
            ensure!(
                level.abs() <= MAX_COORDINATE,
                Invalid,
                "the level {level:e} is not within ±{MAX_COORDINATE:e}"
            );
            if !self.levels[..earlier].contains(&level) {
                add(level, &|threshold| Contour::Level { level, threshold })?;
            }
        }
        if let Some(plane) = self.plane {
            plane.validate()?;
            add(0.0, &|threshold| Contour::Plane { plane, threshold })?;
        }
        Ok((whole, empty))
    }
}

impl CutPlane {
    fn validate(&self) -> Result<()> {
        ensure!(
            in_range(self.normal) && self.normal != DVec4::ZERO && self.offset.abs() <= MAX_COORDINATE,
            Invalid,
            "the plane {self} needs a normal that is not zero, and numbers within ±{MAX_COORDINATE:e}"
        );
        Ok(())
    }

    /// Heights within this of zero are zero, for coordinates up to `reach`.
    pub(super) fn rounding(&self, reach: DVec4) -> f64 {
        16.0 * f64::EPSILON * (self.normal.abs().dot(reach) + self.offset.abs())
    }
}

/// Reads `x=0.5` or the like for y, z, w or t; or three or four parts of a normal and then the offset, with commas between.
impl FromStr for CutPlane {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts: Vec<_> = text.split([',', '=', ':']).map(str::trim).collect();
        let numbers: Option<Vec<f64>> = parts.iter().map(|part| part.parse().ok()).collect();
        let along = |name: &str| {
            let axis = ["x", "y", "z", "w", "t"].iter().position(|axis| axis.eq_ignore_ascii_case(name))?;
            Some(DVec4::AXES[axis.min(3)])
        };
        let plane = match (&*parts, numbers.as_deref()) {
            ([axis, offset], _) => along(axis).zip(offset.parse().ok()),
            (_, Some(&[x, y, z, offset])) => Some((DVec4::new(x, y, z, 0.0), offset)),
            (_, Some(&[x, y, z, w, offset])) => Some((DVec4::new(x, y, z, w), offset)),
            _ => None,
        };
        let unknown = || {
            message!("`{text}` is not a plane such as x=0.5, or a normal and an offset such as 1,1,0,0,0.5")
        };
        let (normal, offset) = plane.ok_or_else(|| Error::Invalid(unknown()))?;
        let plane = Self { normal, offset };
        plane.validate().map(|()| plane)
    }
}

impl fmt::Display for CutPlane {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { normal: normal @ DVec4 { x, y, z, w }, offset } = *self;
        out.pad(&match DVec4::AXES.iter().position(|&axis| axis == normal) {
            Some(axis) => format!("{}={offset:?}", &"xyzw"[axis..=axis]),
            None => format!("{x:?},{y:?},{z:?},{w:?},{offset:?}"),
        })
    }
}
