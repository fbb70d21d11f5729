//! Eight things side by side in SIMD lanes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x8, i32x8, mask32x8, u32x8};
use glam::{Mat4, Vec4};

/// The numbers 0 to 7.
#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
}

/// Eight vectors, as their x, y, z and w.
#[derive(Clone, Copy)]
pub(super) struct Eight<S: Simd>(pub [f32x8<S>; 4]);

impl<S: Simd> Eight<S> {
    #[inline(always)]
    pub fn load(simd: S, vectors: &[Vec4; 8]) -> Self {
        Self::gather(
            simd,
            #[inline(always)]
            |lane| vectors[lane].as_ref(),
        )
    }

    #[inline(always)]
    pub fn gather<'a>(simd: S, vector: impl Fn(usize) -> &'a [f32; 4]) -> Self {
        let mut rows = [f32x8::splat(simd, 0.0); 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = f32x4::load_array_ref(simd, vector(lane))
                .combine(f32x4::load_array_ref(simd, vector(lane + 4)));
        }
        Self(transpose(rows))
    }

    #[inline(always)]
    pub fn to_vectors(self) -> [Vec4; 8] {
        let [a, b, c, d] = transpose(self.0);
        let ((a, e), (b, f), (c, g), (d, h)) = (a.split(), b.split(), c.split(), d.split());
        let vector = |half: f32x4<S>| Vec4::from_array(half.to_array());
        [vector(a), vector(b), vector(c), vector(d), vector(e), vector(f), vector(g), vector(h)]
    }

    #[inline(always)]
    pub fn dot(&self, with: Vec4) -> f32x8<S> {
        let [x, y, z, w] = self.0;
        (x * with.x + y * with.y) + (z * with.z + w * with.w)
    }

    /// The dot product with each column.
    #[inline(always)]
    pub fn dots(&self, with: &Mat4) -> Self {
        Self([self.dot(with.x_axis), self.dot(with.y_axis), self.dot(with.z_axis), self.dot(with.w_axis)])
    }

    #[inline(always)]
    pub fn scaled(self, by: f32x8<S>) -> Self {
        let [x, y, z, w] = self.0;
        Self([x * by, y * by, z * by, w * by])
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, Self(a): Self, Self(b): Self) -> Self {
        Self([
            mask.select(a[0], b[0]),
            mask.select(a[1], b[1]),
            mask.select(a[2], b[2]),
            mask.select(a[3], b[3]),
        ])
    }

    /// Colours as their red, green, blue and alpha, from 0 to 255.
    #[inline(always)]
    pub fn from_colors(colors: u32x8<S>) -> Self {
        let bits: i32x8<S> = colors.bitcast();
        let [red, green, blue, alpha] =
            [bits & 255, (bits >> 8) & 255, (bits >> 16) & 255, (bits >> 24) & 255];
        Self([red.to_float(), green.to_float(), blue.to_float(), alpha.to_float()])
    }

    #[inline(always)]
    pub fn to_colors(self) -> u32x8<S> {
        let [red, green, blue, alpha] = self.0;
        to_byte(red) | to_byte(green) << 8 | to_byte(blue) << 16 | to_byte(alpha) << 24
    }
}

#[inline(always)]
fn to_byte<S: Simd>(channel: f32x8<S>) -> u32x8<S> {
    (channel + 0.5).min(255.0).to_int::<i32x8<S>>().bitcast()
}

#[inline(always)]
pub(super) fn widen<S: Simd>(numbers: f32x8<S>) -> f64x8<S> {
    let (low, high) = numbers.widen();
    low.combine(high)
}

#[inline(always)]
pub(super) fn narrow<S: Simd>(numbers: f64x8<S>) -> f32x8<S> {
    let (low, high) = numbers.split();
    low.narrow(high)
}

/// Transposes the 4×4 matrix in each half of four rows. Row k is turned by k lanes, the diagonals are picked
/// out, and they are turned back. Unlike zips, that moves nothing between the halves, which is slow in AVX2.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (b, c, d) =
        (b.slide_within_blocks::<3>(b), c.slide_within_blocks::<2>(c), d.slide_within_blocks::<1>(d));
    let [even, first, outer] = [
        mask32x8::from_slice(a.simd, &[-1, 0, -1, 0, -1, 0, -1, 0]),
        mask32x8::from_slice(a.simd, &[-1, -1, 0, 0, -1, -1, 0, 0]),
        mask32x8::from_slice(a.simd, &[-1, 0, 0, -1, -1, 0, 0, -1]),
    ];
    let [ab, ba, cd, dc] = [even.select(a, b), even.select(b, a), even.select(c, d), even.select(d, c)];
    let [x, y, z, w] =
        [first.select(ab, cd), outer.select(dc, ba), first.select(cd, ab), outer.select(ba, dc)];
    [x, y.slide_within_blocks::<1>(y), z.slide_within_blocks::<2>(z), w.slide_within_blocks::<3>(w)]
}
