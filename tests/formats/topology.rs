//! Closed and orientable, on spaces for which the answer is known.

use hyperslice::glam::DVec4;
use hyperslice::{IndexLists, Mesh4, MeshData, Topology};

use crate::support::*;

/// The projective plane on six vertices. Without one triangle it is a Möbius strip.
const PROJECTIVE_PLANE: [[u32; 3]; 10] = [
    [0, 1, 2],
    [0, 2, 3],
    [0, 3, 4],
    [0, 4, 5],
    [0, 5, 1],
    [1, 2, 4],
    [2, 3, 5],
    [3, 4, 1],
    [4, 5, 2],
    [5, 1, 3],
];
/// Its triangles are not turned alike.
const SPHERE: [[u32; 3]; 4] = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]];

fn topology(data: MeshData) -> Option<Topology> {
    Mesh4::new(MeshData { vertices: vec![DVec4::ZERO; 8], ..data }).unwrap().topology().unwrap()
}

/// A suspension is closed and orientable just when the surface is, so each surface is tried as
/// faces, and its suspension as loose tetrahedra and as cells.
#[test]
fn surfaces_and_their_suspensions() {
    for (triangles, closed, orientable) in [
        (&SPHERE[..], true, true),
        (&SPHERE[1..], false, true),
        (&PROJECTIVE_PLANE[..], true, false),
        (&PROJECTIVE_PLANE[1..], false, false),
    ] {
        let expected = Some(Topology { closed, orientable });
        assert_eq!(
            topology(MeshData { faces: triangles.iter().copied().collect(), ..MeshData::default() }),
            expected
        );

        let tetrahedra: Vec<_> =
            triangles.iter().flat_map(|&[a, b, c]| [[a, b, c, 6], [a, 7, b, c]]).collect();
        let mut faces: Vec<[u32; 3]> = Vec::new();
        let mut number = |face: [u32; 3]| {
            let known = faces.iter().position(|other| face.iter().all(|corner| other.contains(corner)));
            known.unwrap_or_else(|| {
                faces.push(face);
                faces.len() - 1
            }) as u32
        };
        let sides = |&[a, b, c, d]: &[u32; 4]| [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(&mut number);
        let cells: IndexLists = tetrahedra.iter().map(sides).collect();
        assert_eq!(topology(MeshData { tetrahedra, ..MeshData::default() }), expected);
        assert_eq!(
            topology(MeshData { faces: faces.into_iter().collect(), cells, ..MeshData::default() }),
            expected
        );
    }
}

#[test]
fn a_polytope_is_a_sphere_and_a_wireframe_has_no_topology() {
    let polytope = hyperslice::shapes::parse("120-cell").unwrap().unwrap();
    assert_eq!(polytope.topology().unwrap(), Some(Topology { closed: true, orientable: true }));
    assert_eq!(read(fixture("cloud.off")).mesh.topology().unwrap(), None);
}
