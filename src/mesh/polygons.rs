//! A mesh's faces as convex polygons.

use std::f64::consts::TAU;

use glam::DVec4;

use super::{Mesh4, Rank};
use crate::error::Result;

/// The number of a face, and the corners of a part of it.
pub(crate) type Polygon = (usize, Vec<u32>);

impl Mesh4 {
    /// Convex polygons that cover the faces, each after its face's number. `positions` stand for the vertices, and
    /// come back with those of any further corners.
    pub(crate) fn convex_polygons(&self, positions: &[DVec4]) -> Result<(Vec<DVec4>, Vec<Polygon>)> {
        let (faces, mut points, mut polygons) = (&self.data().faces, positions.to_vec(), Vec::new());
        let Some(filling) = self.filling_for(Rank::Triangles)? else { return Ok((points, polygons)) };
        points.extend(filling.added.iter().map(|added| added.position(|vertex| positions[vertex as usize])));
        let mut rest = &filling.triangles[..];
        for run in filling.triangle_faces.chunk_by(|a, b| a == b) {
            let (face, triangles) = (run[0] as usize, rest.split_off(..run.len()).unwrap_or_default());
            let ring = &faces[face];
            let side = |place: usize| {
                let [from, to] = [place, place + 1].map(|place| self.in_units(ring[place % ring.len()]));
                (to - from).normalize_or_zero()
            };
            // Only a convex polygon turns through a full circle and no more.
            let turning: f64 =
                (0..ring.len()).map(|it| side(it).dot(side(it + 1)).clamp(-1.0, 1.0).acos()).sum();
            match turning < TAU + 1e-3 {
                true => polygons.push((face, ring.to_vec())),
                false => polygons.extend(triangles.iter().map(|triangle| (face, triangle.to_vec()))),
            }
        }
        Ok((points, polygons))
    }
}
