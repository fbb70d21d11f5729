//! PNG.

use std::io::Write;

use crate::error::Result;
use crate::image::Image;

/// Writes an sRGB picture, with an alpha channel only if it has a use for one.
pub fn write_png(writer: impl Write, image: &Image) -> Result<()> {
    let mut encoder = png::Encoder::new(writer, image.size.x, image.size.y);
    let opaque = image.pixels.iter().all(|pixel| pixel.0[3] == 255);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let rgb: Vec<[u8; 3]> = if opaque {
        image.pixels.iter().map(|&crate::Color([r, g, b, _])| [r, g, b]).collect()
    } else {
        Vec::new()
    };
    let bytes = if opaque { rgb.as_flattened() } else { bytemuck::cast_slice(&image.pixels) };
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bytes).and_then(|()| writer.finish()));
    Ok(written.map_err(std::io::Error::from)?)
}
