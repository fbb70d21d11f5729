//! Edges, projected and clipped short of the eye.

use glam::Vec4Swizzles;

use crate::cpu::clip::{Corner, part, span};
use crate::cpu::subdivide::Subdivide;
use crate::error::Result;
use crate::math::{Camera4, Projection};
use crate::memory::ensure_room;
use crate::mesh::{Color, IndexLists, Mesh3};

/// The radians of its circle that a piece of an arc may span, for up to so many edges.
const ARC_STEPS: [(usize, f64); 3] = [(2_000, 0.06), (10_000, 0.12), (usize::MAX, 0.24)];
/// About what a vertex or a straight edge takes on its way to a file.
const ELEMENT_BYTES: f64 = 150.0;

/// Paths through points in 3D.
pub(super) struct Wire {
    /// The images of vertices, in their order, and then the other points of the paths.
    pub nodes: Vec<Corner>,
    /// How many are of vertices.
    pub joints: usize,
    /// The nodes of each unbroken run of an edge.
    pub paths: IndexLists,
}

struct Projector<'a> {
    camera: &'a Camera4,
    arc_step: f64,
}

impl Subdivide for Projector<'_> {
    fn is_curved(&self) -> bool {
        self.camera.projection() == Projection::Stereographic
    }

    fn project(&self, corner: Corner) -> Option<Corner> {
        Some(Corner { place: self.camera.project(corner.place)?.extend(1.0), ..corner })
    }

    /// Two chords of a circle meet at half the angle that they span, wherever they meet.
    fn is_straight(&self, images: [Corner; 3], _: u32) -> bool {
        let [a, middle, b] = images.map(|image| image.place.xyz());
        let [before, after] = [middle - a, b - middle];
        before.dot(after) >= (0.5 * self.arc_step).cos() * before.length() * after.length()
    }
}

impl Wire {
    /// Of vertices in view space. With no edges, they are a cloud. Classes are not blended along an edge.
    pub fn project(
        vertices: Vec<Corner>,
        edges: &[[u32; 2]],
        has_classes: bool,
        camera: &Camera4,
    ) -> Result<Self> {
        let arc_step = ARC_STEPS.into_iter().find(|&(most, _)| edges.len() <= most).unwrap_or_default().1;
        let projector = Projector { camera, arc_step };
        let pieces = if projector.is_curved() { 4 } else { 1 };
        ensure_room(ELEMENT_BYTES * (vertices.len() + pieces * edges.len()) as f64, "the projection")?;
        let mut is_used = vec![edges.is_empty(); vertices.len()];
        edges.as_flattened().iter().for_each(|&end| is_used[end as usize] = true);
        let mut nodes = Vec::new();
        let add = |(&vertex, is_used): (&Corner, bool)| {
            nodes.push(projector.project(vertex).filter(|_| is_used)?);
            Some(nodes.len() as u32 - 1)
        };
        let joints: Vec<Option<u32>> = vertices.iter().zip(is_used).map(add).collect();
        let mut wire = Self { joints: nodes.len(), nodes, paths: IndexLists::default() };

        let (limit, mut path) = (camera.w_limit() * (1.0 - 1e-12), Vec::<u32>::new());
        for edge in edges {
            let ends = edge.map(|end| vertices[end as usize]);
            let Some(seen) = part(ends, span([ends.map(|end| limit - end.place.w)])) else { continue };
            let own = edge.map(|end| joints[end as usize]);
            // Both ends may have one image, so each is looked for only where it can come.
            let node = |nodes: &mut Vec<Corner>, mut corner: Corner, joint: Option<u32>| {
                joint.filter(|&joint| nodes[joint as usize].place == corner.place).unwrap_or_else(|| {
                    if has_classes {
                        let [a, b] = ends.map(|end| end.value);
                        corner.value =
                            if (corner.value - a).abs() <= (corner.value - b).abs() { a } else { b };
                    }
                    nodes.push(corner);
                    nodes.len() as u32 - 1
                })
            };
            projector.subdivide(seen, 0, &mut |[from, to]| {
                if path.last().is_some_and(|&last| wire.nodes[last as usize].place != from.place) {
                    wire.paths.push(path.drain(..));
                }
                if path.is_empty() {
                    path.push(node(&mut wire.nodes, from, own[0]));
                }
                path.push(node(&mut wire.nodes, to, own[1]));
            });
            if !path.is_empty() {
                wire.paths.push(path.drain(..));
            }
        }
        Ok(wire)
    }

    /// With a colour for each node.
    pub fn into_mesh(self, colors: Vec<Color>) -> Mesh3 {
        Mesh3 {
            vertices: self.nodes.iter().map(|node| node.place.xyz()).collect(),
            segments: self.paths.iter().flat_map(|path| path.array_windows().copied()).collect(),
            vertex_colors: colors.into_iter().map(Some).collect(),
            ..Mesh3::default()
        }
    }
}
