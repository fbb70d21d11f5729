//! The twin of the vertex stage of `surfaces.wgsl`: a section's triangles onto the canvas, eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32, u32x8};
use glam::{Mat4, Vec3, Vec4};

use super::lanes::{Eight, lanes};
use super::project::Projector;
use crate::math::polygon;
use crate::mesh::Color;
use crate::plan::shading::LIGHT_TERMS;
use crate::plan::{SectionVertex, class_regions};

/// A light of one, in a byte of [`Triangle::paint`].
pub(super) const FULL_LIGHT: f32 = 240.0;
/// The last byte of the paint of a triangle with a colour at each corner.
pub(super) const BLENDED: u32 = 1;

/// A triangle on the canvas.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Triangle {
    /// From the top one down: x and y in samples, depth, and 1 / w.
    pub corners: [Vec4; 3],
    /// By the last byte of the bits of w. If 255, those bits are the lit colour. If [`BLENDED`], x, y and z are the bits
    /// of each corner's. If zero, they are each corner's value / w, and w has a byte for each corner's light.
    pub paint: Vec4,
}

/// Eight triangles in clip space.
#[derive(Clone, Copy)]
struct Clipped<S: Simd> {
    corners: [Eight<S>; 3],
    values: [f32x8<S>; 3],
    /// The lit colour of each corner or, with no alpha, the light on its value.
    paints: [u32x8<S>; 3],
}

/// The same surface, in triangles of one class each.
pub(super) fn divide_by_class(vertices: &[SectionVertex]) -> Vec<SectionVertex> {
    let mean = |corners: &[SectionVertex]| {
        let count = corners.len() as i32;
        let part =
            |axis: usize| corners.iter().map(|corner| i32::from(corner.normal[axis])).sum::<i32>() / count;
        let position = corners.iter().map(|corner| corner.position).sum::<Vec3>() / count as f32;
        SectionVertex { position, normal: std::array::from_fn(|axis| part(axis) as i8), ..corners[0] }
    };
    let mut divided = Vec::with_capacity(vertices.len());
    for &corners in vertices.as_chunks::<3>().0 {
        let classes = corners.map(|corner| corner.value);
        class_regions(corners, classes, mean, |region, own| {
            divided.extend(
                polygon::fan(region).flatten().map(|corner| SectionVertex { value: classes[own], ..corner }),
            );
        });
    }
    divided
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

        let mut paints = [paint(projector, normal.bitcast(), color); 3];
        if !(normal.to_bits() >> 24).simd_eq(0).all_true() {
            for (k, own) in paints.iter_mut().enumerate().skip(1) {
                let [normal, color, ..] = Eight::gather(
                    simd,
                    #[inline(always)]
                    |lane| &triangles[lane.min(last)][k][1],
                )
                .0;
                *own = paint(projector, normal.bitcast(), color.to_bits());
            }
        }
        let mut clipped = Clipped { corners: [Eight([one; 4]); 3], values: [one; 3], paints };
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
        let (triangles, bounds) = clipped.on_canvas(projector);
        take(&triangles, bounds, is_whole.to_bitmask());
    }
    for corners in pieces {
        let (triangles, bounds) = Clipped::splat(simd, corners).on_canvas(projector);
        take(&triangles, bounds, 1);
    }
}

/// `Shader::surface_light`, and the colour that it gives.
#[inline(always)]
fn paint<S: Simd>(projector: &Projector, normal: i32x8<S>, color: u32x8<S>) -> u32x8<S> {
    let is_flat = (normal >> 24).simd_eq(0);
    let [x, y, z] = [(normal << 24) >> 24, (normal << 16) >> 24, (normal << 8) >> 24];
    let normal = Eight([x.to_float(), y.to_float(), z.to_float(), f32x8::splat(color.simd, 0.0)]);
    let head_on = normal.dot(projector.view.toward_eye.extend(0.0) / 127.0);
    let key = normal.dot(projector.view.key_light.extend(0.0) / 127.0);
    let [ambient, of_eye, of_key] = LIGHT_TERMS;
    let faded = key * head_on / (head_on * head_on + 0.04).sqrt();
    let key = is_flat.select(head_on.simd_lt(0.0).select(-key, key), faded);
    let light = head_on.abs() * of_eye + key.max(0.0) * of_key + ambient;
    let lit = Eight::from_colors(color).scaled(light).to_colors() | 0xff00_0000;
    (color >> 24).simd_eq(0).select((light * FULL_LIGHT + 0.5).min(255.0).to_int::<i32x8<S>>().bitcast(), lit)
}

/// A point in clip space, its value, and its paint.
type Corner = (Vec4, f32, Color);

impl<S: Simd> Clipped<S> {
    #[inline(always)]
    fn splat(simd: S, [a, b, c]: [Corner; 3]) -> Self {
        Self {
            corners: [
                Eight::load(simd, &[a.0; 8]),
                Eight::load(simd, &[b.0; 8]),
                Eight::load(simd, &[c.0; 8]),
            ],
            values: [f32x8::splat(simd, a.1), f32x8::splat(simd, b.1), f32x8::splat(simd, c.1)],
            paints: [
                u32x8::splat(simd, a.2.to_bits()),
                u32x8::splat(simd, b.2.to_bits()),
                u32x8::splat(simd, c.2.to_bits()),
            ],
        }
    }

    /// Appends what the near and far planes leave of one triangle.
    #[inline(always)]
    fn clip(&self, lane: usize, pieces: &mut Vec<[Corner; 3]>) {
        let corner = |k: usize| {
            (
                Vec4::from_array(self.corners[k].0.map(|part| part[lane])),
                self.values[k][lane],
                Color(self.paints[k][lane].to_le_bytes()),
            )
        };
        let lerp = |a: Corner, b: Corner, t: f64| {
            let paint = Color::from_vec4(a.2.to_vec4().lerp(b.2.to_vec4(), t as f32));
            (a.0.lerp(b.0, t as f32), a.1 + (b.1 - a.1) * t as f32, paint)
        };
        let before_far = polygon::clip(&[0, 1, 2].map(corner), |(clip, ..)| clip.z.into(), lerp);
        let seen = polygon::clip(&before_far, |(clip, ..)| (clip.w - clip.z).into(), lerp);
        pieces.extend(polygon::fan(&seen));
    }

    #[inline(always)]
    fn on_canvas(&self, projector: &Projector) -> ([Triangle; 8], Eight<S>) {
        let (Self { mut corners, mut values, mut paints }, half) = (*self, 0.5 * projector.view.canvas);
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
            (paints[i], paints[j]) = (swap.select(paints[j], paints[i]), swap.select(paints[i], paints[j]));
        }
        let [Eight([ax, top, ..]), Eight([bx, ..]), Eight([cx, bottom, ..])] = corners;
        let [a, b, c] = [corners[0].to_vectors(), corners[1].to_vectors(), corners[2].to_vectors()];
        let paints = pack_paints(paints, values).to_vectors();
        let triangles = std::array::from_fn(|lane| Triangle {
            corners: [a[lane], b[lane], c[lane]],
            paint: paints[lane],
        });
        (triangles, Eight([ax.min(bx).min(cx), top, ax.max(bx).max(cx), bottom]))
    }
}

/// As [`Triangle::paint`] has them. Corners that differ by a few levels, as on a fine mesh, take one colour.
#[inline(always)]
fn pack_paints<S: Simd>([a, b, c]: [u32x8<S>; 3], values: [f32x8<S>; 3]) -> Eight<S> {
    let by_value = (a >> 24).simd_eq(0);
    let [x, y, z]: [u8x32<S>; 3] = [a.bitcast(), b.bitcast(), c.bitcast()];
    let (least, most) = (x.min(y).min(z), x.max(y).max(z));
    let spread: u32x8<S> = (most - least).bitcast();
    let middle = least.bitcast::<u32x8<S>>() + ((spread >> 1) & 0x0101_0101);
    let last = (spread & 0xfcfc_fcfc).simd_eq(0).select(middle, u32x8::splat(a.simd, BLENDED << 24));
    Eight([
        by_value.select(values[0], a.bitcast()),
        by_value.select(values[1], b.bitcast()),
        by_value.select(values[2], c.bitcast()),
        by_value.select(a | b << 8 | c << 16, last).bitcast(),
    ])
}
