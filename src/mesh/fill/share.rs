//! The simplices of one face or piece, on their way into the filling of the whole mesh.

use std::borrow::Cow;

use super::congruence::Image;
use super::{AddedVertex, Focus};
use crate::mesh::Mesh4;

pub(super) struct Share<'a, const N: usize> {
    /// The face or cell.
    pub source: u32,
    /// Corners past the mesh's vertices number `added`.
    pub simplices: Cow<'a, [[u32; N]]>,
    pub added: Cow<'a, [AddedVertex]>,
    /// If those were made for another face or piece.
    pub image: Option<&'a Image>,
    /// Whether to turn every simplex over.
    pub flip: bool,
}

impl<'a, const N: usize> Share<'a, N> {
    pub fn new(source: u32, simplices: &'a [[u32; N]], added: &'a [AddedVertex]) -> Self {
        Self { source, simplices: simplices.into(), added: added.into(), image: None, flip: false }
    }

    /// Leaves out what is far from a focus.
    pub fn narrow(&mut self, mesh: &Mesh4, focus: &Focus) {
        let (own, position) =
            (mesh.vertices().len() as u32, |vertex| mesh.vertices()[self.mapped(vertex) as usize]);
        if let Some((simplices, added)) = focus.sift((&self.simplices, &self.added), own, position) {
            (self.simplices, self.added) = (simplices.into(), added.into());
        }
    }

    /// Adds the simplices and their source, and the vertices that they need after the mesh's `own`.
    pub fn append_to(
        &self,
        (simplices, sources): (&mut Vec<[u32; N]>, &mut Vec<u32>),
        own: u32,
        added: &mut Vec<AddedVertex>,
    ) {
        let (shift, flip) = (added.len() as u32, self.flip != self.image.is_some_and(|image| image.reversed));
        added.extend(
            self.added
                .iter()
                .map(|new| AddedVertex { vertices: new.vertices.map(|v| self.mapped(v)), ..*new }),
        );
        simplices.extend(self.simplices.iter().map(|corners| {
            let mut corners =
                corners.map(|corner| if corner < own { self.mapped(corner) } else { corner + shift });
            corners.swap(N - 1, N - 1 - usize::from(flip));
            corners
        }));
        sources.resize(simplices.len(), self.source);
    }

    fn mapped(&self, vertex: u32) -> u32 {
        self.image.map_or(vertex, |image| image.vertices[&vertex])
    }
}
