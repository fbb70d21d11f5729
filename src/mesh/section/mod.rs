//! Exact sections, in f64.
//!
//! Every point of a section is named by the edge that it lies on, so polygons are welded by topology and
//! not by distance. The faces of a cell give directed segments, and filling those gives its polygons;
//! no cell is ever split into tetrahedra. Polygons are turned outward only once they are in 3D, which
//! makes mirrored poses and the orientation of the input irrelevant.

mod blend;
mod cells;
mod level;
mod posed;
mod surface;
mod volume;
mod welder;

use glam::DVec3;
use rayon::prelude::*;

use self::blend::{Stencil, carry};
use self::posed::Posed;
pub use self::volume::Volume3;
use self::welder::Welder;
use super::{Mesh3, Mesh4, row_among};
use crate::error::Result;
use crate::math::{Crossing, Hyperplane, Transform4};

impl Mesh4 {
    /// The section through the highest rank that the mesh has: polygons from cells, else segments from
    /// faces, else points from edges. Coordinates are the view's x, y and z.
    ///
    /// For a closed mesh that does not cross itself the result is closed and faces outward. Every polygon
    /// can be fanned from its first corner. Fails where a cell is open or spans four dimensions.
    ///
    /// ```
    /// use hyperslice::{Hyperplane, Transform4, shapes};
    ///
    /// let end = Hyperplane { at: 0.5, ..Hyperplane::default() };
    /// let cube = shapes::tesseract().section(&Transform4::IDENTITY, &end)?;
    /// assert_eq!((cube.vertices.len(), cube.faces.len()), (8, 6));
    /// # Ok::<(), hyperslice::Error>(())
    /// ```
    pub fn section(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Mesh3> {
        let mut posed = Posed::new(self, transform, hyperplane)?;
        posed.merge_twins();
        if self.cell_count() > 0 {
            return surface::section(&posed);
        }
        let mut welder = Welder::new(&posed);
        let (mut segments, mut sources, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        if self.is_wireframe() {
            for edge in posed.cut_edges(Crossing::Both)? {
                let is_new = welder.vertex(posed.cut_edge(edge.0)) as usize == firsts.len();
                firsts.extend(is_new.then_some(edge));
            }
            return Ok(self.with_edges(welder.finish(), &firsts));
        }
        for (number, face) in (0..).zip(self.data().faces.iter()) {
            let spans = cells::cut_face(&posed, face).unwrap_or_default();
            segments.extend(spans.iter().map(|span| span.ends.map(|end| welder.vertex(end))));
            sources.resize(segments.len(), number);
        }
        Ok(Mesh3 { segments, sources, ..welder.finish() })
    }

    /// A point for each edge that the hyperplane cuts in the way that is kept, in the order of
    /// [`edges`](Self::edges), with its values, fields, source and direction: a Poincaré section.
    pub fn crossings(
        &self,
        transform: &Transform4,
        hyperplane: &Hyperplane,
        kept: Crossing,
    ) -> Result<Mesh3> {
        let posed = Posed::new(self, transform, hyperplane)?;
        let edges = posed.cut_edges(kept)?;
        let sample = |&(edge, _): &(u32, i8)| {
            let (position, blend) = posed.sample(posed.cut_edge(edge));
            (position + posed.origin, blend)
        };
        let (vertices, blends): (Vec<_>, Vec<_>) = edges.par_iter().with_min_len(1 << 12).map(sample).unzip();
        let (values, fields) = carry(self.data(), blends.len(), |point| Stencil::Edge(blends[point]));
        let classes = self.data().classes.clone();
        Ok(self.with_edges(Mesh3 { vertices, values, classes, fields, ..Mesh3::default() }, &edges))
    }

    /// The positions alone of the [`crossings`](Self::crossings) in both directions.
    pub fn crossing_points(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Vec<DVec3>> {
        Ok(self.crossings(transform, hyperplane, Crossing::Both)?.vertices)
    }

    /// Gives points their edges. A source counts the rows that gave no edge too.
    fn with_edges(&self, points: Mesh3, edges: &[(u32, i8)]) -> Mesh3 {
        let row = |&(edge, rise): &(u32, i8)| (row_among(&self.data().skipped_edges, edge), rise);
        let (sources, directions) = edges.iter().map(row).unzip();
        Mesh3 { sources, directions, ..points }
    }
}
