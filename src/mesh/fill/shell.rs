//! The connected pieces of a cell, each checked and oriented.

use glam::DVec4;

use super::face::FilledFace;
use super::rays::{Target, generic_point, normal};
use super::{Contact, Frame, Rule, Sheets};
use crate::error::{Result, ensure};
use crate::math::polygon::{fan, sides};
use crate::mesh::Mesh4;

/// A cell is flat while it bends by less than these shares of its own size and of the mesh's extent
/// together, which allows for coordinates rounded to three decimals.
const MOST_BEND: [f64; 2] = [5e-3, 2e-3];

/// A closed, connected surface in a hyperplane, with the walls of any cavities in it.
pub(crate) struct Shell {
    pub cell: u32,
    /// Each face, and whether it runs in its listed direction once all turn alike.
    pub faces: Vec<(u32, bool)>,
    /// The lowest comes first. [`Self::frame`] numbers these, and is in the mesh's units.
    pub vertices: Vec<u32>,
    pub frame: Frame,
    pub rule: Rule,
}

impl Shell {
    /// Each on its own, cavities too.
    pub(super) fn pieces_of(mesh: &Mesh4, cell: usize) -> Result<Vec<Self>> {
        let faces = &mesh.data().cells[cell];
        let mut contacts = Vec::new();
        for (patch, &face) in (0..).zip(faces) {
            let edges = sides(&mesh.data().faces[face as usize]).filter(|[a, b]| a != b);
            contacts.extend(edges.map(|[a, b]| Contact {
                border: [a.min(b), a.max(b)],
                patch,
                forward: a < b,
            }));
        }
        contacts.sort_unstable();

        let mut sheets = Sheets::new(faces.len());
        let mut twisted = vec![false; faces.len()];
        for edge in contacts.chunk_by(|a, b| a.border == b.border) {
            let Contact { border: [a, b], patch, .. } = edge[0];
            ensure!(
                edge.len() % 2 == 0,
                Unfillable,
                "cell {cell} is open: no face adjoins face {} along the edge from vertex {a} to vertex {b}",
                faces[patch as usize]
            );
            for other in &edge[1..] {
                twisted[patch as usize] |= !sheets.join(&edge[0], other) || edge.len() > 2;
            }
        }

        let mut members: Vec<_> = (0..faces.len()).map(|patch| (sheets.find(patch as u32), patch)).collect();
        members.sort_by_key(|&((root, _), _)| root);
        let pieces = members.chunk_by(|a, b| a.0.0 == b.0.0).map(|piece| {
            let rule =
                if piece.iter().any(|&(_, patch)| twisted[patch]) { Rule::EvenOdd } else { Rule::NonZero };
            let faces = piece.iter().map(|&((_, flipped), patch)| (faces[patch], !flipped)).collect();
            Self::new(mesh, cell, faces, rule)
        });
        pieces.collect()
    }

    fn new(mesh: &Mesh4, cell: usize, faces: Vec<(u32, bool)>, rule: Rule) -> Result<Self> {
        let mut vertices: Vec<u32> =
            faces.iter().flat_map(|&(face, _)| &mesh.data().faces[face as usize]).copied().collect();
        vertices.sort_unstable();
        vertices.dedup();
        let points: Vec<DVec4> = vertices.iter().map(|&vertex| mesh.in_units(vertex)).collect();
        let frame = Frame::of(&points);
        let bend = frame.extents[3];
        ensure!(
            bend <= MOST_BEND[0] * frame.size() + MOST_BEND[1] + frame.noise(),
            Unfillable,
            "cell {cell} spans four dimensions: vertex {} lies {:.2}% of the mesh's extent off the hyperplane of \
             the others",
            vertices[frame.farthest[3]],
            100.0 * bend
        );
        let mut shell = Self { cell: cell as u32, faces, vertices, frame, rule };
        if rule == Rule::EvenOdd && frame.spans(3) {
            shell.turn_faces_outward(mesh)?;
        }
        Ok(shell)
    }

    /// Orients by geometry where topology cannot. That is exact for solids that only touch along an edge.
    fn turn_faces_outward(&mut self, mesh: &Mesh4) -> Result<()> {
        let skin = self.skin(mesh);
        for (face, forward) in &mut self.faces {
            let filled = FilledFace::of(mesh, *face as usize)?;
            if let Some(triangle) = filled.positions(mesh).next() {
                let corners = triangle.map(|corner| self.frame.in_space(corner).extend(0.0));
                let step = 1e-7 + 2.0 * filled.warp() / self.frame.extents[2];
                let behind = generic_point(corners) - step * normal(&corners).normalize_or_zero();
                *forward = Rule::EvenOdd.fills(skin.winding(behind));
            }
        }
        Ok(())
    }

    /// The surface in the coordinates of its frame. Plain fans wind round a point as the faces do,
    /// whatever their shape.
    pub(super) fn skin(&self, mesh: &Mesh4) -> Target {
        let local = |vertex: u32| self.frame.in_space(mesh.in_units(vertex)).extend(0.0);
        Target::new(fans(mesh, &self.faces).map(|triangle| triangle.map(local)))
    }
}

/// The plain fans of some faces, each as it is listed or turned over.
pub(super) fn fans(mesh: &Mesh4, faces: &[(u32, bool)]) -> impl Iterator<Item = [u32; 3]> {
    faces.iter().flat_map(|&(face, forward)| {
        fan(&mesh.data().faces[face as usize]).map(move |triangle| directed(triangle, forward))
    })
}

/// A triangle as it is, or turned over.
pub(super) fn directed([a, b, c]: [u32; 3], forward: bool) -> [u32; 3] {
    if forward { [a, b, c] } else { [a, c, b] }
}
