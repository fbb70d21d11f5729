//! Shares a picture between the geometry and what explains it. Guides stand on a strip to the right, and the
//! rosette under them or along the bottom, so neither covers geometry.

use glam::{UVec2, Vec2};

use super::axes::AxisBox;
use super::guide::Guide;
use super::marks::{Align, Annotation, Mark, Panel, Pen};
use super::rosette::{self, Arrow};
use crate::image::ImageSpec;

/// The height of the caption's line, at the top left.
const CAPTION_EM: f32 = 2.0;

pub(crate) struct Layout {
    /// What is left for the geometry.
    pub viewport: UVec2,
    /// What there was no room for.
    pub left_out: Vec<&'static str>,
    pen: Pen,
    caption: String,
    annotation: Annotation,
}

/// Panels, each with its corner, and what they leave.
#[derive(Default)]
struct Arrangement {
    viewport: Vec2,
    panels: Vec<(Vec2, Panel)>,
}

impl Layout {
    pub fn new(whole: ImageSpec, guides: &[Guide], arrows: &[Arrow], caption: &str) -> Self {
        let (pen, size, mut left_out) = (Pen::of(whole), whole.size.as_vec2(), Vec::new());
        let mut shown = guides;
        let plain = loop {
            match strip(shown, pen, size) {
                Some(plain) => break plain,
                None => shown = &shown[..shown.len() - 1],
            }
        };
        left_out.extend(
            guides[shown.len()..]
                .iter()
                .map(|guide| if guide.is_legend() { "a legend" } else { "a colour bar" }),
        );
        let choices = |scale: f32, may_cut: bool| {
            let rosette = |room| rosette::panel(arrows, pen.scaled(scale), room, may_cut);
            let both = [
                rosette_along_bottom(shown, pen, size, rosette),
                rosette_in_strip(shown, pen, size, rosette),
            ];
            // Smaller names must win the geometry some room.
            both.into_iter()
                .flatten()
                .map(move |choice| ((choice.viewport.min_element() * scale.sqrt()) as u32, choice))
        };
        let best = |scales: &[f32], may_cut| {
            scales.iter().flat_map(|&scale| choices(scale, may_cut)).max_by_key(|choice| choice.0)
        };
        let with_rosette =
            best(&[0.6, 0.75, 0.9], false).or_else(|| best(&[0.6], true)).map(|(_, choice)| choice);
        left_out.extend((with_rosette.is_none() && !arrows.is_empty()).then_some("a rosette"));

        let Arrangement { viewport, panels } = with_rosette.unwrap_or(plain);
        let annotation = Annotation {
            window: [UVec2::ZERO, viewport.as_uvec2()],
            front: panels.into_iter().flat_map(|(corner, panel)| panel.placed_at(corner)).collect(),
            ..Annotation::none(whole)
        };
        let has_room = viewport.y > 3.0 * CAPTION_EM * pen.em;
        left_out.extend((!has_room && !caption.is_empty()).then_some("a caption"));
        let caption = pen.shortened(caption, if has_room { viewport.x - 2.0 * pen.em } else { 0.0 });
        Self { viewport: viewport.as_uvec2(), left_out, pen, caption, annotation }
    }

    /// The corners of the rectangle that a box and its labels may fill.
    fn room(&self) -> [Vec2; 2] {
        let top = if self.caption.is_empty() { 0.0 } else { self.pen.ems(CAPTION_EM) };
        [Vec2::new(0.0, top), self.viewport.as_vec2()]
    }

    /// The corners of the rectangle that a box takes by itself, and of the one that its labels leave for it.
    pub fn room_for(&self, axes: &AxisBox) -> Option<[[Vec2; 2]; 2]> {
        let ([low, high], [outer_low, outer_high]) = (axes.bounds(), axes.draw(self.pen)?.bounds());
        let ([start, end], margin) = (self.room(), 0.6 * self.pen.em);
        let room = [start + (low - outer_low) + margin, end - (outer_high - high) - margin];
        ((room[1] - room[0]).min_element() > self.pen.em).then_some([[low, high], room])
    }

    pub fn annotate(mut self, axes: Option<&AxisBox>) -> Annotation {
        if let Some(axes) = axes {
            self.add_box(axes);
        }
        if !self.caption.is_empty() {
            let (pen, background) = (self.pen, self.annotation.whole.background);
            let text =
                pen.text(&self.caption, Vec2::new(pen.ems(0.8), pen.ems(0.6 * CAPTION_EM)), Align::Start);
            let [_, high, _, low] = text.outline();
            let plate = [low - 0.2 * pen.em, high + 0.2 * pen.em];
            let plate = Mark::Rect { corners: plate.map(Vec2::round), color: background };
            self.annotation
                .front
                .extend((background.0[3] == 255).then_some(plate).into_iter().chain([Mark::Text(text)]));
        }
        self.annotation
    }

    /// A frame that reaches out of the picture is cropped, with the geometry, so that its labels show.
    fn add_box(&mut self, axes: &AxisBox) {
        let (Some(mut drawn), [start, end]) = (axes.draw(self.pen), self.room()) else { return };
        let [low, high] = drawn.bounds();
        if low.cmplt(start).any() || high.cmpgt(end).any() {
            let crop = |part: Option<AxisBox>, _| axes.cropped(self.room_for(&part?)?[1]);
            // Each round has the labels of a narrower range to make room for.
            if let Some(part) = (0..2).fold(axes.cropped([start, end]), crop) {
                self.annotation.window =
                    part.bounds().map(|corner| corner.round().as_uvec2().min(self.viewport));
                drawn = part.draw(self.pen).unwrap_or_default();
            }
        }
        let [behind, front] = drawn.into_marks(self.pen, [start, end]);
        self.annotation.behind = behind;
        self.annotation.front.extend(front);
    }
}

/// Guides side by side, in at most half the width.
fn strip(guides: &[Guide], pen: Pen, size: Vec2) -> Option<Arrangement> {
    let (mut panels, mut width) = (Vec::new(), 0.0);
    for (number, guide) in guides.iter().enumerate() {
        let share = if number + 1 < guides.len() || guide.is_legend() { 0.35 } else { 0.5 };
        let panel = guide.panel(pen, size.with_x((share * size.x).floor() - width))?;
        let corner = Vec2::new(width, 0.0);
        width += panel.size.x;
        panels.push((corner, panel));
    }
    panels.iter_mut().for_each(|(corner, _)| corner.x += size.x - width);
    Some(Arrangement { viewport: size.with_x(size.x - width), panels })
}

fn rosette_in_strip(
    guides: &[Guide],
    pen: Pen,
    size: Vec2,
    rosette: impl Fn(Vec2) -> Option<Panel>,
) -> Option<Arrangement> {
    let rosette = rosette(size * Vec2::new(0.55, if guides.is_empty() { 1.0 } else { 0.55 }))?;
    let above = (size.y - rosette.size.y).floor();
    let Arrangement { viewport, mut panels } = strip(guides, pen, size.with_y(above))?;
    let left = viewport.x.min(size.x - rosette.size.x).floor();
    panels.iter_mut().for_each(|(corner, _)| corner.x -= 0.5 * (viewport.x - left));
    let corner = Vec2::new(
        0.5 * (left + size.x - rosette.size.x),
        if guides.is_empty() { 0.5 * above } else { above },
    );
    panels.push((corner, rosette));
    Some(Arrangement { viewport: size.with_x(left), panels })
}

fn rosette_along_bottom(
    guides: &[Guide],
    pen: Pen,
    size: Vec2,
    rosette: impl Fn(Vec2) -> Option<Panel>,
) -> Option<Arrangement> {
    let Arrangement { viewport, mut panels } = strip(guides, pen, size)?;
    let rosette = rosette(viewport * Vec2::new(1.0, 0.45))?;
    let above = (size.y - rosette.size.y).floor();
    panels.push((Vec2::new(0.5 * (viewport.x - rosette.size.x), above), rosette));
    Some(Arrangement { viewport: viewport.with_y(above), panels })
}
