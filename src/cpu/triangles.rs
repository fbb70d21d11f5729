//! The twin of the vertex stage of `surfaces.wgsl`: a section's triangles onto the canvas, eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{Mat4, Vec4};

use super::lanes::{Eight, lanes};
use super::project::Projector;
use crate::math::polygon;
use crate::plan::SectionVertex;
use crate::plan::shading::LIGHT_TERMS;

/// A light of one, in the fixed point of [`Triangle::paint`].
pub(super) const FULL_LIGHT: f32 = 65536.0;

/// A triangle on the canvas.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Triangle {
    /// From the top one down: x and y in samples, depth, and 1 / w.
    pub corners: [Vec4; 3],
    /// Each corner's value / w. Last come the bits of the lit colour, or, with no alpha, the light on the values.
    pub paint: Vec4,
}

/// Eight triangles in clip space.
struct Clipped<S: Simd> {
    corners: [Eight<S>; 3],
    values: [f32x8<S>; 3],
    paint: u32x8<S>,
}

/// Hands over eight triangles at a time, with the least and the greatest x and y of each, and a bit for each that
/// is to be drawn.
#[inline(always)]
pub(super) fn project_triangles<S: Simd>(
    simd: S,
    projector: &Projector,
    vertices: &[SectionVertex],
    mut take: impl FnMut(&[Triangle; 8], Eight<S>, u64),
) {
    let (view, matrix) = (projector.view, projector.matrix);
    // The 1 that takes the place of each value brings in the hyperplane's w and the offset.
    let rows = Mat4 { w_axis: projector.to_clip(Vec4::W * view.at), ..matrix }.transpose();
    let halves: &[[[[f32; 4]; 2]; 3]] = bytemuck::cast_slice(vertices);
    let mut pieces = Vec::new();
    for triangles in halves.chunks(8) {
        let last = triangles.len() - 1;
        let [normal, color, _, source] = Eight::gather(
            simd,
            #[inline(always)]
            |lane| &triangles[lane.min(last)][0][1],
        )
        .0;
        let (color, one) = (color.to_bits(), f32x8::splat(simd, 1.0));
        // Each goes back by a share of one sample, so that of cells that coincide one wins everywhere.
        let key = color.simd_eq(0).select(source.to_bits(), color);
        let set_back = ((key * 0x9e37_79b1) >> 16).cast_signed().to_float::<f32x8<S>>() * (1.0 / 65536.0);

        let paint = paint(projector, normal.bitcast(), color);
        let mut clipped = Clipped { corners: [Eight([one; 4]); 3], values: [one; 3], paint };
        let mut is_whole = lanes(simd).simd_le(last as f32);
        for (k, (corner, own_value)) in clipped.corners.iter_mut().zip(&mut clipped.values).enumerate() {
            let [x, y, z, value] = Eight::gather(
                simd,
                #[inline(always)]
                |lane| &triangles[lane.min(last)][k][0],
            )
            .0;
            let [x, y, z, w] = Eight([x, y, z, one]).dots(&rows).0;
            let z = z - set_back * (z * view.sample_depth.x + w * view.sample_depth.y);
            (*corner, *own_value) = (Eight([x, y, z, w]), value);
            is_whole &= z.min(w - z).simd_ge(0.0);
        }
        if is_whole.to_bitmask().count_ones() as usize != triangles.len() {
            let crossing = (0..triangles.len()).filter(|&lane| !is_whole.test(lane));
            crossing.for_each(|lane| clipped.clip(lane, &mut pieces));
        }
        let (triangles, bounds) = clipped.to_canvas(projector);
        take(&triangles, bounds, is_whole.to_bitmask());
    }
    for (corners, paint) in pieces {
        let (triangles, bounds) = Clipped::splat(simd, corners, paint).to_canvas(projector);
        take(&triangles, bounds, 1);
    }
}

/// `Shader::surface_light`, and the colour that it gives.
#[inline(always)]
fn paint<S: Simd>(projector: &Projector, normal: i32x8<S>, color: u32x8<S>) -> u32x8<S> {
    let [x, y, z] = [(normal << 24) >> 24, (normal << 16) >> 24, (normal << 8) >> 24];
    let normal = Eight([x.to_float(), y.to_float(), z.to_float(), f32x8::splat(color.simd, 0.0)]);
    let head_on = normal.dot(projector.view.toward_eye.extend(0.0) / 127.0);
    let key = normal.dot(projector.view.key_light.extend(0.0) / 127.0);
    let [ambient, of_eye, of_key] = LIGHT_TERMS;
    let light = head_on.abs() * of_eye + head_on.simd_lt(0.0).select(-key, key).max(0.0) * of_key + ambient;
    let lit = Eight::from_colors(color).scaled(light).to_colors() | 0xff00_0000;
    (color >> 24).simd_eq(0).select((light * FULL_LIGHT).to_int::<i32x8<S>>().bitcast(), lit)
}

/// A point in clip space, and its value.
type Corner = (Vec4, f32);

impl<S: Simd> Clipped<S> {
    #[inline(always)]
    fn splat(simd: S, [a, b, c]: [Corner; 3], paint: u32) -> Self {
        Self {
            corners: [
                Eight::load(simd, &[a.0; 8]),
                Eight::load(simd, &[b.0; 8]),
                Eight::load(simd, &[c.0; 8]),
            ],
            values: [f32x8::splat(simd, a.1), f32x8::splat(simd, b.1), f32x8::splat(simd, c.1)],
            paint: u32x8::splat(simd, paint),
        }
    }

    /// Appends what the near and far planes leave of one triangle.
    #[inline(always)]
    fn clip(&self, lane: usize, pieces: &mut Vec<([Corner; 3], u32)>) {
        let corner =
            |k: usize| (Vec4::from_array(self.corners[k].0.map(|part| part[lane])), self.values[k][lane]);
        let lerp = |a: Corner, b: Corner, t: f64| (a.0.lerp(b.0, t as f32), a.1 + (b.1 - a.1) * t as f32);
        let before_far = polygon::clip(&[0, 1, 2].map(corner), |(clip, _)| clip.z.into(), lerp);
        let seen = polygon::clip(&before_far, |(clip, _)| (clip.w - clip.z).into(), lerp);
        pieces.extend(polygon::fan(&seen).map(|corners| (corners, self.paint[lane])));
    }

    #[inline(always)]
    fn to_canvas(&self, projector: &Projector) -> ([Triangle; 8], Eight<S>) {
        let (mut corners, mut values, half) = (self.corners, self.values, 0.5 * projector.view.canvas);
        for (corner, value) in corners.iter_mut().zip(&mut values) {
            let ([x, y, z, w], per_w) = (corner.0, corner.0[3].recip());
            *corner = Eight([x * per_w * half.x + half.x, y * per_w * -half.y + half.y, z / w, per_w]);
            *value *= per_w;
        }
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            let swap = corners[i].0[1].simd_gt(corners[j].0[1]);
            (corners[i], corners[j]) =
                (Eight::select(swap, corners[j], corners[i]), Eight::select(swap, corners[i], corners[j]));
            (values[i], values[j]) = (swap.select(values[j], values[i]), swap.select(values[i], values[j]));
        }
        let [Eight([ax, top, ..]), Eight([bx, ..]), Eight([cx, bottom, ..])] = corners;
        let [a, b, c] = [corners[0].to_vectors(), corners[1].to_vectors(), corners[2].to_vectors()];
        let paints = Eight([values[0], values[1], values[2], self.paint.bitcast()]).to_vectors();
        let triangles = std::array::from_fn(|lane| Triangle {
            corners: [a[lane], b[lane], c[lane]],
            paint: paints[lane],
        });
        (triangles, Eight([ax.min(bx).min(cx), top, ax.max(bx).max(cx), bottom]))
    }
}
