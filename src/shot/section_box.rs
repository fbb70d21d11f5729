//! The box around a section.
//!
//! Three of the four variables are coordinates of the hyperplane, however it is turned. The box runs along those, so
//! its ticks are the data's own numbers even where that makes it oblique.

use glam::{DMat3, DMat4, DVec3, DVec4, UVec2};

use super::Shot;
use crate::figure::annotation::{Axis, AxisBox};
use crate::math::{Camera3, Projection};
use crate::scene::Frame;

/// Between the section and each wall, as a share of its range.
const PADDING: f64 = 0.04;
/// In true proportions, no side is shorter than this share of the longest, so that each has room for ticks.
const SHORTEST_SIDE: f64 = 0.25;
/// A flat section keeps its true proportions up to this one.
const LONGEST_RIBBON: f64 = 12.0;

/// In the space that the 3D camera looks at.
#[derive(Clone, Debug)]
pub(super) struct SectionBox {
    pub corner: DVec3,
    pub edges: [DVec3; 3],
    /// `None` along a variable that has one value only.
    pub axes: [Option<Axis>; 3],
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

    pub fn middle(&self) -> DVec3 {
        self.corner + 0.5 * self.edges.iter().sum::<DVec3>()
    }

    /// Whether it is flat, and many times as long as it is wide.
    pub fn is_ribbon(&self) -> bool {
        let sides = self.axes.iter().zip(self.edges).filter(|(axis, _)| axis.is_some());
        let sides = Vec::from_iter(sides.map(|(_, edge)| edge.length()));
        matches!(sides[..], [a, b] if (a / b).max(b / a) > LONGEST_RIBBON)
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
        self.axes().is_some()
            && frame.show.slice()
            && frame.projector().projection() != Projection::Stereographic
            && frame.style.bend == 0.0
            && self.animation.bend.is_none()
            && frame.style.steady_radius.is_none()
    }

    pub(super) fn section_box(&self, frame: &Frame) -> Option<SectionBox> {
        self.box_of(frame, self.close_up.is_stretched)
    }

    /// A box that is to be stretched hugs the section, however short that makes a side.
    pub(super) fn box_of(&self, frame: &Frame, is_stretched: bool) -> Option<SectionBox> {
        let chart = self.axes().filter(|_| self.has_box(frame))?;
        let view_from_chart = frame.camera4.view_from_world() * chart.world_from_chart;
        let (matrix, whole) = (view_from_chart.matrix, chart.spans);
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
                false if is_stretched => range * (1.0 + 2.0 * PADDING),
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
}
