//! The twin of `raster.wgsl`: thin strokes, into the framebuffer or the density counts.
//!
//! Most strokes are only a few samples long, so they wait until there are many, and are set up sixteen at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16, i32x8, i32x16, u32x16};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::counts::Counter;
use super::framebuffer::Framebuffer;
use super::hues::{WEIGHT_BITS, hues_of, stroke_values, vertex_values};
use super::lanes::{Eight, lanes};
use super::project::{Posed, Stroke};
use super::runs::{FRACTION, Runs};
use crate::accel::clusters::{CLUSTER_PRIMITIVES, CLUSTER_VERTICES, Cluster};
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::plan::{DENSITY_UNIT, NO_VALUE};
use crate::scene::Layer;

/// The most strokes that wait.
const WAITING: usize = 2 * CLUSTER_PRIMITIVES;

/// What strokes go into.
pub(super) enum RasterTarget<'a> {
    Lines(&'a Framebuffer),
    Counts(Box<Counter<'a>>),
}

/// Draws one task's strokes. The last few wait for [`flush`](Self::flush).
#[repr(align(128))]
pub(super) struct Rasteriser<'a> {
    strokes: Waiting,
    fragments: Vec<Fragment>,
    level: Level,
    shader: Shader<'a>,
    target: RasterTarget<'a>,
}

struct Waiting {
    count: usize,
    /// x and y at each end.
    places: [Vec4; WAITING],
    /// Depth and W depth at each end.
    depths: [Vec4; WAITING],
    values: [[f32; WAITING]; 2],
    tints: [Color; WAITING],
}

/// A sample of a line that shows.
struct Fragment {
    sample: usize,
    /// The depth that is tested.
    biased: f32,
    depth: f32,
    w_depth: f32,
    value: f32,
    /// The stroke's tint, until it is shaded.
    color: Color,
}

impl<'a> Rasteriser<'a> {
    pub fn new(level: Level, shader: Shader<'a>, target: RasterTarget<'a>) -> Self {
        let (zeros, tints) = ([Vec4::ZERO; WAITING], [Color::default(); WAITING]);
        let strokes = Waiting { count: 0, places: zeros, depths: zeros, values: [[0.0; WAITING]; 2], tints };
        Self { strokes, fragments: Vec::new(), level, shader, target }
    }

    #[inline(always)]
    pub fn take(&mut self, Stroke { ends: [a, b], values, tint }: Stroke) {
        if self.strokes.count >= WAITING {
            self.draw();
        }
        let slot = self.strokes.count % WAITING;
        self.strokes.count += 1;
        self.strokes.places[slot] = (a.xy(), b.xy()).into();
        self.strokes.depths[slot] = (a.zw(), b.zw()).into();
        [self.strokes.values[0][slot], self.strokes.values[1][slot]] = values.to_array();
        self.strokes.tints[slot] = tint;
    }

    /// Takes a cluster's edges. Where they are only counted and need no clipping, their places and
    /// values are enough.
    #[inline(always)]
    pub fn take_cluster<S: Simd>(&mut self, simd: S, posed: &Posed, cluster: Cluster) {
        if let RasterTarget::Counts(counter) = &mut self.target
            && self.shader.step.layer != Layer::Slab
        {
            let mut values = None;
            if counter.keeps_values() {
                let values = values.insert([NO_VALUE; CLUSTER_VERTICES]);
                if let Some(stored) = cluster.values().filter(|_| posed.pose.tint == Color::default()) {
                    vertex_values(simd, &self.shader.view.colors, posed.pose, stored, values);
                }
            }
            if posed.pose.is_cloud {
                return count_points(simd, counter, posed, cluster, values.as_ref());
            }
            let mut places = [0u64; CLUSTER_VERTICES];
            let hidden = posed.project_vertices(
                simd,
                cluster,
                #[inline(always)]
                |first, [x, y, ..], _| {
                    let pairs: &mut [f32] = bytemuck::cast_slice_mut(&mut places[first..first + 8]);
                    x.zip_low(y).store_slice(&mut pairs[..8]);
                    x.zip_high(y).store_slice(&mut pairs[8..]);
                },
            );
            if hidden == 0 {
                self.take_places(&places, values.as_ref(), cluster);
                if values.is_some() {
                    self.strokes.join_values(
                        simd,
                        self.shader,
                        self.strokes.count - cluster.primitive_count(),
                    );
                }
                return;
            }
        }
        posed.project_cluster(
            simd,
            cluster,
            #[inline(always)]
            |stroke| self.take(stroke),
        );
    }

    /// Each place is two floats. Kept out of the SIMD code, whose compiler would gather them far more slowly.
    #[inline(never)]
    fn take_places(
        &mut self,
        places: &[u64; CLUSTER_VERTICES],
        values: Option<&[f32; CLUSTER_VERTICES]>,
        cluster: Cluster,
    ) {
        if self.strokes.count > WAITING - CLUSTER_PRIMITIVES {
            self.draw();
        }
        let slots: &mut [[u64; 2]] = bytemuck::cast_slice_mut(&mut self.strokes.places[self.strokes.count..]);
        for (slot, &[a, b, ..]) in slots[..CLUSTER_PRIMITIVES].iter_mut().zip(cluster.corners()) {
            *slot = [places[usize::from(a) % CLUSTER_VERTICES], places[usize::from(b) % CLUSTER_VERTICES]];
        }
        if let Some(values) = values {
            let (slots, [first, last]) =
                (self.strokes.count..self.strokes.count + CLUSTER_PRIMITIVES, &mut self.strokes.values);
            let ends = first[slots.clone()].iter_mut().zip(&mut last[slots.clone()]);
            for ((first, last), &[a, b, ..]) in ends.zip(cluster.corners()) {
                [*first, *last] = [a, b].map(|end| values[usize::from(end) % CLUSTER_VERTICES]);
            }
            self.strokes.tints[slots].fill(Color::default());
        }
        self.strokes.count += cluster.primitive_count();
    }

    pub fn flush(&mut self) {
        self.draw();
        if let RasterTarget::Counts(counter) = &mut self.target {
            counter.flush();
        }
    }

    #[inline(never)]
    fn draw(&mut self) {
        let (strokes, shader) = (&self.strokes, self.shader);
        match &mut self.target {
            RasterTarget::Lines(framebuffer) => {
                dispatch!(self.level, simd => strokes.plot(simd, shader, framebuffer, &mut self.fragments));
            }
            RasterTarget::Counts(counter) => match (shader.step.layer == Layer::Slab, counter.keeps_values())
            {
                (false, false) => {
                    dispatch!(self.level, simd => strokes.count::<_, false, false>(simd, shader, counter))
                }
                (false, true) => {
                    dispatch!(self.level, simd => strokes.count::<_, false, true>(simd, shader, counter))
                }
                (true, false) => {
                    dispatch!(self.level, simd => strokes.count::<_, true, false>(simd, shader, counter))
                }
                (true, true) => {
                    dispatch!(self.level, simd => strokes.count::<_, true, true>(simd, shader, counter))
                }
            },
        }
        self.strokes.count = 0;
    }
}

impl Waiting {
    /// Of sixteen strokes. Those past the last have no samples.
    #[inline(always)]
    fn runs<S: Simd>(&self, simd: S, sixteen: usize, canvas: Vec2) -> Runs<S> {
        let mut runs = Runs::of(simd, load_sixteen(simd, &self.places, sixteen), canvas);
        let is_stroke = lanes(simd).combine(lanes(simd) + 8.0).simd_lt((self.count - 16 * sixteen) as f32);
        runs.count = is_stroke.select(runs.count, i32x16::splat(simd, 0));
        runs
    }

    /// The values at each end of the sixteen strokes from a slot on.
    #[inline(always)]
    fn values<S: Simd>(&self, simd: S, first: usize) -> [f32x16<S>; 2] {
        let [a, b] = &self.values;
        [f32x16::from_slice(simd, &a[first..][..16]), f32x16::from_slice(simd, &b[first..][..16])]
    }

    /// Turns the values of a cluster's vertices, from a slot on, into those of its strokes.
    #[inline(always)]
    fn join_values<S: Simd>(&mut self, simd: S, shader: Shader, first: usize) {
        for first in (first..first + CLUSTER_PRIMITIVES).step_by(16) {
            let [a, b] = stroke_values(&shader.view.colors, self.values(simd, first));
            a.store_slice(&mut self.values[0][first..][..16]);
            b.store_slice(&mut self.values[1][first..][..16]);
        }
    }

    /// As [`Runs::slope`] gives them. A stroke with a colour of its own has none.
    #[inline(always)]
    fn shown_values<S: Simd>(&self, simd: S, runs: &Runs<S>, sixteen: usize) -> [f32x16<S>; 2] {
        let tints: [u32; 16] = bytemuck::cast(self.tints.as_chunks::<16>().0[sixteen]);
        let (is_shown, none) = (u32x16::load_array(simd, tints).simd_eq(0), f32x16::splat(simd, NO_VALUE));
        let [a, b] = self.values(simd, 16 * sixteen);
        runs.slope([is_shown.select(a, none), is_shown.select(b, none)])
    }

    /// Walks eight runs side by side, for as many steps as the longest needs.
    #[inline(always)]
    fn count<S: Simd, const FADES: bool, const HUES: bool>(
        &self,
        simd: S,
        shader: Shader,
        counter: &mut Counter,
    ) {
        let mut all = [const { None }; WAITING / 16];
        // In a loop of its own, which no missed branch interrupts.
        for (sixteen, slot) in all.iter_mut().enumerate().take(self.count.div_ceil(16)) {
            let runs = self.runs(simd, sixteen, shader.view.canvas);
            let [_, a, _, b] = load_sixteen(simd, &self.depths, sixteen);
            let values = if HUES { Some(self.shown_values(simd, &runs, sixteen)) } else { None };
            *slot = Some((
                runs.count,
                runs.first,
                runs.step,
                runs.weight,
                FADES.then_some(runs.slope([a, b])),
                values,
            ));
        }
        let colors = shader.view.colors;
        for (count, first, step, weight, w_depth, values) in all.iter().flatten() {
            for half in 0..2 {
                let (mut x, mut y, mut left) =
                    (half_of(&first[0], half), half_of(&first[1], half), half_of(count, half));
                let (step, weight) =
                    ([half_of(&step[0], half), half_of(&step[1], half)], half_of(weight, half));
                let (whole_weight, mut k) = ((weight + 0.5).to_int(), 0.0);
                counter.add(
                    left.reduce_max(),
                    #[inline(always)]
                    || {
                        let weight = match w_depth {
                            Some([first, step]) if FADES => {
                                let w_depth = half_of(first, half) + half_of(step, half) * k;
                                (weight * (-(w_depth * 2.0 - 1.0).abs() + 1.0) + 0.5)
                                    .max_precise(1.0)
                                    .to_int()
                            }
                            _ => whole_weight,
                        };
                        let weight = match values {
                            Some([first, step]) if HUES => {
                                weight
                                    | hues_of(&colors, half_of(first, half) + half_of(step, half) * k)
                                        << WEIGHT_BITS
                            }
                            _ => weight,
                        };
                        let sample = ([x >> FRACTION, y >> FRACTION, weight], left.simd_gt(0));
                        (x, y, k, left) = (x + step[0], y + step[1], k + 1.0, left - 1);
                        sample
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn plot<S: Simd>(
        &self,
        simd: S,
        shader: Shader,
        framebuffer: &Framebuffer,
        fragments: &mut Vec<Fragment>,
    ) {
        let (width, bias) = (shader.view.canvas.x as i32, shader.step.params.depth_bias);
        for sixteen in 0..self.count.div_ceil(16) {
            let (runs, slots) =
                (self.runs(simd, sixteen, shader.view.canvas), 16 * sixteen..16 * sixteen + 16);
            let [az, aw, bz, bw] = load_sixteen(simd, &self.depths, sixteen);
            let values = runs.slope(self.values(simd, slots.start));
            let (depths, w_depths) = (runs.slope([az, bz]), runs.slope([aw, bw]));
            for (lane, &tint) in self.tints[slots].iter().enumerate() {
                let at = |[first, step]: &[f32x16<S>; 2], k: i32| first[lane] + k as f32 * step[lane];
                let place =
                    |axis: usize, k: i32| (runs.first[axis][lane] + k * runs.step[axis][lane]) >> FRACTION;
                for k in 0..runs.count[lane] {
                    let (sample, depth) = ((place(1, k) * width + place(0, k)) as usize, at(&depths, k));
                    let biased = (depth + shader.depth_offset(depth, bias)).max(f32::MIN_POSITIVE);
                    if framebuffer.shows(sample, biased) {
                        let (w_depth, value) = (at(&w_depths, k), at(&values, k));
                        fragments.push(Fragment { sample, biased, depth, w_depth, value, color: tint });
                    }
                }
            }
            // An atomic waits for all before it, so the colours are worked out first, and overlap each other.
            for Fragment { depth, w_depth, value, color, .. } in fragments.iter_mut() {
                *color =
                    Color::from_vec4(shader.stroke_color(w_depth.clamp(0.0, 1.0), *depth, *value, *color));
            }
            fragments.drain(..).for_each(|shown| framebuffer.plot(shown.sample, shown.biased, shown.color));
        }
    }
}

#[inline(always)]
fn load_sixteen<S: Simd>(simd: S, vectors: &[Vec4], sixteen: usize) -> [f32x16<S>; 4] {
    let eights = vectors.as_chunks().0;
    let (Eight(a), Eight(b)) =
        (Eight::load(simd, &eights[2 * sixteen]), Eight::load(simd, &eights[2 * sixteen + 1]));
    [a[0].combine(b[0]), a[1].combine(b[1]), a[2].combine(b[2]), a[3].combine(b[3])]
}

#[inline(always)]
fn half_of<S: Simd, V: SimdSplit<S>>(sixteen: &V, half: usize) -> V::Split {
    V::Split::from_slice(sixteen.token(), &sixteen.as_slice()[8 * half..][..8])
}

/// In a cloud's cluster each vertex is a primitive, whose run is the sample that it lies in.
#[inline(always)]
fn count_points<S: Simd>(
    simd: S,
    counter: &mut Counter,
    posed: &Posed,
    cluster: Cluster,
    values: Option<&[f32; CLUSTER_VERTICES]>,
) {
    let (last, count) = (posed.projector.view.canvas - 1.0, cluster.primitive_count() as f32);
    posed.project_vertices(
        simd,
        cluster,
        #[inline(always)]
        |first, [x, y, ..], is_seen| {
            let (x, y) = (x.max_precise(0.0).min(last.x).to_int(), y.max_precise(0.0).min(last.y).to_int());
            let live = is_seen & lanes(simd).simd_lt(count - first as f32);
            let mut weight = i32x8::splat(simd, DENSITY_UNIT as i32);
            if let Some(values) = values {
                let values = f32x8::from_slice(simd, &values[first..first + 8]);
                weight |= hues_of(&posed.projector.view.colors, values) << WEIGHT_BITS;
            }
            counter.add(
                1,
                #[inline(always)]
                || ([x, y, weight], live),
            );
        },
    );
}
