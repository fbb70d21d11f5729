//! Pictures in memory.

use glam::UVec2;

use super::readback::Readback;
use crate::error::Result;
use crate::mesh::Color;

/// The size and the background of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageSpec {
    /// Width and height in pixels.
    pub size: UVec2,
    /// It may be translucent or transparent.
    pub background: Color,
}

impl ImageSpec {
    /// The dark blue that the default colours are made for.
    pub const BACKGROUND: Color = Color::rgb(11, 13, 22);

    /// With the default background.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), background: Self::BACKGROUND }
    }

    /// Width over height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }
}

/// A finished picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Row by row from the top left.
    pub pixels: Vec<Color>,
}

impl Image {
    /// The pixel in a column and a row.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }
}

/// A picture that may still be on its way from the GPU.
pub struct PendingImage {
    spec: ImageSpec,
    source: Source,
}

/// Of premultiplied pixels.
enum Source {
    Ready(Vec<Color>),
    Rows { readback: Readback, pitch: usize },
}

impl PendingImage {
    pub(super) fn ready(spec: ImageSpec, premultiplied: Vec<Color>) -> Self {
        Self { spec, source: Source::Ready(premultiplied) }
    }

    pub(super) fn from_rows(spec: ImageSpec, readback: Readback, pitch: u32) -> Self {
        Self { spec, source: Source::Rows { readback, pitch: pitch as usize } }
    }

    /// Waits for the picture.
    pub fn wait(self) -> Result<Image> {
        let size = self.spec.size;
        let mut pixels = match self.source {
            Source::Ready(pixels) => pixels,
            Source::Rows { readback, pitch } => {
                let mut pixels = Vec::with_capacity(size.element_product() as usize);
                readback.wait()?.chunks(pitch).for_each(|row| {
                    pixels.extend_from_slice(bytemuck::cast_slice(&row[..4 * size.x as usize]))
                });
                pixels
            }
        };
        if self.spec.background.0[3] < 255 {
            for pixel in pixels.iter_mut().filter(|pixel| (1..255).contains(&pixel.0[3])) {
                *pixel = Color::from_premultiplied(pixel.to_vec4());
            }
        }
        Ok(Image { size, pixels })
    }
}
