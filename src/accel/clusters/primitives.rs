//! A mesh's primitives of one rank, each found by its number, before they are in clusters.

use std::borrow::Cow;

use glam::{DVec4, Vec4};

use super::prefetch::prefetch;
use crate::accel::normals::{PackedNormal, in_bulk};
use crate::accel::stored_value;
use crate::error::Result;
use crate::mesh::{AddedVertex, Color, Filling, Mesh4, Rank, Tetrahedra, circuit};

/// A mesh's vertices followed by those that filling added, as the clusters hold them: in f32, about
/// a centre.
#[derive(Clone, Copy)]
pub(crate) struct Narrowed<'a> {
    pub vertices: &'a [DVec4],
    pub center: DVec4,
    pub filling: Option<&'a Filling>,
    /// Whether they have left the mesh's own places, or may, so that its normals do not hold.
    pub moves: bool,
}

impl Narrowed<'_> {
    pub fn count(&self) -> usize {
        self.vertices.len() + self.filling.map_or(0, |filling| filling.added.len())
    }

    #[inline]
    pub fn position(&self, id: u32) -> Vec4 {
        self.blend(id, |vertex| self.vertices[vertex as usize] - self.center).as_vec4()
    }

    /// The normal of each vertex in bulk space, if the mesh is smooth.
    pub fn normals(self, mesh: &Mesh4) -> Option<impl Fn(u32) -> PackedNormal + Sync> {
        let (normals, semi_axes) = (&mesh.data().normals, mesh.bounds().bulk.semi_axes);
        let of_vertex = move |vertex: u32| in_bulk(normals[vertex as usize], semi_axes);
        (!self.moves && !normals.is_empty()).then_some(move |id| PackedNormal::new(self.blend(id, of_vertex)))
    }

    /// Starts to load a vertex, which may lie across two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(&self, id: u32) {
        if let Some([first, .., last]) = self.vertices.get(id as usize).map(bytemuck::bytes_of) {
            prefetch(first);
            prefetch(last);
        }
    }

    /// Of a mesh that has values. A vertex that filling added has the class of the one that weighs most in it.
    #[inline]
    pub fn stored_value(&self, mesh: &Mesh4, id: u32) -> f32 {
        let excess = |vertex: u32| mesh.data().values[vertex as usize] - mesh.value_origin();
        stored_value(match self.added(id) {
            None => excess(id),
            Some(added) if mesh.data().classes.is_empty() => added.position(|id| DVec4::splat(excess(id))).x,
            Some(added) => excess(added.vertices[added.weights.max_position()]),
        })
    }

    #[inline]
    fn added(&self, id: u32) -> Option<&AddedVertex> {
        let added = (id as usize).checked_sub(self.vertices.len())?;
        Some(&self.filling?.added[added])
    }

    #[inline]
    pub fn blend(&self, id: u32, of_vertex: impl Fn(u32) -> DVec4) -> DVec4 {
        match self.added(id) {
            Some(added) => added.position(of_vertex),
            None => of_vertex(id),
        }
    }
}

pub(crate) struct Primitives<'a> {
    pub vertices: Narrowed<'a>,
    mesh: &'a Mesh4,
    list: List<'a>,
}

enum List<'a> {
    /// Each vertex of a cloud is an edge of no length.
    Points,
    Edges(Cow<'a, [[u32; 2]]>),
    /// With the face of each.
    Triangles(&'a [[u32; 3]], &'a [u32]),
    Tetrahedra(Tetrahedra<'a>),
}

impl<'a> Primitives<'a> {
    /// Fails if the mesh's faces or cells are needed and cannot be filled, or memory is short.
    pub fn of(mesh: &'a Mesh4, rank: Rank, vertices: Narrowed<'a>) -> Result<Self> {
        let list = match rank {
            Rank::Edges if mesh.try_edges()?.is_empty() => List::Points,
            Rank::Edges => List::Edges(mesh.edges().into()),
            Rank::Circuit => List::Edges(circuit::strokes(mesh.vertices().len(), mesh.try_edges()?)?.into()),
            Rank::Triangles => match vertices.filling {
                Some(filling) => List::Triangles(&filling.triangles, &filling.triangle_faces),
                None => List::Triangles(&[], &[]),
            },
            Rank::Tetrahedra => List::Tetrahedra(Tetrahedra::of(mesh)?),
        };
        Ok(Self { vertices, mesh, list })
    }

    pub fn count(&self) -> usize {
        match &self.list {
            List::Points => self.vertices.vertices.len(),
            List::Edges(edges) => edges.len(),
            List::Triangles(triangles, _) => triangles.len(),
            List::Tetrahedra(solid) => solid.count(),
        }
    }

    /// How many vertices each primitive names: one, for a point.
    pub(super) fn arity(&self) -> usize {
        match self.list {
            List::Points => 1,
            List::Edges(_) => 2,
            List::Triangles(..) => 3,
            List::Tetrahedra(_) => 4,
        }
    }

    /// Visits some primitives, with their numbers and their vertices. Each kind gets a loop of its own.
    #[inline(always)]
    pub(super) fn for_each(&self, numbers: impl Iterator<Item = u32>, mut visit: impl FnMut(u32, &[u32])) {
        match &self.list {
            List::Points => numbers.for_each(|number| visit(number, &[number])),
            List::Edges(edges) => {
                let edges: &[[u32; 2]] = edges;
                numbers.for_each(|number| visit(number, &edges[number as usize]));
            }
            List::Triangles(list, _) => numbers.for_each(|number| visit(number, &list[number as usize])),
            List::Tetrahedra(solid) => numbers.for_each(|number| visit(number, &solid.corners(number))),
        }
    }

    /// The least corner of a primitive's box.
    #[inline(always)]
    pub(super) fn least_corner(&self, number: u32) -> Vec4 {
        let mut least = Vec4::MAX;
        self.for_each(std::iter::once(number), |_, ids| {
            least = ids.iter().fold(least, |least, &id| least.min(self.vertices.position(id)));
        });
        least
    }

    /// The edge, face or cell that a primitive is part of.
    #[inline(always)]
    pub(super) fn source(&self, number: u32) -> u32 {
        match &self.list {
            List::Points | List::Edges(_) => number,
            List::Triangles(_, faces) => faces[number as usize],
            List::Tetrahedra(solid) => solid.cell(number),
        }
    }

    /// The colour of each source, if any has one. No alpha means no colour.
    pub(super) fn colors(&self) -> Option<impl Fn(u32) -> Color> {
        let data = self.mesh.data();
        let has_colors = match self.list {
            List::Points | List::Edges(_) => false,
            List::Triangles(..) => !data.face_colors.is_empty(),
            List::Tetrahedra(_) => !data.cells.is_empty() || !data.cell_colors.is_empty(),
        };
        has_colors.then_some(|source: u32| match &self.list {
            List::Tetrahedra(solid) => solid.paint_of_cell(source),
            _ => data.face_colors[source as usize].map(Color::opaque).unwrap_or_default(),
        })
    }

    /// The normal of each vertex, if these are the tetrahedra of a smooth mesh.
    pub(super) fn normals(&self) -> Option<impl Fn(u32) -> PackedNormal> {
        self.vertices.normals(self.mesh).filter(|_| matches!(self.list, List::Tetrahedra(_)))
    }

    /// The stored value of each vertex, if there are values.
    pub(super) fn values(&self) -> Option<impl Fn(u32) -> f32> {
        self.mesh.value_range().map(|_| |id| self.vertices.stored_value(self.mesh, id))
    }
}
