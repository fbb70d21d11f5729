//! The twin of `raster.wgsl`: thin strokes, a sample for each step along the longer axis.

use glam::{UVec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::canvas::Drawn;
use super::project::Stroke;
use crate::mesh::Color;
use crate::plan::Role;
use crate::plan::shading::Shader;

/// What a stroke adds to the count for each sample of its length.
const DENSITY_UNIT: f32 = 16.0;

/// The samples of a stroke. Each point is its place along the longer axis, its place across it, depth,
/// and depth in W.
struct Run {
    first: Vec4,
    step: Vec4,
    /// The value at the first sample, and its step.
    values: [f32; 2],
    count: i32,
    weight: f32,
    /// Along the longer axis and across it: the canvas's size, and the distance between samples.
    size: UVec2,
    strides: UVec2,
}

impl Run {
    /// Takes the samples whose centres the stroke passes, or else the one that it lies in.
    #[inline(always)]
    fn of(stroke: &Stroke, canvas: UVec2) -> Self {
        use std::hint::select_unpredictable as pick;
        let [a, b] = stroke.ends;
        let span = (b - a).abs();
        let steep = span.y > span.x;
        let (a, b) = (pick(steep, a.yxzw(), a), pick(steep, b.yxzw(), b));
        let backward = b.x < a.x;
        let (start, end, values) =
            (pick(backward, b, a), pick(backward, a, b), pick(backward, stroke.values.yx(), stroke.values));
        let (size, strides) =
            (pick(steep, canvas.yx(), canvas), pick(steep, UVec2::new(canvas.x, 1), UVec2::new(1, canvas.x)));

        let column = (start.x + 0.5).floor().max(0.0);
        let count = (end.x + 0.5).floor().min(size.x as f32) - column;
        let short = count < 1.0;
        let per_step = 1.0 / (end.x - start.x).max(1e-6);
        let step = (end - start) * per_step;
        let t = pick(short, 0.5, (column + 0.5 - start.x) * per_step);
        let weight = pick(
            short,
            pick(end.x == start.x, DENSITY_UNIT, 1.0),
            DENSITY_UNIT * (1.0 + step.y * step.y).sqrt(),
        );
        let values = [values.x + (values.y - values.x) * t, (values.y - values.x) * per_step];
        Self {
            first: start + (end - start) * t,
            step,
            values,
            count: (count as i32).max(1),
            weight,
            size,
            strides,
        }
    }

    /// Gives each sample's index, and its number along the run.
    #[inline(always)]
    fn walk(&self, mut visit: impl FnMut(usize, f32)) {
        // Across, in fixed point.
        const ONE: f32 = (1u64 << 32) as f32;
        let (mut across, step) = ((self.first.y * ONE) as i64, (self.step.y * ONE) as i64);
        let mut along = (self.first.x as u32).min(self.size.x - 1) * self.strides.x;
        for k in 0..self.count {
            let row = ((across >> 32) as i32).max(0).min(self.size.y as i32 - 1) as u32;
            visit((along + row * self.strides.y) as usize, k as f32);
            (along, across) = (along + self.strides.x, across.wrapping_add(step));
        }
    }
}

#[inline(always)]
pub(super) fn line(drawn: &Drawn, canvas: UVec2, shader: Shader, stroke: &Stroke) {
    let run = Run::of(stroke, canvas);
    run.walk(|sample, k| {
        let depth = run.first.z + k * run.step.z;
        drawn.plot(sample, depth + shader.lift(depth, shader.step.brush.lift), || {
            let tone = (run.first.w + k * run.step.w).clamp(0.0, 1.0);
            Color::from_vec4(shader.stroke_color(tone, depth, run.values[0] + k * run.values[1], stroke.tint))
        });
    });
}

#[inline(always)]
pub(super) fn count(counts: &mut [u32], canvas: UVec2, shader: Shader, stroke: &Stroke) {
    let run = Run::of(stroke, canvas);
    let mut add = |sample: usize, weight: u32| counts[sample] = counts[sample].saturating_add(weight);
    if shader.step.role == Role::Slab {
        run.walk(|sample, k| {
            add(sample, (run.weight * shader.fade_of(run.first.w + k * run.step.w) + 0.5).max(1.0) as u32)
        });
    } else {
        let weight = (run.weight + 0.5) as u32;
        run.walk(|sample, _| add(sample, weight));
    }
}
