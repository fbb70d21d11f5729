//! What is written over the picture: the probe's reading, the annotation and notices.

use std::sync::Arc;

use eframe::egui::{
    self, Color32, ColorImage, FontId, Galley, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use hyperslice::glam::DVec4;
use hyperslice::{Annotation, Error, Image, Probe, Shot};

use crate::{console, probe};

const PAPER: Color32 = Color32::from_black_alpha(215);
const INK: Color32 = Color32::from_gray(225);
const PADDING: Vec2 = vec2(8.0, 6.0);
/// From the picture's sides, and from the pointer.
const GAP: f32 = 16.0;

#[derive(Clone)]
pub enum Notice {
    News(String),
    Warning(String),
    Failure(String),
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self::Failure(console::spell(&error.message()))
    }
}

/// One under another, from the top left.
pub fn notices(ui: &Ui, picture: Rect, notices: &[Notice]) {
    let (mut corner, width) = (picture.min + Vec2::splat(GAP), picture.width() - 2.0 * (GAP + PADDING.x));
    for notice in notices {
        let (text, color) = match notice {
            Notice::News(text) => (text, INK),
            Notice::Warning(text) => (text, ui.visuals().warn_fg_color),
            Notice::Failure(text) => (text, Color32::LIGHT_RED),
        };
        let text = ui.painter().layout(text.clone(), FontId::proportional(13.0), color, width);
        corner.y = card(ui, corner, text).bottom() + PADDING.y;
    }
}

pub fn reading(ui: &Ui, picture: Rect, pointer: Pos2, probe: &Probe, shot: &Shot) {
    let text = ui.painter().layout_no_wrap(describe(probe, shot), FontId::monospace(12.0), INK);
    card(ui, beside(pointer, text.size() + 2.0 * PADDING, picture), text);
}

/// The shot's annotation, which is painted again only when it has changed.
#[derive(Default)]
pub struct AnnotationLayer(Option<(Annotation, TextureHandle)>);

impl AnnotationLayer {
    pub fn paint(&mut self, ui: &Ui, picture: Rect, annotation: Annotation) {
        self.0.take_if(|(painted, _)| *painted != annotation);
        if annotation.is_empty() {
            return;
        }
        let (_, texture) = self.0.get_or_insert_with(|| {
            let Image { size, pixels } = annotation.overlay();
            let size = size.to_array().map(|side| side as usize);
            let image = ColorImage::from_rgba_unmultiplied(size, bytemuck::cast_slice(&pixels));
            (annotation, ui.ctx().load_texture("annotation", image, TextureOptions::NEAREST))
        });
        egui::Image::new((texture.id(), picture.size())).paint_at(ui, picture);
    }
}

fn card(ui: &Ui, corner: Pos2, text: Arc<Galley>) -> Rect {
    let rect = Rect::from_min_size(corner, text.size() + 2.0 * PADDING);
    ui.painter().rect(rect, 4.0, PAPER, ui.visuals().window_stroke, egui::StrokeKind::Inside);
    ui.painter().galley(corner + PADDING, text, INK);
    rect
}

/// The corner of a card below and right of the pointer, or on its other side where it would not fit.
fn beside(pointer: Pos2, size: Vec2, picture: Rect) -> Pos2 {
    let along = |axis: usize| match pointer[axis] + GAP + size[axis] <= picture.max[axis] {
        true => pointer[axis] + GAP,
        false => (pointer[axis] - GAP - size[axis]).max(picture.min[axis]),
    };
    Pos2::new(along(0), along(1))
}

fn describe(probe: &Probe, shot: &Shot) -> String {
    let (kind, index) = probe::element(probe);
    let extent = shot.frame.camera4.distance() / 3.0;
    let vector = |vector: DVec4, span| vector.to_array().map(|part| number(part, span)).join(", ");
    let value_span = shot.scene.value_range().map_or(0.0, |[least, most]| most - least);
    let mesh = shot.scene.instance(probe.instance).and_then(|instance| shot.scene.mesh(instance.mesh));
    let classes = mesh.map_or(&[][..], |mesh| &mesh.data().classes);
    let value_text = |value: f64| {
        classes.get(value.round() as usize).cloned().unwrap_or_else(|| number(value, value_span))
    };
    let rows = [
        (kind, Some(format!("{index} of instance {}", probe.instance.index()))),
        ("point", Some(vector(probe.point, extent))),
        ("along", probe::axis(probe).map(String::from).or(probe.direction.map(|way| vector(way, 1.0)))),
        ("view w", Some(number(probe.w, extent))),
        ("depth in W", probe.w_depth.map(|depth| format!("{:.0}%", 100.0 * depth))),
        ("distance", Some(number(probe.distance, probe.distance))),
        (value_name(shot), probe.value.map(value_text)),
    ];
    let lines = rows.into_iter().filter_map(|(name, text)| Some(format!("{name:<10}  {}", text?)));
    lines.collect::<Vec<_>>().join("\n")
}

fn value_name(shot: &Shot) -> &str {
    shot.value_name.as_deref().unwrap_or("value")
}

/// To about a thousandth of a span, so that a time stamp keeps the digits that change.
fn number(value: f64, span: f64) -> String {
    let step = span.log10().round() - 3.0;
    let decimals = if span > 0.0 { (-step).max(0.0) as usize } else { 3 };
    if decimals > 7 || value.abs() >= 1e15 {
        let digits = (value.abs().log10().floor() - step).clamp(0.0, 15.0) as usize;
        return format!("{value:.digits$e}");
    }
    let rounds_to_zero = value.abs() < 0.5 * 0.1f64.powi(decimals as i32);
    format!("{:.decimals$}", if rounds_to_zero { 0.0 } else { value })
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    #[test]
    fn the_reading_stays_in_the_picture_and_off_the_pointer() {
        let (picture, size) = (Rect::from_min_max(pos2(280.0, 0.0), pos2(1200.0, 770.0)), vec2(300.0, 110.0));
        for x in [280.0, 700.0, 890.0, 1200.0] {
            for y in [0.0, 400.0, 650.0, 770.0] {
                let card = Rect::from_min_size(beside(pos2(x, y), size, picture), size);
                assert!(picture.contains_rect(card) && !card.contains(pos2(x, y)), "{card} for {x}, {y}");
            }
        }
    }

    #[test]
    fn numbers_keep_the_digits_that_change() {
        let cases = [
            (0.123_456, 1.0, "0.123"),
            (-1e-9, 1.0, "0.000"),
            (1_700_000_012.34, 100.0, "1700000012.3"),
            (1.234_56e-12, 1e-12, "1.235e-12"),
            (2.5e20, 1e20, "2.500e20"),
            (7.0, 0.0, "7.000"),
        ];
        cases.into_iter().for_each(|(value, span, text)| assert_eq!(number(value, span), text));
    }
}
