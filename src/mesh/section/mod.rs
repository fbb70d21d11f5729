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
use super::{Element, Mesh3, Mesh4};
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
        self.indexed_section(transform, hyperplane).map(|section| self.with_rows(section))
    }

    /// The [section](Self::section), with sources that index this mesh and not the tables it was read from.
    pub(crate) fn indexed_section(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Mesh3> {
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
            let (sources, directions) = firsts.into_iter().unzip();
            return Ok(Mesh3 { sources, directions, ..welder.finish() });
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
        let (classes, (sources, directions)) = (self.data().classes.clone(), edges.into_iter().unzip());
        Ok(self.with_rows(Mesh3 {
            vertices,
            values,
            classes,
            fields,
            sources,
            directions,
            ..Mesh3::default()
        }))
    }

    /// The positions alone of the [`crossings`](Self::crossings) in both directions.
    pub fn crossing_points(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Vec<DVec3>> {
        Ok(self.crossings(transform, hyperplane, Crossing::Both)?.vertices)
    }

    /// Turns a section's sources from indices into rows of the input.
    fn with_rows(&self, mut section: Mesh3) -> Mesh3 {
        let (of_faces, rest) = section.sources.split_at_mut(section.faces.len());
        let (of_segments, of_points) = rest.split_at_mut(section.segments.len());
        of_faces.iter_mut().for_each(|cell| *cell = self.row_of_element(Element::Cell(*cell)));
        of_segments.iter_mut().for_each(|face| *face = self.row_of_element(Element::Face(*face)));
        of_points.iter_mut().for_each(|edge| *edge = self.row_of_element(Element::Edge(*edge)));
        section
    }
}
