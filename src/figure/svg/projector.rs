//! The CPU path's projection, with the canvas's samples and depths turned into pixels of a page.

use glam::{DVec2, DVec4};

use crate::cpu::clip::Corner;
use crate::cpu::{CpuRenderer, CurveProjector};
use crate::error::Result;
use crate::plan::Plan;
use crate::scene::{Frame, Layer, MeshEntry, Placed, Scene};

/// On the page a corner's place is x, y and nearness, all in pixels, and 1.
pub(super) struct Projector<'a> {
    pub frame: &'a Frame,
    pub size: DVec2,
    curves: CurveProjector<'a>,
    anchor: DVec4,
    /// It makes a step in depth about as long as a step across the page.
    page_from_canvas: DVec4,
}

impl<'a> Projector<'a> {
    pub fn new(scene: &Scene, frame: &'a Frame, plan: &'a Plan) -> Result<Self> {
        let (view, samples) = (&plan.view, f64::from(plan.samples));
        let middle_depth =
            if view.nearness.x > 0.0 { (0.5 - view.nearness.y) / view.nearness.x } else { 0.5 };
        let sample_depth = f64::from(view.sample_depth.x * middle_depth + view.sample_depth.y);
        let measured = CpuRenderer::new().measure(scene, plan, true)?;
        Ok(Self {
            frame,
            size: (plan.canvas / plan.samples).as_dvec2(),
            // A little more than the page is kept, so that no cut end shows.
            curves: CurveProjector::new(plan, measured, 0.05 * view.canvas.max_element()),
            anchor: plan.anchor.view,
            page_from_canvas: DVec4::new(samples, samples, samples * sample_depth, 1.0).recip(),
        })
    }

    /// An instance's vertices in view space.
    pub fn views(&self, placed: &Placed, entry: &MeshEntry) -> impl Iterator<Item = DVec4> {
        let (pose, center) = (placed.view_from_centered(&self.frame.camera4), entry.bounds.bulk.center);
        entry.vertices().iter().map(move |&vertex| pose.transform_point(vertex - center))
    }

    /// A point of a layer in view space, ready to be projected.
    pub fn corner(&self, layer: Layer, place: DVec4, value: f64) -> Corner {
        self.curves.corner(layer, place - self.anchor, value)
    }

    /// The depth that the passes would give a corner on the page.
    pub fn depth(&self, corner: &Corner) -> f32 {
        (corner.place.z / self.page_from_canvas.z) as f32
    }

    /// The straight pieces on the page of a layer's segment, in order.
    pub fn segment(&self, layer: Layer, ends: [Corner; 2]) -> Vec<[Corner; 2]> {
        let mut pieces = Vec::new();
        self.curves.segment(layer, ends, |ends| pieces.push(ends.map(|end| self.to_page(end))));
        pieces
    }

    /// The outline on the page of a polygon.
    pub fn polygon(&self, corners: &[Corner]) -> Vec<Corner> {
        self.curves.polygon(corners).into_iter().map(|corner| self.to_page(corner)).collect()
    }

    fn to_page(&self, corner: Corner) -> Corner {
        Corner { place: corner.place * self.page_from_canvas, ..corner }
    }
}
