//! The boundary of a closed mesh, as tetrahedra that all face outward.

use glam::DVec4;

use super::{AddedVertex, Mesh4, Rank, spacetime};
use crate::error::{Result, ensure};

/// With corners a, b, c, d, `cross(b - a, c - a, d - a)` points out of the solid.
pub(crate) fn outward_tetrahedra(mesh: &Mesh4) -> Result<Vec<[DVec4; 4]>> {
    let (data, topology) = (mesh.data(), mesh.topology()?.filter(|_| mesh.cell_count() > 0));
    let position = |vertex: u32| data.vertices[vertex as usize];
    if !data.pentatopes.is_empty() {
        return Ok(spacetime::surface(data, &[])?.iter().map(|(corners, _)| corners.map(position)).collect());
    }
    ensure!(topology.is_some(), Invalid, "the mesh has no cells, so it encloses no volume");
    ensure!(topology.is_some_and(|own| own.closed), Invalid, "the mesh is not closed, so it has no inside");
    ensure!(
        topology.is_some_and(|own| own.orientable),
        Invalid,
        "the mesh is one-sided, so it has no inside"
    );

    let mut all: Vec<_> = mesh.outward_loose_tetrahedra().map(|corners| corners.map(position)).collect();
    if let Some(filling) = mesh.filling_for(Rank::Tetrahedra)? {
        let own_or_added =
            |corner| AddedVertex::locate(&filling.added, data.vertices.len(), corner, position);
        all.extend(filling.tetrahedra.iter().map(|corners| corners.map(own_or_added)));
    }
    Ok(all)
}
