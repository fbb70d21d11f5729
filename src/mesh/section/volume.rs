//! The full volume of a slice through a space-time mesh.
//!
//! A pentatope is cut in a tetrahedron or a triangular prism, whose corners are the edges from each
//! vertex above to each below. With both sets in rising order, every monotone path through that grid of
//! edges is a tetrahedron (the staircase triangulation), and neighbours agree on their diagonals.

use glam::DVec3;

use super::posed::{Cut, Posed};
use super::welder::Welder;
use crate::error::{Result, ensure};
use crate::math::{Hyperplane, Transform4};
use crate::mesh::Mesh4;

/// A region of 3D space filled with tetrahedra.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume3 {
    /// Positions.
    pub vertices: Vec<DVec3>,
    /// With corners a, b, c, d, the triangle a, b, c is counter-clockwise seen from d.
    pub tetrahedra: Vec<[u32; 4]>,
    /// Empty, or a number for each vertex.
    pub values: Vec<f64>,
}

impl Mesh4 {
    /// The section of the mesh's pentatopes, as tetrahedra that meet face to face. Fails if it has none.
    pub fn section_volume(&self, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Volume3> {
        let pentatopes = &self.data().pentatopes;
        ensure!(
            !pentatopes.is_empty(),
            Invalid,
            "only a mesh of pentatopes has a volume to cut; this one has none"
        );
        let posed = Posed::new(self, transform, hyperplane)?;
        let mut welder = Welder::new(&posed);
        let mut tetrahedra = Vec::new();
        for cuts in
            posed.straddling(pentatopes, |_, corners| staircase(&posed, corners)).iter().flatten().flatten()
        {
            let [a, b, c, d] = cuts.map(|cut| welder.vertex(cut));
            let [ab, ac, ad] = [b, c, d].map(|corner| welder.position(corner) - welder.position(a));
            tetrahedra.push(if ab.cross(ac).dot(ad) > 0.0 { [a, b, c, d] } else { [a, c, b, d] });
        }
        let (vertices, values) = welder.finish();
        Ok(Volume3 { vertices, tetrahedra, values })
    }
}

/// Up to three tetrahedra. Those that ties have flattened are left out.
fn staircase(posed: &Posed, mut corners: [u32; 5]) -> [Option<[Cut; 4]>; 3] {
    let above = corners.iter().filter(|&&corner| posed.is_above(corner)).count();
    corners.sort_unstable_by_key(|&corner| (posed.is_above(corner) == (above > 2), corner));
    let (few, many) = corners.split_at(above.min(5 - above));
    // The path steps from the first of the few to the second after corner `turn`.
    [0, 1, 2].map(|turn| {
        let turn = if few.len() == 2 { turn } else { (turn == 0).then_some(3)? };
        let cuts = [0, 1, 2, 3].map(|step| {
            let row = usize::from(step > turn);
            posed.cut([few[row], many[step - row]])
        });
        (1..4).all(|corner| !cuts[..corner].contains(&cuts[corner])).then_some(cuts)
    })
}
