//! The colour bar in pixels.

use ab_glyph::{Font, FontRef, PxScale};
use glam::{IVec2, Vec2};

use super::{ADVANCE, ColorBar, Label};
use crate::mesh::Color;

struct Strip<'a> {
    bar: &'a ColorBar,
    pixels: Vec<Color>,
}

pub(super) fn strip(bar: &ColorBar) -> Vec<Color> {
    let mut strip = Strip { bar, pixels: vec![bar.picture.background; bar.size.element_product() as usize] };
    let [top, bottom] = bar.ramp.map(|corner| corner.y);
    strip.fill(bar.ramp, |y| bar.color((bottom - 1.0 - y) / (bottom - 1.0 - top)));
    bar.ticks.iter().for_each(|&tick| strip.fill(tick, |_| bar.ink));
    let font =
        FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound");
    bar.labels.iter().for_each(|label| strip.write(&font, label));
    strip.pixels
}

impl Strip<'_> {
    fn fill(&mut self, corners: [Vec2; 2], color_of_row: impl Fn(f32) -> Color) {
        let [low, high] = corners.map(|corner| corner.as_ivec2());
        for y in low.y..high.y {
            (low.x..high.x).for_each(|x| self.blend(IVec2::new(x, y), color_of_row(y as f32), 1.0));
        }
    }

    fn write(&mut self, font: &FontRef, label: &Label) {
        let em_px = self.bar.em_px;
        // The font's scale is its whole height, from descent to ascent.
        let scale =
            PxScale::from(font.units_per_em().map_or(em_px, |units| em_px * font.height_unscaled() / units));
        for (place, letter) in label.text.chars().enumerate() {
            let glyph =
                font.glyph_id(letter).with_scale_and_position(scale, (place as f32 * ADVANCE * em_px, 0.0));
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let offset = IVec2::new(corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                let turned = if label.upward { -offset.perp() } else { offset };
                self.blend(label.start.as_ivec2() + turned, self.bar.ink, coverage.min(1.0));
            });
        }
    }

    /// Lays an opaque colour over a share of a pixel.
    fn blend(&mut self, place: IVec2, color: Color, coverage: f32) {
        let size = self.bar.size.as_ivec2();
        if coverage > 0.0 && place.min_element() >= 0 && place.cmplt(size).all() {
            let pixel = &mut self.pixels[(place.y * size.x + place.x) as usize];
            *pixel = Color::from_premultiplied(pixel.premultiplied().lerp(color.to_vec4(), coverage));
        }
    }
}
