//! The twin of the tubes of `strokes.wgsl`, eight samples at a time.
//!
//! The groups of samples that may show are listed first, then placed on the tube, then lit. Each loop is short
//! enough for the processor to overlap its turns, which hides the wait for the square roots.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x8, mask32x8, u32x8};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::band::{Band, first_sample, past_last_sample, samples_between};
use super::lanes::{Eight, lanes};
use super::project::Stroke;
use crate::mesh::Color;
use crate::plan::shading::{MIN_RADIUS, Shader};

/// The most groups of eight samples that wait.
const WAITING: usize = 32;

/// Kept from one tube to the next.
pub(super) struct TubeScratch {
    colors: AxisColors,
    groups: Groups,
}

/// Groups of eight samples in a row. There is room for the partner of the last.
struct Groups {
    count: usize,
    /// In the band.
    index: [usize; WAITING + 2],
    /// The first sample's offset from the tube's first end, and how many are in the row's span.
    places: [[f32; 3]; WAITING + 2],
    /// As [`Tube::hit`] gives them.
    hits: [[[f32; 8]; 5]; WAITING + 2],
}

impl TubeScratch {
    pub fn new() -> Self {
        let (places, hits) = ([[0.0; 3]; WAITING + 2], [[[0.0; 8]; 5]; WAITING + 2]);
        let groups = Groups { count: 0, index: [0; WAITING + 2], places, hits };
        Self { colors: AxisColors { known: [0; 256], steps: 0.0 }, groups }
    }

    /// Draws the groups that wait.
    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, band: &mut Band, tube: &Tube, shader: Shader, stroke: &Stroke) {
        let Groups { count, index, places, hits } = &mut self.groups;
        let pairs = places.as_chunks::<2>().0.iter().zip(hits.as_chunks_mut::<2>().0);
        for ([a, b], [hits_a, hits_b]) in pairs.take(count.div_ceil(2)) {
            let x = (lanes(simd) + a[0]).combine(lanes(simd) + b[0]);
            let y = f32x8::splat(simd, a[1]).combine(f32x8::splat(simd, b[1]));
            for (part, numbers) in tube.hit(x, y).iter().enumerate() {
                let (of_a, of_b) = numbers.split();
                (hits_a[part], hits_b[part]) = (of_a.to_array(), of_b.to_array());
            }
        }
        for group in 0..std::mem::take(count) {
            let [depth, t, x, y, z] = &hits[group];
            let (depth, t) = (f32x8::load_array_ref(simd, depth), f32x8::load_array_ref(simd, t));
            let inside = lanes(simd).simd_lt(places[group][2]) & t.simd_ge(0.0);
            let shown = inside & band.shows(index[group], depth);
            if shown.any_true() {
                let normal = [
                    f32x8::load_array_ref(simd, x),
                    f32x8::load_array_ref(simd, y),
                    f32x8::load_array_ref(simd, z),
                ];
                band.plot(
                    index[group],
                    shown,
                    depth,
                    tube_light(self.colors.at(shader, stroke, t, shown), normal),
                );
            }
        }
    }
}

/// The greatest radius of a stroke's tube.
#[inline(always)]
pub(super) fn reach_of(shader: Shader, Stroke { ends: [a, b], .. }: &Stroke) -> f32 {
    shader.radius_of(a.w).max(shader.radius_of(b.w)).max(shader.radius_of(0.5))
}

#[inline(always)]
pub(super) fn draw_tube<S: Simd>(
    simd: S,
    band: &mut Band,
    scratch: &mut TubeScratch,
    shader: Shader,
    stroke: &Stroke,
) {
    let ([a, b], reach) = (stroke.ends, reach_of(shader, stroke));
    let (tube, span, top) = (Tube::new(shader, stroke), b - a, a.z.max(b.z));
    let nearest = f32x8::splat(simd, top + 1.01 * shader.depth_offset(top, reach + tube.bias).abs());
    scratch.colors.start(shader, stroke);
    band.touch(samples_between(a.x.min(b.x) - reach - 1.0, a.x.max(b.x) + reach + 1.0, 0..band.width));

    let rows = samples_between(a.y.min(b.y) - reach, a.y.max(b.y) + reach, band.rows.clone());
    // The stretch of the axis that is within reach of a row is its middle, give or take this much.
    let (per_row, slack) =
        if span.y.abs() > 1e-6 { (span.y.recip(), reach / span.y.abs()) } else { (0.0, 1.0) };
    for first_row in rows.clone().step_by(8) {
        let middle = (lanes(simd) + (first_row as f32 + 0.5 - a.y)) * per_row;
        let (from, to) = (saturate(middle - slack) * span.x + a.x, saturate(middle + slack) * span.x + a.x);
        let starts: i32x8<S> = first_sample(from.min(to) - reach, 0..band.width).to_int();
        let ends: i32x8<S> = past_last_sample(from.max(to) + reach, 0..band.width).to_int();
        for (lane, y) in (first_row..rows.end).take(8).enumerate() {
            let (mut x, end) = (starts[lane], ends[lane]);
            while x < end {
                let (index, left, groups) = (band.index(x as u32, y), (end - x) as f32, &mut scratch.groups);
                groups.index[groups.count] = index;
                groups.places[groups.count] = [x as f32 + 0.5 - a.x, y as f32 + 0.5 - a.y, left];
                groups.count +=
                    usize::from((lanes(simd).simd_lt(left) & band.shows(index, nearest)).any_true());
                if groups.count == WAITING {
                    scratch.flush(simd, band, &tube, shader, stroke);
                }
                x += 8;
            }
        }
    }
    scratch.flush(simd, band, &tube, shader, stroke);
}

/// What `tube_fragment` works out that is the same for every sample.
struct Tube {
    a: Vec4,
    span: Vec4,
    /// Its dot product with an offset from `a` is the place along the axis.
    along: Vec2,
    /// On a tube that slopes, the ball that comes nearest lies a little up the slope from the closest.
    uphill: f32,
    radius_terms: [f32; 3],
    sample_depth: Vec2,
    bias: f32,
}

impl Tube {
    #[inline(always)]
    fn new(shader: Shader, &Stroke { ends: [a, b], .. }: &Stroke) -> Self {
        let flat = (b - a).xy();
        let rise = (b.z - a.z) / shader.depth_offset(a.z.midpoint(b.z), 1.0).max(1e-12);
        Self {
            a,
            span: b - a,
            along: flat / flat.length_squared().max(1e-8),
            uphill: rise / (flat.length() * flat.extend(rise).length()).max(1e-8),
            radius_terms: shader.radius_terms(),
            sample_depth: shader.view.sample_depth,
            bias: shader.step.params.depth_bias,
        }
    }

    /// For samples at these offsets from the first end: the depth, the place along the axis from 0 to 1 or else
    /// −1 beside the tube, and the normal.
    #[inline(always)]
    fn hit<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> [f32x16<S>; 5] {
        let Self { a, span, radius_terms: [base, slope, tent], .. } = *self;
        let place = x * self.along.x + y * self.along.y;
        let closest = saturate(place);
        let w_depth = closest * span.w + a.w;
        let radius = (w_depth * slope + (w_depth * 2.0 - 1.0).abs() * tent + base).max(MIN_RADIUS);
        let inside = length_squared(self.aside(x, y, closest)).simd_le(radius * radius);

        let height = (radius * radius - length_squared(self.aside(x, y, place))).max(0.0).sqrt();
        let t = saturate(place + height * self.uphill);
        let ([across, down], per_radius) = (self.aside(x, y, t), radius.recip());
        let [across, down] = [across * per_radius, down * per_radius];
        let out = (-length_squared([across, down]) + 1.0).max(0.0).sqrt();
        let axis = t * span.z + a.z;
        let depth = axis + (axis * self.sample_depth.x + self.sample_depth.y) * (radius * out + self.bias);
        [depth, inside.select(t, f32x16::splat(x.simd, -1.0)), across, down, out]
    }

    /// From a place on the axis to the samples.
    #[inline(always)]
    fn aside<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>, t: f32x16<S>) -> [f32x16<S>; 2] {
        [x - t * self.span.x, y - t * self.span.y]
    }
}

/// A tube's colours at even steps along its axis, as fine as the palette's. Each is worked out when it first shows.
struct AxisColors {
    known: [u32; 256],
    steps: f32,
}

impl AxisColors {
    #[inline(always)]
    fn start(&mut self, shader: Shader, Stroke { ends: [a, b], values, .. }: &Stroke) {
        let of_values = if values.x < 0.0 { 0.0 } else { shader.view.colors.change(values.to_array()) };
        let changes = Vec4::new(b.w - a.w, 1.6 * shader.view.nearness.x * (b.z - a.z), of_values, 0.0);
        let steps = ((255.0 * changes.abs().max_element()) as u8).max(1);
        self.known[..=usize::from(steps)].fill(0);
        self.steps = steps.into();
    }

    #[inline(always)]
    fn at<S: Simd>(&mut self, shader: Shader, stroke: &Stroke, t: f32x8<S>, wanted: mask32x8<S>) -> u32x8<S> {
        let stops =
            (t * self.steps + 0.5).to_int::<i32x8<S>>().to_array().map(|stop| usize::from(stop as u8));
        let colors = u32x8::load_array(t.simd, stops.map(|stop| self.known[stop]));
        let mut missing = (wanted & colors.simd_eq(0)).to_bitmask();
        if missing == 0 {
            return colors;
        }
        while missing != 0 {
            let stop = stops[missing.trailing_zeros() as usize % 8];
            if self.known[stop] == 0 {
                let t = stop as f32 / self.steps;
                let (axis, values) = (stroke.ends[0].lerp(stroke.ends[1], t), stroke.values);
                let color =
                    shader.stroke_color(axis.w, axis.z, values.x + (values.y - values.x) * t, stroke.tint);
                self.known[stop] = Color::from_vec4(color).to_bits();
            }
            missing &= missing - 1;
        }
        u32x8::load_array(t.simd, stops.map(|stop| self.known[stop]))
    }
}

/// Light on a tube, given its normal on the canvas.
#[inline(always)]
fn tube_light<S: Simd>(colors: u32x8<S>, [x, y, z]: [f32x8<S>; 3]) -> u32x8<S> {
    let (facing, [red, green, blue, alpha]) =
        ((x * -0.36 + y * -0.48 + z * 0.8).max(0.0), Eight::from_colors(colors).0);
    let fourth = (facing * facing) * (facing * facing);
    let (diffuse, gleam) = (facing * 0.56 + 0.5, (fourth * fourth) * (fourth * fourth) * alpha * 0.22);
    Eight([
        (red * diffuse + gleam).min(alpha),
        (green * diffuse + gleam).min(alpha),
        (blue * diffuse + gleam).min(alpha),
        alpha,
    ])
    .to_colors()
}

#[inline(always)]
fn saturate<S: Simd, V: SimdFloat<S, Element = f32>>(numbers: V) -> V {
    numbers.max(0.0).min(1.0)
}

#[inline(always)]
fn length_squared<S: Simd>([x, y]: [f32x16<S>; 2]) -> f32x16<S> {
    x * x + y * y
}
