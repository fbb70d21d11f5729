//! The twin of the fragment stage of `surfaces.wgsl`. The rows of eight triangles are worked out side by side,
//! and then each is filled eight samples at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8, mask32x8, u32x8};

use super::band::{BAND_PIXELS, Band, first_sample, past_last_sample};
use super::lanes::{Eight, lanes, narrow, widen};
use super::triangles::{BLENDED, FULL_LIGHT, Triangle};
use crate::plan::ColorMapping;
use crate::plan::shading::light_on_values;

/// The samples of eight triangles in one row of each.
#[derive(Clone, Copy, Default)]
pub(super) struct Spans {
    /// In the band, of the first.
    index: [i32; 8],
    count: [f32; 8],
    /// From the column that the planes are about.
    x: [f32; 8],
    depth: [f32; 8],
}

/// Scratch space for the rows of a band, at four samples a pixel.
pub(super) type Rows = [Spans; 4 * BAND_PIXELS as usize];

/// Draws the first `count` of eight triangles.
#[inline(always)]
pub(super) fn draw_triangles<S: Simd>(
    simd: S,
    mapping: &ColorMapping,
    band: &mut Band,
    rows: &mut Rows,
    eight: [&Triangle; 8],
    count: usize,
) {
    let mut corners = [Eight([f32x8::splat(simd, 0.0); 4]); 3];
    for (k, corner) in corners.iter_mut().enumerate() {
        *corner = Eight::gather(
            simd,
            #[inline(always)]
            |lane| eight[lane].corners[k].as_ref(),
        );
    }
    let [Eight([ax, ay, az, aw]), Eight([bx, by, bz, bw]), Eight([cx, cy, cz, cw])] = corners;
    let (least, most) = (ax.min(bx).min(cx), ax.max(bx).max(cx));
    let (left, right) = (first_sample(least, 0..band.width), past_last_sample(most, 0..band.width));
    let (top, bottom) = (first_sample(ay, band.rows.clone()), past_last_sample(cy, band.rows.clone()));
    band.touch(left.reduce_min() as u32..right.reduce_max() as u32);

    let gradients = Gradients::new([ax, bx, cx], [ay, by, cy], [left, top]);
    let depth = gradients.plane([az, bz, cz]);
    let heights =
        gradients.has_area.select((bottom - top).max(0.0), f32x8::splat(simd, 0.0)).to_int::<i32x8<S>>();
    let [long, upper, lower] =
        [Side::new([ax, ay], [cx, cy]), Side::new([ax, ay], [bx, by]), Side::new([bx, by], [cx, cy])];
    let first_index = (top.to_int::<i32x8<S>>() - band.rows.start as i32) * band.pitch as i32;
    for (row, spans) in (0..heights.reduce_max()).zip(rows.iter_mut()) {
        let y = (top + (row as f32 + 0.5)).max(ay).min(cy);
        let (one, other) = (long.at(y), y.simd_lt(by).select(upper.at(y), lower.at(y)));
        let start = (one.min(other) + 0.499).floor().max(left).min(right);
        let end = (one.max(other) + 0.501).floor().min(right);
        *spans = Spans {
            index: (first_index + row * band.pitch as i32 + start.to_int::<i32x8<S>>()).to_array(),
            count: (end - start).to_array(),
            x: (start - left).to_array(),
            depth: ((start - left) * depth[0] + (depth[1] * row as f32 + depth[2])).to_array(),
        };
    }

    let (farthest, nearest) = (az.min(bz).min(cz), az.max(bz).max(cz));
    let fill = Fill { rows, heights, step: depth[0], farthest, nearest };
    let (mut planes, mut channels) = (None, None);
    for (lane, triangle) in eight.iter().enumerate().take(count) {
        let paint = triangle.paint.w.to_bits();
        if paint >> 24 == BLENDED {
            let [red, green, blue] = channels.get_or_insert_with(
                #[inline(always)]
                || {
                    let Eight([a, b, c, _]) = paints(simd, eight);
                    let Eight([ar, ag, ab, _]) = Eight::from_colors(a.to_bits());
                    let Eight([br, bg, bb, _]) = Eight::from_colors(b.to_bits());
                    let Eight([cr, cg, cb, _]) = Eight::from_colors(c.to_bits());
                    [
                        gradients.plane([ar, br, cr]),
                        gradients.plane([ag, bg, cg]),
                        gradients.plane([ab, bb, cb]),
                    ]
                },
            );
            fill.scan(
                simd,
                lane,
                #[inline(always)]
                |index, inside, depth, place| {
                    let color = Eight([
                        on_plane(simd, red, lane, place).max(0.0),
                        on_plane(simd, green, lane, place).max(0.0),
                        on_plane(simd, blue, lane, place).max(0.0),
                        f32x8::splat(simd, 255.0),
                    ]);
                    band.plot(index, inside, depth, color.to_colors());
                },
            );
            continue;
        }
        if paint >> 24 != 0 {
            let color = u32x8::splat(simd, paint);
            fill.scan(
                simd,
                lane,
                #[inline(always)]
                |index, inside, depth, _| band.plot(index, inside, depth, color),
            );
            continue;
        }
        let [values, ones, lights] = planes.get_or_insert_with(
            #[inline(always)]
            || {
                let Eight([a, b, c, lights]) = paints(simd, eight);
                let Eight([first, second, third, _]) = Eight::from_colors(lights.to_bits());
                [
                    gradients.plane([a, b, c]),
                    gradients.plane([aw, bw, cw]),
                    gradients.plane([first, second, third]),
                ]
            },
        );
        let (least, gain) =
            (light_on_values(0.0), (light_on_values(1.0) - light_on_values(0.0)) / FULL_LIGHT);
        fill.scan(
            simd,
            lane,
            #[inline(always)]
            |index, inside, depth, place| {
                if (inside & band.shows(index, depth)).any_true() {
                    let values =
                        (on_plane(simd, values, lane, place) / on_plane(simd, ones, lane, place)).to_array();
                    let colors = u32x8::load_array(simd, values.map(|value| mapping.color(value).to_bits()));
                    let light = on_plane(simd, lights, lane, place).max(0.0).min(255.0) * gain + least;
                    band.plot(
                        index,
                        inside,
                        depth,
                        Eight::from_colors(colors).scaled(light).to_colors() | 0xff00_0000,
                    );
                }
            },
        );
    }
}

#[inline(always)]
fn paints<S: Simd>(simd: S, eight: [&Triangle; 8]) -> Eight<S> {
    Eight::gather(
        simd,
        #[inline(always)]
        |lane| eight[lane].paint.as_ref(),
    )
}

/// Eight triangles whose rows are known.
struct Fill<'a, S: Simd> {
    rows: &'a Rows,
    heights: i32x8<S>,
    /// Of depth, from one sample to the next.
    step: f32x8<S>,
    farthest: f32x8<S>,
    nearest: f32x8<S>,
}

impl<S: Simd> Fill<'_, S> {
    /// Visits one triangle's samples, eight at a time: the index of the first, which are inside, their depths,
    /// and the place of the first on the planes.
    #[inline(always)]
    fn scan(&self, simd: S, lane: usize, mut visit: impl FnMut(usize, mask32x8<S>, f32x8<S>, [f32; 2])) {
        let (step, farthest, nearest) = (self.step[lane], self.farthest[lane], self.nearest[lane]);
        for (row, spans) in self.rows[..self.heights[lane] as usize].iter().enumerate() {
            let (mut index, mut offsets, mut done) = (spans.index[lane] as usize, lanes(simd), 0.0);
            // An empty span is visited too, which costs less than the branch to pass it.
            let mut is_first = true;
            while std::mem::take(&mut is_first) || done < spans.count[lane] {
                let depth = (offsets * step + spans.depth[lane]).max(farthest).min(nearest);
                visit(index, offsets.simd_lt(spans.count[lane]), depth, [spans.x[lane] + done, row as f32]);
                (index, offsets, done) = (index + 8, offsets + 8.0, done + 8.0);
            }
        }
    }
}

/// A side, measured from the end that is nearer the canvas. A far end then costs no digits, and both triangles on
/// a side find the same places.
struct Side<S: Simd> {
    from: [f32x8<S>; 2],
    slope: f32x8<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(top: [f32x8<S>; 2], bottom: [f32x8<S>; 2]) -> Self {
        let from_bottom = bottom[1].abs().simd_lt(top[1].abs());
        let from = [from_bottom.select(bottom[0], top[0]), from_bottom.select(bottom[1], top[1])];
        Self { from, slope: (bottom[0] - top[0]) / (bottom[1] - top[1]).max(1e-20) }
    }

    #[inline(always)]
    fn at(&self, y: f32x8<S>) -> f32x8<S> {
        (y - self.from[1]) * self.slope + self.from[0]
    }
}

/// The steps of a quantity along x and y, and what it is at the sample that the plane is about.
type Plane<S> = [f32x8<S>; 3];

/// Turns quantities at the corners into planes. A sliver, or a corner far off the canvas, needs f64.
struct Gradients<S: Simd> {
    /// The gradients of the weights of the second and the third corner.
    weights: [[f64x8<S>; 2]; 2],
    /// From the first corner to the centre of the sample.
    offset: [f64x8<S>; 2],
    has_area: mask32x8<S>,
}

impl<S: Simd> Gradients<S> {
    #[inline(always)]
    fn new([ax, bx, cx]: [f32x8<S>; 3], [ay, by, cy]: [f32x8<S>; 3], sample: [f32x8<S>; 2]) -> Self {
        let (ax, ay) = (widen(ax), widen(ay));
        let [bx, by, cx, cy] = [widen(bx) - ax, widen(by) - ay, widen(cx) - ax, widen(cy) - ay];
        let per_area = (bx * cy - by * cx).recip();
        Self {
            weights: [[cy * per_area, -cx * per_area], [-by * per_area, bx * per_area]],
            offset: [widen(sample[0] + 0.5) - ax, widen(sample[1] + 0.5) - ay],
            has_area: narrow(per_area).is_finite(),
        }
    }

    #[inline(always)]
    fn plane(&self, [a, b, c]: [f32x8<S>; 3]) -> Plane<S> {
        let (a, [of_b, of_c]) = (widen(a), self.weights);
        let (b, c) = (widen(b) - a, widen(c) - a);
        let (x, y) = (of_b[0] * b + of_c[0] * c, of_b[1] * b + of_c[1] * c);
        [narrow(x), narrow(y), narrow(a + x * self.offset[0] + y * self.offset[1])]
    }
}

/// For one triangle, at eight samples in a row.
#[inline(always)]
fn on_plane<S: Simd>(simd: S, plane: &Plane<S>, lane: usize, [x, y]: [f32; 2]) -> f32x8<S> {
    (lanes(simd) + x) * plane[0][lane] + (y * plane[1][lane] + plane[2][lane])
}
