//! Primitives cut into small, compact clusters with local indices and 4D boxes.
//!
//! A slice then costs about what it emits, and a mesh larger than a GPU binding is just more groups
//! of clusters. Both paths read the same bytes.

mod layout;
mod order;
mod pack;
mod supports;

use glam::{DVec4, Vec4};
use rayon::prelude::*;

pub(crate) use layout::{Box4, Cluster, Group};
pub(crate) use supports::Normal;

use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::{Color, Filling, Mesh4, Rank, Tetrahedra, circuit};

/// The most primitives in a cluster.
pub(crate) const CLUSTER_PRIMITIVES: usize = 64;
/// The most vertices in a cluster.
pub(crate) const CLUSTER_VERTICES: usize = 128;
/// The most primitives in a group.
const GROUP_PRIMITIVES: usize = 64 * CLUSTER_PRIMITIVES;
/// One group in this many is packed ahead, to learn how much memory all will take.
const SAMPLED: usize = 128;

/// All of a mesh's primitives of one rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clusters {
    pub groups: Vec<Group>,
    /// The most primitives in any cluster.
    pub fullest: u32,
    /// No primitive is wider than this.
    pub widest: f32,
}

/// A mesh's vertices followed by those that filling added, as the clusters hold them: in f32, about
/// a centre.
#[derive(Clone, Copy)]
pub(crate) struct Narrowed<'a> {
    pub vertices: &'a [DVec4],
    pub center: DVec4,
    pub filling: Option<&'a Filling>,
}

impl Narrowed<'_> {
    pub fn count(&self) -> usize {
        self.vertices.len() + self.filling.map_or(0, |filling| filling.added.len())
    }

    #[inline]
    pub fn position(&self, id: u32) -> Vec4 {
        self.blend(id, |vertex| self.vertices[vertex as usize] - self.center).as_vec4()
    }

    #[inline]
    pub fn blend(&self, id: u32, of_vertex: impl Fn(u32) -> DVec4) -> DVec4 {
        match ((id as usize).checked_sub(self.vertices.len()), self.filling) {
            (Some(added), Some(filling)) => filling.added[added].position(of_vertex),
            _ => of_vertex(id),
        }
    }
}

/// Primitives before they are clustered, each found by its number.
struct Primitives<'a, Corners> {
    count: usize,
    corners: Corners,
    /// The edge, face or cell that a primitive is part of, where that is not its own number.
    source: Option<&'a (dyn Fn(u32) -> u32 + Sync)>,
    /// By source. No alpha means no colour.
    color: Option<&'a (dyn Fn(u32) -> Color + Sync)>,
}

impl Clusters {
    /// Fails if the mesh's faces or cells are needed and cannot be filled, or memory is short.
    /// Only `movable` clusters keep their vertices' numbers, which a refit needs.
    pub fn of(mesh: &Mesh4, rank: Rank, movable: bool) -> Result<Self> {
        let data = mesh.data();
        let filling = mesh.filling_for(rank)?;
        let vertices = Narrowed { vertices: mesh.vertices(), center: mesh.bounds().bulk.center, filling };
        let edges = |edges: &[[u32; 2]]| {
            Self::build(mesh, vertices, movable, plain(edges.len(), |edge| edges[edge as usize]))
        };
        let empty = Filling::default();
        let filling = filling.unwrap_or(&empty);
        match rank {
            Rank::Edges if mesh.try_edges()?.is_empty() => {
                Self::build(mesh, vertices, movable, plain(mesh.vertices().len(), |vertex| [vertex; 2]))
            }
            Rank::Edges => edges(mesh.edges()),
            Rank::Circuit => edges(&circuit::strokes(mesh.vertices().len(), mesh.try_edges()?)?),
            Rank::Triangles => {
                let color =
                    |face: u32| data.face_colors[face as usize].map(Color::opaque).unwrap_or_default();
                let triangles = Primitives {
                    count: filling.triangles.len(),
                    corners: |triangle: u32| filling.triangles[triangle as usize],
                    source: Some(&|triangle| filling.triangle_faces[triangle as usize]),
                    color: (!data.face_colors.is_empty()).then_some(&color),
                };
                Self::build(mesh, vertices, movable, triangles)
            }
            Rank::Tetrahedra => {
                let (solid, has_cells) = (Tetrahedra::of(mesh)?, !data.cells.is_empty());
                let (cell, color) = (|number| solid.cell(number), |cell| solid.paint_of_cell(cell));
                let tetrahedra = Primitives {
                    count: solid.count(),
                    corners: |number| solid.corners(number),
                    source: has_cells.then_some(&cell),
                    color: (has_cells || !data.cell_colors.is_empty()).then_some(&color),
                };
                Self::build(mesh, vertices, movable, tetrahedra)
            }
        }
    }

    fn build<const N: usize>(
        mesh: &Mesh4,
        vertices: Narrowed,
        movable: bool,
        primitives: Primitives<impl Fn(u32) -> [u32; N] + Sync>,
    ) -> Result<Self> {
        let (count, kind) = (primitives.count, ["edges", "triangles", "tetrahedra"][N - 2]);
        let has_room_for = |bytes| ensure_room(bytes, format_args!("clustering {count} {kind}"));
        // No cluster holds less than two words and a share of a vertex for each primitive.
        has_room_for(bytes_of::<(order::Entry, [u32; 3])>(count))?;
        let corner = |primitive| {
            (primitives.corners)(primitive)
                .into_iter()
                .fold(Vec4::MAX, |least, id| least.min(vertices.position(id)))
        };
        let mut entries = order::by_group(primitives.count, mesh.bounds().bulk.half.as_vec4(), &corner);

        let value_of = mesh.value_range().map(|range| {
            let above_least = move |vertex: u32| DVec4::splat(mesh.data().values[vertex as usize] - range[0]);
            move |id| super::stored_value(vertices.blend(id, above_least).x)
        });
        let pack = |packer: &mut pack::Packer, entries: &mut [order::Entry]| {
            order::by_cluster(entries, &corner);
            let numbers = entries.iter().map(|entry| entry.primitive);
            packer.pack(numbers, &primitives, vertices, movable, value_of.as_ref())
        };
        let sample = entries.par_chunks(GROUP_PRIMITIVES).skip(SAMPLED / 2).step_by(SAMPLED);
        let rows = sample
            .map_init(pack::Packer::default, |packer, group| pack(packer, &mut group.to_vec()).rows.len());
        has_room_for(1.05 * bytes_of::<Vec4>(SAMPLED * rows.sum::<usize>()))?;
        Ok(Self::from_groups(
            entries.par_chunks_mut(GROUP_PRIMITIVES).map_init(pack::Packer::default, pack).collect(),
        ))
    }

    /// Moves the clusters to new positions: the twin of `refit.wgsl`.
    pub fn refit(&mut self, vertices: Narrowed) {
        self.groups.par_iter_mut().for_each(|group| group.refit(vertices));
    }

    fn from_groups(groups: Vec<Group>) -> Self {
        let widest_in =
            |group: &Group| group.boxes().map(|bounds| bounds.extent.as_dvec4().length()).fold(0.0, f64::max);
        let fullest_in = |group: &Group| {
            (0..group.cluster_count()).map(|index| group.cluster(index).primitive_count()).max()
        };
        let fullest = groups.par_iter().filter_map(fullest_in).max().unwrap_or(0) as u32;
        Self {
            fullest,
            widest: 2.0 * groups.par_iter().map(widest_in).reduce(|| 0.0, f64::max) as f32,
            groups,
        }
    }
}

fn plain<Corners: Fn(u32) -> [u32; 2]>(count: usize, corners: Corners) -> Primitives<'static, Corners> {
    Primitives { count, corners, source: None, color: None }
}
