//! Whether two cells are congruent, mirror images included.
//!
//! Counts and lengths do not settle that: a cuboctahedron has those of its twisted twin, and a great icosahedron has
//! an icosahedron's vertices. So each side of each face leaves a mark, and an isometry is sought that takes one
//! cell's marks onto the other's. Three marks fix it.

use glam::{DVec3, DVec4};

use super::cells::mean;
use crate::math::polygon::sides;
use crate::math::{next_axis, span};
use crate::mesh::Mesh4;

/// Marks are sorted along this, which lies in no plane of symmetry.
const SORT_AXIS: DVec3 = DVec3::new(0.4713, 0.7906, 0.3909);

/// A side of a face.
#[derive(Clone, Copy)]
struct Mark {
    /// Between the side's middle and the face's, from the mean of all the marks.
    place: DVec4,
    length: f64,
    sides_of_face: usize,
}

/// A cell's marks.
pub(super) struct Outline {
    marks: Vec<Mark>,
    /// The mean distance of the marks from their middle.
    pub radius: f64,
}

impl Outline {
    pub fn of(mesh: &Mesh4, cell: usize) -> Self {
        let (vertices, mut marks, mut origin) = (mesh.vertices(), Vec::new(), None);
        for ring in mesh.rings_of(cell) {
            let middle = mean(vertices, &ring);
            let offset = middle - *origin.get_or_insert(middle);
            marks.extend(sides(&ring).map(|ends| {
                let [a, b] = ends.map(|end| vertices[end as usize] - middle);
                Mark { place: offset + 0.4 * (a + b), length: a.distance(b), sides_of_face: ring.len() }
            }));
        }
        let count = marks.len().max(1) as f64;
        let middle = marks.iter().map(|mark| mark.place).sum::<DVec4>() / count;
        marks.iter_mut().for_each(|mark| mark.place -= middle);
        Self { radius: marks.iter().map(|mark| mark.place.length()).sum::<f64>() / count, marks }
    }

    /// Of those that are longer than `noise`.
    pub fn shortest_side(&self, noise: f64) -> f64 {
        self.marks
            .iter()
            .map(|mark| mark.length)
            .filter(|&length| length > noise)
            .fold(f64::INFINITY, f64::min)
    }
}

/// The first cell of a kind, ready for others to be held against it.
pub(super) struct Model {
    pub radius: f64,
    tolerance: f64,
    /// The marks that its axes were aimed at.
    aims: Vec<DVec4>,
    /// With their coordinates on those axes, in order along [`SORT_AXIS`].
    marks: Vec<(DVec3, Mark)>,
}

impl Model {
    /// Lengths that differ by up to `tolerance` are equal.
    pub fn new(Outline { marks, radius }: Outline, tolerance: f64) -> Self {
        let (axes, aims) = span(marks.iter().map(|mark| mark.place), 3, tolerance);
        let aims = aims.into_iter().map(|aim| marks[aim].place).collect();
        let mut marks: Vec<_> =
            marks.into_iter().map(|mark| (coordinates(mark.place, &axes), mark)).collect();
        marks.sort_by(|a, b| a.0.dot(SORT_AXIS).total_cmp(&b.0.dot(SORT_AXIS)));
        Self { radius, tolerance, aims, marks }
    }

    pub fn matches(&self, cell: &Outline) -> bool {
        cell.marks.len() == self.marks.len()
            && (cell.radius - self.radius).abs() <= self.tolerance
            && self.matches_from(cell, &[], &[])
    }

    /// Tries each mark that could be the image of the next aim, given those of the earlier ones and their axes.
    fn matches_from(&self, cell: &Outline, images: &[DVec4], axes: &[DVec4]) -> bool {
        let Some(&aim) = self.aims.get(images.len()) else {
            return cell.marks.iter().all(|mark| self.has(coordinates(mark.place, axes), mark));
        };
        let is_near = |a: f64, b: f64| (a - b).abs() <= self.tolerance;
        let could_be = |place: &DVec4| {
            let mut earlier = self.aims.iter().zip(images);
            is_near(place.length(), aim.length())
                && earlier.all(|(from, to)| is_near(place.distance(*to), aim.distance(*from)))
        };
        cell.marks.iter().map(|mark| mark.place).filter(could_be).any(|place| {
            let (axis, ..) = next_axis([place].into_iter(), axes);
            self.matches_from(cell, &[images, &[place]].concat(), &[axes, &[axis]].concat())
        })
    }

    fn has(&self, point: DVec3, mark: &Mark) -> bool {
        let ahead = |(own, _): &(DVec3, Mark)| (own - point).dot(SORT_AXIS);
        let first = self.marks.partition_point(|own| ahead(own) < -self.tolerance);
        self.marks[first..].iter().take_while(|own| ahead(own) <= self.tolerance).any(|(place, own)| {
            own.sides_of_face == mark.sides_of_face
                && place.distance(point).max((own.length - mark.length).abs()) <= self.tolerance
        })
    }
}

fn coordinates(place: DVec4, axes: &[DVec4]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| axes.get(axis).map_or(0.0, |axis| axis.dot(place))))
}
