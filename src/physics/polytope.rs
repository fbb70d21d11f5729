//! A convex hull, with the adjacency that lets a query walk over it.

use glam::{DMat4, DVec4};

use super::mass::{MassProperties, cone_volume};
use crate::error::Result;
use crate::math::{Affine4, cross};
use crate::mesh::{IndexLists, Mesh4};

/// A piece of a shape's boundary. Vertices have the numbers that they have in the shape's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature<'a> {
    /// A corner.
    Vertex(u32),
    /// Its ends, the lower number first.
    Edge([u32; 2]),
    /// A polygon's vertices, in order round it.
    Face(&'a [u32]),
    /// A polyhedron's vertices, in rising order.
    Cell(&'a [u32]),
    /// The boundary of a hypersphere or a half-space.
    Smooth,
}

/// Its centre of mass is the origin. Vertices that are not corners have no neighbours.
#[derive(Clone, Debug)]
pub(super) struct Polytope {
    pub vertices: Vec<DVec4>,
    pub neighbors: IndexLists,
    pub cells: Vec<Cell>,
    pub mass: MassProperties,
    /// How far it reaches from the origin along each axis.
    pub reach: DVec4,
    pub radius: f64,
    pub inradius: f64,
    cells_at: IndexLists,
    faces: IndexLists,
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    /// Outward, of unit length.
    pub normal: DVec4,
    pub offset: f64,
    /// In rising order.
    pub vertices: Vec<u32>,
    /// Pairs of places in `vertices`.
    pub edges: Vec<[u32; 2]>,
    /// Each face, and the cell beyond it.
    pub sides: Vec<(u32, u32)>,
}

impl Polytope {
    /// The hull of a mesh, and where in the mesh its centre of mass is.
    pub fn hull_of(mesh: &Mesh4) -> Result<(Self, DVec4)> {
        let hull = mesh.hull_of_used()?;
        let (data, apex) = (hull.data(), hull.bounds().mean);
        let arm = |vertex: u32| data.vertices[vertex as usize] - apex;
        let cones = data.cells.iter().flat_map(|faces| {
            let first = data.faces[faces[0] as usize][0];
            faces.iter().map(|&face| &data.faces[face as usize]).flat_map(move |ring| {
                ring[1..].windows(2).map(move |side| [first, ring[0], side[0], side[1]].map(arm))
            })
        });
        let mass = MassProperties::of_cones(apex, cones.map(|cone| (cone_volume(cone).abs(), cone)));
        let vertices: Vec<_> = data.vertices.iter().map(|&vertex| vertex - mass.center).collect();

        let cells_of_face = inverted(data.faces.len(), data.cells.iter());
        let cells: Vec<_> = (0..)
            .zip(data.cells.iter())
            .map(|(cell, faces)| {
                let beyond = |face: u32| cells_of_face[face as usize].iter().find(|&&other| other != cell);
                let sides = faces.iter().filter_map(|&face| Some((face, *beyond(face)?)));
                Cell::new(&vertices, &data.faces, sides.collect())
            })
            .collect();
        let edges = hull.edges();
        let edges_at = inverted(vertices.len(), edges.iter().map(|ends| &ends[..]));
        let neighbors = (0..).zip(edges_at.iter()).map(|(vertex, own)| {
            own.iter()
                .map(move |&edge| edges[edge as usize])
                .map(move |[a, b]| if a == vertex { b } else { a })
        });
        let polytope = Self {
            neighbors: neighbors.collect(),
            cells_at: inverted(vertices.len(), cells.iter().map(|cell| &cell.vertices[..])),
            faces: data.faces.clone(),
            mass: MassProperties { center: DVec4::ZERO, ..mass },
            vertices,
            cells,
            reach: DVec4::ZERO,
            radius: 0.0,
            inradius: 0.0,
        };
        Ok((polytope.measured(), mass.center))
    }

    /// The image under an invertible linear map.
    pub fn mapped(&self, matrix: DMat4) -> Self {
        let (mut image, for_normals) = (self.clone(), matrix.inverse().transpose());
        image.vertices.iter_mut().for_each(|vertex| *vertex = matrix * *vertex);
        image.cells.iter_mut().for_each(|cell| cell.normal = (for_normals * cell.normal).normalize());
        image.mass = self.mass.transformed(Affine4 { matrix, offset: DVec4::ZERO });
        image.measured()
    }

    fn measured(mut self) -> Self {
        (self.reach, self.radius, self.inradius) = (DVec4::ZERO, 0.0, f64::INFINITY);
        for cell in &mut self.cells {
            cell.offset = 0.0;
            for corner in cell.vertices.iter().map(|&vertex| self.vertices[vertex as usize]) {
                cell.offset = cell.offset.max(cell.normal.dot(corner));
                (self.reach, self.radius) = (self.reach.max(corner.abs()), self.radius.max(corner.length()));
            }
            self.inradius = self.inradius.min(cell.offset);
        }
        self
    }

    /// That vertex if it is a corner, and otherwise one that is.
    pub fn corner_or_any(&self, vertex: u32) -> u32 {
        let is_corner =
            (vertex as usize) < self.vertices.len() && !self.neighbors[vertex as usize].is_empty();
        if is_corner { vertex } else { self.cells[0].vertices[0] }
    }

    /// The corner that is farthest along a direction, by climbing from another along edges.
    pub fn support(&self, direction: DVec4, mut best: u32) -> u32 {
        let mut greatest = direction.dot(self.vertices[best as usize]);
        loop {
            let from = best;
            for &neighbor in &self.neighbors[from as usize] {
                let height = direction.dot(self.vertices[neighbor as usize]);
                if height > greatest {
                    (best, greatest) = (neighbor, height);
                }
            }
            if best == from {
                return best;
            }
        }
    }

    /// Of the cells that have the most of some corners, the one that best faces a direction.
    pub fn cell_facing(&self, direction: DVec4, corners: &[u32]) -> &Cell {
        // A cosine spans less than 3.
        let merit = |cell: u32| {
            let shared = corners.iter().filter(|&&corner| self.cells_at[corner as usize].contains(&cell));
            3.0 * shared.count() as f64 + self.cells[cell as usize].normal.dot(direction)
        };
        let merits = self.cells_at[corners[0] as usize].iter().map(|&cell| (merit(cell), cell));
        &self.cells[merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, cell)| cell as usize)]
    }

    /// The least feature that has some distinct corners, all of which are farthest along a direction.
    pub fn feature(&self, direction: DVec4, corners: &[u32]) -> Feature<'_> {
        match *corners {
            [vertex] => Feature::Vertex(vertex),
            [a, b] if self.neighbors[a as usize].contains(&b) => Feature::Edge([a.min(b), a.max(b)]),
            _ => {
                let cell = self.cell_facing(direction, corners);
                let mut faces = cell.sides.iter().map(|&(face, _)| &self.faces[face as usize]);
                let face = faces.find(|ring| corners.iter().all(|corner| ring.contains(corner)));
                face.map_or(Feature::Cell(&cell.vertices), Feature::Face)
            }
        }
    }
}

impl Cell {
    fn new(positions: &[DVec4], faces: &IndexLists, sides: Vec<(u32, u32)>) -> Self {
        let rings = || sides.iter().map(|&(face, _)| &faces[face as usize]);
        let mut vertices: Vec<u32> = rings().flatten().copied().collect();
        vertices.sort_unstable();
        vertices.dedup();
        let place = |vertex: &u32| vertices.partition_point(|other| other < vertex) as u32;
        let ends = rings().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let mut edges: Vec<_> = ends.map(|(a, b)| [a.min(b), a.max(b)].map(place)).collect();
        edges.sort_unstable();
        edges.dedup();

        let position = |&vertex: &u32| positions[vertex as usize];
        let (first, mut normal) = (position(&vertices[0]), DVec4::ZERO);
        for ring in rings() {
            for side in ring[1..].windows(2) {
                let [a, b, c] = [&ring[0], &side[0], &side[1]].map(|corner| position(corner) - first);
                let own = cross(a, b, c);
                normal += own * own.dot(first).signum();
            }
        }
        Self { normal: normal.normalize_or(first.normalize()), offset: 0.0, vertices, edges, sides }
    }
}

/// For each of `count` items, the numbers of the lists that have it.
fn inverted<'a>(count: usize, lists: impl Iterator<Item = &'a [u32]>) -> IndexLists {
    let mut owners = vec![Vec::new(); count];
    for (number, list) in (0..).zip(lists) {
        list.iter().for_each(|&item| owners[item as usize].push(number));
    }
    owners.into_iter().collect()
}
