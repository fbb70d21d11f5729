//! GIF. Each frame has a palette of its own, in which the background keeps its exact colour, so that it
//! does not flicker and the other entries all go to the geometry.

use std::io;

use color_quant::NeuQuant;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result, ensure};
use crate::image::{Image, ImageSpec};
use crate::io::write::Output;
use crate::mesh::Color;

/// The background's place in a palette.
const BACKGROUND: u8 = 255;
/// About so many pixels train a palette.
const TRAINING: usize = 1 << 15;

pub(super) struct Gif {
    encoder: gif::Encoder<Output>,
    fps: f64,
}

impl Gif {
    pub fn create(output: Output, fps: f64, spec: ImageSpec) -> Result<Self> {
        ensure!(fps <= 100.0, Invalid, "a GIF plays at most 100 frames a second, not {fps}");
        let side = spec.size.max_element();
        ensure!(side <= u16::MAX.into(), TooLarge, "a GIF has at most 65535 pixels along a side, not {side}");
        let mut encoder =
            gif::Encoder::new(output, spec.size.x as u16, spec.size.y as u16, &[]).map_err(of_gif)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(of_gif)?;
        Ok(Self { encoder, fps })
    }

    pub fn write(&mut self, frame: u32, mut still: gif::Frame) -> Result<()> {
        // Delays are whole hundredths of a second. Rounding the times, not the delays, keeps the pace.
        let hundredths = |frame: f64| (100.0 * frame / self.fps).round();
        still.delay = (hundredths(f64::from(frame) + 1.0) - hundredths(frame.into())) as u16;
        self.encoder.write_lzw_pre_encoded_frame(&still).map_err(of_gif)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map_err(of_gif)?.commit()
    }
}

/// Quantises and compresses a frame.
pub(super) fn encode(image: &Image, spec: ImageSpec) -> gif::Frame<'static> {
    // A GIF's pixel is clear or opaque.
    let is_clear = |color: Color| color.0[3] < 128;
    let is_background = |color: Color| color == spec.background || is_clear(color);
    let ink: Vec<Color> =
        image.pixels.iter().copied().filter(|&color| !is_background(color)).map(Color::opaque).collect();
    // Fewer samples would leave the quantiser near the greys that it starts from.
    let training: Vec<Color> = ink.iter().copied().cycle().take(ink.len().max(TRAINING)).collect();
    let stride = (training.len() / TRAINING).clamp(1, 30) as i32;
    let quantiser =
        (!ink.is_empty()).then(|| NeuQuant::new(stride, BACKGROUND.into(), bytemuck::cast_slice(&training)));

    let mut known = FxHashMap::default();
    let index_of = |&color: &Color| match &quantiser {
        Some(quantiser) if !is_background(color) => {
            *known.entry(color).or_insert_with(|| quantiser.index_of(&color.opaque().0) as u8)
        }
        _ => BACKGROUND,
    };
    let indices: Vec<u8> = image.pixels.iter().map(index_of).collect();
    let mut palette =
        quantiser.as_ref().map_or(vec![0; 3 * usize::from(BACKGROUND)], NeuQuant::color_map_rgb);
    palette.extend(&spec.background.0[..3]);

    let transparent = is_clear(spec.background).then_some(BACKGROUND);
    let mut still = gif::Frame::from_palette_pixels(
        image.size.x as u16,
        image.size.y as u16,
        indices,
        palette,
        transparent,
    );
    // Or the frame before would show through.
    still.dispose = gif::DisposalMethod::Background;
    still.make_lzw_pre_encoded();
    still
}

fn of_gif(error: gif::EncodingError) -> Error {
    io::Error::other(error).into()
}
