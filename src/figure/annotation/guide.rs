//! What colours mean: colour bars and legends.

use glam::Vec2;

use super::marks::{Align, Mark, Panel, Pen, Text};
use super::ticks::{log_ticks, round_ticks};
use crate::mesh::Color;
use crate::plan::ColorScale;

const NO_DATA: &str = "no data";
const WIDEST_COUNT: &str = "50000";
const ROW_EM: f32 = 1.4;

/// A label, and the scale that it explains.
#[derive(Clone, Debug)]
pub(crate) enum Guide {
    Values(String, ColorScale),
    /// Its room is set aside before the counts are known, and holds any.
    Counts(String, Option<ColorScale>),
}

struct Bar<'a> {
    label: &'a str,
    scale: &'a ColorScale,
}

struct Legend<'a> {
    label: &'a str,
    scale: &'a ColorScale,
}

impl Guide {
    pub(super) fn is_legend(&self) -> bool {
        matches!(self, Self::Values(_, scale) if !scale.classes().is_empty())
    }

    /// `None` if it would not be legible in the room that there is.
    pub(super) fn panel(&self, pen: Pen, room: Vec2) -> Option<Panel> {
        match self {
            Self::Values(label, scale) if self.is_legend() => {
                let mut attempts = [(1.0, false), (0.75, false), (0.75, true)].into_iter();
                attempts.find_map(|(size, may_cut)| {
                    Legend { label, scale }.panel(pen.scaled(size), room, may_cut)
                })
            }
            Self::Values(label, scale) => Bar { label, scale }.panel(pen, room, None),
            Self::Counts(label, Some(scale)) => Bar { label, scale }.panel(pen, room, Some(WIDEST_COUNT)),
            Self::Counts(label, None) => {
                let any = Bar { label, scale: &ColorScale::linear([0.0, 1.0]) }.panel(
                    pen,
                    room,
                    Some(WIDEST_COUNT),
                )?;
                Some(Panel { marks: Vec::new(), ..any })
            }
        }
    }
}

impl Bar<'_> {
    /// It has room for a `widest` number, or else for its own.
    fn panel(&self, pen: Pen, room: Vec2, widest: Option<&str>) -> Option<Panel> {
        let [least, most] = self.scale.range();
        let margin = (0.1 * room.y).round().max(pen.ems(1.5));
        let swatch_room = if self.scale.has_no_data() { pen.ems(2.8) } else { 0.0 };
        let (top, bottom) = (margin, room.y - margin - swatch_room);
        let (left, right) = (pen.ems(0.6), pen.ems(1.7));
        if bottom - top < 4.0 * pen.em || !(least <= most && (most - least).is_finite()) {
            return None;
        }
        let most_ticks = ((bottom - top) / (2.2 * pen.em)).clamp(2.0, 9.0) as usize;

        let text_x = right + pen.ems(0.7);
        let mut texts = Vec::new();
        let mut marks = self.ramp([Vec2::new(left, top), Vec2::new(right, bottom)], pen);
        for (value, label) in self.ticks(most_ticks) {
            let share = if least < most { self.scale.place(value).clamp(0.0, 1.0) } else { 0.5 };
            let start = Vec2::new(right + 0.5 * pen.line_width(), bottom - share as f32 * (bottom - top));
            marks
                .push(pen.line(start, start + Vec2::X * pen.ems(if label.is_empty() { 0.18 } else { 0.35 })));
            let text = pen.text(&label, start.with_x(text_x), Align::Start);
            if !label.is_empty() && texts.last().is_none_or(|last| !text.touches(last, 0.0)) {
                texts.push(text);
            }
        }
        let own = texts.iter().map(|text| pen.room(&text.text)).fold(0.0, f32::max);
        let mut width = text_x + widest.map_or(own, |widest| pen.room(widest));
        let label = pen.shortened(self.label, bottom - top + 1.6 * margin.min(pen.em));
        if !label.is_empty() {
            let anchor = Vec2::new(width + pen.ems(0.9), 0.5 * (top + bottom));
            marks.push(Mark::Text(Text { along: Vec2::NEG_Y, ..pen.text(&label, anchor, Align::Middle) }));
            width += pen.ems(1.5);
        }
        if let Some(color) = no_data_color(self.scale) {
            let corners =
                [Vec2::new(left, room.y - margin - (right - left)), Vec2::new(right, room.y - margin)];
            marks.extend([Mark::Rect { corners, color }].into_iter().chain(outline(corners, [None; 2], pen)));
            let anchor = corners[0].midpoint(corners[1]).with_x(right + pen.ems(0.4));
            texts.push(pen.text(NO_DATA, anchor, Align::Start));
            width = width.max(anchor.x + pen.room(NO_DATA));
        }
        marks.extend(texts.into_iter().map(Mark::Text));
        Some(Panel { size: room.with_x(width + pen.ems(0.7)), marks }).filter(|panel| panel.size.x <= room.x)
    }

    fn ticks(&self, most_ticks: usize) -> Vec<(f64, String)> {
        let [least, most] = self.scale.range();
        if self.scale.is_log() {
            return log_ticks(least, most, most_ticks);
        }
        if self.scale.place(least.midpoint(most)) < 0.7 {
            return round_ticks(least, most, most_ticks);
        }
        // Density's scale starts evenly from zero, and then turns logarithmic.
        let halves = std::iter::successors(Some(most), |count| Some(0.5 * count));
        let start = halves.take_while(|&count| self.scale.place(count) > 0.06).last().unwrap_or(most);
        [vec![(least, "0".into())], log_ticks(start, most, most_ticks)].concat()
    }

    fn ramp(&self, [low, high]: [Vec2; 2], pen: Pen) -> Vec<Mark> {
        let [least, most] = self.scale.range();
        let color =
            |place: f32| if least < most { self.scale.color_at(place) } else { self.scale.color(least) };
        let colors = (0..=255u8).map(|step| color(f32::from(step) / 255.0)).collect();
        let mut marks = vec![Mark::Ramp { corners: [low, high], colors }];
        // An end is pointed if there are values beyond it.
        let tips = [0, 1].map(|end| {
            let (y, color) = [(high.y, color(0.0)), (low.y, color(1.0))][end];
            let tip = low.midpoint(high).with_y(y + [pen.em, -pen.em][end]);
            let is_pointed = self.scale.is_exceeded()[end];
            marks.extend(
                is_pointed.then_some(Mark::Triangle { corners: [low.with_y(y), high.with_y(y), tip], color }),
            );
            is_pointed.then_some(tip)
        });
        marks.extend(outline([low, high], tips, pen));
        marks
    }
}

impl Legend<'_> {
    /// In as few columns as hold it. With `may_cut`, long names are shortened, and the classes that still have no
    /// room are counted in the last row.
    fn panel(&self, pen: Pen, room: Vec2, may_cut: bool) -> Option<Panel> {
        let (row, margin, side, indent) = (pen.ems(ROW_EM), pen.ems(0.7), pen.ems(0.8), pen.ems(1.25));
        let (inner, heading) = (room - 2.0 * margin, if self.label.trim().is_empty() { 0.0 } else { row });
        let most_rows = ((inner.y - heading) / row) as usize;
        let classes = self
            .scale
            .classes()
            .iter()
            .zip(0..)
            .map(|(name, number)| (name.as_str(), Some(self.scale.color(number.into()))));
        let mut entries: Vec<_> =
            classes.chain(no_data_color(self.scale).map(|color| (NO_DATA, Some(color)))).collect();
        let widest = entries.iter().map(|(name, _)| pen.room(name)).fold(0.0, f32::max);
        let least_name_room = if may_cut { widest.min(6.0 * pen.em) } else { widest };
        let most_columns = ((inner.x + margin) / (indent + least_name_room + margin)) as usize;
        let capacity = most_rows * most_columns;
        if capacity < entries.len().min(3) || (capacity < entries.len() && !may_cut) || entries.is_empty() {
            return None;
        }
        let rest = format!("+{}", entries.len().saturating_sub(capacity - 1));
        if capacity < entries.len() {
            entries.truncate(capacity - 1);
            entries.push((&rest, None));
        }
        let columns = entries.len().div_ceil(most_rows);
        let rows = entries.len().div_ceil(columns);
        let pitch = (indent + widest + margin).min(((inner.x + margin) / columns as f32).floor());

        let top = (0.5 * (room.y - heading - rows as f32 * row)).round();
        let label = pen.shortened(self.label, inner.x);
        let mut marks = Vec::new();
        if !label.is_empty() {
            marks.push(Mark::Text(pen.text(&label, Vec2::new(margin, top + 0.4 * row), Align::Start)));
        }
        for (number, &(name, color)) in entries.iter().enumerate() {
            let cell = Vec2::new((number / rows) as f32 * pitch, (number % rows) as f32 * row);
            let corner = (Vec2::new(margin, top + heading + 0.5 * (row - side)) + cell).round();
            marks.extend(color.map(|color| Mark::Rect { corners: [corner, corner + side], color }));
            let (name, name_room) =
                if color.is_some() { (name, pitch - indent - margin) } else { (name, pitch) };
            let anchor = corner + Vec2::new(if color.is_some() { indent } else { 0.0 }, 0.5 * side);
            marks.push(Mark::Text(pen.text(&pen.shortened(name, name_room + 0.5), anchor, Align::Start)));
        }
        let width = (columns as f32 * pitch + margin).max(pen.room(&label) + 2.0 * margin);
        Some(Panel { size: room.with_x(width), marks })
    }
}

fn no_data_color(scale: &ColorScale) -> Option<Color> {
    scale.has_no_data().then(|| scale.color(f64::NAN))
}

/// The lines just outside a rectangle, and around the tips that it may have below and above.
fn outline([low, high]: [Vec2; 2], [below, above]: [Option<Vec2>; 2], pen: Pen) -> Vec<Mark> {
    let (low, high) = (low - 0.5 * pen.line_width(), high + 0.5 * pen.line_width());
    let corners =
        [Some(low), above, Some(low.with_x(high.x)), Some(high), below, Some(high.with_x(low.x)), Some(low)];
    let corners: Vec<_> = corners.into_iter().flatten().collect();
    corners.windows(2).map(|ends| pen.line(ends[0], ends[1])).collect()
}
