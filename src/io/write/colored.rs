//! A mesh's colours, moved to where OBJ and OFF can hold them.

use std::io::{BufWriter, Write};

use glam::Vec4;

use super::{MeshFormat, check_mesh, obj, write_mesh3};
use crate::error::Result;
use crate::mesh::{Color, Mesh3};

/// Like [`write_mesh3`], but an OBJ has a colour after each vertex, as Blender and MeshLab read it, and in an OFF
/// each face, segment and point has the mean colour of its corners.
pub fn write_colored(writer: impl Write, format: MeshFormat, mut mesh: Mesh3) -> Result<()> {
    check_mesh(&mesh)?;
    match format {
        MeshFormat::Obj => {
            let mut colors = std::mem::take(&mut mesh.vertex_colors);
            colors.resize(mesh.vertices.len(), None);
            for (face, &color) in mesh.faces.iter().zip(&mesh.face_colors) {
                face.iter().for_each(|&corner| colors[corner as usize] = colors[corner as usize].or(color));
            }
            let mut out = BufWriter::new(writer);
            obj::write(&mut out, &mesh, &colors)?;
            Ok(out.flush()?)
        }
        MeshFormat::Off if !mesh.vertex_colors.is_empty() => {
            let points = mesh.points();
            std::mem::take(&mut mesh.segments).into_iter().for_each(|ends| mesh.faces.push(ends));
            points.into_iter().for_each(|point| mesh.faces.push([point]));
            mesh.face_colors.resize(mesh.faces.len(), None);
            for (face, color) in mesh.faces.iter().zip(&mut mesh.face_colors) {
                let of_corners =
                    face.iter().map(|&corner| mesh.vertex_colors[corner as usize].map(Color::to_vec4));
                *color = of_corners
                    .sum::<Option<Vec4>>()
                    .map(|sum| Color::from_vec4(sum / face.len() as f32))
                    .or(*color);
            }
            write_mesh3(writer, format, &Mesh3 { sources: Vec::new(), directions: Vec::new(), ..mesh })
        }
        _ => write_mesh3(writer, format, &mesh),
    }
}
