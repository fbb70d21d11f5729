//! Plain measurements of a mesh that use nothing from the library but its data.

use std::collections::{BTreeSet, HashMap};

use hyperslice::Mesh4;
use hyperslice::glam::{DMat4, DVec4};

/// The vertices that edges use, then edges, faces and cells.
pub fn counts(mesh: &Mesh4) -> [usize; 4] {
    let used: BTreeSet<_> = mesh.edges().iter().flatten().collect();
    [used.len(), mesh.edges().len(), mesh.data().faces.len(), mesh.cell_count()]
}

pub fn edge_lengths(mesh: &Mesh4) -> impl Iterator<Item = f64> {
    mesh.edges().iter().map(|edge| edge.map(|end| mesh.vertices()[end as usize])).map(|[a, b]| a.distance(b))
}

fn sides(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..face.len()).map(|k| [face[k], face[(k + 1) % face.len()]])
}

/// Every face is in two cells, and every edge of a cell is in two of its faces.
#[track_caller]
pub fn assert_closed(mesh: &Mesh4) {
    let data = mesh.data();
    let mut cells_at = vec![0; data.faces.len()];
    for cell in data.cells.iter() {
        let mut faces_at = HashMap::new();
        for &face in cell {
            cells_at[face as usize] += 1;
            for [a, b] in sides(&data.faces[face as usize]) {
                *faces_at.entry([a.min(b), a.max(b)]).or_insert(0) += 1;
            }
        }
        assert!(cell.len() >= 4 && faces_at.values().all(|&faces| faces == 2), "cell {cell:?} is open");
    }
    assert!(!cells_at.is_empty() && cells_at.iter().all(|&cells| cells == 2));
}

fn mean(points: impl Iterator<Item = DVec4>) -> DVec4 {
    let (sum, count) = points.fold((DVec4::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    sum / count
}

/// The 4-volume of a convex mesh, summed over a simplex for each side of each face of each cell.
pub fn convex_volume(mesh: &Mesh4) -> f64 {
    let (data, inside) = (mesh.data(), mesh.bounds().mean);
    let at = |vertex: u32| data.vertices[vertex as usize] - inside;
    let middle = |face: u32| mean(data.faces[face as usize].iter().copied().map(at));
    let mut volume = 0.0;
    for cell in data.cells.iter() {
        let center = mean(cell.iter().copied().map(middle));
        for &face in cell {
            let middle = middle(face);
            let simplex =
                |[a, b]: [u32; 2]| DMat4::from_cols(at(a), at(b), middle, center).determinant().abs();
            volume += sides(&data.faces[face as usize]).map(simplex).sum::<f64>();
        }
    }
    volume / 24.0
}

/// The 4-volume that loose tetrahedra enclose, positive if they face outward.
pub fn signed_volume(mesh: &Mesh4) -> f64 {
    let cone = |corners: &[u32; 4]| {
        let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner as usize]);
        DMat4::from_cols(b - a, c - a, d - a, a).determinant()
    };
    mesh.data().tetrahedra.iter().map(cone).sum::<f64>() / 24.0
}
