//! OFF and 4OFF. Neither lists edges, so a segment that is on no face is written as a face of two corners.

use std::io::{self, BufWriter, Write};

use rayon::prelude::*;

use super::write_numbers;
use crate::error::Result;
use crate::math::polygon::sides;
use crate::mesh::corners::{distinct, packed, sorted, triangles_of};
use crate::mesh::{Color, Mesh3, Mesh4};
use crate::message::Warning;

pub(super) fn write(out: &mut impl Write, mesh: &Mesh3) -> io::Result<()> {
    let edges =
        distinct(mesh.faces.par_iter().chain(mesh.segments.par_iter().map(|ends| &ends[..])).map(sides));
    let faces = mesh.faces.len() + mesh.segments.len();
    writeln!(out, "OFF\n{} {faces} {}", mesh.vertices.len(), edges.len())?;
    mesh.vertices.iter().try_for_each(|vertex| write_numbers(out, &vertex.to_array(), ' '))?;
    let scale = ColorScale::of(&mesh.face_colors);
    scale.write_lists(out, mesh.faces.iter(), &mesh.face_colors)?;
    scale.write_lists(out, &mesh.segments, &[])
}

/// Writes a mesh as 4OFF, with every digit, colour and element. Loose tetrahedra become cells, and edges
/// that are on no face become faces of two corners, which read back as edges.
///
/// Returns a warning for each thing that the format has no place for.
pub fn write_4off(writer: impl Write, mesh: &Mesh4) -> Result<Vec<Warning>> {
    let data = mesh.data();
    let triangles = distinct(data.tetrahedra.par_iter().copied().map(triangles_of));
    let face_number = |triangle| {
        let wanted = packed(&sorted(triangle));
        (data.faces.len() + triangles.partition_point(|other| packed(other) < wanted)) as u32
    };

    let all_faces = data.faces.par_iter().chain(triangles.par_iter().map(|triangle| &triangle[..]));
    let on_faces = distinct(all_faces.map(|face| sides(face).filter(|[a, b]| a != b)));
    let loose: Vec<_> =
        data.edges.iter().filter(|&&edge| on_faces.binary_search(&sorted(edge)).is_err()).collect();

    let out = &mut BufWriter::new(writer);
    let (faces, edges) = (data.faces.len() + triangles.len() + loose.len(), on_faces.len() + loose.len());
    writeln!(out, "4OFF\n# Vertices, Faces, Edges, Cells")?;
    writeln!(out, "{} {faces} {edges} {}\n\n# Vertices", data.vertices.len(), mesh.cell_count())?;
    data.vertices.iter().try_for_each(|vertex| write_numbers(out, &vertex.to_array(), ' '))?;

    let scale = ColorScale::of(data.face_colors.iter().chain(&data.cell_colors));
    writeln!(out, "\n# Faces")?;
    scale.write_lists(out, data.faces.iter(), &data.face_colors)?;
    scale.write_lists(out, &triangles, &[])?;
    scale.write_lists(out, loose, &[])?;

    writeln!(out, "\n# Cells")?;
    scale.write_lists(out, data.cells.iter(), &data.cell_colors)?;
    let tetrahedra: Vec<_> =
        data.tetrahedra.par_iter().map(|&corners| triangles_of(corners).map(face_number)).collect();
    scale.write_lists(out, tetrahedra, data.cell_colors.get(data.cells.len()..).unwrap_or_default())?;
    out.flush()?;

    let left_out = [(data.values.len(), "values"), (data.pentatopes.len(), "pentatopes")];
    let warning = |(count, name)| {
        warning!(LeftOut, "4OFF has no place for the mesh's {count} {name}; they are left out")
    };
    let of_level_set = data.is_level_set.then(|| {
        warning!(
            LeftOut,
            "4OFF has no place for a level set's facing or normals; its sections will face outward"
        )
    });
    Ok(left_out.into_iter().filter(|&(count, _)| count > 0).map(warning).chain(of_level_set).collect())
}

/// Readers take colours for fractions unless some component exceeds 1, so nearly black needs fractions.
#[derive(Clone, Copy)]
enum ColorScale {
    Bytes,
    Fractions,
}

impl ColorScale {
    fn of<'a>(colors: impl IntoIterator<Item = &'a Option<Color>>) -> Self {
        let exceeds_one = colors.into_iter().flatten().flat_map(Self::components).any(|&byte| byte > 1);
        if exceeds_one { Self::Bytes } else { Self::Fractions }
    }

    fn components(color: &Color) -> &[u8] {
        if color.0[3] == u8::MAX { &color.0[..3] } else { &color.0 }
    }

    /// A line for each list: its length, its indices and its colour, if any.
    fn write_lists(
        self,
        out: &mut impl Write,
        lists: impl IntoIterator<Item: AsRef<[u32]>>,
        colors: &[Option<Color>],
    ) -> io::Result<()> {
        for (number, list) in lists.into_iter().enumerate() {
            write!(out, "{}", list.as_ref().len())?;
            list.as_ref().iter().try_for_each(|index| write!(out, " {index}"))?;
            for &byte in colors.get(number).into_iter().flatten().flat_map(Self::components) {
                match self {
                    Self::Bytes => write!(out, " {byte}")?,
                    Self::Fractions => write!(out, " {:.6}", f32::from(byte) / 255.0)?,
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
