//! What a file cannot say about itself.

use std::path::PathBuf;

/// How to read a file. Each field has a flag of the same name, by which messages refer to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// A table with two vertex indices a row.
    pub edges: Option<PathBuf>,
    /// A table with four vertex indices a row.
    pub tets: Option<PathBuf>,
    /// A table with five vertex indices a row, and perhaps an attribute after them.
    pub pentatopes: Option<PathBuf>,
    /// A number for each vertex: a table of one column, `FILE:COLUMN`, or, where there is no such
    /// file, the name or number of a column in the table of vertices.
    pub values: Option<PathBuf>,
    /// The columns that hold x, y, z and w, by name or by number from 1. May be left empty where
    /// the table leaves no doubt.
    pub columns: Vec<String>,
    /// Whether the tables of indices call the first vertex 1.
    pub one_based: bool,
    /// Whether to stretch each axis so that the vertices span −1 to 1 on it.
    pub rescale: bool,
    /// Sweeps a 3D mesh from w = −depth/2 to +depth/2.
    pub extrude: Option<f64>,
}
