//! The twin of `composite.wgsl`. It goes band by band, and first draws each band's tubes and triangles.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use glam::Vec4;
use rayon::prelude::*;

use super::band::{BAND_PIXELS, Band};
use super::canvas::Canvas;
use super::density::Cloud;
use super::lanes::Eight;
use crate::mesh::Color;
use crate::plan::Plan;

/// Premultiplied pixels, over a premultiplied background.
pub(super) fn composite(level: Level, canvas: &mut Canvas, plan: &Plan, background: Vec4) -> Vec<Color> {
    let cloud = Cloud::of(level, plan, canvas);
    let size = plan.canvas / plan.samples;
    let mut pixels: Vec<Color> = bytemuck::zeroed_vec(size.element_product() as usize);

    // A bridge hands the bands out one by one, which evens out their unequal costs.
    let bands = pixels.chunks_mut((size.x * BAND_PIXELS) as usize).enumerate().par_bridge();
    bands.for_each_init(
        || Band::new(plan),
        |band, (number, pixels)| {
            band.start(plan, number);
            canvas.bins.iter().for_each(|bins| bins.draw(level, plan, number, band));
            if !canvas.framebuffer.is_empty() {
                band.merge_from(&canvas.framebuffer);
            }
            if let Some(cloud) = &cloud {
                cloud.draw_behind(band, canvas);
            }
            match plan.samples {
                1 => dispatch!(level, simd => resolve::<_, 1>(simd, band, background, pixels)),
                2 => dispatch!(level, simd => resolve::<_, 2>(simd, band, background, pixels)),
                3 => dispatch!(level, simd => resolve::<_, 3>(simd, band, background, pixels)),
                _ => dispatch!(level, simd => resolve::<_, 4>(simd, band, background, pixels)),
            }
        },
    );
    pixels
}

/// Averages the `N`×`N` samples of each pixel, over the background.
#[inline(always)]
fn resolve<S: Simd, const N: usize>(simd: S, band: &Band, background: Vec4, pixels: &mut [Color]) {
    let Range { start, end } = band.touched;
    let (first, end) = (start as usize / N, (end as usize).div_ceil(N));
    let (share, empty) = (1.0 / (N * N) as f32, Color::from_vec4(background));
    for (row, y) in pixels.chunks_mut(band.width as usize / N).zip(band.rows.clone().step_by(N)) {
        row[..first].fill(empty);
        row[end..].fill(empty);
        let lines: [&[u32]; N] = std::array::from_fn(|line| &band.colors(y + line as u32)[N * first..]);
        for (eight, pixels) in row[first..end].chunks_mut(8).enumerate() {
            // Two channels are summed in each word.
            let [red_blue, green_alpha] =
                [sum_samples(simd, lines, eight, 0), sum_samples(simd, lines, eight, 8)];
            let alpha = (green_alpha >> 16).to_float::<f32x8<S>>() * share;
            let behind = -alpha + 255.0;
            let colors = Eight([
                (red_blue & 0xffff).to_float::<f32x8<S>>() * share + behind * background.x,
                (green_alpha & 0xffff).to_float::<f32x8<S>>() * share + behind * background.y,
                (red_blue >> 16).to_float::<f32x8<S>>() * share + behind * background.z,
                alpha + behind * background.w,
            ]);
            let colors: [Color; 8] = bytemuck::cast(colors.to_colors().to_array().map(u32::to_le));
            match pixels.first_chunk_mut() {
                Some(eight) => *eight = colors,
                None => pixels.copy_from_slice(&colors[..pixels.len()]),
            }
        }
    }
}

/// For eight pixels, the sums of the two channels that start at bit `shift` and 16 bits above.
#[inline(always)]
fn sum_samples<S: Simd, const N: usize>(simd: S, lines: [&[u32]; N], eight: usize, shift: u32) -> i32x8<S> {
    let mut columns = [[0; 8]; N];
    for (part, columns) in columns.iter_mut().enumerate() {
        let mut sum = u32x8::splat(simd, 0);
        for line in lines {
            sum += (u32x8::from_slice(simd, &line[8 * (N * eight + part)..][..8]) >> shift) & 0x00ff_00ff;
        }
        *columns = sum.to_array();
    }
    let pixels = columns.as_flattened().as_chunks::<N>().0;
    u32x8::load_array(simd, std::array::from_fn(|pixel| pixels[pixel].iter().sum())).bitcast()
}
