//! Welds the faces of a 3D mesh into a closed surface.

use glam::DVec4;
use rayon::prelude::*;

use crate::error::{Error, Result, ensure};
use crate::math::polygon::{self, fan};
use crate::mesh::corners::sorted;
use crate::mesh::fill::{Frame, Joined, Region};
use crate::mesh::repair::Polygons;
use crate::mesh::{IndexLists, Mesh3, Mesh4, MeshData};

/// A polygon is flat while it bends by less than this share of its size.
const MOST_WARP: f64 = 1e-4;

/// Faces that meet in pairs along every edge.
pub(super) struct Surface {
    /// It has no unused vertex.
    pub mesh: Mesh3,
    /// The [`sides`] of the faces, once each and in order.
    pub edges: Vec<[u32; 2]>,
}

impl Surface {
    pub fn close(solid: &Mesh3) -> Result<Self> {
        Mesh4::new(MeshData {
            vertices: solid.vertices.iter().map(|vertex| vertex.extend(0.0)).collect(),
            faces: solid.faces.clone(),
            values: solid.values.clone(),
            classes: solid.classes.clone(),
            fields: solid.fields.clone(),
            face_colors: solid.face_colors.clone(),
            ..MeshData::default()
        })?;
        let count = solid.faces.len();
        let mut polygons = Polygons::new(&solid.vertices, solid.faces.clone(), (0..count as u32).collect());
        polygons.weld_equal(0..solid.vertices.len() as u32);
        if !polygons.is_manifold() {
            polygons.drop_repeats();
            polygons.close_rims();
            let open = polygons.rim();
            if let Some(edge) = open.first() {
                let [from, to] = edge.map(|end| polygons.position(end).to_array());
                return Err(Error::Invalid(message!(
                    "the mesh is open at {} edges, such as the one from {from:?} to {to:?}; only a closed \
                     mesh can be extruded",
                    open.len()
                )));
            }
            polygons.drop_inner_walls(Joined::apart(count));
            polygons.part_solids(&mut Joined::apart(count));
        }
        let units = polygons.units();
        polygons.split_faces(units, |_| true, triangles_if_warped);
        let mesh = polygons.into_mesh(solid, (&solid.face_colors, &[]), |_| false);
        ensure!(!mesh.faces.is_empty(), Invalid, "the mesh has no faces to extrude");
        let mut edges: Vec<_> = mesh.faces.iter().flat_map(sides).collect();
        edges.par_sort_unstable();
        edges.dedup();
        Ok(Self { mesh, edges })
    }
}

/// The sides of a face, each with its lower vertex first.
pub(super) fn sides(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    polygon::sides(face).map(sorted)
}

/// The prism on a warped polygon would span four dimensions. The triangles have all the polygon's sides and
/// no corner but its own.
fn triangles_if_warped(corners: &[DVec4]) -> Option<IndexLists> {
    let frame = Frame::of(corners);
    if frame.extents[2] <= MOST_WARP * frame.size() + frame.noise() {
        return None;
    }
    let ring: Vec<u32> = (0..corners.len() as u32).collect();
    let parts = Region::of_simple_polygon(corners);
    // A polygon bent so far that it seems to cross itself is fanned, which always keeps the mesh closed.
    Some(parts.map_or_else(|| fan(&ring).collect(), |parts| parts.iter().flat_map(fan).collect()))
}
