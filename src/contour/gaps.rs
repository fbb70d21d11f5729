//! Keeps a time step whole beside one that has no data.
//!
//! A cut through vertices sees only the tetrahedra on one side of them, which may be the side that is missing. So
//! where a level set ends at a step, it goes on unchanged for a little longer than the passes take for a tie.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::surface::Surface;
use crate::error::Result;
use crate::math::Hyperplane;
use crate::mesh::corners::{packed, sorted, triangles_of, turns_as_sorted};

/// As a share of the field's extent along w.
const OVERHANG: f64 = 8.0 * Hyperplane::TIE_BAND;

/// A side of a tetrahedron that has one w.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    /// In rising order.
    corners: [u32; 3],
    /// Whether the tetrahedron lists them the other way round.
    is_reversed: bool,
    /// Whether the tetrahedron is at lesser w.
    is_end: bool,
    /// Whether the tetrahedron is only imagined, for want of data.
    is_bare: bool,
}

impl Rim {
    fn new(side: [u32; 3], is_end: bool) -> Self {
        Self { corners: sorted(side), is_reversed: !turns_as_sorted(side), is_end, is_bare: false }
    }

    /// A triangle of a time step, as its tetrahedron would list it if that had data.
    pub fn bare(side: [u32; 3], is_end: bool) -> Self {
        Self { is_bare: true, ..Self::new(side, is_end) }
    }

    /// The same triangle, from the other side.
    fn opposite(self) -> Self {
        Self { is_reversed: !self.is_reversed, is_end: !self.is_end, ..self }
    }

    /// Of the rims on one triangle, those that have no tetrahedron beyond them.
    fn open(copies: &[Self]) -> [Option<Self>; 2] {
        let mut real = copies.iter().filter(|rim| !rim.is_bare);
        match (real.next(), real.next()) {
            (None, _) => [Some(copies[0]), Some(copies[0].opposite())],
            (Some(&only), None) => [Some(only), None],
            _ => [None; 2],
        }
    }
}

impl Surface {
    /// `first` and `last` are the field's own ends, where ties already look inward. The bare `rims` keep a step that
    /// has no data on either side.
    pub fn overhang_gaps(&mut self, mut rims: Vec<Rim>, [first, last]: [f64; 2]) -> Result<()> {
        let w = |vertex: u32| self.vertices[vertex as usize].w;
        let is_level = |[a, b, c]: [u32; 3]| w(a) == w(b) && w(a) == w(c);
        let rim_of = |&corners: &[u32; 4]| {
            let mut sides = corners.into_iter().zip(triangles_of(corners));
            let (apex, side) = sides.find(|&(apex, side)| is_level(side) && w(side[0]) != w(apex))?;
            Some(Rim::new(side, w(apex) < w(side[0])))
        };
        rims.retain(|rim| is_level(rim.corners));
        rims.append(&mut self.tetrahedra.par_iter().filter_map(rim_of).collect());
        rims.par_sort_unstable_by_key(|rim| packed(&rim.corners));
        let looks_inward =
            |rim: &Rim| if rim.is_end { w(rim.corners[0]) < last } else { first < w(rim.corners[0]) };
        let open = rims.chunk_by(|a, b| a.corners == b.corners).flat_map(Rim::open).flatten();
        let open = Vec::from_iter(open.filter(looks_inward));
        let added = 3 * open.len();
        Self::check_size(self.vertices.len() + added, self.fields.len(), self.tetrahedra.len() + added)?;

        let mut copies = FxHashMap::default();
        for Rim { corners: [a, b, c], is_reversed, is_end, .. } in open {
            let shift = OVERHANG * if is_end { last - first } else { first - last };
            let [p, q, r] = [a, b, c].map(|corner| {
                *copies.entry((corner, is_end)).or_insert_with(|| self.copy_along_w(corner, shift))
            });
            let prism = [[a, b, c, r], [b, a, q, r], [a, p, q, r]];
            self.tetrahedra
                .extend(prism.map(|[a, b, c, d]| if is_reversed { [b, a, c, d] } else { [a, b, c, d] }));
        }
        Ok(())
    }

    /// Returns the number of the copy.
    fn copy_along_w(&mut self, vertex: u32, shift: f64) -> u32 {
        let (vertex, place) = (vertex as usize, self.vertices[vertex as usize]);
        self.vertices.push(place.with_w(place.w + shift));
        self.normals.push(self.normals[vertex]);
        self.fields.iter_mut().for_each(|values| values.push(values[vertex]));
        self.vertices.len() as u32 - 1
    }
}
