//! From view space to the page, as `shared/projection.wgsl` goes to the canvas.

use std::borrow::Cow;

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::clip::{Corner, part, polygon_part, span};
use crate::error::Result;
use crate::math::Camera4;
use crate::math::polygon::sides;
use crate::plan::Plan;
use crate::scene::{Frame, Layer, MeshEntry, Placed, Scene, Style};

/// How far a curve's straight pieces may stray from it.
const CURVE_TOLERANCE_PX: f64 = 0.05;
/// A curve is halved at least and at most so many times.
const HALVINGS: [u32; 2] = [2, 12];
/// The planes around what is kept in clip space: a little more than the page, so that no cut end shows.
const FRUSTUM: [DVec4; 6] = [
    DVec4::new(0.0, 0.0, -1.0, 1.0),
    DVec4::Z,
    DVec4::new(1.0, 0.0, 0.0, 1.1),
    DVec4::new(-1.0, 0.0, 0.0, 1.1),
    DVec4::new(0.0, 1.0, 0.0, 1.1),
    DVec4::new(0.0, -1.0, 0.0, 1.1),
];

pub(super) struct Projector<'a> {
    pub frame: &'a Frame,
    /// The least and the greatest view w of the wireframe.
    pub w_range: [f64; 2],
    pub size: DVec2,
    plan: &'a Plan,
    camera: Camera4,
    /// Steady framing: the point that goes to the origin, and the scale about it.
    steady: (DVec3, f64),
    clip_from_space: DMat4,
    /// Makes a step in depth about as long as a step across the page.
    px_per_depth: f64,
}

impl<'a> Projector<'a> {
    pub fn new(scene: &Scene, frame: &'a Frame, plan: &'a Plan) -> Result<Self> {
        let (size, camera) = ((plan.canvas / plan.samples).as_dvec2(), frame.projector());
        let middle_depth = if plan.view.nearness.x > 0.0 {
            (0.5 - plan.view.nearness.y) / plan.view.nearness.x
        } else {
            0.5
        };
        let sample_depth = plan.view.sample_depth.x * middle_depth + plan.view.sample_depth.y;
        let mut projector = Self {
            frame,
            w_range: [f64::INFINITY, f64::NEG_INFINITY],
            size,
            plan,
            camera,
            steady: (DVec3::ZERO, 1.0),
            clip_from_space: frame.camera3.clip_from_world(size.x / size.y, true)?,
            px_per_depth: f64::from(sample_depth * plan.samples as f32).recip(),
        };
        let views = |layer| {
            scene
                .layer(layer)
                .flat_map(|(_, placed, entry)| views_of(camera, placed, entry, entry.used_vertices()))
        };
        projector.w_range = views(Layer::Wires)
            .fold(projector.w_range, |[low, high], view| [low.min(view.w), high.max(view.w)]);
        if let Some(radius) = frame.style.steady_radius {
            let points = || {
                views(if frame.show.wire() { Layer::Wires } else { Layer::CutEdges })
                    .filter_map(|view| camera.project(view))
            };
            let (low, high) = points()
                .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
            let reach = points().map(|point| point.distance(low.midpoint(high))).fold(0.0, f64::max);
            projector.steady = (low.midpoint(high), if reach > 0.0 { radius / reach } else { 1.0 });
        }
        Ok(projector)
    }

    /// An instance's vertices in view space.
    pub fn views(&self, placed: &Placed, entry: &MeshEntry) -> impl Iterator<Item = DVec4> {
        views_of(self.camera, placed, entry, entry.vertices().into())
    }

    /// The depth that the passes would give a corner on the page.
    pub fn depth(&self, corner: &Corner) -> f32 {
        (corner.place.z / self.px_per_depth) as f32
    }

    /// The straight pieces on the page of a segment in view space, in order.
    pub fn segment(&self, ends: [Corner; 2]) -> Vec<[Corner; 2]> {
        let mut pieces = Vec::new();
        if let Some(ends) = part(ends, span([ends.map(|end| self.before_eye(&end))])) {
            self.trace(ends, 0, &mut pieces);
        }
        let seen =
            |ends: [Corner; 2]| part(ends, span(FRUSTUM.map(|plane| ends.map(|end| plane.dot(end.place)))));
        pieces.into_iter().filter_map(seen).map(|ends| ends.map(|end| self.to_page(end))).collect()
    }

    /// The outline on the page of a polygon in view space.
    pub fn polygon(&self, corners: &[Corner]) -> Vec<Corner> {
        let corners = polygon_part(corners, |corner| self.before_eye(corner));
        let mut pieces = Vec::new();
        sides(&corners).for_each(|ends| self.trace(ends, 0, &mut pieces));
        let outline = pieces.into_iter().map(|[start, _]| start).collect();
        let seen = FRUSTUM
            .iter()
            .fold(outline, |outline: Vec<_>, plane| polygon_part(&outline, |corner| plane.dot(corner.place)));
        seen.into_iter().map(|corner| self.to_page(corner)).collect()
    }

    /// Positive short of the eye. It leaves room for the rounding of a cut.
    fn before_eye(&self, corner: &Corner) -> f64 {
        let limit = self.camera.w_limit();
        if limit.is_finite() { limit * (1.0 - 1e-9) - corner.place.w } else { 1.0 }
    }

    /// Appends a segment's pieces in clip space, halving it for as long as it curves.
    fn trace(&self, [a, b]: [Corner; 2], halvings: u32, pieces: &mut Vec<[Corner; 2]>) {
        let ends = self.to_clip(a).zip(self.to_clip(b));
        if self.plan.curved() && halvings < HALVINGS[1] && a.place != b.place {
            let middle = a.lerp(b, 0.5);
            let straight = match (ends, self.to_clip(middle)) {
                (Some((first, last)), Some(between)) => self.is_straight([first, between, last]),
                (ends, between) => ends.is_none() && between.is_none(),
            };
            if halvings < HALVINGS[0] || !straight {
                self.trace([a, middle], halvings + 1, pieces);
                return self.trace([middle, b], halvings + 1, pieces);
            }
        }
        pieces.extend(ends.map(<[Corner; 2]>::from));
    }

    /// Of three corners in clip space. What lies wholly out of sight need not be followed.
    fn is_straight(&self, corners: [Corner; 3]) -> bool {
        let [a, middle, b] = corners.map(|corner| self.to_page(corner).place.xy());
        (b - a).perp_dot(middle - a).abs() <= CURVE_TOLERANCE_PX * a.distance(b)
            || FRUSTUM.iter().any(|plane| corners.iter().all(|corner| plane.dot(corner.place) < 0.0))
    }

    fn to_clip(&self, corner: Corner) -> Option<Corner> {
        let mut space = (self.camera.project(corner.place)? - self.steady.0) * self.steady.1;
        let eye = self.plan.anchor.space + self.plan.view.eye.as_dvec3();
        space += Style::bend_offset(self.frame.style.bend, space - eye);
        Some(Corner { place: self.clip_from_space * space.extend(1.0), ..corner })
    }

    fn to_page(&self, corner: Corner) -> Corner {
        let point = corner.place.project();
        let page = (point.xy() * DVec2::new(0.5, -0.5) + 0.5) * self.size;
        Corner { place: page.extend(point.z * self.px_per_depth).extend(1.0), ..corner }
    }
}

fn views_of(
    camera: Camera4,
    placed: &Placed,
    entry: &MeshEntry,
    points: Cow<[DVec4]>,
) -> impl Iterator<Item = DVec4> {
    let (pose, center) = (placed.view_from_centered(&camera), entry.bounds.bulk.center);
    (0..points.len()).map(move |number| pose.transform_point(points[number] - center))
}
