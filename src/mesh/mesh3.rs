//! An ordinary 3D mesh.

use glam::DVec3;

use super::{Color, IndexLists};

/// Polygons, segments and points in three dimensions: a section, or a solid to extrude.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh3 {
    /// Positions. Those on no face and no segment are the mesh's points.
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

impl Mesh3 {
    /// The vertices that are on no face and no segment.
    pub fn points(&self) -> Vec<u32> {
        let mut is_used = vec![false; self.vertices.len()];
        for &corner in self.faces.iter().flatten().chain(self.segments.as_flattened()) {
            is_used[corner as usize] = true;
        }
        (0..).zip(is_used).filter_map(|(vertex, is_used)| (!is_used).then_some(vertex)).collect()
    }

    /// Adds another mesh's elements after this one's. Nothing is welded.
    pub fn append(&mut self, part: Self) {
        let first = self.vertices.len();
        append_attribute(
            (&mut self.face_colors, self.faces.len()),
            (part.face_colors, part.faces.len()),
            None,
        );
        append_attribute((&mut self.values, first), (part.values, part.vertices.len()), f64::NAN);
        part.faces.iter().for_each(|face| self.faces.push(face.iter().map(|corner| first as u32 + corner)));
        self.segments.extend(part.segments.iter().map(|ends| ends.map(|end| first as u32 + end)));
        self.vertices.extend(part.vertices);
    }
}

/// Joins two lists that are each empty or have an entry for each of so many elements.
pub(crate) fn append_attribute<T: Clone>(
    (whole, count): (&mut Vec<T>, usize),
    (part, added): (Vec<T>, usize),
    missing: T,
) {
    if !(whole.is_empty() && part.is_empty()) {
        whole.resize(count, missing.clone());
        whole.extend(part);
        whole.resize(count + added, missing);
    }
}
