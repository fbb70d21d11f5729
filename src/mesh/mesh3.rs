//! An ordinary 3D mesh.

use std::mem::take;

use glam::DVec3;

use super::field::append_fields;
use super::{Color, Field, IndexLists};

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
    /// Empty, or an entry for each vertex, which takes the place of its faces' colours.
    pub vertex_colors: Vec<Option<Color>>,
    /// Empty, or a number for each vertex.
    pub values: Vec<f64>,
    /// What files call the values, if not `value`.
    pub value_name: Option<String>,
    /// Empty, or the names of the classes that the values number.
    pub classes: Vec<String>,
    /// Further data at the vertices.
    pub fields: Vec<Field>,
    /// Empty, or for each face, each segment and each point in turn, the number of the cell, face or edge
    /// that it was cut from, by its row in the input.
    pub sources: Vec<u32>,
    /// Empty, or for each point, 1 if its edge crosses the hyperplane upward and −1 if downward.
    pub directions: Vec<i8>,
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

    /// Adds another mesh's elements after this one's. Nothing is welded. Fields and classes are matched by name,
    /// and sources are kept if both meshes have them.
    pub fn append(&mut self, mut part: Self) {
        let (first, added) = (self.vertices.len(), part.vertices.len());
        let knows_sources = |mesh: &Self| mesh.vertices.is_empty() || !mesh.sources.is_empty();
        if knows_sources(self) && knows_sources(&part) && added > 0 {
            let (of_faces, rest) = part.sources.split_at(part.faces.len());
            let (of_segments, of_points) = rest.split_at(part.segments.len());
            let (faces, lines) = (self.faces.len(), self.faces.len() + self.segments.len());
            self.sources.splice(lines..lines, of_segments.iter().copied());
            self.sources.splice(faces..faces, of_faces.iter().copied());
            self.sources.extend(of_points);
            self.directions.extend(&part.directions);
        } else if added > 0 {
            (self.sources, self.directions) = Default::default();
        }

        let face_colors = (take(&mut part.face_colors), part.faces.len());
        append_attribute((&mut self.face_colors, self.faces.len()), face_colors, None);
        append_attribute((&mut self.vertex_colors, first), (take(&mut part.vertex_colors), added), None);
        let [mut values, more] = [&mut *self, &mut part].map(|mesh| Field {
            name: String::new(),
            values: take(&mut mesh.values),
            classes: take(&mut mesh.classes),
        });
        values.append(first, more, added);
        (self.values, self.classes) = (values.values, values.classes);
        self.value_name = self.value_name.take().or(part.value_name);
        append_fields((&mut self.fields, first), (part.fields, added));

        part.faces.iter().for_each(|face| self.faces.push(face.iter().map(|corner| first as u32 + corner)));
        self.segments.extend(part.segments.iter().map(|ends| ends.map(|end| first as u32 + end)));
        self.vertices.extend(part.vertices);
    }

    /// Some of the vertices, with their data, as points.
    pub(crate) fn pick(&self, vertices: &[u32]) -> Self {
        let field = |Field { name, values, classes }: &Field| Field {
            name: name.clone(),
            values: pick(values, vertices),
            classes: classes.clone(),
        };
        Self {
            vertices: pick(&self.vertices, vertices),
            vertex_colors: pick(&self.vertex_colors, vertices),
            values: pick(&self.values, vertices),
            value_name: self.value_name.clone(),
            classes: self.classes.clone(),
            fields: self.fields.iter().map(field).collect(),
            ..Self::default()
        }
    }
}

/// Some entries of a list, unless it is empty.
pub(super) fn pick<T: Copy>(list: &[T], places: &[u32]) -> Vec<T> {
    places.iter().map_while(|&place| list.get(place as usize).copied()).collect()
}

/// Joins two lists that are each empty or have an entry for each of so many elements.
pub(super) fn append_attribute<T: Clone>(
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
