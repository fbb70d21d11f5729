//! Pictures in memory.

use glam::UVec2;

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
