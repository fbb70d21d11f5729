//! Pictures, sections and volumes: their arrays and their files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::cast_slice;
use hyperslice::io::{MeshFormat, Output, write_colored, write_mesh3, write_png, write_table, write_vtu};
use hyperslice::{Color, Image, Result};
use numpy::{IntoPyArray, PyArray3, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::memory::Lender;
use crate::process::run;

pub fn pixels(py: Python, image: Image) -> PyResult<Bound<PyArray3<u8>>> {
    let bytes: Vec<u8> = bytemuck::allocation::cast_vec(image.pixels);
    bytes.into_pyarray(py).reshape([image.size.y as usize, image.size.x as usize, 4])
}

fn image(pixels: &PyReadonlyArray3<u8>) -> PyResult<Image> {
    match *pixels.shape() {
        [height, width, 4] if pixels.is_c_contiguous() => Ok(Image {
            size: [width as u32, height as u32].into(),
            pixels: cast_slice(pixels.as_slice()?).into(),
        }),
        _ => Err(PyValueError::new_err("the pixels must be an array of shape (height, width, 4) in C order")),
    }
}

#[pyfunction]
pub fn encode_png(py: Python, pixels: PyReadonlyArray3<u8>) -> PyResult<Vec<u8>> {
    let (image, mut bytes) = (image(&pixels)?, Vec::new());
    run(py, |_| write_png(&mut bytes, &image)).map(|()| bytes)
}

#[pyfunction]
pub fn save_png(py: Python, pixels: PyReadonlyArray3<u8>, path: PathBuf) -> PyResult<()> {
    let image = image(&pixels)?;
    save(py, &path, |output| write_png(output, &image))
}

#[pyfunction]
pub fn save_text(py: Python, text: &str, path: PathBuf) -> PyResult<()> {
    save(py, &path, |output| Ok(output.write_all(text.as_bytes())?))
}

/// The file appears whole or not at all.
fn save(py: Python, path: &Path, write: impl FnOnce(&mut Output) -> Result<()> + Send) -> PyResult<()> {
    run(py, |_| {
        let mut output = Output::create(path)?;
        write(&mut output).map_err(|error| error.in_file(path))?;
        output.commit()
    })
}

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Mesh3 {
    mesh: Arc<hyperslice::Mesh3>,
    triangles: Arc<Triangles>,
    is_projection: bool,
    /// The files that it was made from, which saving must spare.
    inputs: Vec<PathBuf>,
}

/// A fan from each polygon's first corner, as the library's files have it.
#[derive(Default)]
struct Triangles {
    corners: Vec<[u32; 3]>,
    /// The polygon that each is part of.
    faces: Vec<u32>,
    /// The mesh's sources, with those of the triangles for those of the polygons.
    sources: Vec<u32>,
}

impl Mesh3 {
    pub fn of_section(mesh: hyperslice::Mesh3, shot: &hyperslice::Shot) -> Self {
        let mut triangles = Triangles::default();
        for (face, ring) in (0..).zip(mesh.faces.iter()) {
            triangles.corners.extend(ring.windows(2).skip(1).map(|side| [ring[0], side[0], side[1]]));
            triangles.faces.resize(triangles.corners.len(), face);
        }
        let of_faces = triangles.faces.iter().filter_map(|&face| mesh.sources.get(face as usize));
        triangles.sources.extend(of_faces.chain(mesh.sources.iter().skip(mesh.faces.len())));
        Self {
            mesh: mesh.into(),
            triangles: triangles.into(),
            is_projection: false,
            inputs: shot.file().inputs(),
        }
    }

    pub fn of_projection(mesh: hyperslice::Mesh3, shot: &hyperslice::Shot) -> Self {
        Self { is_projection: true, ..Self::of_section(mesh, shot) }
    }
}

fn rgba(colors: &[Option<Color>]) -> Vec<u8> {
    colors.iter().flat_map(|color| color.unwrap_or(Color::PLAIN).0).collect()
}

#[pymethods]
impl Mesh3 {
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (mesh, triangles) = (Lender { py, owner: &self.mesh }, Lender { py, owner: &self.triangles });
        let parts = PyDict::new(py);
        parts.set_item("vertices", mesh.array::<f64>(3, |mesh| cast_slice(&mesh.vertices))?)?;
        parts.set_item("faces", triangles.array(3, |triangles| triangles.corners.as_flattened())?)?;
        parts.set_item("polygon", triangles.array(1, |triangles| &triangles.faces)?)?;
        parts.set_item("segments", mesh.array(2, |mesh| mesh.segments.as_flattened())?)?;
        parts.set_item("source", triangles.array(1, |triangles| &triangles.sources)?)?;
        parts.set_item("direction", mesh.array(1, |mesh| &mesh.directions)?)?;
        parts.set_item("values", mesh.array(1, |mesh| &mesh.values)?)?;
        parts.set_item("value_name", &self.mesh.value_name)?;
        parts.set_item("classes", &self.mesh.classes)?;
        parts.set_item("fields", mesh.fields(|mesh| &mesh.fields)?)?;
        Ok(parts)
    }

    /// RGBA for each polygon, if they have colours.
    fn face_colors(&self) -> Vec<u8> {
        rgba(&self.mesh.face_colors)
    }

    /// The same for each vertex.
    fn vertex_colors(&self) -> Vec<u8> {
        rgba(&self.mesh.vertex_colors)
    }

    fn save(&self, py: Python, path: PathBuf, fields: Vec<String>) -> PyResult<()> {
        let format = MeshFormat::from_path(&path).map_err(crate::errors::exception)?;
        Output::check_spares(&path, &self.inputs).map_err(crate::errors::exception)?;
        save(py, &path, |output| match fields.is_empty() {
            true if self.is_projection => write_colored(output, format, (*self.mesh).clone()),
            true => write_mesh3(output, format, &self.mesh),
            false => write_table(output, format, &self.mesh, &fields),
        })
    }
}

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Volume3(pub Arc<hyperslice::Volume3>);

#[pymethods]
impl Volume3 {
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (volume, parts) = (Lender { py, owner: &self.0 }, PyDict::new(py));
        parts.set_item("vertices", volume.array::<f64>(3, |volume| cast_slice(&volume.vertices))?)?;
        parts.set_item("tets", volume.array(4, |volume| volume.tetrahedra.as_flattened())?)?;
        parts.set_item("source", volume.array(1, |volume| &volume.sources)?)?;
        parts.set_item("attribute", volume.array(1, |volume| &volume.attributes)?)?;
        parts.set_item("values", volume.array(1, |volume| &volume.values)?)?;
        parts.set_item("value_name", &self.0.value_name)?;
        parts.set_item("classes", &self.0.classes)?;
        parts.set_item("fields", volume.fields(|volume| &volume.fields)?)?;
        Ok(parts)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        save(py, &path, |output| write_vtu(output, &self.0))
    }
}
