//! The visible surface of a region filled with pentatopes.
//!
//! A side that one pentatope has alone is on the boundary; one that two share is a wall if their
//! attributes differ. Equal sides have the same lowest vertex, so each vertex gathers the sides
//! that start at it and matches those few among themselves: linear time, and parallel.

use glam::DVec4;
use rayon::prelude::*;

use super::{Color, Mesh4, MeshData, corners};
use crate::error::{Error, Result, ensure, in_order};
use crate::math::cross;
use crate::memory::{bytes_of, ensure_room};

impl Mesh4 {
    /// A space-time mesh. It keeps the pentatopes, which may turn either way, and has as its loose
    /// tetrahedra their boundary and the walls between differing attributes.
    ///
    /// `attributes` is empty, or has an entry for each pentatope. A tetrahedron faces away from its
    /// pentatope and is coloured by its attribute; a wall belongs to the greater attribute.
    pub fn from_pentatopes(
        vertices: Vec<DVec4>,
        pentatopes: Vec<[u32; 5]>,
        attributes: &[u32],
    ) -> Result<Self> {
        Self::new(MeshData { vertices, pentatopes, ..MeshData::default() })?.with_surface(attributes)
    }

    /// Adds the surface of the mesh's pentatopes to its loose tetrahedra.
    pub(crate) fn with_surface(self, attributes: &[u32]) -> Result<Self> {
        let surface = surface(self.data(), attributes)?;
        let cells = self.cell_count();
        let mut data = self.into_data();
        data.attributes = attributes.into();
        data.cell_colors.resize(cells, None);
        for (corners, attribute) in surface {
            data.tetrahedra.push(corners);
            data.cell_colors.push(Some(Color::of_cell(attribute as usize)));
        }
        Self::new(data)
    }
}

/// A side of a pentatope, less its lowest vertex.
#[derive(Clone, Copy)]
struct Side {
    /// The other three corners, in ascending order, packed so that one comparison matches them.
    corners: u128,
    pentatope: u32,
    /// The corner of the pentatope that the side lacks.
    apex: u32,
}

/// The tetrahedra of the boundary and the walls, each with its attribute. Indices must be in range.
pub(super) fn surface(data: &MeshData, attributes: &[u32]) -> Result<Vec<([u32; 4], u32)>> {
    let (count, given, most) = (data.pentatopes.len(), attributes.len(), Mesh4::MAX_ELEMENTS);
    ensure!(count <= most, TooLarge, "the mesh has {count} pentatopes; the limit is {most}");
    ensure!(given == 0 || given == count, Invalid, "there are {given} attributes for {count} pentatopes");
    let attribute = |side: &Side| attributes.get(side.pentatope as usize).copied().unwrap_or(0);

    ensure_room(bytes_of::<[u32; 8]>(count), "finding the surface of the pentatopes")?;
    let stars = Stars::new(data)?;
    let runs = (0..data.vertices.len()).into_par_iter().step_by(RUN).map(|first| {
        let (mut sides, mut surface) = (Vec::new(), Vec::new());
        for vertex in first..data.vertices.len().min(first + RUN) {
            stars.gather(vertex, &mut sides);
            sides.sort_unstable_by_key(|side| side.corners);
            for equal in sides.chunk_by(|a, b| a.corners == b.corners) {
                let shown = match equal {
                    [alone] => alone,
                    [a, b] if a.apex != b.apex && attribute(a) == attribute(b) => continue,
                    [a, b] if a.apex != b.apex => std::cmp::max_by_key(a, b, |side| attribute(side)),
                    _ => return Err(overlap(equal)),
                };
                surface.push((shown.facing_out(vertex as u32, &data.vertices), attribute(shown)));
            }
        }
        Ok(surface)
    });
    Ok(in_order(runs)?.concat())
}

/// The number of vertices in one thread's piece of work.
const RUN: usize = 1 << 10;

impl Side {
    fn facing_out(&self, lowest: u32, vertices: &[DVec4]) -> [u32; 4] {
        let [b, c, d] = [64, 32, 0].map(|shift| (self.corners >> shift) as u32);
        let arm = |corner: u32| vertices[corner as usize] - vertices[lowest as usize];
        let inward = cross(arm(b), arm(c), arm(d)).dot(arm(self.apex)) > 0.0;
        if inward { [lowest, b, d, c] } else { [lowest, b, c, d] }
    }
}

fn overlap(sides: &[Side]) -> Error {
    let mut pentatopes: Vec<u32> = sides.iter().map(|side| side.pentatope).collect();
    pentatopes.sort_unstable();
    pentatopes.truncate(3);
    Error::Invalid(message!("pentatopes {pentatopes:?} overlap: they share a side that cannot part them"))
}

/// For each vertex, the pentatopes with a side whose lowest corner it is.
struct Stars {
    /// The corners of each pentatope in ascending order.
    sorted: Vec<[u32; 5]>,
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Stars {
    fn new(data: &MeshData) -> Result<Self> {
        let sorted: Vec<_> = data.pentatopes.par_iter().copied().map(corners::sorted).collect();
        let mut starts = vec![0; data.vertices.len() + 1];
        for (pentatope, corners) in sorted.iter().enumerate() {
            ensure!(corners.is_sorted_by(|a, b| a < b), Invalid, "pentatope {pentatope} has a corner twice");
            corners[..2].iter().for_each(|&corner| starts[corner as usize] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each star from its end leaves `starts` at its beginning.
        let mut members = vec![0; total as usize];
        for (pentatope, corners) in sorted.iter().enumerate() {
            for &corner in &corners[..2] {
                starts[corner as usize] -= 1;
                members[starts[corner as usize] as usize] = pentatope as u32;
            }
        }
        Ok(Self { sorted, starts, members })
    }

    /// Replaces `sides` with those whose lowest corner is `vertex`.
    fn gather(&self, vertex: usize, sides: &mut Vec<Side>) {
        sides.clear();
        for &pentatope in &self.members[self.starts[vertex] as usize..self.starts[vertex + 1] as usize] {
            let side = |side: [u32; 3], apex| Side { corners: corners::packed(&side), pentatope, apex };
            let [a, b, c, d, e] = self.sorted[pentatope as usize];
            if a as usize == vertex {
                sides.extend([
                    side([c, d, e], b),
                    side([b, d, e], c),
                    side([b, c, e], d),
                    side([b, c, d], e),
                ]);
            } else {
                sides.push(side([c, d, e], a));
            }
        }
    }
}
