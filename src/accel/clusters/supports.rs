//! Bounds that stay tight for a hyperplane at any angle.
//!
//! In 4D a box is a poor bound: an oblique hyperplane meets twice as many boxes as it cuts clusters. So
//! each cluster also records how far it reaches along all 81 directions whose components are −1, 0 or 1,
//! as a byte on the scale of its group's box. Any normal is a sum of four of those directions with
//! weights that are not negative, and the same sum of reaches bounds the cluster along the normal.
//!
//! The table has a line of bytes for each direction, so a hyperplane reads eight lines of a group.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec4;

use super::Box4;

pub(super) const DIRECTIONS: usize = 81;

/// Components count in base three, so the opposite of direction `d` is `80 - d` and half of them will do.
const HALF: usize = (DIRECTIONS / 2).next_multiple_of(16);

/// For each axis, that component of each direction.
const COMPONENTS: [[f32; HALF]; 4] = {
    let mut components = [[0.0; HALF]; 4];
    let mut index = 0;
    while index < 4 * HALF {
        let (axis, number) = (index / HALF, index % HALF);
        components[axis][number] = (number / 3usize.pow(axis as u32) % 3) as f32 - 1.0;
        index += 1;
    }
    components
};

/// Turns reaches into bytes, for one group.
pub(super) struct Scale {
    center: Vec4,
    bytes_per_unit: [f32; HALF],
}

impl Scale {
    pub fn new(group: Box4) -> Self {
        let reach =
            |number: usize| Vec4::from_array(COMPONENTS.map(|axis| axis[number])).abs().dot(group.extent);
        Self {
            center: group.center,
            bytes_per_unit: std::array::from_fn(|number| 127.5 / reach(number).max(1e-35)),
        }
    }

    /// One cluster's byte for each direction, rounded outward. It holds a box of this extent about each position.
    #[inline(always)]
    pub fn reaches<S: Simd>(&self, simd: S, positions: &[Vec4], extent: Vec4) -> [u8; DIRECTIONS] {
        let mut bytes = [0; DIRECTIONS];
        for first in (0..HALF).step_by(16) {
            let sixteen = |axis: usize| f32x16::from_slice(simd, &COMPONENTS[axis][first..first + 16]);
            let (x, y, z, w) = (sixteen(0), sixteen(1), sixteen(2), sixteen(3));
            let (mut low, mut high) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
            for &position in positions {
                let p = position - self.center;
                let along = (x * p.x + y * p.y) + (z * p.z + w * p.w);
                (low, high) = (low.min(along), high.max(along));
            }
            let spread =
                (x.abs() * extent.x + y.abs() * extent.y) + (z.abs() * extent.z + w.abs() * extent.w);
            let (low, high) = (low - spread, high + spread);
            let per_unit = f32x16::from_slice(simd, &self.bytes_per_unit[first..first + 16]);
            let (forward, backward) =
                ((high * per_unit + 128.5).to_array(), (-low * per_unit + 128.5).to_array());
            for number in first..(first + 16).min(DIRECTIONS / 2) {
                (bytes[number], bytes[DIRECTIONS - 1 - number]) =
                    (forward[number - first] as u8, backward[number - first] as u8);
            }
        }
        bytes
    }
}

/// A normal as a sum of four of the directions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Normal {
    numbers: [usize; 4],
    /// Each direction's absolute components, times its weight.
    weighted: [Vec4; 4],
}

impl Normal {
    /// The first direction has only the largest component, the next the largest two, and so on.
    pub fn new(normal: Vec4) -> Self {
        let (sizes, mut axes) = (normal.abs(), [0, 1, 2, 3]);
        axes.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
        let mut sum = Self { numbers: [0; 4], weighted: [Vec4::ZERO; 4] };
        let mut direction = Vec4::ZERO;
        for (term, &axis) in axes.iter().enumerate() {
            direction[axis] = 1f32.copysign(normal[axis]);
            sum.numbers[term] = (40.0 + direction.dot(Vec4::new(1.0, 3.0, 9.0, 27.0))) as usize;
            sum.weighted[term] =
                direction.abs() * (sizes[axis] - axes.get(term + 1).map_or(0.0, |&next| sizes[next]));
        }
        sum
    }

    /// For each term: the direction along the normal, the one against it, and what a step of a byte is
    /// worth. A cluster reaches the sum of its bytes so weighted beyond the far side of its group's box.
    #[inline(always)]
    pub fn terms(&self, group: Box4) -> [(usize, usize, f32); 4] {
        std::array::from_fn(|term| {
            (
                self.numbers[term],
                DIRECTIONS - 1 - self.numbers[term],
                self.weighted[term].dot(group.extent) / 127.5,
            )
        })
    }
}
