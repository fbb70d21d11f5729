//! From the settings of the picture to a style and an image's size.

use glam::UVec2;

use crate::image::ImageSpec;
use crate::scene::{Coloring, Glass, Show, Style, Trail};
use crate::settings::{Bend, PictureSettings, Settings};

impl Settings {
    pub(super) fn show(&self) -> Show {
        self.picture.show.unwrap_or(if self.asks_for_a_cut() { Show::Slice } else { Show::Wire })
    }

    pub(super) fn asks_for_a_cut(&self) -> bool {
        self.camera4.at.is_some() || self.picture.thickness.is_some() || self.animation.sweep.is_some()
    }
}

impl PictureSettings {
    /// The `shrink` that `cells` implies.
    pub const USUAL_SHRINK: f64 = 0.8;

    /// The share of its size that each cell keeps, if cells are drawn as solids.
    pub fn shrink_factor(&self) -> Option<f64> {
        self.shrink.or(self.cells.as_ref().map(|_| Self::USUAL_SHRINK))
    }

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
            coloring: Coloring {
                colormap: self.colormap.unwrap_or_default(),
                range: self.range.map(|range| range.to_array()),
                log: self.log == Some(true),
            },
            raster: self.raster.unwrap_or(plain.raster),
            radius_px: self.radius,
            supersampling: self.supersampling,
            steady_radius: self.steady,
            glass: (self.glass.is_some() || self.glass_faces.is_some()).then(|| Glass {
                opacity: self.glass.unwrap_or(Glass::default().opacity),
                faces: self.glass_faces.clone().unwrap_or_default().into(),
            }),
            section_opacity: self.section_opacity.unwrap_or(plain.section_opacity),
            trail: self
                .trail
                .map(|_| Trail { tail: self.tail.unwrap_or(Trail::default().tail), ..Trail::default() }),
            bend: self.bend.map_or(plain.bend, |bend| self.coefficient(bend)),
            thickness: self.thickness.unwrap_or(plain.thickness),
            ..plain
        }
    }

    pub(super) fn coefficient(&self, bend: Bend) -> f64 {
        let multiplier = self.bend_multiplier.unwrap_or(1.0);
        match bend {
            Bend::Preset(space) => space.bend(multiplier),
            Bend::Number(number) => number * multiplier,
        }
    }
}
