//! From view space to the canvas in f64, for lines that may curve: the twin of `shared/projection.wgsl`.
//! The CPU path draws bent and stereographic edges through it, and an SVG draws everything through it.

use glam::{DMat4, DVec2, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::clip::{Corner, part, polygon_part, span};
use super::measure::{Measured, to_space};
use super::pose::Pose;
use super::project::Stroke;
use super::subdivide::{HALVINGS, Subdivide};
use crate::accel::clusters::Cluster;
use crate::math::polygon::sides;
use crate::plan::{Plan, ViewUniforms};
use crate::scene::{Layer, Style};

/// How far a curve's straight pieces may stray from it, in samples.
const TOLERANCE: f64 = 0.2;

/// Takes points about the plan's anchor to x and y in samples, and depth.
pub(crate) struct CurveProjector<'a> {
    view: &'a ViewUniforms,
    measured: Measured,
    clip_from_space: DMat4,
    /// The planes around what is kept in clip space.
    frustum: [DVec4; 6],
    is_curved: bool,
}

impl<'a> CurveProjector<'a> {
    /// What lies up to `margin` samples outside the canvas is kept.
    pub fn new(plan: &'a Plan, measured: Measured, margin: f32) -> Self {
        let window = (1.0 + 2.0 * margin / plan.view.canvas).as_dvec2();
        let [right, up] = [DVec4::X, DVec4::Y];
        let [across, upward] = [DVec4::W * window.x, DVec4::W * window.y];
        let frustum =
            [DVec4::W - DVec4::Z, DVec4::Z, across + right, across - right, upward + up, upward - up];
        let clip_from_space = plan.view.clip_from_space.as_dmat4();
        Self { view: &plan.view, measured, clip_from_space, frustum, is_curved: plan.curved() }
    }

    /// A point of a layer in view space, with its W depth.
    pub fn corner(&self, layer: Layer, place: DVec4, value: f64) -> Corner {
        let w_depth = match layer {
            Layer::Slab => 0.5 + 0.5 * (place.w - f64::from(self.view.at)) / f64::from(self.view.slab),
            Layer::Wires | Layer::Faces => {
                self.measured.w_depth.as_dvec2().dot(DVec2::new(place.w, 1.0)).clamp(0.0, 1.0)
            }
            _ => Measured::FLAT.y.into(),
        };
        Corner { place, w_depth, value }
    }

    /// Hands over, in order, the straight pieces on the canvas of a layer's segment in view space.
    pub fn segment(&self, layer: Layer, ends: [Corner; 2], mut take: impl FnMut([Corner; 2])) {
        if layer == Layer::Slab && f64::from(self.view.crossing) * (ends[1].place.w - ends[0].place.w) < 0.0 {
            return;
        }
        let in_slab = [ends.map(|end| end.w_depth), ends.map(|end| 1.0 - end.w_depth)];
        let in_slab = in_slab.into_iter().filter(|_| layer == Layer::Slab);
        let Some(ends) = part(ends, span(in_slab.chain([ends.map(|end| self.before_eye(&end))]))) else {
            return;
        };
        self.subdivide(ends, 0, &mut |ends| {
            let seen = part(ends, span(self.frustum.map(|plane| ends.map(|end| plane.dot(end.place)))));
            seen.into_iter().for_each(|ends| take(ends.map(|end| self.to_canvas(end))));
        });
    }

    /// Hands over the pieces of a cluster's edges.
    pub(super) fn project_cluster(
        &self,
        layer: Layer,
        pose: &Pose,
        cluster: Cluster,
        mut take: impl FnMut(Stroke),
    ) {
        for &[a, b, ..] in &cluster.corners()[..cluster.primitive_count()] {
            let [first, last] = [a, b].map(|end| pose.value_of(self.view, cluster.values(), end));
            let values = self.view.colors.stroke_values(first, last);
            let ends = [(a, values.x), (b, values.y)].map(|(end, value)| {
                self.corner(
                    layer,
                    pose.to_view(cluster.positions()[usize::from(end)]).as_dvec4(),
                    value.into(),
                )
            });
            self.segment(layer, ends, |ends| {
                let values = ends.map(|end| end.value as f32).into();
                take(Stroke {
                    ends: ends.map(|end| end.place.with_w(end.w_depth).as_vec4()),
                    values,
                    tint: pose.tint,
                });
            });
        }
    }

    /// The outline on the canvas of a polygon in view space.
    pub fn polygon(&self, corners: &[Corner]) -> Vec<Corner> {
        let (corners, mut outline) = (polygon_part(corners, |corner| self.before_eye(corner)), Vec::new());
        sides(&corners).for_each(|ends| self.subdivide(ends, 0, &mut |[start, _]| outline.push(start)));
        let seen = self
            .frustum
            .iter()
            .fold(outline, |outline, plane| polygon_part(&outline, |corner| plane.dot(corner.place)));
        seen.into_iter().map(|corner| self.to_canvas(corner)).collect()
    }

    /// Positive short of the eye. It leaves room for the rounding of a cut.
    fn before_eye(&self, corner: &Corner) -> f64 {
        let limit = f64::from(self.view.w_limit);
        limit - 1e-9 * limit.abs() - corner.place.w
    }

    fn to_canvas(&self, corner: Corner) -> Corner {
        let point = corner.place.project();
        let place = (point.xy() * DVec2::new(0.5, -0.5) + 0.5) * self.view.canvas.as_dvec2();
        Corner { place: place.extend(point.z).extend(1.0), ..corner }
    }
}

/// Images are in clip space.
impl Subdivide for CurveProjector<'_> {
    fn is_curved(&self) -> bool {
        self.is_curved
    }

    /// A long curve may pass through its chord's middle by chance, so it is
    /// halved a few times regardless. What lies wholly out of sight need not be followed.
    fn is_straight(&self, corners: [Corner; 3], halvings: u32) -> bool {
        let [a, middle, b] = corners.map(|corner| self.to_canvas(corner).place.xy());
        let is_trusted = halvings >= HALVINGS[0] || a.distance(middle) + middle.distance(b) < 16.0;
        let is_unseen =
            || self.frustum.iter().any(|plane| corners.iter().all(|corner| plane.dot(corner.place) < 0.0));
        is_trusted && ((b - a).perp_dot(middle - a).abs() <= TOLERANCE * a.distance(b) || is_unseen())
    }

    fn project(&self, corner: Corner) -> Option<Corner> {
        let mut space = (to_space(self.view, corner.place)? - self.measured.center) * self.measured.scale;
        space += Style::bend_offset(self.view.bend.into(), space - self.view.eye.as_dvec3());
        Some(Corner { place: self.clip_from_space * space.extend(1.0), ..corner })
    }
}
