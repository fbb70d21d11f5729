//! VTK's XML format for unstructured grids, with the arrays appended as raw bytes.

use std::io::{BufWriter, Write};

use bytemuck::cast_slice;

use super::check_geometry;
use crate::error::{Result, ensure};
use crate::mesh::Volume3;

const VTK_TETRA: u8 = 10;

/// Writes a volume as .vtu, for ParaView. Its values become the point array `value`.
pub fn write_vtu(writer: impl Write, volume: &Volume3) -> Result<()> {
    let Volume3 { vertices, tetrahedra, values } = volume;
    let (points, cells) = (vertices.len(), tetrahedra.len());
    check_geometry(vertices, tetrahedra.as_flattened())?;
    let given = values.len();
    ensure!(given == 0 || given == points, Invalid, "there are {given} values for {points} vertices");

    let offsets: Vec<u64> = (1..=cells as u64).map(|cell| 4 * cell).collect();
    let types = vec![VTK_TETRA; cells];
    let mut appended: Vec<&[u8]> = Vec::new();
    let mut array = |kind: &str, name: &str, components: usize, bytes| {
        let offset: usize = appended.iter().map(|earlier| size_of::<u64>() + earlier.len()).sum();
        appended.push(bytes);
        format!(
            r#"<DataArray type="{kind}" Name="{name}" NumberOfComponents="{components}" format="appended" offset="{offset}"/>"#
        )
    };
    let positions = array("Float64", "position", 3, cast_slice(vertices));
    let connectivity = array("UInt32", "connectivity", 1, cast_slice(tetrahedra));
    let offsets = array("UInt64", "offsets", 1, cast_slice(&offsets));
    let types = array("UInt8", "types", 1, &types);
    let point_data = match given {
        0 => "<PointData/>".into(),
        _ => format!(
            r#"<PointData Scalars="value">{}</PointData>"#,
            array("Float64", "value", 1, cast_slice(values))
        ),
    };
    let order = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };

    let mut out = BufWriter::new(writer);
    write!(
        out,
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{order}" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="{points}" NumberOfCells="{cells}">
<Points>{positions}</Points>
<Cells>{connectivity}{offsets}{types}</Cells>
{point_data}
</Piece>
</UnstructuredGrid>
<AppendedData encoding="raw">
_"#
    )?;
    for bytes in appended {
        out.write_all(&(bytes.len() as u64).to_ne_bytes())?;
        out.write_all(bytes)?;
    }
    writeln!(out, "\n</AppendedData>\n</VTKFile>")?;
    Ok(out.flush()?)
}
