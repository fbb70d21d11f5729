//! Welds the faces of a 3D mesh into a closed surface.

use glam::{DVec4, IVec3, Vec4Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result, ensure};
use crate::math::polygon::{self, fan};
use crate::mesh::corners::sorted;
use crate::mesh::fill::Frame;
use crate::mesh::{Filling, Mesh3, Mesh4, MeshData};

/// The widest seam that is closed, as a share of the radius. Where a program went round a circle,
/// the two ends of its mesh differ by rounding.
const SEAM: f64 = 1e-6;
/// A polygon is flat while it bends by less than this share of its size.
const MOST_WARP: f64 = 1e-4;

/// Faces that meet in pairs along every edge.
pub(super) struct Surface {
    /// In the hyperplane w = 0, with no unused vertex.
    pub mesh: MeshData,
    /// The [`sides`] of the faces, once each and in order.
    pub edges: Vec<[u32; 2]>,
}

impl Surface {
    pub fn close(solid: &Mesh3) -> Result<Self> {
        let checked = Mesh4::new(MeshData {
            vertices: solid.vertices.iter().map(|vertex| vertex.extend(0.0)).collect(),
            faces: solid.faces.clone(),
            values: solid.values.clone(),
            face_colors: solid.face_colors.clone(),
            ..MeshData::default()
        })?;
        let mut mesh = welded(checked.data(), &first_at_same_place(checked.vertices()));
        let mut open = open_edges(&mesh);
        if !open.is_empty() {
            mesh = welded(&mesh, &across_seams(&mesh.vertices, &open, &checked));
            open = open_edges(&mesh);
        }
        if !open.is_empty() {
            mesh = without_repeats(mesh);
            open = open_edges(&mesh);
        }
        if let Some(edge) = open.first() {
            let [from, to] = edge.map(|end| mesh.vertices[end as usize].xyz().to_array());
            return Err(Error::Invalid(message!(
                "the mesh is open at {} edges, such as the one from {from:?} to {to:?}; only a closed \
                 mesh can be extruded",
                open.len()
            )));
        }
        ensure!(!mesh.faces.is_empty(), Invalid, "the mesh has no faces to extrude");
        let mesh = with_flat_faces(mesh)?;
        let mut edges = sorted_sides(&mesh);
        edges.dedup();
        Ok(Self { mesh, edges })
    }
}

/// The sides of a face, each with its lower vertex first.
pub(super) fn sides(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    polygon::sides(face).map(sorted)
}

fn sorted_sides(mesh: &MeshData) -> Vec<[u32; 2]> {
    let mut all: Vec<_> = mesh.faces.iter().flat_map(sides).collect();
    all.par_sort_unstable();
    all
}

/// The edges that an odd number of faces share.
fn open_edges(mesh: &MeshData) -> Vec<[u32; 2]> {
    sorted_sides(mesh)
        .chunk_by(|a, b| a == b)
        .filter(|uses| uses.len() % 2 == 1)
        .map(|uses| uses[0])
        .collect()
}

fn first_at_same_place(vertices: &[DVec4]) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    // Adding zero turns −0 into +0.
    let place = |vertex: &DVec4| (vertex.xyz() + 0.0).to_array().map(f64::to_bits);
    (0..).zip(vertices).map(|(number, vertex)| *firsts.entry(place(vertex)).or_insert(number)).collect()
}

/// For each vertex, the one to use instead: itself, unless it ends an open edge and another such
/// vertex is next to it.
fn across_seams(vertices: &[DVec4], open: &[[u32; 2]], whole: &Mesh4) -> Vec<u32> {
    let (center, width) = (whole.bounds().center(), SEAM * whole.bounds().radius);
    let mut replacements: Vec<u32> = (0..vertices.len() as u32).collect();
    let mut kept = FxHashMap::default();
    for &end in open.as_flattened() {
        let voxel = ((vertices[end as usize] - center).xyz() / width).floor().as_ivec3();
        let mut around = (0..27).map(|k| voxel + IVec3::new(k % 3, k / 3 % 3, k / 9) - 1);
        let near = around.find_map(|voxel| kept.get(&voxel).copied());
        replacements[end as usize] = near.unwrap_or_else(|| *kept.entry(voxel).or_insert(end));
    }
    replacements
}

/// Replaces vertices, then drops the faces that collapse and the vertices that no face uses.
fn welded(mesh: &MeshData, replacements: &[u32]) -> MeshData {
    let mut result = MeshData::default();
    let mut numbers = vec![None; mesh.vertices.len()];
    let mut corners = Vec::new();
    for (face, given) in mesh.faces.iter().enumerate() {
        corners.clear();
        corners.extend(given.iter().map(|&corner| replacements[corner as usize] as usize));
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if corners.len() < 3 {
            continue;
        }
        result.faces.push(corners.iter().map(|&corner| {
            *numbers[corner].get_or_insert_with(|| {
                result.vertices.push(mesh.vertices[corner]);
                result.values.extend(mesh.values.get(corner));
                result.vertices.len() as u32 - 1
            })
        }));
        result.face_colors.extend(mesh.face_colors.get(face));
    }
    result
}

/// Keeps the first of faces that go round the same corners the same way. Two solids that touch go round
/// their common face in opposite ways, and keep it.
fn without_repeats(mesh: MeshData) -> MeshData {
    let (mut result, mut seen) = (MeshData::default(), FxHashSet::default());
    for (face, corners) in mesh.faces.iter().enumerate() {
        let least = (0..corners.len()).min_by_key(|&place| corners[place]).unwrap_or(0);
        if seen.insert([&corners[least..], &corners[..least]].concat()) {
            result.faces.push(corners.iter().copied());
            result.face_colors.extend(mesh.face_colors.get(face));
        }
    }
    MeshData { vertices: mesh.vertices, values: mesh.values, ..result }
}

/// Splits each warped polygon into triangles, since its prism would span four dimensions.
fn with_flat_faces(mesh: MeshData) -> Result<MeshData> {
    let mut result = MeshData::default();
    for (face, corners) in mesh.faces.iter().enumerate() {
        let points: Vec<_> = corners.iter().map(|&corner| mesh.vertices[corner as usize]).collect();
        let frame = Frame::of(&points);
        if corners.len() == 3 || frame.extents[2] <= MOST_WARP * frame.size() {
            result.faces.push(corners.iter().copied());
        } else {
            triangles_of(points)?.iter().for_each(|at| result.faces.push(at.map(|k| corners[k as usize])));
        }
        if let Some(&color) = mesh.face_colors.get(face) {
            result.face_colors.resize(result.faces.len(), color);
        }
    }
    Ok(MeshData { vertices: mesh.vertices, values: mesh.values, ..result })
}

/// Triangles that have all of a polygon's sides and no corner but its own.
fn triangles_of(polygon: Vec<DVec4>) -> Result<Vec<[u32; 3]>> {
    let ring: Vec<u32> = (0..polygon.len() as u32).collect();
    let faces = [ring.iter().copied()].into_iter().collect();
    let Filling { triangles, added, .. } =
        Filling::of(&Mesh4::new(MeshData { vertices: polygon, faces, ..MeshData::default() })?)?;
    // A polygon bent so far that it seems to cross itself is fanned, which always keeps the mesh closed.
    Ok(if added.is_empty() && triangles.len() + 2 == ring.len() { triangles } else { fan(&ring).collect() })
}
