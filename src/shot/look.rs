//! From the settings of the picture to a style and an image's size.

use glam::UVec2;

use super::{Bend, PictureSettings, Settings};
use crate::animation::{Ease, check_period};
use crate::error::Result;
use crate::headless::ImageSpec;
use crate::scene::{Glass, Show, Style, Trail};

impl Settings {
    pub(super) fn show(&self) -> Show {
        let cuts =
            self.camera4.at.is_some() || self.picture.thickness.is_some() || self.animation.sweep.is_some();
        self.picture.show.unwrap_or(if cuts { Show::Slice } else { Show::Wire })
    }

    pub(super) fn bend_ease(&self) -> Option<Ease> {
        let from = self.picture.coefficient(self.animation.bend_from?);
        Some(Ease { from, to: self.picture.style().bend, start_s: 0.0 })
    }
}

impl PictureSettings {
    /// The size and background of the whole picture, its colour bar included.
    pub fn spec(&self) -> ImageSpec {
        ImageSpec {
            size: self.size.unwrap_or(UVec2::new(1920, 1080)),
            background: self.background.unwrap_or(ImageSpec::BACKGROUND),
        }
    }

    pub(super) fn style(&self) -> Style {
        let plain = Style::default();
        Style {
            edges: self.style.unwrap_or(plain.edges),
            raster: self.raster.unwrap_or(plain.raster),
            radius_px: self.radius,
            supersampling: self.supersampling,
            steady_radius: self.steady,
            glass: (self.glass.is_some() || self.glass_faces.is_some()).then(|| Glass {
                opacity: self.glass.unwrap_or(Glass::default().opacity),
                faces: self.glass_faces.clone().unwrap_or_default().into(),
            }),
            section_opacity: self.section_opacity.unwrap_or(plain.section_opacity),
            trail: self.trail.map(|_| Trail { laps: 0.0, tail: self.tail.unwrap_or(13.0) }),
            bend: self.bend.map_or(plain.bend, |bend| self.coefficient(bend)),
            thickness: self.thickness.unwrap_or(plain.thickness),
            ..plain
        }
    }

    pub(super) fn lap_s(&self) -> Result<Option<f64>> {
        self.trail.map(|seconds| check_period("the trail", seconds)).transpose()
    }

    fn coefficient(&self, bend: Bend) -> f64 {
        let multiplier = self.bend_multiplier.unwrap_or(1.0);
        match bend {
            Bend::Preset(space) => space.bend(multiplier),
            Bend::Number(number) => number * multiplier,
        }
    }
}
