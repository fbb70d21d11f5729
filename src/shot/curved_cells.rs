//! The room that shrunken cells take in stereographic projection. Those near the pole are opaque and far larger than
//! the ball that suits a wireframe.

use glam::{DVec3, DVec4};

use super::Shot;
use super::shrink::ShrunkenMesh;
use crate::math::polygon::sides;
use crate::math::{Camera4, Projection};
use crate::scene::{Frame, MeshEntry, Placed, Show};

/// What is farther from the origin lies so near the pole that it may leave the picture.
const FARTHEST: f64 = 16.0;

impl Shot {
    /// Points to frame, with a w of zero. `None` unless the frame shows such cells and nothing else.
    pub(super) fn outline_of_curved_cells(&self, frame: &Frame) -> Option<Vec<DVec4>> {
        if frame.show != Show::Wire || frame.camera4.projection() != Projection::Stereographic {
            return None;
        }
        let mut points = Vec::new();
        for (id, instance) in self.visible() {
            let (shrunken, (_, placed, entry)) =
                (self.shrunken.meshes.get(&instance.mesh)?, self.scene.instance_at(id.index())?);
            points.extend(match self.animation.turns() {
                true => ball_for_any_turn(shrunken, entry),
                false => on_sides(shrunken, placed, entry, &frame.camera4),
            });
        }
        let outline = points.into_iter().map(|point| point.clamp_length_max(FARTHEST).extend(0.0));
        Some(Vec::from_iter(outline)).filter(|outline| !outline.is_empty())
    }
}

/// The images of each corner, each middle of a side and each middle of a face, in the cells that show.
fn on_sides(shrunken: &ShrunkenMesh, placed: &Placed, entry: &MeshEntry, camera: &Camera4) -> Vec<DVec3> {
    let (apart, pose) = (&shrunken.apart, placed.view_from_centered(camera));
    let positions = apart.positions(entry.vertices(), |_| true);
    let view = |corner: u32| pose.transform_point(positions[corner as usize] - entry.bounds.bulk.center);
    let shown = apart.pieces.iter().zip(shrunken.shown(placed, entry, camera)).filter(|(_, shows)| *shows);
    let rings = shown.flat_map(|(piece, _)| piece.faces.clone()).map(|face| &apart.mesh.data().faces[face]);
    let directions = rings.flat_map(|ring| {
        let middle = ring.iter().map(|&corner| view(corner)).sum::<DVec4>() / ring.len() as f64;
        sides(ring).flat_map(|[from, to]| [view(from), view(from).midpoint(view(to))]).chain([middle])
    });
    directions.filter_map(|direction| camera.project(direction)).collect()
}

/// Cells pass through the pole as they turn, but the nearest is left out. So the others keep about the gap between
/// two cells away from it.
fn ball_for_any_turn(shrunken: &ShrunkenMesh, entry: &MeshEntry) -> Vec<DVec3> {
    let (vertices, cells) = (entry.vertices(), shrunken.apart.pieces.len());
    let center = |cell: usize| shrunken.apart.center(vertices, cell).distance(entry.bounds.mean);
    let reach = entry.used_vertices().iter().map(|it| it.distance(entry.bounds.mean)).fold(0.0, f64::max);
    let cosine = (0..cells).map(center).sum::<f64>() / (cells as f64 * reach);
    let gap = (1.0 - shrunken.apart.factor) * cosine.min(1.0).acos();
    let radius = (0.5 * gap).tan().recip().clamp(3.0, FARTHEST);
    let around = (0..125).map(|k| DVec3::from_array([k % 5, k / 5 % 5, k / 25].map(f64::from)) - 2.0);
    around.map(|way| way.normalize_or_zero() * radius).collect()
}
