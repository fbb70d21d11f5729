//! From tetrahedra to true cells and faces.
//!
//! A cell grows from the largest facet that is still free, over every neighbour that lies in its
//! hyperplane. Slivers, whose own normals mean nothing, are thus taken in and never asked. A face is
//! the triangles between two cells. Every facet is in one cell and every such triangle in one face, so
//! the result is closed whatever the tolerance.

use glam::DVec4;
use rayon::prelude::*;

use super::grid::Grid;
use super::quickhull::Facet;
use crate::mesh::IndexLists;

const FREE: u32 = u32::MAX;

/// The hull's facets, sorted into cells.
pub(super) struct Cells<'a> {
    grid: &'a Grid,
    tolerance: f64,
    facets: Vec<Facet>,
    of_facet: Vec<u32>,
    /// The unit normal of each cell.
    normals: Vec<DVec4>,
}

impl<'a> Cells<'a> {
    pub fn new(grid: &'a Grid, facets: Vec<Facet>, tolerance: f64) -> Self {
        let volumes: Vec<f64> = facets.par_iter().map(|facet| grid.normal(facet.corners).length()).collect();
        let mut seeds: Vec<(f64, usize)> = volumes.iter().copied().zip(0..).collect();
        seeds.par_sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut of_facet, mut normals, mut frontier) = (vec![FREE; facets.len()], Vec::new(), Vec::new());
        for (_, seed) in seeds {
            if of_facet[seed] != FREE {
                continue;
            }
            let (cell, corners) = (normals.len() as u32, facets[seed].corners);
            let anchor = corners[grid.anchor(&corners)];
            // Weighted by volume, the normal gets better as the cell grows.
            let mut normal = DVec4::ZERO;
            of_facet[seed] = cell;
            frontier.push(seed);
            while let Some(facet) = frontier.pop() {
                normal += volumes[facet] * facets[facet].normal;
                let limit = tolerance * normal.length();
                let in_cell = |&corner: &u32| {
                    let height = normal.dot(grid.point(corner) - grid.point(anchor));
                    height.abs() <= limit * grid.remoteness(corner).max(grid.remoteness(anchor))
                };
                for neighbor in facets[facet].neighbors.map(|neighbor| neighbor as usize) {
                    if of_facet[neighbor] == FREE && facets[neighbor].corners.iter().all(in_cell) {
                        of_facet[neighbor] = cell;
                        frontier.push(neighbor);
                    }
                }
            }
            normals.push(normal.normalize_or_zero());
        }
        Self { grid, tolerance, facets, of_facet, normals }
    }

    /// The vertices that stand out from all their neighbours, unless every vertex does.
    ///
    /// The rest lie within a cell, a face or an edge, or next to another vertex.
    pub fn fewer_corners(&self) -> Option<Vec<u32>> {
        let mut outward = vec![DVec4::ZERO; self.grid.points.len()];
        for (facet, &cell) in self.facets.iter().zip(&self.of_facet) {
            facet.corners.iter().for_each(|&corner| outward[corner as usize] += self.normals[cell as usize]);
        }
        let mut stands_out = vec![None; outward.len()];
        for facet in &self.facets {
            for (side, corner) in facet.corners.into_iter().enumerate() {
                let (position, outward) = (self.grid.point(corner), outward[corner as usize]);
                let limit = self.tolerance * outward.length();
                let is_lower = |&other: &u32| outward.dot(position - self.grid.point(other)) > limit;
                *stands_out[corner as usize].get_or_insert(true) &= facet.triangle(side).iter().all(is_lower);
            }
        }
        let corners = (0..).zip(&stands_out).filter(|(_, verdict)| **verdict == Some(true));
        stands_out.contains(&Some(false)).then(|| corners.map(|(corner, _)| corner).collect())
    }

    /// The vertices of each face, and the faces of each cell.
    pub fn faces_and_cells(&self) -> (IndexLists, IndexLists) {
        let mut walls: Vec<([u32; 2], [u32; 3])> = Vec::new();
        for (facet, &cell) in self.facets.iter().zip(&self.of_facet) {
            let across = facet.neighbors.map(|neighbor| self.of_facet[neighbor as usize]);
            let sides = (0..4).filter(|&side| cell < across[side]);
            walls.extend(sides.map(|side| ([cell, across[side]], facet.triangle(side))));
        }
        walls.par_sort_unstable();

        let (mut faces, mut incidences) = (IndexLists::default(), Vec::new());
        for wall in walls.chunk_by(|a, b| a.0 == b.0) {
            let mut add = |corners: &[u32]| {
                incidences.extend(wall[0].0.map(|cell| (cell, faces.len() as u32)));
                faces.push(corners.iter().copied());
            };
            let triangles = wall.iter().map(|(_, triangle)| *triangle);
            let polygon = (wall.len() > 1).then(|| outline(triangles.clone())).flatten();
            match polygon.filter(|polygon| self.is_planar(polygon)) {
                Some(polygon) => add(&polygon),
                None => triangles.for_each(|triangle| add(&triangle)),
            }
        }
        incidences.par_sort_unstable();
        let cells = incidences.chunk_by(|a, b| a.0 == b.0).map(|cell| cell.iter().map(|&(_, face)| face));
        (faces, cells.collect())
    }

    /// Two cells that meet almost flat can share triangles that are far from one plane.
    fn is_planar(&self, polygon: &[u32]) -> bool {
        let remoteness = polygon.iter().map(|&corner| self.grid.remoteness(corner)).fold(1.0, f64::max);
        self.grid.simplex_of(polygon).1[2] <= 4.0 * self.tolerance * remoteness
    }
}

/// The rim of a patch of triangles, if it is one simple loop.
fn outline(triangles: impl Iterator<Item = [u32; 3]>) -> Option<Vec<u32>> {
    let mut sides: Vec<_> =
        triangles.flat_map(|[a, b, c]| [(a, b), (b, a), (b, c), (c, b), (c, a), (a, c)]).collect();
    sides.sort_unstable();
    let rim: Vec<_> = sides
        .chunk_by(|a, b| a == b)
        .filter(|copies| copies.len() % 2 == 1)
        .map(|copies| copies[0])
        .collect();

    let &(start, mut at) = rim.first()?;
    let (mut polygon, mut previous) = (vec![start], start);
    while at != start {
        polygon.push(at);
        let ways = &rim[rim.partition_point(|side| side.0 < at)..rim.partition_point(|side| side.0 <= at)];
        let &[(_, one), (_, other)] = ways else { return None };
        (previous, at) = (at, if one == previous { other } else { one });
    }
    (2 * polygon.len() == rim.len()).then_some(polygon)
}
