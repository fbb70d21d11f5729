//! Wavefront OBJ.

use std::io::{Result, Write};

use super::write_numbers;
use crate::mesh::Mesh3;

pub(super) fn write(out: &mut impl Write, mesh: &Mesh3) -> Result<()> {
    writeln!(out, "# hyperslice")?;
    for vertex in &mesh.vertices {
        write!(out, "v ")?;
        write_numbers(out, &vertex.to_array(), ' ')?;
    }
    mesh.faces.iter().try_for_each(|face| write_element(out, 'f', face))?;
    mesh.segments.iter().try_for_each(|segment| write_element(out, 'l', segment))?;
    mesh.points().into_iter().try_for_each(|point| write_element(out, 'p', &[point]))
}

fn write_element(out: &mut impl Write, keyword: char, corners: &[u32]) -> Result<()> {
    write!(out, "{keyword}")?;
    corners.iter().try_for_each(|corner| write!(out, " {}", corner + 1))?;
    writeln!(out)
}
