//! Reads and compares pictures.

use hyperslice::glam::UVec2;
use hyperslice::{Color, Image};
use wgpu::TextureFormat;

use crate::alike::Tolerance;

/// A texel as a screen would show it. Float formats hold linear light.
pub fn decode(format: TextureFormat, texel: &[u8]) -> Color {
    let from_light = |[red, green, blue, alpha]: [f32; 4]| {
        let encode = |light: f32| match light <= 0.003_130_8 {
            true => 12.92 * light,
            false => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        Color([encode(red), encode(green), encode(blue), alpha].map(|share| (255.0 * share).round() as u8))
    };
    // The bits of a positive half, shifted into an f32, lack only the difference in the exponent's bias.
    let widen = |half: u16| f32::from_bits(u32::from(half) << 13) * 2f32.powi(112);
    match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => bytemuck::pod_read_unaligned(texel),
        TextureFormat::Bgra8Unorm => Color([texel[2], texel[1], texel[0], texel[3]]),
        TextureFormat::Rgba16Float => from_light(bytemuck::pod_read_unaligned::<[u16; 4]>(texel).map(widen)),
        TextureFormat::Rgba32Float => from_light(bytemuck::pod_read_unaligned(texel)),
        other => panic!("the tests cannot read {other:?}"),
    }
}

/// Every pixel, with its column and row.
pub fn places(image: &Image) -> impl Iterator<Item = (UVec2, Color)> {
    (0..)
        .zip(&image.pixels)
        .map(|(index, &color)| (UVec2::new(index % image.size.x, index / image.size.x), color))
}

/// The pixels that are not transparent.
pub fn marks(image: &Image) -> impl Iterator<Item = (UVec2, Color)> {
    places(image).filter(|(_, color)| color.0[3] > 0)
}

/// Two pictures of something, alike but for a few pixels: primitives of equal depth may come in any order.
#[track_caller]
pub fn assert_same(actual: &Image, expected: &Image, what: impl std::fmt::Debug) {
    let marked = marks(expected).count();
    assert!(marked > 50, "{what:?}: the expected picture has only {marked} marks");
    Tolerance::pixels(marked / 50).assert_alike(&format!("{what:?}"), expected, actual);
}
