//! Several meshes as one.

use std::mem::take;

use glam::Vec4;
use rayon::prelude::*;

use super::field::append_fields;
use super::mesh3::append_attribute;
use super::{Color, Field, Mesh4, MeshData};
use crate::error::{Result, ensure};
use crate::math::Transform4;

impl Mesh4 {
    /// Places each part and joins them all into one mesh. Nothing is welded or cut away.
    ///
    /// Elements keep their order and their colours, and a mirrored part still faces outward. Either
    /// every part has values or none does, and they are classes in all or in none. Classes and fields are matched
    /// by name, and a part has no data in a field that it lacks.
    ///
    /// ```
    /// use hyperslice::{Mesh4, Transform4, glam::DVec4, shapes};
    ///
    /// let tesseract = shapes::tesseract();
    /// let pair = Mesh4::compose([-DVec4::X, DVec4::X].map(|at| (&tesseract, Transform4::from_translation(at))))?;
    /// assert_eq!(pair.cell_count(), 16);
    /// # Ok::<(), hyperslice::Error>(())
    /// ```
    pub fn compose<'a>(parts: impl IntoIterator<Item = (&'a Self, Transform4)>) -> Result<Self> {
        let parts: Vec<_> = parts.into_iter().map(|(mesh, transform)| (mesh.data(), transform)).collect();
        let data = parts.iter().map(|&(part, _)| part);
        for (name, count) in [
            ("vertices", data.clone().map(|part| part.vertices.len()).sum::<usize>()),
            ("edges", data.clone().map(|part| part.edges.len()).sum()),
            ("faces", data.clone().map(|part| part.faces.len()).sum()),
            ("cells", data.clone().map(|part| part.cells.len() + part.tetrahedra.len()).sum()),
        ] {
            let most = Self::MAX_ELEMENTS;
            ensure!(count <= most, TooLarge, "the parts have {count} {name} in all; the limit is {most}");
        }
        let has_values = data.clone().any(|part| !part.values.is_empty());

        let is_level_set = !parts.is_empty() && data.clone().all(|part| part.is_level_set);
        let mut whole = MeshData { is_level_set, ..MeshData::default() };
        for (number, (part, transform)) in parts.iter().enumerate() {
            transform.validate()?;
            ensure!(
                !has_values || part.values.len() == part.vertices.len(),
                Invalid,
                "part {number} has no values, but another part does; give values to all or to none"
            );
            ensure!(
                whole.values.is_empty()
                    || part.values.is_empty()
                    || whole.classes.is_empty() == part.classes.is_empty(),
                Invalid,
                "of part {number} and those before it, one has classes and another a quantity; give all the same kind"
            );
            whole.append(part, transform);
        }
        if data.clone().any(|part| !part.face_colors.is_empty()) {
            whole.face_colors =
                data.clone().flat_map(|part| padded(&part.face_colors, 0, part.faces.len())).collect();
        }
        if data.clone().any(|part| !part.cell_colors.is_empty()) {
            let of_cells = data.clone().flat_map(|part| padded(&part.cell_colors, 0, part.cells.len()));
            let of_tetrahedra =
                data.flat_map(|part| padded(&part.cell_colors, part.cells.len(), part.tetrahedra.len()));
            whole.cell_colors = of_cells.chain(of_tetrahedra).collect();
        }
        Self::new(whole)
    }
}

impl MeshData {
    fn append(&mut self, part: &Self, transform: &Transform4) {
        let (first_vertex, first_face) = (self.vertices.len() as u32, self.faces.len() as u32);
        let (affine, mirrors) = (transform.to_affine(), transform.mirrors());
        self.vertices.par_extend(part.vertices.par_iter().map(|&vertex| affine.transform_point(vertex)));
        let (count, added) = (first_vertex as usize, part.vertices.len());
        let unnamed = |values, classes| Field { name: String::new(), values, classes };
        let mut values = unnamed(take(&mut self.values), take(&mut self.classes));
        values.append(count, unnamed(part.values.clone(), part.classes.clone()), added);
        (self.values, self.classes) = (values.values, values.classes);
        append_fields((&mut self.fields, count), (part.fields.clone(), added));
        let to_world = transform.normal_matrix();
        let normals =
            part.normals.iter().map(|normal| (to_world * normal.as_dvec4()).normalize_or_zero().as_vec4());
        append_attribute((&mut self.normals, count), (normals.collect(), added), Vec4::ZERO);
        self.edges.extend(renumbered(&part.edges, first_vertex, false));
        self.tetrahedra.extend(renumbered(&part.tetrahedra, first_vertex, mirrors));
        let attributes = (part.attributes.clone(), part.pentatopes.len());
        append_attribute((&mut self.attributes, self.pentatopes.len()), attributes, 0);
        self.pentatopes.extend(renumbered(&part.pentatopes, first_vertex, mirrors));
        part.faces.iter().for_each(|face| self.faces.push(face.iter().map(|vertex| first_vertex + vertex)));
        part.cells.iter().for_each(|cell| self.cells.push(cell.iter().map(|face| first_face + face)));
    }
}

fn renumbered<const N: usize>(
    simplices: &[[u32; N]],
    first: u32,
    flip: bool,
) -> impl Iterator<Item = [u32; N]> {
    simplices.iter().map(move |simplex| {
        let mut corners = simplex.map(|corner| first + corner);
        corners.swap(0, usize::from(flip));
        corners
    })
}

/// A run of a part's colours, which are all `None` if it has no list of them.
fn padded(colors: &[Option<Color>], first: usize, count: usize) -> impl Iterator<Item = Option<Color>> {
    (first..first + count).map(|element| colors.get(element).copied().flatten())
}
