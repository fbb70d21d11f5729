//! Wavefront OBJ.

use std::io::{Result, Write};

use crate::mesh::{Color, Mesh3};

/// `colors` is empty, or has an entry for each vertex.
pub(super) fn write(out: &mut impl Write, mesh: &Mesh3, colors: &[Option<Color>]) -> Result<()> {
    writeln!(out, "# hyperslice")?;
    let shares: Vec<String> = (0..=255).map(|byte| format!("{:.4}", f64::from(byte) / 255.0)).collect();
    for (number, vertex) in mesh.vertices.iter().enumerate() {
        write!(out, "v {:?} {:?} {:?}", vertex.x, vertex.y, vertex.z)?;
        if let Some(color) = colors.get(number) {
            let [red, green, blue, _] =
                color.unwrap_or(Color::PLAIN).0.map(|byte| &shares[usize::from(byte)]);
            write!(out, " {red} {green} {blue}")?;
        }
        writeln!(out)?;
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
