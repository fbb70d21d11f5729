//! What is written over the picture: the probe's reading, the annotation and notices.

use std::sync::Arc;

use eframe::egui::{
    self, Color32, ColorImage, FontId, Galley, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use hyperslice::{Annotation, Error, Image, Probe, Shot};

use crate::console;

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

/// One under another, from below the caption.
pub fn notices(ui: &Ui, picture: Rect, notices: &[Notice]) {
    let (mut corner, width) = (
        picture.min + Vec2::new(GAP, GAP + 0.05 * picture.height()),
        picture.width() - 2.0 * (GAP + PADDING.x),
    );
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
    let rows: Vec<_> = shot.reading(probe).iter().map(|(name, text)| format!("{name:<10}  {text}")).collect();
    let text = ui.painter().layout_no_wrap(rows.join("\n"), FontId::monospace(12.0), INK);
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
}
