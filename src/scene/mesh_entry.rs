//! A mesh as a scene holds it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use glam::DVec4;

use super::{PrimitiveStats, Role};
use crate::accel::clusters::Narrowed;
use crate::error::{Error, Result, ensure};
use crate::math::ndim::{Descent, ProjectionN};
use crate::math::polygon::sides;
use crate::mesh::{Bounds, Bulk, Mesh4, MeshData, MeshN, Rank, cached, check_positions};
use crate::serial::next_serial;

#[derive(Debug)]
pub(crate) struct MeshEntry {
    pub mesh: Arc<Mesh4>,
    /// Of the vertices where they are now.
    pub bounds: Bounds,
    /// A serial for the latest move of the vertices, or zero if they have never moved.
    pub motion: u64,
    /// Estimates of the primitives with two, three and four corners.
    pub stats: [PrimitiveStats; 3],
    /// The same for a section, with lengths as shares of the bulk's diameter in bulk space, where no axis
    /// has a unit.
    pub relative_stats: [PrimitiveStats; 3],
    /// If the vertices come from more dimensions. `mesh` is then only a stand-in for their positions.
    pub source_n: Option<SourceN>,
    pub role: Role,
    moved: Vec<DVec4>,
}

/// An N-dimensional mesh and its projection to 4D.
#[derive(Debug)]
pub(crate) struct SourceN {
    pub mesh: Arc<MeshN>,
    pub projection: ProjectionN,
    /// Found only when asked for, which the GPU path never does.
    vertices: OnceLock<Vec<DVec4>>,
}

impl MeshEntry {
    pub(super) fn new(mesh: Arc<Mesh4>) -> Self {
        let bounds = mesh.bounds();
        let [stats, relative_stats] = both_stats(&mesh, mesh.vertices(), &bounds.bulk);
        let motion = mesh.identity.motion;
        Self {
            mesh,
            bounds,
            motion,
            stats,
            relative_stats,
            source_n: None,
            role: Role::Whole,
            moved: Vec::new(),
        }
    }

    /// The entry of an N-dimensional mesh under a descent. It reads only a sample of the vertices.
    pub(super) fn from_mesh_n(mesh: Arc<MeshN>, descent: &Descent) -> Result<Self> {
        let (projection, bounds) = mesh.projection(descent)?;
        let plain = Self::new(mesh.stand_in().clone());
        // Judged from the stand-in, so that the draw mode and the width of tubes hold still as the mesh turns.
        let size = bounds.radius / mesh.bounding_sphere().1.max(f64::MIN_POSITIVE);
        let stats = plain.stats.map(|stats| stats.scaled(size));
        let source_n = Some(SourceN { mesh, projection, vertices: OnceLock::new() });
        Ok(Self { bounds, motion: next_serial(), stats, source_n, ..plain })
    }

    pub fn mesh_n(&self) -> Result<&Arc<MeshN>> {
        let fault = || Error::Invalid("that mesh has four dimensions, so it takes no descent".into());
        self.source_n.as_ref().map(|source_n| &source_n.mesh).ok_or_else(fault)
    }

    pub(super) fn move_vertices(&mut self, positions: &[DVec4]) -> Result<()> {
        ensure!(self.source_n.is_none(), Invalid, "an N-dimensional mesh is moved by its descent");
        let (given, count) = (positions.len(), self.mesh.vertices().len());
        ensure!(given == count, Invalid, "{given} positions were given for a mesh of {count} vertices");
        check_positions(positions)?;
        positions.clone_into(&mut self.moved);
        self.bounds = Bounds::of(&self.mesh.used(positions));
        [self.stats, self.relative_stats] = both_stats(&self.mesh, positions, &self.bounds.bulk);
        self.motion = next_serial();
        Ok(())
    }

    /// For positions that are known to be within some bounds. The estimates stay those of the mesh as it was added.
    pub(super) fn move_within(&mut self, positions: Vec<DVec4>, bounds: Bounds) {
        (self.moved, self.bounds, self.motion) = (positions, bounds, next_serial());
    }

    /// Whether the vertices are where the mesh has them.
    pub fn is_in_place(&self) -> bool {
        self.motion == self.mesh.identity.motion
    }

    /// Where the vertices are now.
    pub fn vertices(&self) -> &[DVec4] {
        match &self.source_n {
            Some(SourceN { mesh, projection, vertices }) => {
                cached(vertices, || mesh.projected(projection)).as_slice()
            }
            None if self.is_in_place() => self.mesh.vertices(),
            None => &self.moved,
        }
    }

    /// Where those that can be drawn or cut are now.
    pub fn used_vertices(&self) -> Cow<'_, [DVec4]> {
        self.mesh.used(self.vertices())
    }

    pub fn current_mesh(&self) -> Result<Arc<Mesh4>> {
        let moved = || MeshData {
            vertices: self.vertices().to_vec(),
            normals: Vec::new(),
            ..self.mesh.data().clone()
        };
        if self.is_in_place() { Ok(self.mesh.clone()) } else { Mesh4::new(moved()).map(Arc::new) }
    }

    pub fn vertex_count(&self) -> usize {
        self.mesh.vertices().len()
    }

    /// The vertices where they are now, as clusters of this rank would hold them.
    pub fn narrowed(&self, rank: Rank) -> Result<Narrowed<'_>> {
        Ok(Narrowed {
            vertices: self.vertices(),
            center: self.bounds.bulk.center,
            filling: self.mesh.filling_for(rank)?,
            moves: self.motion != 0,
        })
    }
}

/// In the mesh's units, and relative to its bulk.
fn both_stats(mesh: &Mesh4, vertices: &[DVec4], bulk: &Bulk) -> [[PrimitiveStats; 3]; 2] {
    let in_bulk =
        |vertex: u32| 0.5 * bulk.normalize(vertices[vertex as usize]).clamp(DVec4::NEG_ONE, DVec4::ONE);
    let mut relative = estimate_stats(mesh, in_bulk);
    let (edges, sides) = (&mesh.data().edges, bulk.half / bulk.semi_axes);
    for axis in (0..4).filter(|&axis| sides[axis] > 0.0) {
        let span = |edge: usize| (in_bulk(edges[edge][0]) - in_bulk(edges[edge][1]))[axis].abs();
        relative[0].depth = relative[0].depth.max(sampled(edges.len(), span).length / sides[axis]);
    }
    [estimate_stats(mesh, |vertex| vertices[vertex as usize]), relative]
}

/// From a sample, and without finding the edges of faces and cells, which a slice never needs.
fn estimate_stats(mesh: &Mesh4, position: impl Fn(u32) -> DVec4) -> [PrimitiveStats; 3] {
    let data = mesh.data();
    let side = |a: u32, b: u32| position(a).distance(position(b));
    let listed = sampled(data.edges.len(), |edge| side(data.edges[edge][0], data.edges[edge][1]));
    let faces = sampled(data.faces.len(), |face| {
        sides(&data.faces[face]).map(|[a, b]| side(a, b)).sum::<f64>() / 3.0
    });
    let loose =
        sampled(data.tetrahedra.len(), |index| side(data.tetrahedra[index][0], data.tetrahedra[index][2]));

    // An edge lies on about three faces, and a mesh has a little over one for each tetrahedron.
    let edges = listed + faces.times(if data.cells.is_empty() { 1.5 } else { 1.0 }) + loose.times(1.2);
    let points = PrimitiveStats { count: data.vertices.len() as f64, ..PrimitiveStats::default() };
    let filled = if data.cells.is_empty() { PrimitiveStats::default() } else { faces.times(2.0) };
    [if edges.count > 0.0 { edges } else { points }, faces, filled + loose]
}

fn sampled(count: usize, length_of: impl Fn(usize) -> f64) -> PrimitiveStats {
    const SAMPLES: usize = 1024;
    // A large prime stride falls in step with no regular mesh.
    let picks = (0..count.min(SAMPLES) as u64).map(|pick| (pick * 2_654_435_761 % count as u64) as usize);
    let mean = picks.map(length_of).sum::<f64>() / count.clamp(1, SAMPLES) as f64;
    PrimitiveStats { count: 1.0, length: mean, depth: mean }.times(count as f64)
}
