//! Framing for a still picture of a section alone, which may be far smaller than its mesh.

use glam::DVec3;

use super::{SceneFile, Shot};
use crate::error::Result;
use crate::headless::Headless;
use crate::math::{Camera4, Transform4};
use crate::mesh::Mesh4;
use crate::plan::SectionKind;
use crate::scene::{Frame, Layer, Scene, Show};

/// What is narrower than this share of a mesh's width is the passes' rounding.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

impl Shot {
    /// The corners of the section that a picture would show, in the 4D camera's x, y and z. There are none
    /// where the hyperplane only touches the scene, and the passes emit primitives of no size.
    pub fn section_corners(&self, headless: &mut Headless) -> Result<Vec<DVec3>> {
        let width = self.width();
        let has_size = |corners: &[DVec3]| match *corners {
            [a, b] => a.distance(b) > ROUNDING * width,
            [a, b, c] => (b - a).cross(c - a).length() > ROUNDING * width * a.distance(b).max(a.distance(c)),
            _ => true,
        };
        let mut kept = Vec::new();
        for (layer, kind) in [
            (Layer::Solids, SectionKind::Triangles),
            (Layer::Outlines, SectionKind::Segments),
            (Layer::LoneEdges, SectionKind::Points),
        ] {
            if self.scene.summary().stats(layer).count > 0.0 {
                let geometry = headless.slice(&self.scene, &self.frame.hyperplane(), kind)?;
                let corners: Vec<_> =
                    geometry.vertices.iter().map(|vertex| geometry.position(vertex)).collect();
                kept.extend(
                    corners.chunks_exact(kind.corners() as usize).filter(|each| has_size(each)).flatten(),
                );
            }
        }
        Ok(kept)
    }

    /// The most that any instance's box spans in the view's x, y and z. Its w may be in quite another unit.
    fn width(&self) -> f64 {
        let widths = self
            .scene
            .placed()
            .filter(|(_, placed, entry)| placed.instance.visible && entry.vertex_count() > 0)
            .map(|(_, placed, entry)| {
                let matrix = placed.view_from_centered(&self.frame.camera4).matrix;
                (matrix.abs() * (entry.bounds.max - entry.bounds.min)).truncate().max_element()
            });
        widths.fold(0.0, f64::max)
    }
}

impl SceneFile {
    /// Fits a shot's 3D camera to the [corners of its section](Shot::section_corners). It is left alone if
    /// anything else shows, if the scene moves, or if the settings place the camera.
    pub fn close_in(&self, shot: &mut Shot, corners: &[DVec3]) -> Result<()> {
        let (settings, Frame { show, style, .. }, time) =
            (&self.settings.camera3, &shot.frame, &shot.animation);
        let is_alone = *show == Show::Slice && style.thickness == 0.0;
        let moves = time.turns() || time.sweep.is_some() || time.bend.is_some();
        let is_placed =
            settings.target.is_some() || settings.distance.is_some() || style.steady_radius.is_some();
        if !is_alone || moves || is_placed || corners.iter().all(|corner| *corner == corners[0]) {
            return Ok(());
        }
        let points =
            Mesh4::from_edges(corners.iter().map(|corner| corner.extend(0.0)).collect(), Vec::new())?;
        let mut frame =
            Frame { camera4: Camera4::default(), camera3: settings.camera()?, ..shot.frame.clone() };
        frame.fit_camera3(&Scene::single(points, Transform4::IDENTITY)?.0, shot.spec.aspect());
        shot.frame.camera3 = settings.adjusted(frame.camera3, style.bend);
        Ok(())
    }
}
