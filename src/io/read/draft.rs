//! What each reader fills in, and the steps from there to a [`Model`] that all formats share.

use glam::DVec4;

use super::{Format, Model};
use crate::error::Result;
use crate::mesh::{Mesh4, MeshData};

/// A model before it is checked. The fields mean what they do in [`Model`].
pub(super) struct Draft {
    pub data: MeshData,
    pub format: Format,
    pub warnings: Vec<String>,
    pub value_name: Option<String>,
    pub dimension: usize,
    pub coordinates: Vec<f64>,
    pub cells_left_out: usize,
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

    pub fn finish(self) -> Result<Model> {
        let Self { data, format, warnings, value_name, dimension, coordinates, cells_left_out } = self;
        let mesh = Mesh4::new(data)?;
        Ok(Model { mesh, format, warnings, value_name, dimension, coordinates, cells_left_out })
    }
}
