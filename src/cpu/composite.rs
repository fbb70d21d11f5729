//! The twin of `composite.wgsl`.

use std::sync::atomic::Ordering;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::canvas::Canvas;
use super::measure;
use crate::mesh::Color;
use crate::plan::{DrawMode, Plan, Ramp};

/// Premultiplied pixels, over a premultiplied background.
pub(super) fn composite(canvas: &mut Canvas, plan: &Plan, background: Vec4) -> Vec<Color> {
    if let Some((sum, copies)) = canvas.counts.split_first_mut() {
        sum.par_chunks_mut(1 << 14).enumerate().for_each(|(run, sum)| {
            for copy in copies.iter() {
                sum.iter_mut()
                    .zip(&copy[run << 14..])
                    .for_each(|(sum, count)| *sum = sum.saturating_add(*count));
            }
        });
    }
    let counts = canvas.counts.first().map_or(&[][..], Vec::as_slice);
    let density = measure::density(counts);
    let params = plan
        .steps
        .iter()
        .find(|step| step.mode == DrawMode::Density)
        .map(|step| step.params)
        .unwrap_or_default();
    let cloud = |count: u32| {
        let place = density.y * (1.0 + density.x * count as f32).log2();
        Ramp::Density.at(if params.invert_ramp != 0 { 0.9 - place } else { place }).to_vec4() * params.opacity
    };
    let over = |front: Vec4, back: Vec4| front + back * (1.0 - front.w);

    let (samples, UVec2 { x: width, y: height }) = (plan.samples as usize, plan.canvas / plan.samples);
    let empty = Color::from_vec4(background);
    let mut pixels = vec![empty; width as usize * height as usize];
    pixels.par_chunks_mut(width as usize).enumerate().for_each_init(Vec::new, |sums, (y, row)| {
        sums.clear();
        sums.resize(row.len(), Vec4::ZERO);
        for line in y * samples..(y + 1) * samples {
            let span = line * plan.canvas.x as usize..(line + 1) * plan.canvas.x as usize;
            let (framebuffer, counts) =
                (canvas.framebuffer.span(span.clone()), counts.get(span).unwrap_or_default());
            for x in 0..plan.canvas.x as usize {
                let color = framebuffer.get(x).map_or(0, |word| word.load(Ordering::Relaxed) as u32);
                let count = counts.get(x).copied().unwrap_or(0);
                if color | count != 0 {
                    sums[x / samples] += over(
                        Color(color.to_le_bytes()).to_vec4(),
                        if count == 0 { Vec4::ZERO } else { cloud(count) },
                    );
                }
            }
        }
        for (pixel, &sum) in row.iter_mut().zip(sums.iter()).filter(|(_, sum)| sum.w > 0.0) {
            *pixel = Color::from_vec4(over(sum / (samples * samples) as f32, background));
        }
    });
    pixels
}
