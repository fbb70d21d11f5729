//! The points of a grid, numbered in the order in which memory has them, and fields on those points.

use glam::DVec4;

use crate::math::Affine4;

/// A sample's number along x, y, z and w.
pub(super) type Point = [usize; 4];

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub shape: [usize; 4],
    /// The axes, from the one that varies fastest.
    pub order: [usize; 4],
    /// What a step along each axis adds to a point's number.
    pub steps: [usize; 4],
    /// What each corner of a hypercube adds to the number of its first.
    pub corners: [usize; 16],
}

impl Lattice {
    pub fn new(shape: [usize; 4], strides: [isize; 4]) -> Self {
        let (mut order, mut steps) = ([0, 1, 2, 3], [0; 4]);
        order.sort_by_key(|&axis| strides[axis].unsigned_abs());
        order.iter().fold(1, |step, &axis| {
            steps[axis] = step;
            step * shape[axis]
        });
        let corners =
            std::array::from_fn(|corner| (0..4).map(|axis| (corner >> axis & 1) * steps[axis]).sum());
        Self { shape, order, steps, corners }
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    #[inline]
    pub fn point(&self, mut number: usize) -> Point {
        let mut point = [0; 4];
        for &axis in &self.order[..3] {
            (point[axis], number) = (number % self.shape[axis], number / self.shape[axis]);
        }
        point[self.order[3]] = number;
        point
    }

    /// Splits the values from point `first` on where a multiple of `length` points ends, and has `fill` write each part.
    #[inline]
    pub fn fill_runs(
        &self,
        mut first: usize,
        length: usize,
        mut out: &mut [f64],
        fill: impl Fn(Point, &mut [f64]),
    ) {
        while !out.is_empty() {
            let run;
            (run, out) = out.split_at_mut(out.len().min(length - first % length));
            fill(self.point(first), run);
            first += run.len();
        }
    }

    /// No coordinate of a point's position is greater in magnitude.
    pub fn reach(&self, placement: Affine4) -> DVec4 {
        placement.offset.abs() + placement.matrix.abs() * coordinates(self.shape)
    }
}

#[inline]
pub(super) fn coordinates(point: Point) -> DVec4 {
    DVec4::from_array(point.map(|index| index as isize as f64))
}

/// A number at each point of a lattice.
pub(super) trait ScalarField: Sync {
    /// The values from the point with some number on.
    fn read(&self, lattice: &Lattice, first: usize, out: &mut [f64]);

    /// How far along the edge from a point the field meets a level, and its gain for a step along each axis there.
    fn crossing(&self, point: Point, axis: usize, level: f64) -> (f64, DVec4);
}
