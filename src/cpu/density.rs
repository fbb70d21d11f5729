//! The twin of the density of `composite.wgsl`: from counts to colours.

use fearless_simd::Level;
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::band::Band;
use super::canvas::Canvas;
use super::counts::{STRIP_ROWS, strip_len};
use super::hues::hue_at;
use super::measure;
use crate::mesh::Color;
use crate::plan::{ColorMapping, DrawMode, Plan, Ramp, hue_opacity};

/// The colours of one frame's counts.
pub(super) struct Cloud {
    spread: Vec2,
    colors: ColorMapping,
    opacity: f32,
    has_hues: bool,
    strip_len: usize,
    /// Of each count from zero, up to the densest or to a limit.
    table: Vec<u32>,
}

impl Cloud {
    /// Adds every copy of the counts to the first.
    pub fn of(level: Level, plan: &Plan, canvas: &mut Canvas) -> Option<Self> {
        let opacity = plan.steps.iter().find(|step| step.mode == DrawMode::Density)?.params.opacity;
        let ((spread, densest), colors) = (measure::density(level, &mut canvas.counts), plan.view.colors);
        let (has_hues, strip_len) = (plan.hue_words() != 0, strip_len(plan.canvas));
        let cloud = Self { spread, colors, opacity, has_hues, strip_len, table: Vec::new() };
        let counts = (0..densest.min(1 << 16) + 1).into_par_iter().with_min_len(1 << 12);
        Some(Self { table: counts.map(|count| cloud.color(count)).collect(), ..cloud })
    }

    /// Premultiplied. Where there are hues it is white.
    fn color(&self, count: u32) -> u32 {
        let place = match self.colors.fixed_counts {
            0 => self.spread.y * (1.0 + self.spread.x * count as f32).log2(),
            _ => self.colors.place_of(count as f32),
        };
        let color = match self.has_hues {
            true => Vec4::splat(hue_opacity(place)),
            false => Ramp(self.colors.ramp).at(place).to_vec4(),
        };
        if count == 0 { 0 } else { Color::from_vec4(color * self.opacity).to_bits() }
    }

    /// Density has no single depth, so it goes behind whatever else is drawn.
    pub fn draw_behind(&self, band: &mut Band, canvas: &Canvas) {
        if !self.has_hues {
            return self.draw(band, &canvas.counts[0], |color, _, _| color);
        }
        let ramp = Ramp(self.colors.ramp).colors();
        self.draw(band, &canvas.counts[0], |white, sample, count| match count {
            0 => 0,
            _ => premultiply(hue_at(&self.colors, ramp, &canvas.hues, sample, count), white >> 24),
        });
    }

    #[inline(always)]
    fn draw(&self, band: &mut Band, counts: &[u32], tint: impl Fn(u32, usize, u32) -> u32) {
        let to_vec4 = |bits: u32| Color(bits.to_le_bytes()).to_vec4();
        band.touch(0..band.width);
        for y in band.rows.clone() {
            let (first, row) = (y as usize / STRIP_ROWS * self.strip_len, y as usize % STRIP_ROWS);
            let strip = &counts[first..].as_chunks::<STRIP_ROWS>().0[..band.width as usize];
            for (x, (column, front)) in strip.iter().zip(band.colors_mut(y)).enumerate() {
                let count = column[row];
                let color = self.table.get(count as usize).copied().unwrap_or_else(|| self.color(count));
                let back = tint(color, first + STRIP_ROWS * x + row, count);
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

/// Two channels at a time, each rounded.
#[inline(always)]
fn premultiply(color: Color, alpha: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let scale = |pair: u32| {
        let product = (pair & PAIR) * alpha + 0x0080_0080;
        (product + (product >> 8 & PAIR)) >> 8 & PAIR
    };
    scale(color.to_bits()) | scale(color.to_bits() >> 8) << 8
}
