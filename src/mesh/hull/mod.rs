//! Convex hulls.
//!
//! Topology and tolerance are kept apart. The points are snapped to a fine [`grid`], where
//! [`quickhull`] finds their hull as tetrahedra with exact arithmetic. That hull shows how much rounding
//! the input has ([`flatness`]), and its tetrahedra are then merged into [`cells`]. Points that only
//! rounding made into vertices are left out by building the hull again from the true corners.

mod cells;
mod flatness;
mod grid;
mod quickhull;

use self::cells::Cells;
use self::grid::Grid;
use self::quickhull::Quickhull;
use super::fill::Frame;
use super::{Mesh4, MeshData};
use crate::error::{Error, Result, ensure};

/// One rebuild leaves a single copy of each corner, and the next drops what lies between corners.
const REBUILDS: usize = 3;

impl Mesh4 {
    /// The convex hull of the vertices, with its true edges, faces and cells.
    ///
    /// Every vertex keeps its number and its value, whether or not the hull uses it. Points that lie in
    /// one hyperplane but for rounding, to f32 or to six digits, form one cell. The result is always
    /// closed. It is an error if the points do not span four dimensions.
    ///
    /// ```
    /// let tesseract = hyperslice::shapes::lattice(5)?.convex_hull()?;
    /// assert_eq!((tesseract.edges().len(), tesseract.cell_count()), (32, 8));
    /// # Ok::<(), hyperslice::Error>(())
    /// ```
    pub fn convex_hull(&self) -> Result<Self> {
        let count = self.vertices().len();
        ensure!(count >= 5, Invalid, "a convex hull in four dimensions needs at least 5 points, not {count}");
        let grid = Grid::new(self.vertices(), self.bounds());
        let all = 0..count as u32;
        let Frame { farthest, extents: heights, .. } = Frame::of(&grid.points);
        let simplex = simplex_of(farthest, |point| point as u32);
        // Points thinner than this may owe all their thickness to rounding.
        let least_height = (2.0 * grid.most_error).max(grid.least_error);
        if let Some(dimensions) = heights.iter().position(|&height| height <= least_height) {
            let place = ["at one point", "on one line", "in one plane", "in one hyperplane"][dimensions];
            return Err(Error::Invalid(message!(
                "the {count} points lie {place}; a convex hull needs them to span four dimensions"
            )));
        }

        let mut hull = Quickhull::new(&grid, simplex, grid.least_error);
        hull.enclose(all.clone())?;
        let facets = hull.finish();
        let tolerance = flatness::tolerance(&grid, &facets).min(heights[3] / 64.0).max(grid.least_error);
        let mut cells = Cells::new(&grid, facets, tolerance);
        for _ in 0..REBUILDS {
            let Some(corners) = cells.fewer_corners() else { break };
            let frame = grid.frame_of(&corners);
            let solid = frame.extents[3] > least_height;
            let simplex = if solid { simplex_of(frame.farthest, |corner| corners[corner]) } else { simplex };
            let mut hull = Quickhull::new(&grid, simplex, tolerance);
            hull.enclose(corners)?;
            // A corner that was misjudged comes back here, so no point is ever left outside.
            hull.enclose(all.clone())?;
            cells = Cells::new(&grid, hull.finish(), tolerance);
        }

        let (faces, cells) = cells.faces_and_cells();
        let (vertices, values) = (self.vertices().to_vec(), self.data().values.clone());
        Self::new(MeshData { vertices, values, faces, cells, ..MeshData::default() })
    }
}

/// The five points that span a [`Frame`].
fn simplex_of([a, b, c, d]: [usize; 4], vertex: impl Fn(usize) -> u32) -> [u32; 5] {
    [0, a, b, c, d].map(vertex)
}
