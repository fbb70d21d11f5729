//! The normals and the default colours of the slice pass's triangles, for eight tetrahedra at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8};
use glam::Vec4;

use super::lanes::{Eight, narrow, widen};
use super::pose::Pose;
use crate::mesh::Color;
use crate::plan::SectionVertex;

const WAITING: usize = 32;

/// Tetrahedra whose vertices have been appended, and wait for [`finish`](Self::finish).
pub(super) struct Normals {
    /// Three sides of each, whose cross product points outward.
    sides: [[Vec4; WAITING]; 3],
    /// Where its vertices end. They start where the last one's do.
    ends: [usize; WAITING],
    is_plain: [bool; WAITING],
    start: usize,
    count: usize,
}

impl Normals {
    /// For vertices from this place on.
    #[inline(always)]
    pub fn new(start: usize) -> Self {
        Self {
            sides: [[Vec4::ZERO; WAITING]; 3],
            ends: [0; WAITING],
            is_plain: [false; WAITING],
            start,
            count: 0,
        }
    }

    /// For the vertices that were appended last. A plain tetrahedron takes its colour from its normal.
    #[inline(always)]
    pub fn push(&mut self, sides: [Vec4; 3], is_plain: bool, vertices: &[SectionVertex]) {
        let slot = self.count % WAITING;
        [self.sides[0][slot], self.sides[1][slot], self.sides[2][slot]] = sides;
        (self.ends[slot], self.is_plain[slot]) = (vertices.len(), is_plain);
        self.count += 1;
    }

    pub fn is_full(&self) -> bool {
        self.count == WAITING
    }

    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, pose: &Pose, vertices: &mut [SectionVertex]) {
        let eights = 0..self.count.div_ceil(8);
        let mut outwards = [Eight([f32x8::splat(simd, 0.0); 4]); WAITING / 8];
        for eight in eights.clone() {
            let [a, b, c] = &self.sides;
            outwards[eight] = unit_cross([
                Eight::load(simd, &a.as_chunks().0[eight]),
                Eight::load(simd, &b.as_chunks().0[eight]),
                Eight::load(simd, &c.as_chunks().0[eight]),
            ]);
        }
        let (mut normals, mut colors) = ([[0; 8]; WAITING / 8], [[0; 8]; WAITING / 8]);
        for eight in eights {
            normals[eight] = to_bytes(outwards[eight]).to_array();
            let Eight([x, y, z, w]) = outwards[eight].dots(&pose.matrix);
            let bulk = pose.semi_axes;
            colors[eight] = color_of_normal(Eight([x * bulk.x, y * bulk.y, z * bulk.z, w * bulk.w]))
                .to_colors()
                .to_array();
        }
        for slot in 0..std::mem::take(&mut self.count) {
            let own = &mut vertices[std::mem::replace(&mut self.start, self.ends[slot])..self.ends[slot]];
            let plain = Color(colors.as_flattened()[slot].to_le_bytes());
            let color = if self.is_plain[slot] { plain } else { own[0].color };
            let normal = normals.as_flattened()[slot].to_le_bytes().map(u8::cast_signed);
            // There are three or six, and writing three twice costs less than asking which.
            for first in [0, own.len() - 3] {
                own[first..first + 3]
                    .iter_mut()
                    .for_each(|vertex| (vertex.normal, vertex.color) = (normal, color));
            }
        }
    }
}

/// [`cross`](crate::math::cross), scaled so that its greatest part is ±1. It needs the range of f64.
#[inline(always)]
fn unit_cross<S: Simd>([a, b, c]: [Eight<S>; 3]) -> Eight<S> {
    let ([ax, ay, az, aw], [bx, by, bz, bw], [cx, cy, cz, cw]) = (in_f64(a), in_f64(b), in_f64(c));
    let (xy, xz, xw) = (bx * cy - by * cx, bx * cz - bz * cx, bx * cw - bw * cx);
    let (yz, yw, zw) = (by * cz - bz * cy, by * cw - bw * cy, bz * cw - bw * cz);
    let (x, y) = (az * yw - ay * zw - aw * yz, ax * zw - az * xw + aw * xz);
    let (z, w) = (ay * xw - ax * yw - aw * xy, ax * yz - ay * xz + az * xy);
    let scale = x.abs().max(y.abs()).max(z.abs().max(w.abs())).max(1e-300).recip();
    Eight([narrow(x * scale), narrow(y * scale), narrow(z * scale), narrow(w * scale)])
}

#[inline(always)]
fn in_f64<S: Simd>(Eight([x, y, z, w]): Eight<S>) -> [f64x8<S>; 4] {
    [widen(x), widen(y), widen(z), widen(w)]
}

/// Of length one, or zero.
#[inline(always)]
fn normalized<S: Simd>(vectors: Eight<S>) -> Eight<S> {
    let [x, y, z, w] = vectors.0;
    // Scaled first, which keeps the squares in range.
    let scaled = vectors.scaled(x.abs().max(y.abs()).max(z.abs().max(w.abs())).max(1e-37).recip());
    let [x, y, z, w] = scaled.0;
    scaled.scaled(((x * x + y * y) + (z * z + w * w)).max(1e-30).sqrt().recip())
}

/// The direction in x, y and z, as signed bytes.
#[inline(always)]
pub(super) fn to_bytes<S: Simd>(Eight([x, y, z, w]): Eight<S>) -> i32x8<S> {
    let Eight([x, y, z, _]) = normalized(Eight([x, y, z, f32x8::splat(w.simd, 0.0)]));
    to_byte(x) | to_byte(y) << 8 | to_byte(z) << 16
}

#[inline(always)]
fn to_byte<S: Simd>(part: f32x8<S>) -> i32x8<S> {
    (part * 127.0).round_ties_even().to_int::<i32x8<S>>() & 255
}

/// The colour of a tetrahedron that has none. Those that lie in one hyperplane share it, whichever way
/// they face.
#[inline(always)]
pub(super) fn color_of_normal<S: Simd>(bulk_normal: Eight<S>) -> Eight<S> {
    let normal = normalized(bulk_normal);
    let ([x, y, z, w], strength) = (normal.0, normal.dot(Vec4::new(0.9, -0.7, 0.7, 0.9)));
    let red = (x * 0.26 + w * 0.2) * strength + 0.62;
    let green = (y * 0.26 - w * 0.04) * strength + 0.74;
    let blue = (z * 0.26 - w * 0.2) * strength + 0.76;
    Eight([red, green, blue, f32x8::splat(x.simd, 1.0)]).scaled(f32x8::splat(x.simd, 255.0))
}
