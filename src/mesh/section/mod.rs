//! Exact sections, in f64.
//!
//! Every point of a section is named by the edge that it lies on, so polygons are welded by topology and
//! not by distance. The faces of a cell give directed segments, and filling those gives its polygons;
//! no cell is ever split into tetrahedra. Polygons are turned outward only once they are in 3D, which
//! makes mirrored poses and the orientation of the input irrelevant.

mod cells;
mod level;
mod posed;
mod surface;
mod volume;
mod welder;

use glam::DVec3;

use self::posed::Posed;
pub use self::volume::Volume3;
use self::welder::Welder;
use super::{Mesh3, Mesh4};
use crate::error::Result;
use crate::math::{Hyperplane, Transform4};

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
        let mut segments = Vec::new();
        if self.is_wireframe() {
            for cut in posed.cut_edges(|cut| cut) {
                welder.vertex(cut);
            }
        } else {
            for face in self.data().faces.iter() {
                let spans = cells::cut_face(&posed, face).unwrap_or_default();
                segments.extend(spans.iter().map(|span| span.ends.map(|end| welder.vertex(end))));
            }
        }
        let (vertices, values) = welder.finish();
        Ok(Mesh3 { vertices, values, segments, ..Mesh3::default() })
    }

    /// Where each edge that the hyperplane cuts meets it, in the order of [`edges`](Self::edges).
    pub fn crossing_points(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Vec<DVec3>> {
        let posed = Posed::new(self, transform, hyperplane)?;
        self.try_edges()?;
        Ok(posed.cut_edges(|cut| posed.sample(cut).position + posed.origin))
    }
}
