//! A closed 3D mesh swept along W.

mod surface;
#[cfg(test)]
mod tests;

use self::surface::Surface;
use super::{Field, Mesh3, Mesh4, MeshData};
use crate::error::{Result, ensure};
use crate::math::MAX_COORDINATE;
use crate::memory::ensure_room;

impl Mesh4 {
    /// Sweeps a closed 3D mesh from w = −`depth`/2 to +`depth`/2.
    ///
    /// Each face becomes a prism of the same colour, and the last two cells are the end caps. The
    /// solid may be concave, have holes or be in several pieces. A shell that faces inward, within
    /// another, is a cavity.
    ///
    /// Vertices at the same place are welded first, T-junctions are closed, faces that collapse or
    /// repeat are dropped, and polygons that are not flat are split into triangles. Solids that share
    /// a face become one. An open mesh is an error.
    pub fn extrude(solid: &Mesh3, depth: f64) -> Result<Self> {
        ensure!(
            depth > 0.0 && depth <= MAX_COORDINATE,
            Invalid,
            "the depth of an extrusion must be above 0 and at most {MAX_COORDINATE:e}, not {depth}"
        );
        let Surface { mesh, edges } = Surface::close(solid)?;
        // A face has two ends and a prism, and each of its sides half a wall.
        ensure_room(120.0 * mesh.faces.as_flattened().len() as f64, "extruding the mesh")?;
        let (vertices, faces) = (mesh.vertices.len() as u32, mesh.faces.len() as u32);

        // Vertices and faces are those of the low end, then those of the high end. Then come the walls,
        // a face for each edge.
        let doubled = |field: Field| Field { values: field.values.repeat(2), ..field };
        let (values, fields) = (mesh.values.repeat(2), mesh.fields.into_iter().map(doubled).collect());
        let mut data = MeshData { values, classes: mesh.classes, fields, ..MeshData::default() };
        for (first, w) in [(0, -depth / 2.0), (vertices, depth / 2.0)] {
            data.vertices.extend(mesh.vertices.iter().map(|vertex| vertex.extend(w)));
            mesh.faces.iter().for_each(|face| data.faces.push(face.iter().map(|corner| first + corner)));
        }
        edges.iter().for_each(|&[a, b]| data.faces.push([a, b, vertices + b, vertices + a]));

        let wall = |side| 2 * faces + edges.partition_point(|&edge| edge < side) as u32;
        for (face, corners) in (0..).zip(mesh.faces.iter()) {
            data.cells.push([face, faces + face].into_iter().chain(surface::sides(corners).map(wall)));
        }
        data.cells.push(0..faces);
        data.cells.push(faces..2 * faces);

        if !mesh.face_colors.is_empty() {
            data.face_colors = mesh.face_colors.repeat(2);
            data.face_colors.resize(data.faces.len(), None);
            data.cell_colors = [&mesh.face_colors[..], &[None; 2]].concat();
        }
        Self::new(data)
    }
}
