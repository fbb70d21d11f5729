//! PNG.

use std::io::Write;

use crate::error::Result;
use crate::image::Image;
use crate::mesh::Color;

/// Writes an sRGB picture, with an alpha channel only if it has a use for one.
pub fn write_png(writer: impl Write, image: &Image) -> Result<()> {
    let mut encoder = png::Encoder::new(writer, image.size.x, image.size.y);
    let opaque = image.pixels.iter().fold(u32::MAX, |all, pixel| all & pixel.to_bits()) >> 24 == 255;
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    // Trying each filter on each row would take half as long again, to save about a twentieth of the size.
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let rgb = if opaque { without_alpha(&image.pixels) } else { Vec::new() };
    let bytes = if opaque { &rgb[..] } else { bytemuck::cast_slice(&image.pixels) };
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bytes).and_then(|()| writer.finish()));
    Ok(written.map_err(std::io::Error::from)?)
}

/// Four pixels become three words.
fn without_alpha(pixels: &[Color]) -> Vec<u8> {
    let (fours, rest) = pixels.as_chunks::<4>();
    let pack = |four: &[Color; 4]| -> [u8; 12] {
        let [a, b, c, d] = four.map(|pixel| pixel.to_bits() & 0xff_ffff);
        bytemuck::cast([a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8].map(u32::to_le_bytes))
    };
    let mut rgb = fours.iter().map(pack).collect::<Vec<_>>().into_flattened();
    rgb.extend(rest.iter().flat_map(|pixel| &pixel.0[..3]));
    rgb
}
