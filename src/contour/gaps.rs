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
struct Rim {
    /// In rising order.
    corners: [u32; 3],
    /// Whether the tetrahedron lists them the other way round.
    is_reversed: bool,
    /// Whether the tetrahedron is at lesser w.
    is_end: bool,
}

impl Surface {
    /// `first` and `last` are the field's own ends, where ties already look inward.
    pub fn overhang_gaps(&mut self, [first, last]: [f64; 2]) -> Result<()> {
        let w = |vertex: u32| self.vertices[vertex as usize].w;
        let rim_of = |&corners: &[u32; 4]| {
            let is_level = |&(apex, [a, b, c]): &(u32, [u32; 3])| {
                w(a) == w(b) && w(a) == w(c) && w(a) != w(apex) && first < w(a) && w(a) < last
            };
            let (apex, side) = corners.into_iter().zip(triangles_of(corners)).find(is_level)?;
            Some(Rim {
                corners: sorted(side),
                is_reversed: !turns_as_sorted(side),
                is_end: w(apex) < w(side[0]),
            })
        };
        let mut sides: Vec<Rim> = self.tetrahedra.par_iter().filter_map(rim_of).collect();
        sides.par_sort_unstable_by_key(|side| packed(&side.corners));
        let open: Vec<_> =
            sides.chunk_by(|a, b| a.corners == b.corners).filter(|copies| copies.len() == 1).collect();
        let added = 3 * open.len();
        Self::check_size(self.vertices.len() + added, self.fields.len(), self.tetrahedra.len() + added)?;

        let mut copies = FxHashMap::default();
        for &Rim { corners: [a, b, c], is_reversed, is_end } in open.into_iter().flatten() {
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
