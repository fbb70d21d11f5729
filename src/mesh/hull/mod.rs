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
use super::used::Used;
use super::{Mesh4, MeshData};
use crate::error::{Error, Result, ensure};
use crate::progress::Meter;

/// One rebuild leaves a single copy of each corner, and the next drops what lies between corners.
const REBUILDS: usize = 3;

impl Mesh4 {
    /// The convex hull of the vertices, with its true edges, faces and cells.
    ///
    /// Every vertex keeps its number, its value and its fields, whether or not the hull uses it. Points that lie in
    /// one hyperplane but for rounding, to f32 or to six digits, form one cell. The result is always
    /// closed. It is an error if the points do not span four dimensions.
    ///
    /// ```
    /// let tesseract = hyperslice::shapes::lattice(5)?.convex_hull()?;
    /// assert_eq!((tesseract.edges().len(), tesseract.cell_count()), (32, 8));
    /// # Ok::<(), hyperslice::Error>(())
    /// ```
    pub fn convex_hull(&self) -> Result<Self> {
        self.hull_around(&Used::default())
    }

    /// The same, less the vertices that no element uses.
    #[cfg(feature = "physics")]
    pub(crate) fn hull_of_used(&self) -> Result<Self> {
        self.hull_around(&self.used)
    }

    fn hull_around(&self, enclosed: &Used) -> Result<Self> {
        let all = enclosed.numbers(self.vertices().len());
        let count = all.len();
        ensure!(count >= 5, Invalid, "a convex hull in four dimensions needs at least 5 points, not {count}");
        let grid = Grid::new(self.vertices(), &enclosed.pick(self.vertices()));
        let (simplex, heights) = grid.simplex_of(&all);
        // Points thinner than this may owe all their thickness to rounding.
        let least_height = (2.0 * grid.most_error).max(grid.least_error);
        let dimensions_of = |[a, b, c, d, e]: [u32; 5], heights: [f64; 4]| {
            let has_volume = grid.is_above([a, b, c, d], e) || grid.is_above([b, a, c, d], e);
            heights.iter().position(|&height| height <= least_height).unwrap_or(3 + usize::from(has_volume))
        };
        if let dimensions @ ..4 = dimensions_of(simplex, heights) {
            let place = ["at one point", "on one line", "in one plane", "in one hyperplane"][dimensions];
            return Err(Error::Invalid(message!(
                "the {count} points lie {place}; a convex hull needs them to span four dimensions"
            )));
        }

        let mut hull = Quickhull::new(&grid, simplex, grid.least_error);
        hull.enclose(&all)?;
        let _merging = Meter::start("finding the cells of the convex hull", 0);
        let facets = hull.finish();
        // Between two outliers the tolerance grows with their remoteness, and must still not swallow the rest.
        let outliers: Vec<f64> =
            all.iter().map(|&point| grid.remoteness(point)).filter(|&remoteness| remoteness > 1.0).collect();
        let growth = if outliers.len() > 1 { outliers.into_iter().fold(1.0, f64::max) } else { 1.0 };
        let tolerance =
            flatness::tolerance(&grid, &facets).min(heights[3] / 64.0 / growth).max(grid.least_error);
        let mut cells = Cells::new(&grid, facets, tolerance);
        for _ in 0..REBUILDS {
            let Some(corners) = cells.fewer_corners() else { break };
            let of_corners = (corners.len() >= 5).then(|| grid.simplex_of(&corners));
            let solid = of_corners.filter(|&(simplex, heights)| dimensions_of(simplex, heights) == 4);
            let simplex = solid.map_or(simplex, |(simplex, _)| simplex);
            let mut hull = Quickhull::new(&grid, simplex, tolerance);
            hull.enclose(&corners)?;
            // A corner that was misjudged comes back here, so no point is ever left outside.
            hull.enclose(&all)?;
            cells = Cells::new(&grid, hull.finish(), tolerance);
        }

        let (faces, cells) = cells.faces_and_cells();
        let MeshData { vertices, values, classes, fields, .. } = self.data();
        let (vertices, values, classes, fields) =
            (vertices.clone(), values.clone(), classes.clone(), fields.clone());
        Self::new(MeshData { vertices, values, classes, fields, faces, cells, ..MeshData::default() })
    }
}
