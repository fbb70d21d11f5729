//! All of a mesh's faces as triangles. Of those that cross themselves, each shape is filled once.

use glam::{DMat2, DVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::congruence::Image;
use super::face::FilledFace;
use crate::error::{Result, in_order};
use crate::mesh::Mesh4;
use crate::progress::Meter;

/// A face with fewer corners is filled about as fast as it is compared.
const FEWEST_COMPARED: usize = 5;
/// Faces have the same shape if their corners agree to this share of their first two sides.
const TOLERANCE: f64 = 1e-7;

pub(super) struct Faces {
    /// None for an image.
    filled: Vec<Option<FilledFace>>,
    images: FxHashMap<u32, Image>,
}

impl Faces {
    pub fn of(mesh: &Mesh4) -> Result<Self> {
        let rings = &mesh.data().faces;
        let meter = Meter::start("filling faces", rings.len() as u64);
        let shapes: Vec<_> =
            rings.par_iter().enumerate().filter_map(|(f, ring)| Some((f, shape_of(mesh, ring)?))).collect();
        let mut firsts = FxHashMap::default();
        let mut models: FxHashMap<usize, usize> =
            shapes.iter().map(|(face, shape)| (*face, *firsts.entry(shape).or_insert(*face))).collect();

        // A simple face is fanned from its own lowest vertex, so it follows no other.
        let is_star = |&face: &usize| FilledFace::of(mesh, face).is_ok_and(|filled| !filled.is_simple());
        models.retain(|face, model| face != model);
        let mut stars: Vec<usize> = models.values().copied().collect();
        stars.sort_unstable();
        stars.dedup();
        let stars: Vec<usize> = stars.into_par_iter().filter(is_star).collect();
        let image = |(&face, &model): (&usize, &usize)| {
            let vertices = || rings[model].iter().copied().zip(rings[face].iter().copied()).collect();
            stars
                .binary_search(&model)
                .ok()
                .map(|_| (face as u32, Image { model, vertices: vertices(), reversed: false }))
        };
        let images: FxHashMap<u32, Image> = models.par_iter().filter_map(image).collect();

        let filled = in_order((0..rings.len()).into_par_iter().map(|face| {
            const BATCH: usize = 64;
            if face % BATCH == BATCH - 1 {
                meter.advance(BATCH as u64);
            }
            (!images.contains_key(&(face as u32))).then(|| FilledFace::of(mesh, face)).transpose()
        }))?;
        Ok(Self { filled, images })
    }

    /// The filling of a face, or else that of its model with how the face follows from it.
    pub fn model(&self, face: u32) -> (&FilledFace, Option<&Image>) {
        match &self.filled[face as usize] {
            Some(filled) => (filled, None),
            None => (self.model(self.images[&face].model as u32).0, self.images.get(&face)),
        }
    }
}

/// The corners of a flat face in terms of its first two sides, which no affine map changes.
fn shape_of(mesh: &Mesh4, ring: &[u32]) -> Option<Vec<[i64; 2]>> {
    if ring.len() < FEWEST_COMPARED {
        return None;
    }
    let arm = |corner: u32| mesh.in_units(corner) - mesh.in_units(ring[1]);
    let (u, v) = (arm(ring[0]), arm(ring[2]));
    let dots = |arm| DVec2::new(u.dot(arm), v.dot(arm));
    let shares_from_dots = DMat2::from_cols(dots(u), dots(v)).try_inverse()?;
    let shares = |&corner: &u32| {
        let shares = shares_from_dots * dots(arm(corner));
        let is_flat = (shares.x * u + shares.y * v).distance(arm(corner)) <= TOLERANCE * u.length();
        is_flat.then(|| (shares / TOLERANCE).round().to_array().map(|steps| steps as i64))
    };
    ring.iter().map(shares).collect()
}
