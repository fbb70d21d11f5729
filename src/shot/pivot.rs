//! The points that meshes turn about, and the tour of a 4D mesh.

use std::sync::Arc;

use glam::DVec4;

use super::Shot;
use super::loaded::{Geometry, Loaded, LoadedMesh};
use crate::error::{Result, ensure};
use crate::mesh::{Bounds, Bulk, Mesh4, MeshData, MeshN};
use crate::message::Key;
use crate::scene::MeshId;
use crate::settings::Pivot;

impl Loaded {
    /// The [middle](LoadedMesh::middle) of all 4D meshes, each weighted by its vertices.
    pub fn middle(&self) -> DVec4 {
        let (mut middle, mut count) = (DVec4::ZERO, 0.0);
        for loaded in &self.meshes {
            let Geometry::Four(mesh) = &loaded.geometry else { continue };
            let (own, added) = (DVec4::from_slice(loaded.middle()), mesh.vertices().len() as f64);
            count += added;
            middle += (own - middle) * (added / count.max(1.0));
        }
        middle
    }
}

impl LoadedMesh {
    /// The mean of the vertices along each axis, less the outliers.
    pub fn middle(&self) -> &[f64] {
        self.middle.get_or_init(|| match &self.geometry {
            Geometry::Four(mesh) => {
                let Bounds { min, max, mean, bulk, .. } = mesh.bounds();
                let has_outliers = bulk.half != 0.5 * (max - min);
                let middle = has_outliers.then(|| inlying_mean(&mesh.used(mesh.vertices()), &bulk, mean));
                middle.unwrap_or(mean).to_array().into()
            }
            Geometry::More(mesh) => {
                let (dimension, mean) = (mesh.dimension(), mesh.bounding_sphere().0);
                let of_four_axes = |first: usize| {
                    let pick =
                        |row: &[f64]| DVec4::from_array([0, 1, 2, 3].map(|k| row[(first + k) % dimension]));
                    let points: Vec<_> = mesh.coordinates().chunks_exact(dimension).map(pick).collect();
                    inlying_mean(&points, &Bounds::of(&points).bulk, pick(mean)).to_array()
                };
                (0..dimension).step_by(4).flat_map(of_four_axes).take(dimension).collect()
            }
        })
    }
}

/// The mean of the coordinates that lie in the bulk's box. An axis with no outlier keeps `mean`, to the bit.
fn inlying_mean(points: &[DVec4], bulk: &Bulk, mean: DVec4) -> DVec4 {
    let reach = bulk.half + 4.0 * f64::EPSILON * (bulk.half + bulk.center.abs());
    let (mut sum, mut count) = (DVec4::ZERO, DVec4::ZERO);
    for offset in points.iter().map(|point| point - bulk.center) {
        let weight = DVec4::select(offset.abs().cmple(reach), DVec4::ONE, DVec4::ZERO);
        (sum, count) = (sum + weight * offset, count + weight);
    }
    DVec4::select(count.cmpeq(DVec4::splat(points.len() as f64)), mean, bulk.center + sum / count)
}

/// A 4D mesh in the form that a tour can turn. Its normals would not turn with it.
pub(super) fn for_touring(mesh: &Mesh4) -> Result<Arc<MeshN>> {
    let mut elements = MeshData { normals: Vec::new(), ..mesh.data().clone() };
    let coordinates = bytemuck::cast_slice(&std::mem::take(&mut elements.vertices)).into();
    MeshN::new(4, coordinates, elements).map(Arc::new)
}

impl Pivot {
    /// In a mesh's own N coordinates. `None` for a point of its 4D projection.
    pub(super) fn in_mesh_n(&self, mesh: &LoadedMesh, scene_middle: DVec4) -> Result<Option<Vec<f64>>> {
        let dimension = mesh.variables.len();
        Ok(match self {
            Self::Scene if dimension == 4 => Some(scene_middle.to_array().into()),
            Self::Middle | Self::Scene => Some(mesh.middle().into()),
            Self::Point(point) if point.len() == 4 && dimension > 4 => None,
            Self::Point(point) => Some(checked(point, dimension)?.into()),
        })
    }
}

impl Shot {
    /// In the 4D coordinates of a mesh.
    pub(super) fn pivot_point(
        &self,
        pivot: &Pivot,
        id: MeshId,
        mesh: &LoadedMesh,
        scene_middle: DVec4,
    ) -> Result<DVec4> {
        if let Some(source) = &self.scene.entry(id)?.source_n
            && let Some(point) = pivot.in_mesh_n(mesh, scene_middle)?
        {
            return Ok(source.projection.apply(&point, source.mesh.bounding_sphere().0));
        }
        Ok(match pivot {
            Pivot::Middle => DVec4::from_slice(mesh.middle()),
            Pivot::Scene => scene_middle,
            Pivot::Point(point) => DVec4::from_slice(checked(point, 4)?),
        })
    }
}

fn checked(point: &[f64], dimension: usize) -> Result<&[f64]> {
    let (key, given) = (Key("pivot"), point.len());
    ensure!(given == dimension, Invalid, "{key} has {given} numbers for a mesh of {dimension} dimensions");
    Ok(point)
}
