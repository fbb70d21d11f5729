//! The 3D camera that frames a section's box with its labels.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

use super::Shot;
use super::ndim::FACE_ON_FOV_DEG;
use super::section_box::SectionBox;
use super::variables::Chart;
use crate::figure::annotation::Layout;
use crate::math::Camera3;
use crate::scene::{Frame, Layer};

/// About what a frame's labels take across the picture and down it, as shares of its shorter side.
const LABEL_ROOM: DVec2 = DVec2::new(0.17, 0.15);

/// The direction that a box is seen from.
struct Aim {
    up: DVec3,
    back: DVec3,
    /// The edge of the box that points at the eye.
    depth_axis: Option<usize>,
    /// Whether the box is flat, and this direction was chosen to face it.
    is_chosen: bool,
}

impl Shot {
    /// Closes the box in on the corners of a section, which are in the frame's view coordinates, and gives the camera
    /// that frames it. `None` if there is no box, or the settings or the host have placed the camera.
    pub(super) fn frame_box(&mut self, frame: &Frame, corners: &[DVec4]) -> Option<Camera3> {
        let settings = &self.file.settings.camera3;
        if settings.target.is_some() || settings.distance.is_some() || self.fitted != Some(frame.camera3) {
            return None;
        }
        let (chart, layout) = (self.axes().filter(|_| self.has_box(frame))?, self.layout(frame, None));
        if frame.show.wire() {
            let (section_box, wires) = (self.section_box(frame)?, self.wire_bounds(frame)?);
            let camera = fitted(&section_box, frame.camera3, &layout, wires)?;
            return Some(settings.adjusted(camera, 0.0));
        }
        self.close_up.limits = limits(chart, frame, corners).filter(|_| !self.animation.turns());
        // Points have no shape of their own to keep, and a ribbon would show nothing in its own.
        let has = |layer| self.scene.summary().stats(layer).count > 0.0;
        let has_shape = has(Layer::Solids) || has(Layer::Outlines);
        self.close_up.is_stretched = !has_shape || self.box_of(frame, true).is_some_and(|it| it.is_ribbon());

        let own = self.section_box(frame)?;
        let Camera3::LookAt { eye, target, up, fov_y_deg } = self.aim else { return None };
        let aim = Aim::facing(&own).filter(|_| settings.orbit.is_none()).unwrap_or(Aim::along(
            &own,
            eye - target,
            up,
        ));
        let fov_y_deg = settings.fov.unwrap_or(aim.depth_axis.map_or(fov_y_deg, |_| FACE_ON_FOV_DEG));
        let edges = if self.close_up.is_stretched { aim.stretched_edges(&own, &layout) } else { own.edges };
        let shown = SectionBox { corner: -0.5 * edges.iter().sum::<DVec3>(), edges, ..own.clone() };

        let eye = aim.back * shown.radius() / (0.5 * fov_y_deg).to_radians().sin().min(0.7);
        let first = Camera3::LookAt { eye, target: DVec3::ZERO, up: aim.up, fov_y_deg };
        let camera = settings.adjusted(
            fitted(&shown, first, &layout, [DVec2::INFINITY, DVec2::NEG_INFINITY]).unwrap_or(first),
            0.0,
        );
        let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else { return None };
        if !self.close_up.is_stretched {
            return Some(Camera3::LookAt {
                eye: eye + own.middle(),
                target: target + own.middle(),
                up,
                fov_y_deg,
            });
        }
        // The passes work about the point of middle depth, which this keeps near the box.
        let distance = eye.distance(target);
        let depth = (4.0 * shown.radius()).min(0.9 * distance);
        let (near, far) = (distance - depth, distance + 1.2 * depth);
        let lens = directx::perspective(fov_y_deg.to_radians(), self.spec.aspect(), near, far);
        let [from, to] = [own.edges, edges].map(|[x, y, z]| DMat3::from_cols(x, y, z));
        let shown_from_space = DMat4::from_mat3(to * from.inverse()) * DMat4::from_translation(-own.middle());
        Some(Camera3::Matrix(lens * view::look_at_mat4(eye, target, up) * shown_from_space))
    }

    /// The corners of the rectangle that the wireframe ever takes, in pixels from the middle of the picture.
    fn wire_bounds(&self, frame: &Frame) -> Option<[DVec2; 2]> {
        let half = 0.5 * self.spec.size.as_dvec2();
        if self.animation.turns() {
            return Some([-half, half]);
        }
        let clip_from_space = frame.camera3.clip_from_world(self.spec.aspect(), false).ok()?;
        let [right, top, left, bottom] = self.scene.greatest(&frame.camera4, false, |view| {
            let clip = frame
                .camera4
                .project(view)
                .map_or(DVec3::ZERO, |point| clip_from_space.project_point3(point));
            [clip.x, clip.y, -clip.x, -clip.y]
        });
        Some(
            [DVec2::new(-left, -top), DVec2::new(right, bottom)]
                .map(|corner| corner.clamp(DVec2::NEG_ONE, DVec2::ONE) * half),
        )
    }
}

impl Aim {
    fn along(section_box: &SectionBox, sight: DVec3, up: DVec3) -> Self {
        let back = sight.normalize();
        let depth_axis =
            section_box.edges.iter().position(|edge| edge.normalize().cross(back).length() < 1e-6);
        Self { up, back, depth_axis, is_chosen: false }
    }

    /// Straight at a flat box, with its first variable to the right.
    fn facing(section_box: &SectionBox) -> Option<Self> {
        let flat = section_box.axes.iter().position(Option::is_none)?;
        let [right, other] =
            [0, 1].map(|side| section_box.edges[side + usize::from(side >= flat)].normalize());
        let back = right.cross(other).normalize();
        Some(Self { up: back.cross(right), back, depth_axis: Some(flat), is_chosen: true })
    }

    /// Those of a cube, or of a frame that fills the picture.
    fn stretched_edges(&self, own: &SectionBox, layout: &Layout) -> [DVec3; 3] {
        let room = (layout.viewport.as_dvec2() - LABEL_ROOM * f64::from(layout.viewport.min_element()))
            .max(DVec2::ONE);
        let (right, width) = (self.up.cross(self.back), self.depth_axis.map_or(1.0, |_| room.x / room.y));
        let mut ways = own.edges.map(DVec3::normalize);
        if let Some(flat) = self.depth_axis.filter(|_| self.is_chosen) {
            ways = [right, self.up, self.back];
            ways[flat..].rotate_right(1);
        }
        let mut edges = ways.map(|way| way * (1.0 + (width - 1.0) * way.dot(right).powi(2)));
        // Tubes bulge in depth by lengths of the unstretched space, so depth is magnified no more than the rest.
        if let Some(axis) = own.axes.iter().position(Option::is_none).or(self.depth_axis) {
            let magnified = [0, 1, 2].map(|axis| edges[axis].length() / own.edges[axis].length());
            edges[axis] *= DVec3::from(magnified).min_element() / magnified[axis];
        }
        edges
    }
}

fn limits(chart: &Chart, frame: &Frame, corners: &[DVec4]) -> Option<[DVec4; 2]> {
    let view_from_chart = frame.camera4.view_from_world() * chart.world_from_chart;
    let chart_from_view = view_from_chart.matrix.inverse();
    let points =
        corners.iter().map(|corner| chart_from_view * (corner.with_w(frame.at) - view_from_chart.offset));
    points.map(|point| [point; 2]).reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
}

/// A camera that looks the same way, and fills the picture with a box, its labels, and whatever else lies in a
/// rectangle about the picture's middle. The labels follow the box, so it takes a few rounds.
fn fitted(
    section_box: &SectionBox,
    camera: Camera3,
    layout: &Layout,
    mut rest: [DVec2; 2],
) -> Option<Camera3> {
    (0..4).try_fold(camera, |camera, _| {
        let Camera3::LookAt { eye, target, up, fov_y_deg } = camera else { return None };
        let rectangles = layout.room_for(&section_box.on_page(camera, layout.viewport)?)?;
        let half = 0.5 * layout.viewport.as_dvec2();
        let [[low, high], [start, end]] =
            rectangles.map(|corners| corners.map(|corner| corner.as_dvec2() - half));
        // The rest has no labels, so it may reach into their margins.
        let (low, high) = (low.min(rest[0] + start + 0.96 * half), high.max(rest[1] + end - 0.96 * half));
        let zoom = ((end - start) / (high - low)).min_element();
        let shift = low.midpoint(high) - start.midpoint(end) / zoom;
        rest = rest.map(|corner| (corner - shift) * zoom);
        let (slope, sight) = ((0.5 * fov_y_deg).to_radians().tan(), eye - target);
        let right = up.cross(sight).normalize();
        let shift =
            (right * shift.x - sight.normalize().cross(right) * shift.y) * slope * sight.length() / half.y;
        let fov_y_deg = 2.0 * (slope / zoom).atan().to_degrees();
        (zoom > 0.0).then_some(Camera3::LookAt { eye: eye + shift, target: target + shift, up, fov_y_deg })
    })
}
