//! The mesh: checked once, then read-only.

use std::borrow::Cow;
use std::sync::OnceLock;

use glam::{DVec4, Vec4};
use rayon::prelude::*;

use super::corners::{distinct, edges_of};
use super::field::check_field;
use super::fill::Focus;
use super::filling::{Filling, Nesting};
use super::identity::Identity;
use super::parts::Parts;
use super::used::Used;
use super::values::{ValueStats, value_origin};
use super::{Bounds, Color, Field, IndexLists};
use crate::error::{Error, Result, ensure};
use crate::math::polygon::sides;
use crate::math::{MAX_COORDINATE, in_range};
use crate::memory::{bytes_of, ensure_room};

/// What a [`Mesh4`] is made of. Indices start at 0; leave out whatever a mesh does not have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// Positions in object coordinates.
    pub vertices: Vec<DVec4>,
    /// Pairs of vertices. The sides of faces and tetrahedra need not be listed.
    pub edges: Vec<[u32; 2]>,
    /// The vertices of each polygon, in order round it.
    pub faces: IndexLists,
    /// The faces of each polyhedron, in any order.
    pub cells: IndexLists,
    /// Loose tetrahedra. They are cells too, numbered after those in `cells`.
    pub tetrahedra: Vec<[u32; 4]>,
    /// The 4-simplices of a space-time mesh, kept for cutting its full volume. The passes draw
    /// `tetrahedra`, not these.
    pub pentatopes: Vec<[u32; 5]>,
    /// Empty, or a number for each pentatope, such as that of its material.
    pub attributes: Vec<u32>,
    /// Empty, or a number for each vertex, shown by a colour map. NaN means no data, which has a colour of its own.
    pub values: Vec<f64>,
    /// Empty if the values are a quantity. Otherwise the names of the classes, and each value is a place in this
    /// list. Classes have distinct colours and are never interpolated.
    pub classes: Vec<String>,
    /// Further data at the vertices, which colours nothing and is carried through the cut.
    pub fields: Vec<Field>,
    /// Empty, or for each vertex the outward normal of the smooth hypersurface that the cells stand for, of
    /// any length, or zero on a ridge. Sections are then shaded smoothly, until the vertices are moved.
    pub normals: Vec<Vec4>,
    /// Whether the loose tetrahedra are level sets, which are welded and listed to face greater values. Their
    /// sections then face that way too, and not outward.
    pub is_level_set: bool,
    /// Empty, or an entry for each face.
    pub face_colors: Vec<Option<Color>>,
    /// Empty, or an entry for each cell and then each loose tetrahedron.
    pub cell_colors: Vec<Option<Color>>,
    /// The rows of the source's table that gave no vertex, counted from 0, in ascending order.
    pub skipped_rows: Vec<u32>,
    /// The same for its table of edges.
    pub skipped_edges: Vec<u32>,
    /// The same for its table of faces.
    pub skipped_faces: Vec<u32>,
    /// The same for its table of tetrahedra.
    pub skipped_tetrahedra: Vec<u32>,
    /// The same for its table of pentatopes.
    pub skipped_pentatopes: Vec<u32>,
}

/// Geometry in four dimensions, with finite coordinates and every index in range.
#[derive(Clone, Debug, Default)]
pub struct Mesh4 {
    data: MeshData,
    pub(crate) identity: Identity,
    pub(super) used: Used,
    bounds: Bounds,
    value_stats: ValueStats,
    value_origin: f64,
    all_edges: OnceLock<Vec<[u32; 2]>>,
    pub(super) filling: OnceLock<Result<Filling>>,
    pub(super) focus: Focus,
    units: OnceLock<DVec4>,
    kind_colors: OnceLock<Option<Vec<Color>>>,
    pub(super) rim: super::rim::RimCache,
    pub(super) nesting: OnceLock<Nesting>,
    /// Set by the first exact section, so that later ones look only at the cells that they cut.
    pub(super) has_sound_cells: OnceLock<()>,
}

impl Mesh4 {
    /// The most elements of one kind that a mesh may have.
    pub const MAX_ELEMENTS: usize = 1 << 30;

    /// Checks the data. An error names the first element at fault.
    pub fn new(data: MeshData) -> Result<Self> {
        data.validate()?;
        let value_stats = ValueStats::of(&data.values);
        let value_origin = value_origin(&data.values, value_stats);
        let (edges, tetrahedra) = (data.edges.as_flattened(), data.tetrahedra.as_flattened());
        let corners = [edges, data.faces.as_flattened(), tetrahedra, data.pentatopes.as_flattened()];
        let used = Used::of(data.vertices.len(), corners);
        let bounds = Bounds::of(&used.pick(&data.vertices));
        Ok(Self { used, bounds, value_stats, value_origin, data, ..Self::default() })
    }

    /// A wireframe.
    pub fn from_edges(vertices: Vec<DVec4>, edges: Vec<[u32; 2]>) -> Result<Self> {
        Self::new(MeshData { vertices, edges, ..MeshData::default() })
    }

    /// A solid's boundary, or any other set of loose tetrahedra.
    pub fn from_tetrahedra(vertices: Vec<DVec4>, tetrahedra: Vec<[u32; 4]>) -> Result<Self> {
        Self::new(MeshData { vertices, tetrahedra, ..MeshData::default() })
    }

    /// What the mesh was made from.
    pub fn data(&self) -> &MeshData {
        &self.data
    }

    /// Gives up the data, to change it and make a new mesh.
    pub fn into_data(self) -> MeshData {
        self.data
    }

    /// Positions in object coordinates.
    pub fn vertices(&self) -> &[DVec4] {
        &self.data.vertices
    }

    /// Every edge: the listed ones under their own numbers, then the other sides of faces and loose
    /// tetrahedra, which are found on the first call.
    pub fn edges(&self) -> &[[u32; 2]] {
        if self.is_wireframe() {
            &self.data.edges
        } else {
            cached(&self.all_edges, || self.data.all_edges()).as_slice()
        }
    }

    /// The [`edges`](Self::edges), or [`Error::TooLarge`] if there is no memory to find them in.
    pub fn try_edges(&self) -> Result<&[[u32; 2]]> {
        if !self.is_wireframe() && self.all_edges.get().is_none() {
            ensure_room(self.data.bytes_to_find_edges(), "finding the mesh's edges")?;
        }
        Ok(self.edges())
    }

    /// The number of cells, loose tetrahedra included.
    pub fn cell_count(&self) -> usize {
        self.data.cells.len() + self.data.tetrahedra.len()
    }

    /// A cell's own colour. In a mesh with none and from 2 to 12 [kinds](Self::cell_kinds) of cell, that of its kind.
    /// Else one chosen by its number, or a plain one where that would make confetti: for loose tetrahedra, and
    /// among thousands of cells.
    pub fn cell_color(&self, cell: usize) -> Color {
        self.distinct_color(cell).unwrap_or(Color::PLAIN)
    }

    /// The same, but `None` for the plain colour, where the slice pass colours by the normal instead.
    pub(crate) fn distinct_color(&self, cell: usize) -> Option<Color> {
        const MOST_NUMBERED: usize = 3000;
        if let Some(colors) = self.kind_colors.get_or_init(|| self.usual_kind_colors()) {
            return Some(colors[cell]);
        }
        let numbered = cell < self.data.cells.len() && self.data.cells.len() <= MOST_NUMBERED;
        self.data.cell_colors.get(cell).copied().flatten().or_else(|| numbered.then(|| Color::of_cell(cell)))
    }

    /// Of a position for each vertex, those of the vertices that an element uses: all, in a cloud.
    pub(crate) fn used<'a>(&self, positions: &'a [DVec4]) -> Cow<'a, [DVec4]> {
        self.used.pick(positions)
    }

    /// The extent of the vertices. In a mesh with edges, faces or cells, those that none uses are left out.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The least and the greatest of the values that are not NaN, if there are any.
    pub fn value_range(&self) -> Option<[f64; 2]> {
        self.value_stats.range()
    }

    pub(crate) fn value_stats(&self) -> ValueStats {
        self.value_stats
    }

    /// What the passes measure its values from.
    pub(crate) fn value_origin(&self) -> f64 {
        self.value_origin
    }

    /// Gives each class its number in another list.
    pub(crate) fn renumber_classes(&mut self, numbers: &[usize], classes: Vec<String>) {
        let known = self.data.values.iter_mut().filter(|value| !value.is_nan());
        known.for_each(|value| *value = numbers[*value as usize] as f64);
        (self.data.classes, self.value_stats) = (classes, ValueStats::of(&self.data.values));
        self.identity = Identity::default();
    }

    /// Whether the mesh has neither faces nor cells, so that its section is a set of points.
    pub fn is_wireframe(&self) -> bool {
        self.data.faces.is_empty() && self.data.tetrahedra.is_empty()
    }

    /// The length along each axis that the shapes of faces and cells are judged by.
    pub(super) fn units(&self) -> DVec4 {
        let MeshData { vertices, faces, .. } = &self.data;
        *self.units.get_or_init(|| Parts::of(vertices.len(), faces.iter()).units(|vertex| vertices[vertex]))
    }

    /// A vertex's position in those [`units`](Self::units).
    #[inline]
    pub(super) fn in_units(&self, vertex: u32) -> DVec4 {
        self.data.vertices[vertex as usize] / self.units()
    }
}

impl MeshData {
    fn validate(&self) -> Result<()> {
        let (vertices, faces) = (self.vertices.len(), self.faces.len());
        let cells = self.cells.len() + self.tetrahedra.len();
        for (name, count) in
            [("vertices", vertices), ("edges", self.edges.len()), ("faces", faces), ("cells", cells)]
        {
            let most = Mesh4::MAX_ELEMENTS;
            ensure!(count <= most, TooLarge, "the mesh has {count} {name}; the limit is {most}");
        }
        check_positions(&self.vertices)?;
        let beyond = |corners: &[u32]| corners.iter().any(|&corner| corner as usize >= vertices);
        if let Some(edge) = first_fault(&self.edges, |ends| beyond(ends)) {
            check_indices(("edge", edge), &self.edges[edge], ("vertex", vertices))?;
        }
        if let Some(tetrahedron) = first_fault(&self.tetrahedra, |corners| beyond(corners)) {
            check_indices(("tetrahedron", tetrahedron), &self.tetrahedra[tetrahedron], ("vertex", vertices))?;
        }
        if let Some(pentatope) = first_fault(&self.pentatopes, |corners| beyond(corners)) {
            check_indices(("pentatope", pentatope), &self.pentatopes[pentatope], ("vertex", vertices))?;
        }
        if !self.values.is_empty() {
            check_field("values", &self.values, &self.classes, vertices)?;
        }
        for Field { name, values, classes } in &self.fields {
            check_field(&format!("values of `{name}`"), values, classes, vertices)?;
        }
        let (given, count) = (self.attributes.len(), self.pentatopes.len());
        ensure!(given == 0 || given == count, Invalid, "there are {given} attributes for {count} pentatopes");
        let normals = self.normals.len();
        ensure!(
            normals == 0 || normals == vertices,
            Invalid,
            "there are {normals} normals for {vertices} vertices"
        );
        if let Some(vertex) = first_fault(&self.values, |&value| value.abs() > MAX_COORDINATE) {
            return Err(Error::Invalid(message!(
                "the value of vertex {vertex} is {:?}; values must be within ±{MAX_COORDINATE:e}, or NaN for none",
                self.values[vertex]
            )));
        }
        for (face, corners) in self.faces.iter().enumerate() {
            check_indices(("face", face), corners, ("vertex", vertices))?;
        }
        for (cell, sides) in self.cells.iter().enumerate() {
            check_indices(("cell", cell), sides, ("face", faces))?;
        }
        for (name, colors, count) in [("face", &self.face_colors, faces), ("cell", &self.cell_colors, cells)]
        {
            let given = colors.len();
            ensure!(
                given == 0 || given == count,
                Invalid,
                "there are {given} {name} colours for {count} {name}s"
            );
        }
        Ok(())
    }

    /// How many sides neighbours share is judged from a run of tetrahedra. Each of the rest is held up to four times.
    fn bytes_to_find_edges(&self) -> f64 {
        let run = &self.tetrahedra[..self.tetrahedra.len().min(1 << 14)];
        let each = distinct(run.par_iter().copied().map(edges_of)).len() as f64 / run.len().max(1) as f64;
        let sides = (each * self.tetrahedra.len() as f64) as usize
            + self.faces.as_flattened().len() / 2
            + self.edges.len();
        4.0 * bytes_of::<[u32; 2]>(sides)
    }

    fn all_edges(&self) -> Vec<[u32; 2]> {
        let of_faces = distinct(self.faces.par_iter().map(sides));
        let mut all = distinct(self.tetrahedra.par_iter().copied().map(edges_of));
        if all.is_empty() {
            all = of_faces;
        } else if !of_faces.is_empty() {
            all = distinct([all, of_faces].into_par_iter());
        }
        let listed = distinct(self.edges.par_iter().map(|&edge| [edge]));
        all.retain(|side @ [a, b]| a != b && listed.binary_search(side).is_err());
        all.splice(..0, self.edges.iter().copied());
        all
    }
}

/// Like `get_or_init`, but works outside the lock: a thread that waits on rayon may pick up a task that asks
/// for the same value, and would wait for itself.
pub(crate) fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

pub(crate) fn check_positions(vertices: &[DVec4]) -> Result<()> {
    if let Some(vertex) = first_fault(vertices, |&position| !in_range(position)) {
        return Err(Error::Invalid(message!(
            "vertex {vertex} is {:?}; coordinates must be finite and within ±{MAX_COORDINATE:e}",
            vertices[vertex].to_array()
        )));
    }
    Ok(())
}

fn first_fault<T: Sync>(elements: &[T], faulty: impl Fn(&T) -> bool + Sync) -> Option<usize> {
    const RUN: usize = 1 << 14;
    let in_run = |(run, elements): (usize, &[T])| Some(run * RUN + elements.iter().position(&faulty)?);
    elements.par_chunks(RUN).enumerate().find_map_first(in_run)
}

fn check_indices(
    (kind, element): (&str, usize),
    indices: &[u32],
    (target, count): (&str, usize),
) -> Result<()> {
    match indices.iter().find(|&&index| index as usize >= count) {
        Some(index) => Err(Error::Invalid(message!(
            "{kind} {element} names {target} {index}, but the mesh has only {count}, numbered from 0"
        ))),
        None => Ok(()),
    }
}
