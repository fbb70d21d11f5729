//! VTK's XML formats: an unstructured grid with its arrays appended as raw bytes, and a series of those.

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use bytemuck::{Pod, cast_slice};

use super::xml::Escaped;
use super::{VALUE, check_geometry, check_mesh};
use crate::error::{Result, ensure};
use crate::math::polygon::{fan, is_convex};
use crate::mesh::{Mesh3, Volume3};

const VTK_VERTEX: u8 = 1;
const VTK_LINE: u8 = 3;
const VTK_TRIANGLE: u8 = 5;
const VTK_POLYGON: u8 = 7;
const VTK_TETRA: u8 = 10;

/// Writes a volume as .vtu, for ParaView. Values and fields become point arrays under their own names, and
/// `source` and `attribute` are cell arrays.
pub fn write_vtu(writer: impl Write, volume: &Volume3) -> Result<()> {
    write_grid(writer, Mesh3::default(), volume.clone(), None)
}

/// The polygons, segments and points of `surface` and then the tetrahedra of `volume`, with the hyperplane's place.
pub(crate) fn write_grid(
    writer: impl Write,
    mut surface: Mesh3,
    volume: Volume3,
    at: Option<f64>,
) -> Result<()> {
    let (corners, Volume3 { tetrahedra, sources, attributes, .. }) = volume.split();
    check_geometry(&corners.vertices, tetrahedra.as_flattened())?;
    [&surface, &corners].into_iter().try_for_each(check_mesh)?;
    for (name, given) in [("sources", sources.len()), ("attributes", attributes.len())] {
        let count = tetrahedra.len();
        ensure!(given == 0 || given == count, Invalid, "there are {given} {name} for {count} tetrahedra");
    }

    let mut cells = Cells::of(&surface);
    let (first_corner, first_tetrahedron) = (surface.vertices.len() as u32, cells.types.len());
    tetrahedra.iter().for_each(|corners| cells.push(VTK_TETRA, &corners.map(|corner| first_corner + corner)));
    let count = cells.types.len();
    let mut sources_of_cells: Vec<_> =
        cells.elements.iter().map_while(|&k| surface.sources.get(k)).copied().collect();
    sources_of_cells.extend(sources);
    let first_point = first_tetrahedron - surface.directions.len();
    let directions = padded(first_point, &surface.directions, count);
    let attributes = padded(first_tetrahedron, &attributes, count);
    surface.append(corners);

    let mut arrays = Arrays::default();
    let points = arrays.add("Float64", "position", 3, cast_slice::<_, f64>(&surface.vertices));
    let topology = arrays.add("UInt32", "connectivity", 1, &cells.corners)
        + &arrays.add("UInt64", "offsets", 1, &cells.ends)
        + &arrays.add("UInt8", "types", 1, &cells.types);

    let value_name = surface.value_name.as_deref().unwrap_or(VALUE);
    let values = (!surface.values.is_empty()).then_some((value_name, &surface.values, &surface.classes));
    let scalars = values.map_or(String::new(), |_| format!(r#" Scalars="{}""#, Escaped(value_name)));
    let fields = surface.fields.iter().map(|field| (&*field.name, &field.values, &field.classes));
    let (mut point_data, mut cell_data, mut field_data) = Default::default();
    let tags: [&mut String; 3] = [&mut point_data, &mut cell_data, &mut field_data];
    for (name, values, classes) in values.into_iter().chain(fields) {
        *tags[0] += &arrays.add("Float64", name, 1, values);
        if !classes.is_empty() {
            *tags[2] += &arrays.add_strings(&format!("{name} classes"), classes);
        }
    }
    if sources_of_cells.len() == count {
        cell_data += &arrays.add("UInt32", "source", 1, &sources_of_cells);
    }
    cell_data.extend(directions.as_ref().map(|signs| arrays.add("Int8", "direction", 1, signs)));
    cell_data.extend(attributes.as_ref().map(|numbers| arrays.add("UInt32", "attribute", 1, numbers)));
    field_data.extend(at.as_ref().map(|at| arrays.add("Float64", "at", 1, std::slice::from_ref(at))));

    let order = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };
    let mut out = BufWriter::new(writer);
    write!(
        out,
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{order}" header_type="UInt64">
<UnstructuredGrid>
<FieldData>{field_data}</FieldData>
<Piece NumberOfPoints="{}" NumberOfCells="{count}">
<Points>{points}</Points>
<Cells>{topology}</Cells>
<PointData{scalars}>{point_data}</PointData>
<CellData>{cell_data}</CellData>
</Piece>
</UnstructuredGrid>
<AppendedData encoding="raw">
_"#,
        surface.vertices.len()
    )?;
    for bytes in arrays.0 {
        out.write_all(&(bytes.len() as u64).to_ne_bytes())?;
        out.write_all(&bytes)?;
    }
    writeln!(out, "\n</AppendedData>\n</VTKFile>")?;
    Ok(out.flush()?)
}

/// A `.pvd`, which lists files beside it with their times.
#[cfg(feature = "export")]
pub(crate) fn write_collection(mut out: impl Write, files: &[(f64, String)]) -> Result<()> {
    let entry = |(time, name): &(f64, String)| {
        format!("<DataSet timestep=\"{time:?}\" part=\"0\" file=\"{}\"/>\n", Escaped(name))
    };
    let entries: String = files.iter().map(entry).collect();
    let head = r#"<?xml version="1.0"?><VTKFile type="Collection" version="1.0">"#;
    Ok(writeln!(out, "{head}\n<Collection>\n{entries}</Collection>\n</VTKFile>")?)
}

/// A cell array from the entries of a run of cells, if there are any. Other cells have zero.
fn padded<T: Copy + Default>(first: usize, entries: &[T], count: usize) -> Option<Vec<T>> {
    let mut all = vec![T::default(); if entries.is_empty() { 0 } else { count }];
    all.get_mut(first..first + entries.len())?.copy_from_slice(entries);
    (!all.is_empty()).then_some(all)
}

#[derive(Default)]
struct Cells {
    corners: Vec<u32>,
    ends: Vec<u64>,
    types: Vec<u8>,
    /// For the cells of a mesh, the place of each among its faces, segments and points.
    elements: Vec<usize>,
}

impl Cells {
    /// ParaView fills only convex polygons rightly, so others are fanned.
    fn of(mesh: &Mesh3) -> Self {
        let (mut cells, mut element) = (Self::default(), 0);
        let mut end_element = |cells: &mut Self| {
            cells.elements.resize(cells.types.len(), element);
            element += 1;
        };
        for face in mesh.faces.iter() {
            let points = || face.iter().map(|&corner| mesh.vertices[corner as usize]).collect::<Vec<_>>();
            if face.len() > 3 && is_convex(&points()) {
                cells.push(VTK_POLYGON, face);
            } else {
                fan(face).for_each(|triangle| cells.push(VTK_TRIANGLE, &triangle));
            }
            end_element(&mut cells);
        }
        let points = mesh.points();
        let segments = mesh.segments.iter().map(|ends| (VTK_LINE, &ends[..]));
        for (kind, corners) in segments.chain(points.chunks(1).map(|point| (VTK_VERTEX, point))) {
            cells.push(kind, corners);
            end_element(&mut cells);
        }
        cells
    }

    fn push(&mut self, kind: u8, corners: &[u32]) {
        self.corners.extend(corners);
        self.ends.push(self.corners.len() as u64);
        self.types.push(kind);
    }
}

/// The bytes to append. Adding an array returns the tag that refers to it.
#[derive(Default)]
struct Arrays<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> Arrays<'a> {
    fn add<T: Pod>(&mut self, kind: &str, name: &str, components: usize, numbers: &'a [T]) -> String {
        let shape =
            format!(r#"NumberOfComponents="{components}" NumberOfTuples="{}""#, numbers.len() / components);
        self.append("DataArray", kind, name, &shape, cast_slice(numbers).into())
    }

    fn add_strings(&mut self, name: &str, texts: &[String]) -> String {
        let bytes = texts.iter().flat_map(|text| text.bytes().filter(|&byte| byte != 0).chain([0])).collect();
        self.append("Array", "String", name, &format!(r#"NumberOfTuples="{}""#, texts.len()), bytes)
    }

    fn append(&mut self, tag: &str, kind: &str, name: &str, shape: &str, bytes: Cow<'a, [u8]>) -> String {
        let offset: usize = self.0.iter().map(|earlier| size_of::<u64>() + earlier.len()).sum();
        self.0.push(bytes);
        format!(
            r#"<{tag} type="{kind}" Name="{}" {shape} format="appended" offset="{offset}"/>"#,
            Escaped(name)
        )
    }
}
