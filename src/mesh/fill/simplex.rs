//! Triangles and tetrahedra, which are their own filling. Large meshes are made of little else, so these
//! are told apart without allocating. Slivers take the general way, which knows when one is flat.

use glam::DVec4;

use crate::math::cross;
use crate::mesh::Mesh4;
use crate::mesh::corners::{sorted, triangles_of, turns_as_sorted};

/// A sliver's area or volume is less than this share of a square's or a cube's on one of its edges.
const SLIVER: f64 = 1e-6;

/// A face that is one sound triangle, from its lowest corner.
pub(super) fn triangle(mesh: &Mesh4, face: usize) -> Option<[u32; 3]> {
    let corners: [u32; 3] = mesh.data().faces[face].try_into().ok()?;
    let ([u, v], longest) = arms(mesh, corners[0], [corners[1], corners[2]]);
    let area_squared = u.length_squared() * v.length_squared() - u.dot(v).powi(2);
    let [a, b, c] = sorted(corners);
    (area_squared > (SLIVER * longest.powi(2)).powi(2))
        .then(|| if turns_as_sorted(corners) { [a, b, c] } else { [a, c, b] })
}

/// A cell that is one sound tetrahedron.
pub(crate) struct Simplex {
    pub corners: [u32; 4],
    /// For each of the cell's faces, whether it runs in its listed direction on the tetrahedron's boundary.
    pub forward: [bool; 4],
}

impl Simplex {
    pub fn of(mesh: &Mesh4, cell: usize) -> Option<Self> {
        let faces: [u32; 4] = mesh.data().cells[cell].try_into().ok()?;
        let mut listed = [[0; 3]; 4];
        for (triangle, face) in listed.iter_mut().zip(faces) {
            *triangle = mesh.data().faces[face as usize].try_into().ok()?;
        }
        let [a, b, c] = listed[0];
        let corners = [listed[1].into_iter().find(|corner| !listed[0].contains(corner))?, a, b, c];

        let (sets, mut forward) = (listed.map(sorted), [false; 4]);
        for side in triangles_of(corners) {
            let face = sets.iter().position(|&set| set == sorted(side))?;
            forward[face] = turns_as_sorted(side) == turns_as_sorted(listed[face]);
        }
        let ([u, v, w], longest) = arms(mesh, corners[0], [a, b, c]);
        (cross(u, v, w).length() > SLIVER * longest.powi(3)).then_some(Self { corners, forward })
    }
}

/// The edges from one vertex to some others, and the length of the longest.
fn arms<const N: usize>(mesh: &Mesh4, from: u32, to: [u32; N]) -> ([DVec4; N], f64) {
    let arms = to.map(|end| mesh.in_units(end) - mesh.in_units(from));
    (arms, arms.iter().map(|arm| arm.length_squared()).fold(0.0, f64::max).sqrt())
}
