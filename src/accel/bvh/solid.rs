//! A mesh's tetrahedra as rays read them.

use glam::{DVec4, Vec4};
use rayon::prelude::*;

use super::{Extent, Hierarchy, Node, PARALLEL_ITEMS};
use crate::accel::clusters::Narrowed;
use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::{Bounds, Mesh4, Tetrahedra};

/// It is in box space, where the mesh's bounding box runs from −1 to 1 on every axis. That keeps all
/// four coordinates precise, however unlike their ranges are.
pub(crate) struct SolidHierarchy {
    pub nodes: Vec<Node>,
    pub tetrahedra: Vec<[u32; 4]>,
    pub vertices: Vec<Vec4>,
    /// A colour for each tetrahedron. Then, if the mesh has values, the bits of each vertex's excess over
    /// the least.
    pub attributes: Vec<u32>,
}

/// What box space calls 1 on each axis. Even a flat mesh's box has some thickness.
pub(crate) fn box_half_extent(bounds: &Bounds) -> DVec4 {
    (0.5 * (bounds.max - bounds.min)).max(DVec4::splat((1e-12 * bounds.radius).max(1e-37)))
}

impl SolidHierarchy {
    /// `bounds` are those of the vertices where they are now.
    pub fn new(mesh: &Mesh4, positions: Narrowed, bounds: &Bounds) -> Result<Self> {
        let solid = Tetrahedra::of(mesh)?;
        // A tetrahedron has its box, its share of the nodes while they are built and after, its corners and its colour.
        let bytes = 128.0 * solid.count() as f64 + bytes_of::<[f32; 5]>(positions.count());
        ensure_room(bytes, format_args!("preparing {} tetrahedra for rays", solid.count()))?;
        let half_extent = box_half_extent(bounds).as_vec4();
        let ids = || (0..positions.count() as u32).into_par_iter().with_min_len(PARALLEL_ITEMS);
        // Filling may add a vertex a rounding error outside the box.
        let in_box = |id| (positions.position(id) / half_extent).clamp(Vec4::NEG_ONE, Vec4::ONE);
        let vertices: Vec<Vec4> = ids().map(in_box).collect();

        let extent_of = |number| Extent::around(solid.corners(number).map(|id| vertices[id as usize]));
        let Hierarchy { nodes, order } = Hierarchy::new(solid.count(), Hierarchy::FULLEST_LEAF, extent_of);
        let mut attributes: Vec<u32> =
            order.iter().map(|&number| solid.paint_of_cell(solid.cell(number)).to_bits()).collect();
        if let Some([least, _]) = mesh.value_range() {
            let excess = |vertex: u32| DVec4::splat(mesh.data().values[vertex as usize] - least);
            attributes.par_extend(ids().map(|id| (positions.blend(id, excess).x as f32).to_bits()));
        }
        let tetrahedra = order.iter().map(|&number| solid.corners(number)).collect();
        Ok(Self { nodes, tetrahedra, vertices, attributes })
    }
}
