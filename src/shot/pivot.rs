//! The points that meshes turn about, and the tour of a 4D mesh.

use std::sync::Arc;

use glam::DVec4;

use super::Shot;
use super::loaded::{Geometry, Loaded};
use crate::error::{Result, ensure};
use crate::mesh::{Mesh4, MeshData, MeshN};
use crate::message::Key;
use crate::scene::MeshId;
use crate::settings::Pivot;

impl Loaded {
    /// The mean of the vertices of all 4D meshes.
    pub fn middle(&self) -> DVec4 {
        let (mut middle, mut count) = (DVec4::ZERO, 0.0);
        for mesh in &self.meshes {
            let Geometry::Four(mesh) = &mesh.geometry else { continue };
            count += mesh.vertices().len() as f64;
            middle += (mesh.bounds().mean - middle) * (mesh.vertices().len() as f64 / count.max(1.0));
        }
        middle
    }
}

/// A 4D mesh in the form that a tour can turn. Its normals would not turn with it.
pub(super) fn for_touring(mesh: &Mesh4) -> Result<Arc<MeshN>> {
    let mut elements = MeshData { normals: Vec::new(), ..mesh.data().clone() };
    let coordinates = bytemuck::cast_slice(&std::mem::take(&mut elements.vertices)).into();
    MeshN::new(4, coordinates, elements).map(Arc::new)
}

impl Pivot {
    /// In a mesh's own N coordinates. `None` for a point of its 4D projection.
    pub(super) fn in_mesh_n(&self, mesh: &MeshN, scene_middle: DVec4) -> Result<Option<Vec<f64>>> {
        let dimension = mesh.dimension();
        Ok(match self {
            Self::Scene if dimension == 4 => Some(scene_middle.to_array().into()),
            Self::Middle | Self::Scene => Some(mesh.bounding_sphere().0.into()),
            Self::Point(point) if point.len() == 4 && dimension > 4 => None,
            Self::Point(point) => Some(checked(point, dimension)?.into()),
        })
    }
}

impl Shot {
    /// In the 4D coordinates of a mesh.
    pub(super) fn pivot_point(&self, pivot: &Pivot, mesh: MeshId, scene_middle: DVec4) -> Result<DVec4> {
        let entry = self.scene.entry(mesh)?;
        if let Some(source) = &entry.source_n
            && let Some(point) = pivot.in_mesh_n(&source.mesh, scene_middle)?
        {
            return Ok(source.projection.apply(&point, source.mesh.bounding_sphere().0));
        }
        Ok(match pivot {
            Pivot::Middle => entry.bounds.mean,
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
