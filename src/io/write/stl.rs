//! Binary STL.

use std::io::Write;

use glam::{DVec3, Vec3};
use stl_io::{Triangle, Vector};

use super::{check_single_precision, narrow};
use crate::error::{Result, ensure};
use crate::mesh::Mesh3;

pub(super) fn write(out: &mut impl Write, mesh: &Mesh3) -> Result<()> {
    ensure!(
        mesh.vertices.is_empty() || !mesh.faces.is_empty(),
        Invalid,
        "STL holds only triangles, but this mesh has {}; write .obj, .off or .glb",
        if mesh.segments.is_empty() { "only points" } else { "only segments" }
    );
    check_single_precision(&mesh.vertices, DVec3::ZERO)?;
    let triangles = narrow::triangles(mesh).into_iter().map(|corners| {
        let [a, b, c] = corners.map(Vec3::as_dvec3);
        let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
        Triangle { normal: Vector(normal.into()), vertices: corners.map(|corner| Vector(corner.into())) }
    });
    Ok(stl_io::write_stl(out, triangles)?)
}
