//! A box with ticks and names. Its far walls carry a grid, and its labels stand outside its silhouette, where no
//! geometry within it can meet them. A box that is flat, or seen straight along an axis, is a plain frame.

use glam::{DMat3, DMat4, DVec3, Vec2};

use super::marks::{Align, Mark, Pen, Text};
use super::ticks::round_ticks;

const TICK_EM: f32 = 0.35;
const GAP_EM: f32 = 0.35;

/// A parallelepiped whose edges run along three variables.
#[derive(Clone, Debug)]
pub(crate) struct AxisBox {
    /// From the unit cube to pixels and a depth that grows toward the eye.
    pub page_from_box: DMat4,
    /// A flat box lacks one.
    pub axes: [Option<Axis>; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    /// Its values at 0 and at 1.
    pub ends: [f64; 2],
}

/// A box on the page.
#[derive(Default)]
pub(super) struct Drawn {
    pub grid: Vec<[Vec2; 2]>,
    pub far_edges: Vec<[Vec2; 2]>,
    /// The labelled edges, their ticks, and all sides of a frame.
    pub lines: Vec<[Vec2; 2]>,
    /// None touches another.
    pub labels: Vec<Text>,
}

/// An axis, and an end of it.
type Wall = (usize, f64);

impl AxisBox {
    fn page(&self, point: DVec3) -> Vec2 {
        self.page_from_box.project_point3(point).truncate().as_vec2()
    }

    /// The edge that runs along an axis from a corner.
    fn edge(&self, corner: DVec3, axis: usize) -> [Vec2; 2] {
        [corner, corner + DVec3::AXES[axis]].map(|end| self.page(end))
    }

    /// The axis that has no length on the page.
    fn unseen_axis(&self) -> Option<usize> {
        let is_dot = |[from, to]: [Vec2; 2]| from.distance(to) < 2.0;
        let points_at_eye =
            |&axis: &usize| corners_of_edges(axis).all(|corner| is_dot(self.edge(corner, axis)));
        self.axes.iter().position(Option::is_none).or((0..3).find(points_at_eye))
    }

    /// Whether a wall is seen from inside the box.
    fn is_far(&self, (axis, end): Wall) -> bool {
        let (u, v, corner) =
            (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3], DVec3::AXES[axis] * end);
        let place = |point| self.page_from_box.project_point3(point);
        let sides = |from: DVec3, ways: [DVec3; 3]| ways.map(|way| place(from + way) - place(from));
        let ([x, y, z], [u, v, _]) = (sides(DVec3::ZERO, DVec3::AXES), sides(corner, [u, v, v]));
        u.cross(v).z * DMat3::from_cols(x, y, z).determinant() * (end - 0.5) < 0.0
    }

    /// `None` if the eye is among the corners.
    pub(super) fn draw(&self, pen: Pen) -> Option<Drawn> {
        let corners = corners_of_edges(0).flat_map(|corner| [corner, corner + DVec3::X]);
        if corners.into_iter().any(|corner| self.page_from_box.row(3).dot(corner.extend(1.0)) <= 0.0) {
            return None;
        }
        let (unseen, mut drawn) = (self.unseen_axis(), Drawn::default());
        let middle =
            self.page(DVec3::from_array([0, 1, 2].map(|axis| if unseen == Some(axis) { 0.0 } else { 0.5 })));
        let is_far = |wall: Wall| unseen.map_or_else(|| self.is_far(wall), |unseen| wall == (unseen, 0.0));
        for axis in (0..3).filter(|&axis| Some(axis) != unseen) {
            let others = [(axis + 1) % 3, (axis + 2) % 3];
            let far_walls =
                |corner: DVec3| others.iter().filter(|&&other| is_far((other, corner[other]))).count();
            let edges = |walls: usize| {
                let corners = corners_of_edges(axis).filter(move |&corner| far_walls(corner) == walls);
                corners.map(move |corner| (corner, self.edge(corner, axis)))
            };
            let outward = |[from, to]: [Vec2; 2]| {
                let normal = (to - from).perp().normalize_or_zero();
                normal * normal.dot(from - middle).signum()
            };
            drawn.far_edges.extend(edges(2).map(|(_, edge)| edge));
            // Below is best, and then to the left.
            let merit = |edge| outward(edge).dot(Vec2::new(-0.6, 1.0));
            let Some((corner, edge)) = edges(1).max_by(|a, b| merit(a.1).total_cmp(&merit(b.1))) else {
                continue;
            };
            let rest = edges(1).filter(|&(other, _)| other != corner).map(|(_, edge)| edge);
            if unseen.is_some() { &mut drawn.lines } else { &mut drawn.far_edges }.extend(rest);
            drawn.lines.push(edge);

            let along = |share: f64| self.page(corner + DVec3::AXES[axis] * share);
            for share in drawn.label(self.axes[axis].as_ref()?, along, outward(edge), pen) {
                for [wall, across] in [others, [others[1], others[0]]] {
                    let ends = [0.0, 1.0].into_iter().filter(|&end| is_far((wall, end)));
                    let starts = ends.map(|end| DVec3::AXES[axis] * share + DVec3::AXES[wall] * end);
                    drawn.grid.extend(starts.map(|start| self.edge(start, across)));
                }
            }
        }
        Some(drawn)
    }

    /// The part of an upright frame that lies in a rectangle. `None` for any other box.
    pub(super) fn cropped(&self, [low, high]: [Vec2; 2]) -> Option<Self> {
        let (unseen, mut part) = (self.unseen_axis()?, self.clone());
        for axis in (0..3).filter(|&axis| axis != unseen) {
            let [from, to] = self.edge(DVec3::ZERO, axis);
            let way = (0..2).find(|&way| (to - from)[1 - way].abs() < 1e-3 * (to - from)[way].abs())?;
            let [a, b] =
                [low, high].map(|side| f64::from((side - from)[way] / (to - from)[way]).clamp(0.0, 1.0));
            let (start, length) = (a.min(b), Some((a - b).abs()).filter(|&length| length > 0.0)?);
            let unit = DVec3::AXES[axis];
            part.page_from_box *=
                DMat4::from_translation(unit * start) * DMat4::from_scale(DVec3::ONE + unit * (length - 1.0));
            let ends = &mut part.axes[axis].as_mut()?.ends;
            *ends = [start, start + length].map(|share| ends[0] + share * (ends[1] - ends[0]));
        }
        Some(part)
    }

    /// The corners of the rectangle around the box itself.
    pub(super) fn bounds(&self) -> [Vec2; 2] {
        let unseen = self.unseen_axis();
        let corners = corners_of_edges(0).flat_map(|corner| [corner, corner + DVec3::X]);
        bounds(
            corners
                .filter(|corner| unseen.is_none_or(|axis| corner[axis] == 0.0))
                .map(|corner| self.page(corner)),
        )
    }
}

impl Drawn {
    /// Gives an edge as many ticks as have room for their labels, and its name. Returns where the ticks are.
    fn label(&mut self, axis: &Axis, along: impl Fn(f64) -> Vec2, outward: Vec2, pen: Pen) -> Vec<f64> {
        let ([from, to], [start, end]) = ([along(0.0), along(1.0)], axis.ends);
        let (tick, gap) = (pen.ems(TICK_EM), GAP_EM * pen.em);
        let beside = |text: &str, point: Vec2| {
            let half = Vec2::new(0.5 * pen.room(text), 0.5 * pen.em);
            let near = point + outward * (tick + gap);
            match outward.x {
                ..-0.6 => pen.text(text, near + outward.y * half.y * Vec2::Y, Align::End),
                0.6.. => pen.text(text, near + outward.y * half.y * Vec2::Y, Align::Start),
                _ => pen.text(text, near + outward * outward.abs().dot(half), Align::Middle),
            }
        };
        let ticks_of = |most: usize| -> Vec<_> {
            let ticks = round_ticks(start.min(end), start.max(end), most).into_iter();
            let ticks = ticks.map(|(value, text)| ((value - start) / (end - start), text));
            ticks.map(|(share, text)| (share, beside(&text, along(share)))).collect()
        };
        let is_clear = |ticks: &Vec<(f64, Text)>| {
            ticks.windows(2).all(|pair| !pair[0].1.touches(&pair[1].1, 0.4 * pen.em))
        };
        let most = ((from.distance(to) / (2.2 * pen.em)) as usize).clamp(3, 9);
        let ticks = (2..=most).rev().map(ticks_of).find(is_clear).unwrap_or_default();

        let corners = ticks.iter().flat_map(|(_, label)| label.outline());
        let depth = corners.map(|corner| (corner - from).dot(outward)).fold(tick, f32::max);
        let name = pen.shortened(&axis.name, from.distance(to).max(6.0 * pen.em));
        let (way, room) = ((to - from).normalize_or(Vec2::X), pen.room(&name));
        // A short name stays level. A long one reads from the left, or upward.
        let way = if room < 1.5 * pen.em { Vec2::X } else { way * way.dot(Vec2::new(1.0, -0.4)).signum() };
        let reach = 0.5 * room * way.dot(outward).abs() + 0.6 * pen.em * way.perp_dot(outward).abs();
        let anchor = from.midpoint(to) + outward * (depth + gap + reach);
        self.add(Text { along: way, ..pen.text(&name, anchor, Align::Middle) });

        let mut shares = Vec::new();
        for (share, label) in ticks {
            self.lines.push([along(share), along(share) + outward * tick]);
            self.add(label);
            shares.push(share);
        }
        shares
    }

    /// Where two edges meet, the label that came first stays.
    fn add(&mut self, label: Text) {
        if !label.text.is_empty()
            && !self.labels.iter().any(|other| other.touches(&label, 0.15 * label.em_px))
        {
            self.labels.push(label);
        }
    }

    /// The corners of the rectangle around it all.
    pub fn bounds(&self) -> [Vec2; 2] {
        let ends = self.lines.iter().chain(&self.far_edges).flatten().copied();
        bounds(ends.chain(self.labels.iter().flat_map(Text::outline)))
    }

    /// What lies within a rectangle: the marks behind the geometry, and those in front.
    pub fn into_marks(self, pen: Pen, room: [Vec2; 2]) -> [Vec<Mark>; 2] {
        let lines = |lines: Vec<[Vec2; 2]>, pen: Pen| {
            lines
                .into_iter()
                .filter_map(move |ends| clipped(ends, room))
                .map(move |[from, to]| pen.line(from, to))
        };
        let fits =
            |label: &Text| label.outline().iter().all(|corner| *corner == corner.clamp(room[0], room[1]));
        [
            lines(self.grid, pen.faded(0.11)).chain(lines(self.far_edges, pen.faded(0.32))).collect(),
            lines(self.lines, pen).chain(self.labels.into_iter().filter(fits).map(Mark::Text)).collect(),
        ]
    }
}

/// Where the unit cube's four edges along an axis start.
fn corners_of_edges(axis: usize) -> impl Iterator<Item = DVec3> {
    let (u, v) = (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]);
    [DVec3::ZERO, u, v, u + v].into_iter()
}

fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}

/// The part of a line that lies in a rectangle.
fn clipped([from, to]: [Vec2; 2], room: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let [a, b] = room.map(|corner| (corner - from) / (to - from));
    let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
    (enters < leaves).then(|| [from.lerp(to, enters), from.lerp(to, leaves)])
}
