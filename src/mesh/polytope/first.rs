//! The usual orientations of a polytope: cell first, face first, edge first and vertex first.

use std::fmt;
use std::str::FromStr;

use glam::{DMat4, DVec4};
use rayon::prelude::*;

use super::cells::mean;
use crate::choice::choose;
use crate::error::{Error, Result, ensure};
use crate::math::{Camera4, reject, span};
use crate::mesh::Mesh4;

/// Lengths below this share of an element's size, or of the mesh's, are rounding.
const NOISE: f64 = 1e-9;
/// A vertex that rises above an element by this share of the mesh's radius is higher, even in a rounded file.
const HIGHER: f64 = 2e-3;

/// The element to turn toward +W, by its number from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum First {
    /// It comes to lie at one w.
    Cell(u32),
    /// Likewise.
    Face(u32),
    /// Likewise. Edges are numbered as in [`Mesh4::edges`].
    Edge(u32),
    /// It comes to lie straight above the mesh's middle.
    Vertex(u32),
}

impl First {
    /// Its name, its dimension and its number.
    fn parts(self) -> (&'static str, usize, usize) {
        match self {
            Self::Cell(number) => ("cell", 3, number as usize),
            Self::Face(number) => ("face", 2, number as usize),
            Self::Edge(number) => ("edge", 1, number as usize),
            Self::Vertex(number) => ("vertex", 0, number as usize),
        }
    }
}

/// Reads `cell`, `face`, `edge` or `vertex`, perhaps followed by a number as in `cell:7`.
impl FromStr for First {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, number) = text.split_once(':').unwrap_or((text, "0"));
        let malformed =
            |_| Error::Invalid(message!("in `{text}`, a whole number from 0 must follow the colon"));
        let number = number.trim().parse().map_err(malformed)?;
        let all = [Self::Cell, Self::Face, Self::Edge, Self::Vertex].map(|element| element(number));
        choose(name, &all.map(|element| (element.parts().0, element)))
    }
}

impl fmt::Display for First {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.parts() {
            (name, _, 0) => out.pad(name),
            (name, _, number) => out.pad(&format!("{name}:{number}")),
        }
    }
}

impl Mesh4 {
    /// The same mesh, turned about the mean of its vertices so that an element faces +W. If the mesh is convex,
    /// that element is then the first that a hyperplane meets as it comes down.
    pub fn turned_first(self, first: First) -> Result<Self> {
        let (rotation, middle) = (self.rotation_for(first)?, self.bounds().mean);
        let mut data = self.into_data();
        data.vertices.par_iter_mut().for_each(|vertex| *vertex = middle + rotation * (*vertex - middle));
        data.normals.par_iter_mut().for_each(|normal| *normal = rotation.as_mat4() * *normal);
        Self::new(data)
    }

    fn rotation_for(&self, first: First) -> Result<DMat4> {
        let (name, dimension, number) = first.parts();
        let (count, corners) = match first {
            First::Cell(_) => {
                (self.cell_count(), (number < self.cell_count()).then(|| self.corners_of(number)))
            }
            First::Face(_) if self.data().faces.is_empty() => {
                let rings = (0..self.cell_count()).flat_map(|cell| self.rings_of(cell));
                (4 * self.cell_count(), rings.map(|ring| ring.to_vec()).nth(number))
            }
            First::Face(_) => (self.data().faces.len(), self.data().faces.iter().nth(number).map(Vec::from)),
            First::Edge(_) => (self.try_edges()?.len(), self.edges().get(number).map(Vec::from)),
            First::Vertex(vertex) => {
                (self.vertices().len(), (number < self.vertices().len()).then(|| vec![vertex]))
            }
        };
        ensure!(count > 0, Invalid, "the mesh has no {name} to put first");
        let corners = corners.ok_or_else(|| {
            Error::Invalid(message!(
                "there is no {name} {number} to put first: there are {count}, numbered from 0"
            ))
        })?;

        let (vertices, middle, radius) = (self.vertices(), self.bounds().mean, self.bounds().radius);
        let center = mean(vertices, &corners);
        let flat = self.axes_of(&corners, dimension);
        // An element that passes through the middle faces either way.
        let across = |ways: &[DVec4], axes: &[DVec4]| {
            let rests = ways
                .iter()
                .copied()
                .chain(DVec4::AXES.into_iter().rev().map(|axis| axis * radius.max(1e-30)));
            let rest = rests.map(|way| reject(way, axes)).find(|rest| rest.length() > 1e3 * NOISE * radius);
            reject(rest.unwrap_or(DVec4::W).normalize(), axes).normalize()
        };
        let radial = across(&[center - middle], &flat);
        let around: Vec<usize> = (0..self.cell_count())
            .into_par_iter()
            .filter(|&cell| self.rings_of(cell).any(|ring| ring.contains(&corners[0])))
            .collect();

        // Where the mesh is lopsided, only a blend of the cells' normals puts the element on top.
        let top = |way: DVec4| {
            self.used(vertices).par_iter().map(|&vertex| way.dot(vertex - center)).reduce(|| 0.0, f64::max)
        };
        let holders = around.iter().map(|&cell| self.corners_of(cell));
        let normals = holders.filter(|own| corners.iter().all(|corner| own.binary_search(corner).is_ok()));
        let blend = normals
            .map(|own| across(&[mean(vertices, &own) - middle], &self.axes_of(&own, 3)))
            .sum::<DVec4>();
        let blend = across(&[blend * radius], &flat);
        let rises = |way: DVec4, share: f64| top(way) > share * radius;
        let w = if rises(radial, 1e-5) && !rises(blend, HIGHER) && top(blend) < 0.1 * top(radial) {
            blend
        } else {
            radial
        };

        // The rest of the turn sets a nearby face upright, so that planes of symmetry come to lie along the axes.
        let own_cell = matches!(first, First::Cell(_)).then_some(number);
        let rings = own_cell.into_iter().chain(around).flat_map(|cell| self.rings_of(cell));
        let ring = rings
            .filter(|ring| ring.len() > 1)
            .find(|ring| dimension == 3 || corners.iter().all(|it| ring.contains(it)));
        let ring = ring.as_deref().unwrap_or(&corners);
        let places = [ring, &ring[..ring.len().min(2)], &ring[..ring.len().min(1)]]
            .map(|part| mean(vertices, part) - center);
        let neighbours = self.data().edges.iter().filter(|edge| edge.contains(&corners[0])).flatten();
        let ways: Vec<_> =
            places.into_iter().chain(neighbours.map(|&end| vertices[end as usize] - center)).collect();
        let z = across(&ways, &[w]);
        Ok(Camera4::look_at(w, DVec4::ZERO, across(&ways, &[w, z]), z)?.basis())
    }

    /// Of the line, plane or hyperplane that some vertices lie in.
    fn axes_of(&self, corners: &[u32], dimension: usize) -> Vec<DVec4> {
        let center = mean(self.vertices(), corners);
        let arms = corners.iter().map(|&corner| self.vertices()[corner as usize] - center);
        let (axes, _) = span(arms.clone(), dimension, NOISE * arms.map(DVec4::length).fold(0.0, f64::max));
        axes
    }
}
