//! The full volume of a slice through a space-time mesh.

use glam::DVec3;

use super::posed::{Cut, Posed};
use super::welder::Welder;
use crate::error::{Result, ensure};
use crate::math::{Hyperplane, Transform4};
use crate::mesh::corners::staircase;
use crate::mesh::mesh3::{append_attribute, pick};
use crate::mesh::rows::row_among;
use crate::mesh::{Field, Mesh3, Mesh4};

/// A region of 3D space filled with tetrahedra.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume3 {
    /// Positions.
    pub vertices: Vec<DVec3>,
    /// With corners a, b, c, d, the triangle a, b, c is counter-clockwise seen from d.
    pub tetrahedra: Vec<[u32; 4]>,
    /// Empty, or a number for each vertex.
    pub values: Vec<f64>,
    /// What files call the values, if not `value`.
    pub value_name: Option<String>,
    /// Empty, or the names of the classes that the values number.
    pub classes: Vec<String>,
    /// Further data at the vertices.
    pub fields: Vec<Field>,
    /// Empty, or for each tetrahedron the number of the pentatope that it was cut from.
    pub sources: Vec<u32>,
    /// Empty, or for each tetrahedron the attribute of that pentatope.
    pub attributes: Vec<u32>,
}

impl Volume3 {
    /// Adds another volume's tetrahedra after this one's, as [`Mesh3::append`] does.
    pub fn append(&mut self, part: Self) {
        let [(mut points, mut whole), (more, part)] = [std::mem::take(self), part].map(Self::split);
        let (first, count, added) =
            (points.vertices.len() as u32, whole.tetrahedra.len(), part.tetrahedra.len());
        points.append(more);
        append_attribute((&mut whole.sources, count), (part.sources, added), 0);
        append_attribute((&mut whole.attributes, count), (part.attributes, added), 0);
        whole.tetrahedra.extend(part.tetrahedra.iter().map(|corners| corners.map(|corner| first + corner)));
        *self = whole.on(points);
    }

    /// The vertices with their data, and the rest.
    pub(crate) fn split(self) -> (Mesh3, Self) {
        let Self { vertices, tetrahedra, values, value_name, classes, fields, sources, attributes } = self;
        let points = Mesh3 { vertices, values, value_name, classes, fields, ..Mesh3::default() };
        (points, Self { tetrahedra, sources, attributes, ..Self::default() })
    }

    fn on(self, Mesh3 { vertices, values, value_name, classes, fields, .. }: Mesh3) -> Self {
        Self { vertices, values, value_name, classes, fields, ..self }
    }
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
        let (mut tetrahedra, mut sources) = (Vec::new(), Vec::new());
        for (number, parts) in
            posed.straddling(pentatopes, |number, corners| (number, pieces(&posed, corners)))
        {
            for cuts in parts.iter().flatten() {
                let [a, b, c, d] = cuts.map(|cut| welder.vertex(cut));
                let [ab, ac, ad] = [b, c, d].map(|corner| welder.position(corner) - welder.position(a));
                tetrahedra.push(if ab.cross(ac).dot(ad) > 0.0 { [a, b, c, d] } else { [a, c, b, d] });
                sources.push(number as u32);
            }
        }
        let attributes = pick(&self.data().attributes, &sources);
        sources.iter_mut().for_each(|source| *source = row_among(&self.data().skipped_pentatopes, *source));
        Ok(Volume3 { tetrahedra, sources, attributes, ..Volume3::default() }.on(welder.finish()))
    }
}

/// Up to three tetrahedra. Those that ties have flattened are left out.
fn pieces(posed: &Posed, corners: [u32; 5]) -> [Option<[Cut; 4]>; 3] {
    staircase(corners, |corner| posed.is_above(corner)).map(|edges| {
        let cuts = edges?.map(|edge| posed.cut(edge));
        (1..4).all(|corner| !cuts[..corner].contains(&cuts[corner])).then_some(cuts)
    })
}
