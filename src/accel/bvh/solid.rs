//! A mesh's tetrahedra as rays read them.

use glam::{DVec4, Vec4};
use rayon::prelude::*;

use super::{Extent, Hierarchy, Node, PARALLEL_ITEMS};
use crate::accel::clusters::Narrowed;
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::{Bounds, Mesh4, Tetrahedra};

/// Vertices are in bulk space, which keeps all four coordinates precise however unlike their ranges are and
/// wherever an outlier lies. The boxes of nodes are shares of [`hierarchy_half_extent`].
pub(crate) struct SolidHierarchy {
    pub nodes: Vec<Node>,
    pub tetrahedra: Vec<[u32; 4]>,
    pub vertices: Vec<Vec4>,
    /// A colour for each tetrahedron. Then, if the mesh has values, the bits of each vertex's stored value. Then, if it is smooth, two words for each vertex's normal.
    pub attributes: Vec<u32>,
    /// Where the values and the normals start in those, if there are any.
    pub first_value: Option<u32>,
    pub first_normal: Option<u32>,
}

/// Of a box about the origin of bulk space that holds every vertex. Even a flat mesh's has some thickness.
pub(crate) fn hierarchy_half_extent(bounds: &Bounds) -> Vec4 {
    (bounds.extent_about_bulk() / bounds.bulk.semi_axes).max(DVec4::splat(1e-3)).as_vec4()
}

impl SolidHierarchy {
    /// `bounds` are those of the vertices where they are now.
    pub fn new(mesh: &Mesh4, positions: Narrowed, bounds: &Bounds) -> Result<Self> {
        let solid = Tetrahedra::of(mesh)?;
        // A tetrahedron has its box, its share of the nodes while they are built and after, its corners and its colour.
        let bytes = 128.0 * solid.count() as f64 + bytes_of::<[f32; 7]>(positions.count());
        ensure_room(bytes, format_args!("preparing {} tetrahedra for rays", solid.count()))?;
        let half_extent = hierarchy_half_extent(bounds);
        let ids = || (0..positions.count() as u32).into_par_iter().with_min_len(PARALLEL_ITEMS);
        let in_bulk = |vertex: u32| bounds.bulk.normalize(positions.vertices[vertex as usize]);
        let vertices: Vec<Vec4> = ids().map(|id| positions.blend(id, in_bulk).as_vec4()).collect();

        // Filling may add a vertex a rounding error outside the box.
        let in_box = |id: u32| (vertices[id as usize] / half_extent).clamp(Vec4::NEG_ONE, Vec4::ONE);
        let extent_of = |number| Extent::around(solid.corners(number).map(in_box));
        let Hierarchy { nodes, order } = Hierarchy::new(solid.count(), Hierarchy::FULLEST_LEAF, extent_of);
        let mut attributes: Vec<u32> =
            order.iter().map(|&number| solid.paint_of_cell(solid.cell(number)).to_bits()).collect();
        let first_value = mesh.value_range().map(|_| attributes.len() as u32);
        if mesh.value_range().is_some() {
            attributes.par_extend(ids().map(|id| positions.stored_value(mesh, id).to_bits()));
        }
        let first_normal = positions.normals(mesh).map(|normal_of| {
            let first = attributes.len() as u32;
            attributes.par_extend(ids().flat_map_iter(|id| bytemuck::cast::<_, [u32; 2]>(normal_of(id))));
            first
        });
        let tetrahedra = order.iter().map(|&number| solid.corners(number)).collect();
        Ok(Self { nodes, tetrahedra, vertices, attributes, first_value, first_normal })
    }
}
