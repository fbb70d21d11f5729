//! The twin of `composite.wgsl`. It goes band by band, and first draws each band's tubes and triangles.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::band::{BAND_PIXELS, Band};
use super::canvas::Canvas;
use super::counts::{STRIP_ROWS, strip_len};
use super::lanes::Eight;
use super::measure;
use crate::mesh::Color;
use crate::plan::{DrawMode, DrawParams, Plan, Ramp};

/// Premultiplied pixels, over a premultiplied background.
pub(super) fn composite(level: Level, canvas: &mut Canvas, plan: &Plan, background: Vec4) -> Vec<Color> {
    let density = plan.steps.iter().find(|step| step.mode == DrawMode::Density);
    let cloud = density.map(|step| Cloud::new(measure::density(level, &mut canvas.counts), step.params));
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
                cloud.draw_behind(band, &canvas.counts[0], strip_len(plan.canvas));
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

/// The colours of density counts.
struct Cloud {
    spread: Vec2,
    params: DrawParams,
    /// Of each count from zero, up to the densest or to a limit.
    table: Vec<u32>,
}

impl Cloud {
    fn new((spread, densest): (Vec2, u32), params: DrawParams) -> Self {
        let cloud = Self { spread, params, table: Vec::new() };
        let counts = (0..densest.min(1 << 16) + 1).into_par_iter().with_min_len(1 << 12);
        Self { table: counts.map(|count| cloud.color(count)).collect(), ..cloud }
    }

    fn color(&self, count: u32) -> u32 {
        let place = self.spread.y * (1.0 + self.spread.x * count as f32).log2();
        let color = Ramp::Density.at(if self.params.invert_ramp != 0 { 0.9 - place } else { place });
        if count == 0 { 0 } else { Color::from_vec4(color.to_vec4() * self.params.opacity).to_bits() }
    }

    /// Density has no single depth, so it goes behind whatever else is drawn.
    fn draw_behind(&self, band: &mut Band, counts: &[u32], strip_len: usize) {
        let to_vec4 = |bits: u32| Color(bits.to_le_bytes()).to_vec4();
        band.touch(0..band.width);
        for y in band.rows.clone() {
            let strip = counts[y as usize / STRIP_ROWS * strip_len..].as_chunks::<STRIP_ROWS>().0;
            for (column, front) in strip[..band.width as usize].iter().zip(band.colors_mut(y)) {
                let count = column[y as usize % STRIP_ROWS];
                let back = self.table.get(count as usize).copied().unwrap_or_else(|| self.color(count));
                if *front == 0 {
                    *front = back;
                } else if *front >> 24 < 255 {
                    let over = to_vec4(*front) + to_vec4(back) * (1.0 - to_vec4(*front).w);
                    *front = Color::from_vec4(over).to_bits();
                }
            }
        }
    }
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
