//! Finds the pieces that are affine images of one another, so that each kind is carved once.
//!
//! Each piece's vertices are whitened: moved and stretched until their mean is zero and their covariance
//! is the identity. What remains between two images is a rotation or a mirror, which three vertices fix.
//! A candidate holds if it takes vertices to vertices and faces to faces.

use std::hash::BuildHasher;

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Rule, Shell};
use crate::math::polygon::sides;
use crate::mesh::Mesh4;

/// Whitened vertices this close are the same. The passes' f32 would barely show the difference.
const TOLERANCE: f64 = 1e-6;
/// Vertices are sorted along this, which lies in no plane of symmetry.
const SORT_AXIS: DVec3 = DVec3::new(0.5281, 0.3419, 0.7773);
/// The earlier kinds that a piece is compared with, and the maps that are tried for each.
const MOST_TRIALS: [usize; 2] = [8, 120];

/// How a piece or a face follows from another.
pub(super) struct Image {
    /// The number of that one.
    pub model: usize,
    /// The vertex that each of the model's becomes.
    pub vertices: FxHashMap<u32, u32>,
    /// Whether the model's faces turn the other way once they are mapped.
    pub reversed: bool,
}

/// For each piece, how it follows from another, or none if it is the model of its kind.
pub(super) fn images(mesh: &Mesh4, pieces: &[&Shell]) -> Vec<Option<Image>> {
    let shapes: Vec<Shape> = pieces.par_iter().map(|shell| Shape::of(mesh, shell)).collect();
    let counts = |piece: usize| (pieces[piece].vertices.len(), pieces[piece].faces.len());
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by(|&a, &b| counts(a).cmp(&counts(b)).then(shapes[a].kurtosis.total_cmp(&shapes[b].kurtosis)));

    let mut images: Vec<_> = pieces.iter().map(|_| None).collect();
    let may_match = |&a: &usize, &b: &usize| {
        counts(a) == counts(b) && shapes[b].kurtosis - shapes[a].kurtosis < TOLERANCE * shapes[a].kurtosis
    };
    for similar in order.chunk_by(may_match) {
        let mut models: Vec<usize> = Vec::new();
        for &piece in similar {
            let mut recent = models.iter().rev().take(MOST_TRIALS[0]);
            images[piece] = recent.find_map(|&model| shapes[piece].image_of(&shapes[model], model));
            models.extend(images[piece].is_none().then_some(piece));
        }
    }
    images
}

struct Shape<'a> {
    mesh: &'a Mesh4,
    shell: &'a Shell,
    /// Whitened, with their vertices, in order along [`SORT_AXIS`].
    points: Vec<(DVec3, u32)>,
    /// The sum of their lengths' fourth powers, which no affine map changes.
    kurtosis: f64,
}

impl<'a> Shape<'a> {
    fn of(mesh: &'a Mesh4, shell: &'a Shell) -> Self {
        let local = |&vertex: &u32| (shell.frame.in_space(mesh.in_units(vertex)), vertex);
        let mut points: Vec<_> = shell.vertices.iter().map(local).collect();
        let count = points.len() as f64;
        let mean = points.iter().map(|(point, _)| point).sum::<DVec3>() / count;
        points.iter_mut().for_each(|(point, _)| *point -= mean);
        // Gram-Schmidt on the three columns of coordinates.
        for axis in 0..3 {
            let moments = points.iter().map(|(point, _)| point * point[axis]).sum::<DVec3>() / count;
            for (point, _) in &mut points {
                let along = point[axis];
                *point -= moments * (along / moments[axis]);
                point[axis] = along / moments[axis].sqrt();
            }
        }
        points.sort_by(|a, b| a.0.dot(SORT_AXIS).total_cmp(&b.0.dot(SORT_AXIS)));
        let kurtosis = points.iter().map(|(point, _)| point.length_squared().powi(2)).sum();
        Self { mesh, shell, points, kurtosis }
    }

    fn image_of(&self, model: &Self, number: usize) -> Option<Image> {
        if self.shell.rule != model.shell.rule {
            return None;
        }
        let a = model.farthest(|point| point.length_squared())?;
        let b = model.farthest(|point| a.cross(point).length_squared())?;
        let c = model.farthest(|point| a.cross(b).dot(point).abs())?;
        let from_model = DMat3::from_cols(a, b, c).inverse();
        let own = self.hash_of_faces(&self.mapped(DMat3::IDENTITY, self)?, false);

        // A rotation keeps dot products.
        let like = |original: DVec3, earlier: Vec<[DVec3; 2]>| {
            self.points.iter().map(|&(point, _)| point).filter(move |&point| {
                let keeps = |&[from, to]: &[DVec3; 2]| (from.dot(original) - to.dot(point)).abs() < TOLERANCE;
                keeps(&[original, point]) && earlier.iter().all(keeps)
            })
        };
        let pairs = like(a, vec![]).flat_map(|p| like(b, vec![[a, p]]).map(move |q| (p, q)));
        let triples = (pairs.take(MOST_TRIALS[1]))
            .flat_map(|(p, q)| like(c, vec![[a, p], [b, q]]).map(move |r| DMat3::from_cols(p, q, r)));
        triples.take(MOST_TRIALS[1]).find_map(|triple| {
            let map = triple * from_model;
            let vertices = model.mapped(map, self)?;
            let same = [false, true].into_iter().find(|&flip| model.hash_of_faces(&vertices, flip) == own)?;
            // Under the even-odd rule faces are turned outward in the piece's own frame.
            let reversed = if self.shell.rule == Rule::EvenOdd { map.determinant() < 0.0 } else { same };
            Some(Image { model: number, vertices, reversed })
        })
    }

    fn farthest(&self, distance: impl Fn(DVec3) -> f64) -> Option<DVec3> {
        self.points.iter().map(|&(point, _)| point).max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// For each vertex, the first of the target's at the place that a map takes it to.
    fn mapped(&self, map: DMat3, target: &Self) -> Option<FxHashMap<u32, u32>> {
        let find = |&(point, vertex): &(DVec3, u32)| {
            let place = map * point;
            let ahead = |(other, _): &(DVec3, u32)| (other - place).dot(SORT_AXIS);
            let first = target.points.partition_point(|other| ahead(other) < -TOLERANCE);
            let mut level = target.points[first..].iter().take_while(|other| ahead(other) <= TOLERANCE);
            Some((vertex, level.find(|(other, _)| other.distance(place) <= TOLERANCE)?.1))
        };
        self.points.iter().map(find).collect()
    }

    /// Of the faces with their vertices renamed, whatever their order and their first corners.
    fn hash_of_faces(&self, names: &FxHashMap<u32, u32>, flip: bool) -> u64 {
        let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
        let of_face = |&(face, forward): &(u32, bool)| {
            let of_side = |side: [u32; 2]| {
                let [a, b] = side.map(|end| names[&end]);
                let keep = if self.shell.rule == Rule::EvenOdd { a < b } else { forward != flip };
                hasher.hash_one(if keep { [a, b] } else { [b, a] })
            };
            hasher.hash_one(
                sides(&self.mesh.data().faces[face as usize]).map(of_side).fold(0, u64::wrapping_add),
            )
        };
        self.shell.faces.iter().map(of_face).fold(0, u64::wrapping_add)
    }
}
