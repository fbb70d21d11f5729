//! Binary STL.

use std::io::Write;

use glam::DVec3;
use stl_io::{Triangle, Vector};

use super::check_single_precision;
use crate::error::{Result, ensure};
use crate::math::polygon::fan;
use crate::mesh::Mesh3;

pub(super) fn write(out: &mut impl Write, mesh: &Mesh3) -> Result<()> {
    ensure!(
        mesh.vertices.is_empty() || !mesh.faces.is_empty(),
        Invalid,
        "STL holds only triangles, but this mesh has {}; write .obj, .off or .glb",
        if mesh.segments.is_empty() { "only points" } else { "only segments" }
    );
    check_single_precision(&mesh.vertices, DVec3::ZERO)?;
    let corners: Vec<[u32; 3]> = mesh.faces.iter().flat_map(fan).collect();
    let triangles = corners.iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize]);
        let narrow = |vector: DVec3| Vector(vector.as_vec3().to_array());
        Triangle { normal: narrow((b - a).cross(c - a).normalize_or_zero()), vertices: [a, b, c].map(narrow) }
    });
    Ok(stl_io::write_stl(out, triangles)?)
}
