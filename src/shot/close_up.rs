//! Framing for a still picture of a section alone, which may be far smaller than its mesh.

use glam::DVec4;

use super::Shot;
use super::unseen::misses;
use crate::error::Result;
use crate::headless::{Headless, block_on};
use crate::math::Camera3;
use crate::plan::{SectionKind, SectionVertex};
use crate::scene::{Frame, Layer, Scene, Show};

/// How the latest picture was framed.
#[derive(Debug, Default)]
pub(super) struct CloseUp {
    /// If it is not the frame's own.
    pub camera3: Option<Camera3>,
    /// Of the section, in the chart's coordinates, if the box closes in on it.
    pub limits: Option<[DVec4; 2]>,
    /// Whether each side of the box has a scale of its own.
    pub is_stretched: bool,
}

impl Shot {
    /// The frame of a picture. A section alone is framed closely, unless the scene moves, or the
    /// settings or the host have placed the 3D camera.
    pub(super) fn still_frame(&mut self, headless: &mut Headless) -> Result<Frame> {
        block_on(self.still_frame_async(headless))
    }

    pub(super) async fn still_frame_async(&mut self, headless: &mut Headless) -> Result<Frame> {
        self.frame_once()?;
        let mut frame = self.frame.clone();
        let corners = self.look_at_section(&frame, headless).await?;
        self.close_up = CloseUp::default();
        self.close_up.camera3 = self.frame_box(&frame, &corners);
        if let Some(camera3) = self.close_up.camera3 {
            return Ok(Frame { camera3, ..frame });
        }

        let (settings, style, time) = (&self.file.settings.camera3, &frame.style, &self.animation);
        let moves = time.turns() || time.bend.is_some();
        let is_placed = settings.target.is_some()
            || settings.distance.is_some()
            || style.steady_radius.is_some()
            || self.fitted != Some(frame.camera3);
        if frame.show != Show::Slice
            || moves
            || is_placed
            || corners.iter().all(|corner| *corner == corners[0])
        {
            return Ok(frame);
        }
        let around =
            Frame { camera3: self.aim, ..frame.clone() }.camera3_around(corners, self.spec.aspect())?;
        frame.camera3 = settings.adjusted(around, style.bend);
        self.close_up.camera3 = Some(frame.camera3);
        Ok(frame)
    }

    /// Warns if a frame shows nothing. Returns the corners of its section, in the 4D camera's x, y and z with a
    /// w of zero, if that is thin and its hyperplane stands still.
    pub(super) async fn look_at_section(
        &mut self,
        frame: &Frame,
        headless: &mut Headless,
    ) -> Result<Vec<DVec4>> {
        let sweeps = self.animation.sweep.is_some();
        let is_thin = frame.show.slice() && frame.style.thickness == 0.0 && !sweeps;
        let corners = if is_thin { section_corners(&self.scene, frame, headless).await? } else { Vec::new() };
        if if is_thin { corners.is_empty() } else { misses(&self.scene, frame, sweeps) } {
            self.warn_of_empty_slice();
        }
        Ok(corners)
    }
}

/// There are none where the hyperplane only touches the scene, and the passes emit primitives of no size.
async fn section_corners(scene: &Scene, frame: &Frame, headless: &mut Headless) -> Result<Vec<DVec4>> {
    let has_size = |corners: &&[SectionVertex]| match *corners {
        [a, b] => a.position != b.position,
        [a, b, c] => a.position != b.position && b.position != c.position && c.position != a.position,
        _ => true,
    };
    let mut kept = Vec::new();
    for (layer, kind) in [
        (Layer::Solids, SectionKind::Triangles),
        (Layer::Outlines, SectionKind::Segments),
        (Layer::LoneEdges, SectionKind::Points),
    ] {
        if scene.summary().stats(layer).count > 0.0 {
            let geometry =
                headless.slice_edges(scene, &frame.hyperplane(), kind, frame.style.crossing).await?;
            let corners = geometry.vertices.chunks_exact(kind.corners() as usize).filter(has_size).flatten();
            kept.reserve(geometry.vertices.len());
            kept.extend(corners.map(|corner| geometry.position(corner).extend(0.0)));
        }
    }
    Ok(kept)
}
