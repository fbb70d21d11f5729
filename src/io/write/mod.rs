//! Writers. Each takes any [`Write`]; an [`Output`] is the safe way to a file.

mod colored;
mod glb;
mod narrow;
mod obj;
mod off;
#[cfg(feature = "export")]
mod output;
mod stl;
#[cfg(feature = "shot")]
mod svg;
mod table;
mod vtu;
mod xml;

use std::io::{BufWriter, Write};
use std::path::Path;

use glam::DVec3;

pub use self::colored::write_colored;
pub use self::off::write_4off;
#[cfg(feature = "export")]
pub use self::output::Output;
#[cfg(feature = "export")]
pub(super) use self::output::scratch_file;
#[cfg(feature = "shot")]
pub(crate) use self::svg::write_drawing;
#[cfg(feature = "shot")]
pub use self::svg::{Captions, write_svg};
pub use self::table::write_table;
#[cfg(feature = "export")]
pub(crate) use self::vtu::write_collection;
pub(crate) use self::vtu::write_grid;
pub use self::vtu::write_vtu;
use crate::error::{Error, Result, ensure};
use crate::mesh::{Mesh3, Volume3, check_field};
use crate::message::Key;

/// What files call values that have no name.
const VALUE: &str = "value";

/// A file format for a [`Mesh3`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ: polygons, segments or points, in f64.
    Obj,
    /// Binary STL: triangles only, in f32. A mesh too far from the origin for that is an error.
    Stl,
    /// Geomview OFF: polygons with their colours, segments or points, in f64.
    Off,
    /// Binary glTF: triangles, segments or points, with their colours, in f32, about its middle if it is far away.
    Glb,
    /// The vertices as an N×3 NumPy array of f64.
    Npy,
    /// The vertices as rows of three numbers, with no header.
    Csv,
    /// VTK's unstructured grid: polygons, segments and points, with their values, fields and sources.
    Vtu,
}

choices!(MeshFormat { Obj: "obj", Stl: "stl", Off: "off", Glb: "glb", Npy: "npy", Csv: "csv", Vtu: "vtu" });

impl MeshFormat {
    /// The format that a file's extension names, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| {
            let names = Self::NAMED.map(|(name, _)| name).join(", .");
            Error::Invalid(message!("the name of a 3D mesh must end in one of .{names}")).in_file(path)
        })
    }

    /// Whether the format holds the vertices and nothing else.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Npy | Self::Csv)
    }
}

/// Writes a 3D mesh. Formats that have only triangles fan each polygon from its first corner, which is
/// right for every polygon of a section.
///
/// ```
/// use hyperslice::io::{MeshFormat, write_mesh3};
/// use hyperslice::{Hyperplane, Transform4, shapes};
///
/// let cube = shapes::tesseract().section(&Transform4::IDENTITY, &Hyperplane::default())?;
/// let mut file = Vec::new();
/// write_mesh3(&mut file, MeshFormat::Off, &cube)?;
/// assert!(file.starts_with(b"OFF\n8 6 12\n"));
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub fn write_mesh3(writer: impl Write, format: MeshFormat, mesh: &Mesh3) -> Result<()> {
    check_mesh(mesh)?;
    let mut out = BufWriter::new(writer);
    match format {
        MeshFormat::Obj => obj::write(&mut out, mesh, &[])?,
        MeshFormat::Stl => stl::write(&mut out, mesh)?,
        MeshFormat::Off => off::write(&mut out, mesh)?,
        MeshFormat::Glb => glb::write(&mut out, mesh)?,
        MeshFormat::Npy | MeshFormat::Csv => write_table(&mut out, format, mesh, &[])?,
        MeshFormat::Vtu => write_grid(&mut out, mesh.clone(), Volume3::default(), None)?,
    }
    Ok(out.flush()?)
}

fn check_mesh(mesh: &Mesh3) -> Result<()> {
    check_geometry(&mesh.vertices, mesh.faces.iter().flatten().chain(mesh.segments.as_flattened()))?;
    let (vertices, faces) = (mesh.vertices.len(), mesh.faces.len());
    let points = if mesh.sources.len() + mesh.directions.len() == 0 { 0 } else { mesh.points().len() };
    for (given, entries, count, elements) in [
        (mesh.face_colors.len(), "face colours", faces, "faces"),
        (mesh.vertex_colors.len(), "vertex colours", vertices, "vertices"),
        (mesh.sources.len(), "sources", faces + mesh.segments.len() + points, "faces, segments and points"),
        (mesh.directions.len(), "directions", points, "points"),
    ] {
        ensure!(given == 0 || given == count, Invalid, "there are {given} {entries} for {count} {elements}");
    }
    if !mesh.values.is_empty() {
        check_field("values", &mesh.values, &mesh.classes, vertices)?;
    }
    mesh.fields.iter().try_for_each(|field| check_field(&field.name, &field.values, &field.classes, vertices))
}

fn check_geometry<'a>(vertices: &[DVec3], corners: impl IntoIterator<Item = &'a u32>) -> Result<()> {
    if let Some(vertex) = vertices.iter().position(|vertex| !vertex.is_finite()) {
        return Err(Error::Invalid(message!("vertex {vertex} is {}", vertices[vertex])));
    }
    match corners.into_iter().find(|&&corner| corner as usize >= vertices.len()) {
        Some(corner) => Err(Error::Invalid(message!("there is no vertex {corner} among {}", vertices.len()))),
        None => Ok(()),
    }
}

/// The least and the greatest corner of the box around some points.
fn extent(vertices: &[DVec3]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max].map(|pick| vertices.iter().copied().reduce(pick).unwrap_or_default())
}

/// Fails unless the vertices keep their shape in f32, once they are measured from `origin`.
fn check_single_precision(vertices: &[DVec3], origin: DVec3) -> Result<()> {
    /// The most that rounding may move a vertex, as a share of the mesh's size.
    const MOST_ROUNDING: f64 = 1e-4;
    let fits = vertices.iter().all(|vertex| vertex.as_vec3().is_finite());
    ensure!(fits, TooLarge, "the coordinates exceed this format's single precision; write .obj or .off");
    let rounding = |point: DVec3| (point.as_vec3().as_dvec3() - point).abs().max_element();
    let worst = vertices.iter().map(|&vertex| rounding(vertex - origin)).fold(0.0, f64::max);
    let [low, high] = extent(vertices);
    let size = (high - low).max_element();
    ensure!(
        worst <= MOST_ROUNDING * size,
        Invalid,
        "this format's single precision would move vertices by {worst:.1e} in a mesh of size {size:.1e}; \
         bring it to the origin with {}, or write .obj or .off, which are in double precision",
        Key("center")
    );
    Ok(())
}

/// A line of numbers, each in the fewest digits that read back exactly.
fn write_numbers(out: &mut impl Write, numbers: &[f64], separator: char) -> std::io::Result<()> {
    for (column, number) in (1..).zip(numbers) {
        write!(out, "{number:?}{}", if column == numbers.len() { '\n' } else { separator })?;
    }
    Ok(())
}
