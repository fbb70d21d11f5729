//! What each reader fills in, and the steps from there to a [`Model`] that all formats share.

use glam::DVec4;

use super::{Format, Model, ReadOptions, table};
use crate::error::{Result, ensure};
use crate::mesh::{IndexLists, Mesh3, Mesh4, MeshData, check_coordinates};

/// A model before it is checked. The fields mean what they do in [`Model`].
pub(super) struct Draft {
    pub data: MeshData,
    pub format: Format,
    pub warnings: Vec<crate::Warning>,
    pub value_name: Option<String>,
    pub dimension: usize,
    pub coordinates: Vec<f64>,
    pub cells_left_out: usize,
    /// Empty, or an entry for each pentatope.
    pub attributes: Vec<u32>,
    /// Empty, or what a table calls each vertex, if that is not the number of its row.
    pub ids: Vec<f64>,
}

impl Draft {
    pub fn new(format: Format, dimension: usize) -> Self {
        Self {
            data: MeshData::default(),
            format,
            warnings: Vec::new(),
            value_name: None,
            dimension,
            coordinates: Vec::new(),
            cells_left_out: 0,
            attributes: Vec::new(),
            ids: Vec::new(),
        }
    }

    /// Adds a vertex with [`Self::dimension`] coordinates.
    pub fn push_vertex(&mut self, coordinates: &[f64]) {
        let axis = |axis: usize| coordinates.get(axis).copied().unwrap_or(0.0);
        self.data.vertices.push(DVec4::new(axis(0), axis(1), axis(2), axis(3)));
        if self.dimension > 4 {
            self.coordinates.extend_from_slice(coordinates);
        }
    }

    /// A mesh has colours for faces and cells only.
    pub fn warn_of_vertex_colors(&mut self) {
        self.warnings.push(warning!(
            Assumed,
            "the colours of the vertices are left out; --values colours by a number"
        ));
    }

    /// Makes edges of faces with two vertices and drops those with one, unless a cell needs them.
    pub fn extract_edges(&mut self) {
        let data = &mut self.data;
        if data.faces.iter().all(|face| face.len() > 2) {
            return;
        }
        let mut kept: Vec<bool> = data.faces.iter().map(|face| face.len() > 2).collect();
        data.cells.iter().flatten().for_each(|&face| kept[face as usize] = true);
        let mut renumbered = Vec::with_capacity(kept.len());
        let mut faces = IndexLists::default();
        for (face, &keep) in data.faces.iter().zip(&kept) {
            renumbered.push(faces.len() as u32);
            match *face {
                _ if keep => faces.push(face.iter().copied()),
                [from, to] => data.edges.push([from, to]),
                _ => {}
            }
        }
        data.faces = faces;
        data.cells =
            data.cells.iter().map(|cell| cell.iter().map(|&face| renumbered[face as usize])).collect();
        let mut kept = kept.into_iter();
        data.face_colors.retain(|_| kept.next() == Some(true));
    }

    /// Applies the options that do not depend on the format, and checks the result.
    pub fn finish(mut self, options: &ReadOptions) -> Result<Model> {
        let is_table = matches!(self.format, Format::Csv | Format::Npy);
        let format = self.format;
        ensure!(
            is_table || options.columns.is_empty(),
            Invalid,
            "--columns is for tables, and this is {format}"
        );
        table::indices::attach(&mut self, options)?;
        table::values::attach(&mut self, options)?;
        if self.dimension > 4 {
            check_coordinates(self.dimension, &self.coordinates)?;
        }
        if options.rescale {
            self.rescale();
        }

        let Self { data, mut warnings, value_name, dimension, coordinates, cells_left_out, .. } = self;
        let mut mesh = Mesh4::new(data)?;
        if !mesh.data().pentatopes.is_empty() {
            mesh = mesh.with_surface(&self.attributes)?;
        }
        if let Some(depth) = options.extrude {
            ensure!(
                dimension == 3,
                Invalid,
                "--extrude needs a 3D mesh, and this has {dimension} dimensions"
            );
            mesh = extrude(mesh.into_data(), depth)?;
        } else if dimension < 4 {
            let mend = if dimension == 3 { "; --extrude DEPTH sweeps a 3D mesh along w" } else { "" };
            warnings.push(warning!(
                Assumed,
                "the file has {dimension} dimensions, so it lies flat in w = 0{mend}"
            ));
        } else if cells_left_out > 0 {
            warnings.push(warning!(
                Assumed,
                "in {dimension} dimensions edges and faces are drawn and cut, but no cells"
            ));
        }
        if (is_table || format == Format::Mfem) && is_lopsided(&mesh, &coordinates, dimension) {
            warnings.push(warning!(
                Assumed,
                "the axes differ in extent over a thousandfold; --rescale evens them"
            ));
        }
        Ok(Model { mesh, format, warnings, value_name, dimension, coordinates, cells_left_out })
    }

    fn rescale(&mut self) {
        rescale(bytemuck::cast_slice_mut(&mut self.data.vertices), 4);
        if !self.coordinates.is_empty() {
            rescale(&mut self.coordinates, self.dimension);
        }
    }
}

/// The least and the greatest of each column of a table.
fn ranges(cells: &[f64], width: usize) -> Vec<(f64, f64)> {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); width];
    for row in cells.chunks_exact(width) {
        for ((min, max), &cell) in ranges.iter_mut().zip(row) {
            (*min, *max) = (min.min(cell), max.max(cell));
        }
    }
    ranges
}

/// Maps each column of a table onto −1 to 1, or onto 0 if it is constant.
fn rescale(cells: &mut [f64], width: usize) {
    let ranges = ranges(cells, width);
    for row in cells.chunks_exact_mut(width) {
        for (&(min, max), cell) in ranges.iter().zip(row) {
            *cell = if max > min { (*cell - min) / (max - min) * 2.0 - 1.0 } else { *cell - min };
        }
    }
}

/// Whether some axis is so short beside another that a picture would not show it.
fn is_lopsided(mesh: &Mesh4, coordinates: &[f64], dimension: usize) -> bool {
    let mut sides = (mesh.bounds().max - mesh.bounds().min).to_array().to_vec();
    sides.extend(ranges(coordinates, dimension).into_iter().map(|(min, max)| max - min));
    let longest = sides.iter().copied().fold(0.0, f64::max);
    sides.iter().any(|&side| side > 0.0 && side * 1e3 < longest)
}

fn extrude(data: MeshData, depth: f64) -> Result<Mesh4> {
    ensure!(data.tetrahedra.is_empty(), Invalid, "--extrude needs faces or edges, not tetrahedra");
    let MeshData { vertices, edges, faces, face_colors, values, .. } = data;
    let vertices = vertices.into_iter().map(DVec4::truncate).collect();
    Mesh4::extrude(&Mesh3 { vertices, faces, segments: edges, face_colors, values }, depth)
}
