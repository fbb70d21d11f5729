//! The twin of `raster.wgsl`: thin strokes, a sample for each step along the longer axis.
//!
//! Most strokes are only a few samples long, so their runs are worked out sixteen at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use glam::UVec2;

use super::framebuffer::Framebuffer;
use super::project::Stroke;
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::scene::Layer;

/// What a stroke adds to the count for each sample of its length.
const DENSITY_UNIT: f32 = 16.0;
const LANES: usize = 16;
/// A row, in the fixed point of a walk.
const ROW: f32 = 65536.0;

/// What strokes go into.
pub(super) enum RasterTarget<'a> {
    Lines(&'a Framebuffer),
    Counts(&'a mut [u32]),
}

/// Draws one task's strokes. The last few wait for [`flush`](Self::flush).
#[repr(align(128))]
pub(super) struct Rasteriser<'a> {
    /// For each end of the waiting strokes: x, y, depth, W depth and value.
    ends: [[[f32; LANES]; 5]; 2],
    tints: [Color; LANES],
    waiting: usize,
    level: Level,
    canvas: UVec2,
    shader: Shader<'a>,
    target: RasterTarget<'a>,
}

impl<'a> Rasteriser<'a> {
    pub fn new(level: Level, canvas: UVec2, shader: Shader<'a>, target: RasterTarget<'a>) -> Self {
        Self {
            ends: Default::default(),
            tints: Default::default(),
            waiting: 0,
            level,
            canvas,
            shader,
            target,
        }
    }

    #[inline(always)]
    pub fn take(&mut self, stroke: Stroke) {
        let lane = self.waiting % LANES;
        for (end, [x, y, depth, w_depth, value]) in self.ends.iter_mut().enumerate() {
            [x[lane], y[lane], depth[lane], w_depth[lane]] = stroke.ends[end].to_array();
            value[lane] = stroke.values[end];
        }
        self.tints[lane] = stroke.tint;
        self.waiting += 1;
        if self.waiting == LANES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        dispatch!(self.level, simd => self.draw(&Runs::of(simd, &self.ends, self.canvas)));
        self.waiting = 0;
    }

    #[inline(always)]
    fn draw(&mut self, runs: &Runs) {
        let (shader, lanes) = (self.shader, 0..self.waiting.min(LANES));
        let add = |count: &mut u32, weight: u32| *count = count.saturating_add(weight);
        match &mut self.target {
            RasterTarget::Lines(framebuffer) => {
                for lane in lanes {
                    for (sample, k) in runs.walk(lane) {
                        let depth = runs.depth.at(lane, k);
                        framebuffer.plot(
                            sample,
                            depth + shader.depth_offset(depth, shader.step.params.depth_bias),
                            || {
                                let (w_depth, value) =
                                    (runs.w_depth.at(lane, k).clamp(0.0, 1.0), runs.value.at(lane, k));
                                Color::from_vec4(shader.stroke_color(w_depth, depth, value, self.tints[lane]))
                            },
                        );
                    }
                }
            }
            RasterTarget::Counts(counts) if shader.step.layer == Layer::Slab => {
                for lane in lanes {
                    for (sample, k) in runs.walk(lane) {
                        let faded = runs.weight[lane] * shader.fade_of(runs.w_depth.at(lane, k));
                        add(&mut counts[sample], (faded + 0.5).max(1.0) as u32);
                    }
                }
            }
            RasterTarget::Counts(counts) => {
                for lane in lanes {
                    runs.walk(lane)
                        .for_each(|(sample, _)| add(&mut counts[sample], runs.whole_weight[lane] as u32));
                }
            }
        }
    }
}

/// For each run, a quantity at its first sample and its step to the next.
struct Slope([f32; LANES], [f32; LANES]);

impl Slope {
    #[inline(always)]
    fn at(&self, lane: usize, k: i32) -> f32 {
        self.0[lane] + k as f32 * self.1[lane]
    }
}

/// The samples of some strokes.
struct Runs {
    count: [i32; LANES],
    /// The index of the first sample but for its row, and its step.
    column: [[i32; LANES]; 2],
    /// The place across the longer axis, and its step. Both ends are clamped, so no step needs to be.
    row: [[i32; LANES]; 2],
    row_stride: [i32; LANES],
    depth: Slope,
    w_depth: Slope,
    value: Slope,
    weight: [f32; LANES],
    whole_weight: [i32; LANES],
}

impl Runs {
    /// Takes the samples whose centres a stroke passes, or else the one that it lies in.
    #[inline(always)]
    fn of<S: Simd>(simd: S, [a, b]: &[[[f32; LANES]; 5]; 2], canvas: UVec2) -> Self {
        let splat = |number: f32| f32x16::splat(simd, number);
        let load = |part: usize| [f32x16::from_slice(simd, &a[part]), f32x16::from_slice(simd, &b[part])];
        let whole = |numbers: f32x16<S>| numbers.to_int::<i32x16<S>>().to_array();

        let (x, y, [width, height]) = (load(0), load(1), canvas.as_vec2().to_array());
        let steep = (y[1] - y[0]).abs().simd_gt((x[1] - x[0]).abs());
        let along = [steep.select(y[0], x[0]), steep.select(y[1], x[1])];
        let across = [steep.select(x[0], y[0]), steep.select(x[1], y[1])];
        let (columns, rows) =
            (steep.select(splat(height), splat(width)), steep.select(splat(width), splat(height)));
        let (column_stride, row_stride) =
            (steep.select(splat(width), splat(1.0)), steep.select(splat(1.0), splat(width)));

        let backward = along[1].simd_lt(along[0]);
        let (start, end) = (along[0].min(along[1]), along[0].max(along[1]));
        let column = (start + 0.5).floor().max(0.0);
        let count = (end + 0.5).floor().min(columns) - column;
        let is_long = count.simd_ge(1.0);
        let per_step = splat(1.0) / (end - start).max(1e-6);
        let t = is_long.select((column + 0.5 - start) * per_step, splat(0.5));
        let first_and_step = |[a, b]: [f32x16<S>; 2]| {
            let (start, change) = (backward.select(b, a), backward.select(a - b, b - a));
            (start + change * t, change * per_step)
        };
        let slope = |part: usize| {
            let (first, step) = first_and_step(load(part));
            Slope(first.to_array(), step.to_array())
        };

        let (count, (row, row_step)) = (is_long.select(count, splat(1.0)), first_and_step(across));
        let most = (rows - 0.01) * ROW;
        let first_row = (row * ROW).max_precise(0.0).min(most);
        let last_row = (first_row + row_step * ROW * (count - 1.0)).max_precise(0.0).min(most);
        let first_column =
            is_long.select(column, ((start + end) * 0.5).floor().max_precise(0.0).min(columns - 1.0));
        let short_weight = end.simd_eq(start).select(splat(DENSITY_UNIT), splat(1.0));
        let weight = is_long.select((row_step * row_step + 1.0).sqrt() * DENSITY_UNIT, short_weight);
        let first_sample = first_column.to_int::<i32x16<S>>() * column_stride.to_int::<i32x16<S>>();
        Self {
            count: whole(count),
            column: [first_sample.to_array(), whole(column_stride)],
            // A little short, so that rounding cannot carry the last sample past its limit.
            row: [whole(first_row), whole((last_row - first_row) * 0.999999 / (count - 1.0).max(1.0))],
            row_stride: whole(row_stride),
            depth: slope(2),
            w_depth: slope(3),
            value: slope(4),
            weight: weight.to_array(),
            whole_weight: whole(weight + 0.5),
        }
    }

    /// Each sample's index, and its number along the run.
    #[inline(always)]
    fn walk(&self, lane: usize) -> impl Iterator<Item = (usize, i32)> + use<> {
        let ([column, column_step], [row, row_step]) =
            (self.column.each_ref().map(|part| part[lane]), self.row.each_ref().map(|part| part[lane]));
        let row_stride = self.row_stride[lane];
        (0..self.count[lane]).map(move |k| {
            ((column + k * column_step + ((row + k * row_step) >> 16) * row_stride) as u32 as usize, k)
        })
    }
}
