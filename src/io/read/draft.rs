//! What each reader fills in.

use glam::DVec4;
use rustc_hash::FxHashSet;

use super::content::reserve;
use super::model::{Format, GridInfo};
use super::table::ids::Ids;
use crate::error::Result;
use crate::mesh::{Field, IndexLists, MeshData};
use crate::message::{Key, Message, Warning};

/// A model before it is checked. The fields mean what they do in [`Model`](super::Model).
pub(super) struct Draft {
    pub data: MeshData,
    pub format: Format,
    pub warnings: Vec<Warning>,
    pub value_name: Option<String>,
    /// The first becomes the values, and the others the fields.
    pub fields: Vec<Field>,
    /// The entries of the option `values` that the table of vertices has supplied.
    pub value_columns: Vec<String>,
    /// The axes of the array over which the vertices run, if there are several, as with paths and their steps.
    pub shape: Vec<usize>,
    pub axis_names: Vec<String>,
    pub dimension: usize,
    pub coordinates: Vec<f64>,
    pub cells_left_out: usize,
    pub grid: Option<GridInfo>,
    pub domain: Option<[DVec4; 2]>,
    /// Empty, or an entry for each pentatope.
    pub attributes: Vec<u32>,
    /// What other tables call the vertices. A fault in the ids matters only once a table uses them.
    pub ids: Result<Ids>,
    /// For each of a table's rows that has only empty cells, the number of vertices above it.
    pub blank_rows: Vec<usize>,
    /// Where a coordinate is first missing. It is NaN until its vertex is left out.
    pub first_gap: Option<Message>,
}

impl Draft {
    pub fn new(format: Format, dimension: usize) -> Self {
        Self {
            data: MeshData::default(),
            format,
            warnings: Vec::new(),
            value_name: None,
            fields: Vec::new(),
            value_columns: Vec::new(),
            shape: Vec::new(),
            axis_names: Vec::new(),
            dimension,
            coordinates: Vec::new(),
            cells_left_out: 0,
            grid: None,
            domain: None,
            attributes: Vec::new(),
            ids: Ok(Ids::Absent),
            blank_rows: Vec::new(),
            first_gap: None,
        }
    }

    pub fn reserve_vertices(&mut self, count: usize) -> Result<()> {
        reserve(&mut self.data.vertices, count)?;
        reserve(&mut self.coordinates, if self.dimension > 4 { count * self.dimension } else { 0 })
    }

    /// Adds a vertex with [`Self::dimension`] coordinates.
    pub fn push_vertex(&mut self, coordinates: &[f64]) {
        let axis = |axis: usize| coordinates.get(axis).copied().unwrap_or(0.0);
        self.data.vertices.push(DVec4::new(axis(0), axis(1), axis(2), axis(3)));
        if self.dimension > 4 {
            self.coordinates.extend_from_slice(coordinates);
        }
    }

    /// Whether a text is the name of a vertex.
    pub fn has_id(&self, text: &str) -> bool {
        self.ids.as_ref().is_ok_and(|ids| ids.is_name(text))
    }

    /// A mesh has colours for faces and cells only.
    pub fn warn_of_vertex_colors(&mut self) {
        self.warnings.push(warning!(
            LeftOut,
            "the colours of the vertices are left out; {} colours by a number",
            Key("values")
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

    /// Keeps one of each edge, since polylines often retrace each other.
    pub fn drop_repeated_edges(&mut self) {
        let mut seen = FxHashSet::default();
        self.data.edges.retain(|&[a, b]| a != b && seen.insert([a.min(b), a.max(b)]));
    }

    /// A row of empty cells is a gap for the eye, unless another table refers to more rows than there are
    /// without it. Then it is a vertex that lacks its coordinates.
    pub fn settle_blank_rows(&mut self, needs_more: impl FnOnce(usize) -> bool) {
        let mut blank = std::mem::take(&mut self.blank_rows);
        if !blank.is_empty() && needs_more(self.data.vertices.len()) {
            spread(&mut self.data.vertices, 1, &blank, DVec4::NAN);
            self.fields.iter_mut().for_each(|field| spread(&mut field.values, 1, &blank, f64::NAN));
            for end in self.data.edges.as_flattened_mut() {
                *end += blank.partition_point(|&above| above <= *end as usize) as u32;
            }
            spread(&mut self.coordinates, self.dimension, &blank, f64::NAN);
            self.first_gap.get_or_insert_with(|| "they are empty".into());
            return;
        }
        blank.retain(|&above| above < self.data.vertices.len());
        if let count @ 1.. = blank.len() {
            self.warnings
                .push(warning!(Assumed, "empty rows among the vertices are not counted ({count} of them)"));
        }
    }
}

/// Puts a row of `filler` below each given number of rows, unless there are none.
pub(super) fn spread<T: Copy>(cells: &mut Vec<T>, width: usize, places: &[usize], filler: T) {
    if cells.is_empty() || places.is_empty() {
        return;
    }
    let (old, mut done) = (std::mem::take(cells), 0);
    for &place in places {
        cells.extend(old[done..place * width].iter().copied().chain(std::iter::repeat_n(filler, width)));
        done = place * width;
    }
    cells.extend(&old[done..]);
}
