//! An ordinary 3D mesh.

use glam::DVec3;

use super::{Color, IndexLists};

/// Polygons, segments and points in three dimensions: a section, or a solid to extrude.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh3 {
    /// Positions. In a mesh with neither faces nor segments they are its points.
    pub vertices: Vec<DVec3>,
    /// The vertices of each polygon, counter-clockwise seen from outside.
    pub faces: IndexLists,
    /// Pairs of vertices.
    pub segments: Vec<[u32; 2]>,
    /// Empty, or an entry for each face.
    pub face_colors: Vec<Option<Color>>,
    /// Empty, or a number for each vertex.
    pub values: Vec<f64>,
}
