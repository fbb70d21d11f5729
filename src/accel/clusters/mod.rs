//! Primitives cut into small, compact clusters with local indices and 4D boxes.
//!
//! A slice then costs about what it emits, and a mesh larger than a GPU binding is just more groups
//! of clusters. Both paths read the same bytes.

mod box4;
mod layout;
mod order;
mod pack;
mod prefetch;
mod primitives;
mod supports;

use glam::Vec4;
use rayon::prelude::*;

pub(crate) use box4::Box4;
pub(crate) use layout::{Cluster, Group};
pub(crate) use pack::Packer;
pub(crate) use primitives::{Narrowed, Primitives};
pub(crate) use supports::Normal;

use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::{Mesh4, Rank};

/// The most primitives in a cluster.
pub(crate) const CLUSTER_PRIMITIVES: usize = 64;
/// The most vertices in a cluster.
pub(crate) const CLUSTER_VERTICES: usize = 128;
/// The most primitives in a group.
pub(crate) const GROUP_PRIMITIVES: usize = 64 * CLUSTER_PRIMITIVES;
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

impl Clusters {
    /// Fails if the mesh's faces or cells are needed and cannot be filled, or memory is short.
    /// Only `movable` clusters keep their vertices' numbers, which a refit needs.
    pub fn of(mesh: &Mesh4, rank: Rank, movable: bool) -> Result<Self> {
        let (bulk, filling) = (mesh.bounds().bulk, mesh.filling_for(rank)?);
        let vertices = Narrowed { vertices: mesh.vertices(), center: bulk.center, filling, moves: movable };
        let primitives = Primitives::of(mesh, rank, vertices)?;
        let (count, kind) = (primitives.count(), ["edges", "triangles", "tetrahedra"][rank.corners() - 2]);
        let has_room_for = |bytes| ensure_room(bytes, format_args!("clustering {count} {kind}"));
        // No cluster holds less than two words and a share of a vertex for each primitive.
        has_room_for(bytes_of::<(order::Entry, [u32; 3])>(count))?;
        let corner = |primitive| primitives.least_corner(primitive);
        let mut entries = order::by_group(count, bulk.half.as_vec4(), &corner);

        let pack = |packer: &mut Packer, entries: &mut [order::Entry]| {
            order::by_cluster(entries, &corner);
            packer.pack_sorted(&primitives, entries.iter().map(|entry| entry.primitive), movable)
        };
        let sample = entries.par_chunks(GROUP_PRIMITIVES).skip(SAMPLED / 2).step_by(SAMPLED);
        let rows =
            sample.map_init(Packer::default, |packer, group| pack(packer, &mut group.to_vec()).rows.len());
        has_room_for(1.05 * bytes_of::<Vec4>(SAMPLED * rows.sum::<usize>()))?;
        Ok(Self::from_groups(
            entries.par_chunks_mut(GROUP_PRIMITIVES).map_init(Packer::default, pack).collect(),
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
