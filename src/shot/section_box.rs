//! The box around a section, and the camera that frames it.
//!
//! Three of the four variables are coordinates of the hyperplane, however it is turned. The box runs along those, so
//! its ticks are the data's own numbers even where that makes it oblique.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2};

use super::Shot;
use super::ndim::FACE_ON_FOV_DEG;
use super::variables::Chart;
use crate::figure::annotation::{Axis, AxisBox, Layout};
use crate::math::{Camera3, Projection};
use crate::scene::{Frame, Layer};

/// Between the section and each wall, as a share of its range.
const PADDING: f64 = 0.04;
/// In true proportions, no side is shorter than this share of the longest, so that each has room for ticks.
const SHORTEST_SIDE: f64 = 0.25;

/// In the space that the 3D camera looks at.
#[derive(Clone, Debug)]
pub(super) struct SectionBox {
    corner: DVec3,
    edges: [DVec3; 3],
    /// `None` along a variable that has one value only.
    axes: [Option<Axis>; 3],
}

impl SectionBox {
    pub fn on_page(&self, camera: Camera3, size: UVec2) -> Option<AxisBox> {
        let half = 0.5 * size.as_dvec2();
        let page_from_clip =
            DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0));
        let (clip_from_space, origin) = camera.about_origin(half.x / half.y, false).ok()?;
        let [x, y, z] = self.edges.map(|edge| edge.extend(0.0));
        let space_from_box = DMat4::from_cols(x, y, z, (self.corner - origin).extend(1.0));
        Some(AxisBox {
            page_from_box: page_from_clip * clip_from_space * space_from_box,
            axes: self.axes.clone(),
        })
    }

    fn middle(&self) -> DVec3 {
        self.corner + 0.5 * self.edges.iter().sum::<DVec3>()
    }

    /// The edges that have a length of their own.
    fn sides(&self) -> impl Iterator<Item = DVec3> {
        self.edges.iter().zip(&self.axes).filter_map(|(&edge, axis)| axis.as_ref().map(|_| edge))
    }

    /// Half the longest diagonal.
    pub fn radius(&self) -> f64 {
        let signs = [1.0, -1.0].into_iter().flat_map(|x| [1.0, -1.0].map(|y| DVec3::new(x, y, 1.0)));
        let [x, y, z] = self.edges;
        signs.map(|signs| 0.5 * (DMat3::from_cols(x, y, z) * signs).length()).fold(0.0, f64::max)
    }
}

impl Shot {
    /// Whether a frame has a section whose box would have straight edges and a known place.
    pub(super) fn has_box(&self, frame: &Frame) -> bool {
        self.chart.is_some()
            && frame.show.slice()
            && frame.projector().projection() != Projection::Stereographic
            && frame.style.bend == 0.0
            && self.animation.bend.is_none()
            && frame.style.steady_radius.is_none()
    }

    pub(super) fn section_box(&self, frame: &Frame) -> Option<SectionBox> {
        let chart = self.chart.as_ref().filter(|_| self.has_box(frame))?;
        let view_from_chart = frame.camera4.view_from_world() * chart.world_from_chart;
        let (matrix, whole) = (view_from_chart.matrix, chart.limits[1] - chart.limits[0]);
        let ([low, high], normal) = (self.close_up.limits.unwrap_or(chart.limits), matrix.row(3));
        let zoom = frame.projector().project(DVec4::X.with_w(frame.at))?.x;

        // The variable that the hyperplane depends on most is a function of the others.
        let depends = normal.abs().cmpgt(DVec4::splat(1e-14 * normal.abs().max_element()));
        let dropped = DVec4::select(depends, normal.abs() * whole, DVec4::NEG_ONE).max_position();
        let kept = [0, 1, 2].map(|axis| axis + usize::from(axis >= dropped));
        let ways = kept
            .map(|axis| (matrix.col(axis) - matrix.col(dropped) * normal[axis] / normal[dropped]).truncate());
        let is_single = (high - low).cmple(chart.rounding(matrix));
        let flat = (0..3).rfind(|&axis| is_single.test(kept[axis]));

        let longest = (0..3).map(|axis| (high - low)[kept[axis]] * ways[axis].length()).fold(0.0, f64::max);
        let (mut start, mut edges, mut axes) = (low.midpoint(high), ways, [None, None, None]);
        for (axis, number) in kept.into_iter().enumerate() {
            let (range, least) = ((high - low)[number], SHORTEST_SIDE * longest / ways[axis].length());
            let length = match is_single.test(number) {
                true if flat == Some(axis) && longest > 0.0 => least,
                true => [least, 0.1 * whole[number], 0.1 * start[number].abs()]
                    .into_iter()
                    .find(|&some| some > 1e-9 * start[number].abs())
                    .unwrap_or(1.0),
                false if self.close_up.is_stretched => range * (1.0 + 2.0 * PADDING),
                false => least.max(range * (1.0 + 2.0 * PADDING)),
            };
            edges[axis] *= zoom * length;
            if flat != Some(axis) {
                start[number] -= 0.5 * length;
                let variable = &chart.variables[number];
                let ends = [start[number], start[number] + length].map(|end| variable.value(end));
                axes[axis] = Some(Axis { name: variable.name.clone(), ends });
            }
        }
        let view = view_from_chart.transform_point(start);
        let corner = (view + matrix.col(dropped) * (frame.at - view.w) / normal[dropped]).truncate() * zoom;
        let is_sound =
            |axis: &Axis| axis.ends[0] != axis.ends[1] && (axis.ends[1] - axis.ends[0]).is_finite();
        (corner.is_finite() && axes.iter().flatten().all(is_sound)).then_some(SectionBox {
            corner,
            edges,
            axes,
        })
    }

    /// Closes the box in on the corners of a section, which are in the frame's view coordinates, and makes the 3D camera
    /// frame it with its labels. Returns `None` if there is no box, or the settings or the host have placed the camera.
    pub(super) fn frame_box(&mut self, frame: &Frame, corners: &[DVec4]) -> Option<Camera3> {
        let settings = &self.file.settings.camera3;
        if settings.target.is_some() || settings.distance.is_some() || self.fitted != Some(frame.camera3) {
            return None;
        }
        let chart = self.chart.as_ref().filter(|_| self.has_box(frame))?;
        let is_alone = !frame.show.wire();
        self.close_up.limits = limits(chart, frame, corners).filter(|_| is_alone && !self.animation.turns());
        // Points have no shape of their own to keep.
        self.close_up.is_stretched = is_alone
            && [Layer::Solids, Layer::Outlines]
                .iter()
                .all(|&layer| self.scene.summary().stats(layer).count == 0.0);

        let (mut section_box, layout) = (self.section_box(frame)?, self.layout(frame, None));
        if !is_alone {
            return fitted(&section_box, frame.camera3, &layout, false);
        }
        let Camera3::LookAt { eye, target, mut up, fov_y_deg } = self.aim else { return None };
        let (mut back, sides) = ((eye - target).normalize(), section_box.sides().collect::<Vec<_>>());
        let turns_to_face = sides.len() == 2 && settings.orbit.is_none();
        if turns_to_face {
            back = sides[0].normalize().cross(sides[1].normalize()).normalize();
            up = back.cross(sides[0].normalize());
        }
        let depth_axis =
            section_box.edges.iter().position(|edge| edge.normalize().cross(back).length() < 1e-6);
        let is_face_on = turns_to_face || depth_axis.is_some();
        let fov_y_deg = settings.fov.unwrap_or(if is_face_on { FACE_ON_FOV_DEG } else { fov_y_deg });

        let (middle, own_edges) = (section_box.middle(), section_box.edges);
        if self.close_up.is_stretched {
            let size = (layout.viewport.as_dvec2()
                - f64::from(layout.viewport.min_element()) * DVec2::new(0.17, 0.15))
            .max(DVec2::ONE);
            let size = if is_face_on { size / size.y } else { DVec2::ONE };
            let mut upright = [up.cross(back), up].into_iter();
            for (edge, axis) in section_box.edges.iter_mut().zip(&section_box.axes) {
                let way = match (turns_to_face, axis) {
                    (true, Some(_)) => upright.next()?,
                    (true, None) => back,
                    (false, _) => edge.normalize(),
                };
                let across = way.dot(up.cross(back).normalize()).powi(2);
                *edge = way * (size.x * across + size.y * (1.0 - across));
            }
            // Tubes bulge in depth by lengths of the unstretched space, so depth must not be magnified the most.
            if let Some(axis) = section_box.axes.iter().position(Option::is_none).or(depth_axis) {
                let magnified = |axis: usize| section_box.edges[axis].length() / own_edges[axis].length();
                section_box.edges[axis] *=
                    (0..3).map(magnified).fold(f64::INFINITY, f64::min) / magnified(axis);
            }
        }
        let [own, shown] = [own_edges, section_box.edges].map(|[x, y, z]| DMat3::from_cols(x, y, z));
        let stretch = shown * own.inverse();
        section_box.corner = stretch * (section_box.corner - middle);

        let (radius, target) = (section_box.radius(), section_box.middle());
        let eye = target + back * radius / (0.5 * fov_y_deg).to_radians().sin().min(0.7);
        let camera = Camera3::LookAt { eye, target, up, fov_y_deg };
        let camera = settings.adjusted(fitted(&section_box, camera, &layout, true).unwrap_or(camera), 0.0);
        let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else { return None };
        if !self.close_up.is_stretched {
            return Some(Camera3::LookAt { eye: eye + middle, target: target + middle, up, fov_y_deg });
        }
        // The passes work about the point of middle depth, which this puts near the target.
        let distance = eye.distance(target);
        let depth = (4.0 * radius).min(0.9 * distance);
        let lens = directx::perspective(
            fov_y_deg.to_radians(),
            self.spec.aspect(),
            distance - depth,
            distance + 1.2 * depth,
        );
        let stretched_from_space = DMat4::from_mat3(stretch) * DMat4::from_translation(-middle);
        Some(Camera3::Matrix(lens * view::look_at_mat4(eye, target, up) * stretched_from_space))
    }
}

fn limits(chart: &Chart, frame: &Frame, corners: &[DVec4]) -> Option<[DVec4; 2]> {
    let view_from_chart = frame.camera4.view_from_world() * chart.world_from_chart;
    let chart_from_view = view_from_chart.matrix.inverse();
    let points =
        corners.iter().map(|corner| chart_from_view * (corner.with_w(frame.at) - view_from_chart.offset));
    points.map(|point| [point; 2]).reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
}

/// A camera that looks the same way, and has a box and its labels within the picture. With `fills` they fill
/// it; without, the camera only widens its view. The labels follow the box, so it takes a few rounds.
fn fitted(section_box: &SectionBox, camera: Camera3, layout: &Layout, fills: bool) -> Option<Camera3> {
    (0..4).try_fold(camera, |camera, _| {
        let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else { return None };
        let rectangles = layout.room_for(&section_box.on_page(camera, layout.viewport)?)?;
        let half = 0.5 * layout.viewport.as_dvec2();
        let [[low, high], [start, end]] =
            rectangles.map(|corners| corners.map(|corner| corner.as_dvec2() - half));
        let (zoom, shift) = match fills {
            true => {
                let zoom = ((end - start) / (high - low)).min_element();
                (zoom, low.midpoint(high) - start.midpoint(end) / zoom)
            }
            false => ((start / low.min(start)).min(end / high.max(end)).min_element(), DVec2::ZERO),
        };
        let (slope, sight) = ((0.5 * fov_y_deg).to_radians().tan(), eye - target);
        let right = up.cross(sight).normalize();
        let shift =
            (right * shift.x - sight.normalize().cross(right) * shift.y) * slope * sight.length() / half.y;
        let fov_y_deg = 2.0 * (slope / zoom).atan().to_degrees();
        (zoom > 0.0).then_some(Camera3::LookAt { eye: eye + shift, target: target + shift, up, fov_y_deg })
    })
}
