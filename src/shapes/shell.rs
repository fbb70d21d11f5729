//! The boundary of a 4D grid as welded tetrahedra.
//!
//! The boundary is made of walls, each a 3D grid of cubes. A vertex belongs to the first wall that it
//! lies on, which gives it a number by arithmetic alone, so nothing is searched or welded afterwards.
//! A cube is cut into the six paths along its edges from the corner nearest the grid's middle to the
//! farthest. Neighbours then agree on their diagonals, and those are the short ones once the grid is
//! made round.

use glam::{DVec4, UVec4};
use rayon::prelude::*;

use super::size::Size;
use crate::error::{Result, ensure};
use crate::math::cross;
use crate::mesh::{Mesh4, MeshData};

/// The orders in which a path can take a cube's three axes.
const PATHS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

pub(super) struct Shell {
    /// The cubes along each axis.
    steps: UVec4,
    /// Two for each axis that has ends, low then high.
    walls: Vec<Wall>,
}

struct Wall {
    /// The number of its first vertex.
    first: u32,
    /// The grid points that it owns.
    vertices: Block,
    /// The least corners of its cubes.
    cubes: Block,
    /// The axes that it extends along.
    along: [usize; 3],
    /// For each of [`PATHS`], whether its tetrahedron faces outward when every step is positive.
    outward: [bool; 6],
}

/// A box of grid points, numbered with x changing fastest.
struct Block {
    min: UVec4,
    size: UVec4,
}

impl Shell {
    /// The boundary of a box of n⁴ steps.
    pub fn of_box(shape: &str, n: usize) -> Result<Self> {
        Self::new(shape, n, 1, 4)
    }

    /// The same with `length` times as many steps along W, whose ends are joined.
    pub fn of_ring(shape: &str, n: usize, length: u32) -> Result<Self> {
        Self::new(shape, n, length, 3)
    }

    fn new(shape: &str, n: usize, length: u32, walled_axes: usize) -> Result<Self> {
        ensure!(n >= 1, Invalid, "{shape}:0 is too small: N must be at least 1");
        let cubes = 2.0 * walled_axes as f64 * (n as f64).powi(3) * f64::from(length);
        Size { vertices: cubes, indices: 24.0 * cubes, ..Size::default() }
            .check(format_args!("{shape}:{n}"))?;

        let steps = n as u32 * UVec4::new(1, 1, 1, length);
        let mut unowned =
            Block { min: UVec4::ZERO, size: steps + UVec4::new(1, 1, 1, u32::from(walled_axes == 4)) };
        let (mut walls, mut first) = (Vec::new(), 0);
        for axis in 0..walled_axes {
            let along = [1, 2, 3].map(|turn| (axis + turn) % 4);
            for (level, normal) in [(0, -DVec4::AXES[axis]), (steps[axis], DVec4::AXES[axis])] {
                let outward = PATHS.map(|path| {
                    let [a, b, c] = path.map(|step| DVec4::AXES[along[step]]);
                    cross(a, b, c) == normal
                });
                let cubes = Block { min: UVec4::ZERO, size: steps }.layer(axis, level);
                let wall = Wall { first, vertices: unowned.layer(axis, level), cubes, along, outward };
                first += wall.vertices.len();
                walls.push(wall);
            }
            unowned.min[axis] = 1;
            unowned.size[axis] -= 2;
        }
        Ok(Self { steps, walls })
    }

    /// Makes the mesh. `place` gets coordinates from −1 to 1, and must not mirror. It gives a vertex and its normal.
    pub fn bend(&self, place: impl Fn(DVec4) -> [DVec4; 2] + Sync) -> Result<Mesh4> {
        let total = |count: fn(&Wall) -> u32| self.walls.iter().map(count).sum::<u32>() as usize;
        let count = total(|wall| wall.vertices.len());
        let mut points = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut cubes = Vec::with_capacity(total(|wall| wall.cubes.len()));
        let steps = self.steps.as_dvec4();
        for wall in &self.walls {
            let placed = wall.vertices.points().map(|at| place((2.0 * at.as_dvec4() - steps) / steps));
            points.par_extend(placed.map(|[vertex, normal]| (vertex, normal.as_vec4())));
            cubes.par_extend(wall.cubes.points().map(|least| self.cut_cube(wall, least)));
        }
        let (vertices, normals) = points;
        Mesh4::new(MeshData { vertices, normals, tetrahedra: cubes.into_flattened(), ..MeshData::default() })
    }

    fn cut_cube(&self, wall: &Wall, least: UVec4) -> [[u32; 4]; 6] {
        // Bit k of a corner says that it is a step along the wall's axis k from the least corner.
        let corners: [u32; 8] = std::array::from_fn(|corner| {
            let mut point = least;
            (0..3).for_each(|k| point[wall.along[k]] += corner as u32 >> k & 1);
            self.vertex_at(point)
        });
        let backward = |&k: &usize| 2 * least[wall.along[k]] + 1 < self.steps[wall.along[k]];
        let start: usize = (0..3).filter(backward).map(|k| 1 << k).sum();
        let mirrored = start.count_ones() % 2 == 1;
        std::array::from_fn(|path| {
            let [first, _, last] = PATHS[path];
            let [a, b, c, d] = [0, 1 << first, 7 ^ 1 << last, 7].map(|walked| corners[start ^ walked]);
            if wall.outward[path] != mirrored { [a, b, c, d] } else { [a, b, d, c] }
        })
    }

    fn vertex_at(&self, mut point: UVec4) -> u32 {
        if self.walls.len() < 8 && point.w == self.steps.w {
            point.w = 0;
        }
        let (low, high) = (point.cmpeq(UVec4::ZERO).bitmask(), point.cmpeq(self.steps).bitmask());
        let axis = (low | high).trailing_zeros();
        let owner = &self.walls[(2 * axis + (high >> axis & 1)) as usize];
        owner.first + owner.vertices.number_of(point)
    }
}

impl Block {
    fn len(&self) -> u32 {
        self.size.element_product()
    }

    fn layer(&self, axis: usize, level: u32) -> Self {
        let mut layer = Self { ..*self };
        (layer.min[axis], layer.size[axis]) = (level, 1);
        layer
    }

    fn strides(&self) -> UVec4 {
        let UVec4 { x, y, z, .. } = self.size;
        UVec4::new(1, x, x * y, x * y * z)
    }

    fn number_of(&self, point: UVec4) -> u32 {
        (point - self.min).dot(self.strides())
    }

    fn points(&self) -> impl IndexedParallelIterator<Item = UVec4> {
        (0..self.len()).into_par_iter().map(|number| self.min + number / self.strides() % self.size)
    }
}
