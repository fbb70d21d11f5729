//! Makes a closed, manifold surface of 3D polygons that fit together by their positions alone.
//!
//! Models to be extruded need this, and so do the sections of meshes that are unwelded, do not conform,
//! or hold solids that touch. Every tolerance is a share of a length along the same axis.

mod rims;
mod touching;

use glam::{DVec3, DVec4};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::corners::sorted;
use super::fill::Joined;
use super::mesh3::pick;
use super::parts::Parts;
use super::{Color, IndexLists, Mesh3};
use crate::math::polygon::{fan, sides};

/// Polygons in patches, each of which has one colour and is flipped as a whole.
pub(super) struct Polygons<'a> {
    positions: &'a [DVec3],
    /// Which of the positions each vertex has. Parting solids gives some to several.
    places: Vec<u32>,
    faces: IndexLists,
    /// Of each face.
    patches: Vec<u32>,
}

impl<'a> Polygons<'a> {
    pub fn new(positions: &'a [DVec3], faces: IndexLists, patches: Vec<u32>) -> Self {
        Self { positions, places: (0..positions.len() as u32).collect(), faces, patches }
    }

    pub fn position(&self, vertex: u32) -> DVec3 {
        self.positions[self.places[vertex as usize] as usize]
    }

    /// The length along each axis that shapes are judged by.
    pub fn units(&self) -> DVec3 {
        let parts = Parts::of(self.places.len(), self.faces.iter());
        parts.units(|vertex| self.position(vertex as u32).extend(0.0)).truncate()
    }

    /// Whether exactly two faces share every edge.
    pub fn is_manifold(&self) -> bool {
        self.sorted_sides().chunk_by(|a, b| a == b).all(|uses| uses.len() == 2)
    }

    /// Whether more than two faces share some edge.
    pub fn is_pinched(&self) -> bool {
        self.sorted_sides().array_windows().any(|[first, _, third]| first == third)
    }

    /// The edges that an odd number of faces share, in order.
    pub fn rim(&self) -> Vec<[u32; 2]> {
        let sides = self.sorted_sides();
        sides.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1).map(|uses| uses[0]).collect()
    }

    fn sorted_sides(&self) -> Vec<[u32; 2]> {
        let mut all: Vec<_> = self.faces.iter().flat_map(sides).map(sorted).collect();
        all.par_sort_unstable();
        all
    }

    /// Keeps the first of faces that go round the same corners the same way, unless that opens a closed
    /// surface: two solids that touch both need their common face.
    pub fn drop_repeats(&mut self) {
        let (was_closed, before) = (self.rim().is_empty(), (self.faces.clone(), self.patches.clone()));
        let mut seen = FxHashSet::default();
        self.rewrite(|_, corners, faces| {
            let least = (0..corners.len()).min_by_key(|&place| corners[place]).unwrap_or(0);
            if seen.insert([&corners[least..], &corners[..least]].concat()) {
                faces.push(corners.iter().copied());
            }
        });
        if was_closed && !self.rim().is_empty() {
            (self.faces, self.patches) = before;
        }
    }

    /// Replaces each chosen face of four corners or more by the parts, if any, that `split` makes of its
    /// corners in the given units.
    pub fn split_faces(
        &mut self,
        units: DVec3,
        is_chosen: impl Fn(usize) -> bool + Sync,
        split: impl Fn(&[DVec4]) -> Option<IndexLists> + Sync,
    ) {
        let parts_of = |(face, corners): (usize, &[u32])| {
            let points = corners.iter().map(|&corner| (self.position(corner) / units).extend(0.0));
            (corners.len() > 3 && is_chosen(face)).then(|| split(&points.collect::<Vec<_>>()))?.map(Box::new)
        };
        let parts: Vec<_> = self.faces.par_iter().enumerate().map(parts_of).collect();
        self.rewrite(|face, corners, faces| match &parts[face] {
            Some(parts) => {
                parts.iter().for_each(|part| faces.push(part.iter().map(|&k| corners[k as usize])))
            }
            None => faces.push(corners.iter().copied()),
        });
    }

    /// Replaces each face by those that `push` adds for it, in the same patch.
    fn rewrite(&mut self, mut push: impl FnMut(usize, &[u32], &mut IndexLists)) {
        let (mut faces, mut patches) = (IndexLists::default(), Vec::new());
        for (face, corners) in self.faces.iter().enumerate() {
            push(face, corners, &mut faces);
            patches.resize(faces.len(), self.patches[face]);
        }
        (self.faces, self.patches) = (faces, patches);
    }

    /// As [`Joined::outward_flips`].
    pub fn outward_flips(&self, joined: &mut Joined, hollows: impl Fn([u32; 2]) -> bool) -> Vec<bool> {
        let fans = self
            .faces
            .iter()
            .zip(&self.patches)
            .flat_map(|(face, &patch)| fan(face).map(move |t| (t, patch)));
        let (triangles, owners): (Vec<[u32; 3]>, Vec<u32>) = fans.unzip();
        let middle = self.positions.iter().sum::<DVec3>() / self.positions.len() as f64;
        let facet =
            |triangle: usize| triangles[triangle].map(|corner| (self.position(corner) - middle).extend(0.0));
        joined.outward_flips(&owners, facet, hollows)
    }

    /// The mesh, with its vertices in the order of their first use. `points` has the positions and their data.
    /// `colors` and `sources` are empty or go with the patches.
    pub fn into_mesh(
        self,
        points: &Mesh3,
        (colors, sources): (&[Option<Color>], &[u32]),
        is_flipped: impl Fn(u32) -> bool,
    ) -> Mesh3 {
        let (mut places, mut numbers) = (Vec::new(), vec![u32::MAX; self.places.len()]);
        let mut faces = IndexLists::default();
        for (face, &patch) in self.faces.iter().zip(&self.patches) {
            for &corner in face {
                if numbers[corner as usize] == u32::MAX {
                    numbers[corner as usize] = places.len() as u32;
                    places.push(self.places[corner as usize]);
                }
            }
            // The first corner stays first, because the fan from it is known to be right.
            let (count, flip) = (face.len(), is_flipped(patch));
            let turned =
                (0..count).map(|corner| face[if flip && corner > 0 { count - corner } else { corner }]);
            faces.push(turned.map(|corner| numbers[corner as usize]));
        }
        let (face_colors, sources) = (pick(colors, &self.patches), pick(sources, &self.patches));
        Mesh3 { faces, face_colors, sources, ..points.pick(&places) }
    }
}
