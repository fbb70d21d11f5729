//! Annotation in pixels.

use ab_glyph::{OutlineCurve, Point};
use ab_glyph_rasterizer::Rasterizer;
use glam::{Affine2, IVec2, Mat2, UVec2, Vec2};

use super::font;
use super::marks::{Annotation, Mark, Text};
use crate::image::Image;
use crate::mesh::Color;

/// The font is light, so each letter is struck twice, this far to either side in ems.
const STRIKE: Vec2 = Vec2::new(0.011, 0.007);

impl Annotation {
    /// The whole picture, from that of the geometry alone.
    pub fn attach(&self, picture: Image) -> Image {
        if self.is_empty() {
            return picture;
        }
        let background = self.whole.background;
        let mut whole = self.blank(background);
        self.behind.iter().for_each(|mark| paint(&mut whole, mark));
        let [low, high] = self.window.map(|corner| corner.min(picture.size));
        for y in low.y..high.y {
            let span = |size: UVec2| (y * size.x + low.x) as usize..(y * size.x + high.x) as usize;
            let pairs =
                whole.pixels[span(self.whole.size)].iter_mut().zip(&picture.pixels[span(picture.size)]);
            pairs
                .for_each(|(under, &drawn)| *under = if is_bare(drawn, background) { *under } else { drawn });
        }
        self.front.iter().for_each(|mark| paint(&mut whole, mark));
        whole
    }

    /// The annotation alone, as large as the whole picture and transparent where the geometry shows. Laid
    /// over a frame, its faint grid lies on the geometry and not behind it.
    pub fn overlay(&self) -> Image {
        let (mut whole, [low, high]) = (self.blank(self.whole.background), self.window);
        let rows = whole.pixels.chunks_mut(self.whole.size.x.max(1) as usize);
        for row in rows.take(high.y as usize).skip(low.y as usize) {
            row[low.x as usize..high.x as usize].fill(Color::default());
        }
        self.behind.iter().chain(&self.front).for_each(|mark| paint(&mut whole, mark));
        whole
    }

    fn blank(&self, color: Color) -> Image {
        Image { size: self.whole.size, pixels: vec![color; self.whole.size.element_product() as usize] }
    }
}

/// Whether no geometry covers a pixel.
pub(crate) fn is_bare(pixel: Color, background: Color) -> bool {
    pixel == background || pixel.0[3] == 0
}

fn paint(image: &mut Image, mark: &Mark) {
    match *mark {
        Mark::Line { ends, width, color } => paint_line(image, ends, width, color),
        Mark::Circle { center, radius, width, color } => {
            let reach = radius + width;
            fill(image, [center - reach, center + reach], |point| {
                (color, 0.5 * width + 0.5 - (point.distance(center) - radius).abs())
            });
        }
        Mark::Rect { corners, color } => fill(image, corners, |_| (color, 1.0)),
        Mark::Triangle { corners, color } => {
            let corner = |number: usize| Point::from(corners[number % 3].to_array());
            let sides = [0, 1, 2].map(|side| OutlineCurve::Line(corner(side), corner(side + 1)));
            paint_outline(image, &sides, Affine2::IDENTITY, color);
        }
        Mark::Ramp { corners: [low, high], ref colors } => fill(image, [low, high], |point| {
            let place = (high.y - 0.5 - point.y) / (high.y - 1.0 - low.y);
            (colors[(place * (colors.len() - 1) as f32).round() as usize], 1.0)
        }),
        Mark::Text(ref text) => paint_text(image, text),
    }
}

/// Row by row, so that a long slanting line costs its length and not the area of its box.
fn paint_line(image: &mut Image, [from, to]: [Vec2; 2], width: f32, color: Color) {
    let (way, reach) = (to - from, 0.5 * width + 1.0);
    let coverage = |point: Vec2| {
        let share = ((point - from).dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0);
        (color, 0.5 * width + 0.5 - point.distance(from + share * way))
    };
    let rows =
        (from.y.min(to.y) - reach).max(0.0) as u32..((from.y.max(to.y) + reach) as u32 + 1).min(image.size.y);
    for y in rows.map(|y| y as f32) {
        let x_at = |y: f32| from.x + way.x * ((y - from.y) / way.y).clamp(0.0, 1.0);
        let [a, b] =
            if way.y == 0.0 { [from.x, to.x] } else { [x_at(y + 0.5 - reach), x_at(y + 0.5 + reach)] };
        fill(image, [Vec2::new(a.min(b) - reach, y), Vec2::new(a.max(b) + reach, y + 1.0)], coverage);
    }
}

fn paint_text(image: &mut Image, text: &Text) {
    let axes = Mat2::from_cols(text.along, text.along.perp()) * text.em_px;
    let start = text.foot() - axes.x_axis * font::width(&text.text) * text.align.share();
    for glyph in font::glyphs(&text.text) {
        for strike in [STRIKE, -STRIKE] {
            let pen = Affine2::from_mat2_translation(axes, start + axes * strike);
            paint_outline(image, &glyph.curves, pen * glyph.placement, text.color);
        }
    }
}

fn paint_outline(image: &mut Image, curves: &[OutlineCurve], placement: Affine2, color: Color) {
    let place = |point: Point| placement.transform_point2(Vec2::new(point.x, point.y));
    let points = curves.iter().flat_map(|curve| match *curve {
        OutlineCurve::Line(a, b) => [a, b, b, b],
        OutlineCurve::Quad(a, b, c) => [a, b, c, c],
        OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d],
    });
    let Some(low) = points.clone().map(place).reduce(Vec2::min).map(Vec2::floor) else { return };
    let size = (points.map(place).fold(low, Vec2::max) - low).ceil().as_uvec2() + 1;
    let local = |point: Point| Point::from((place(point) - low).to_array());
    let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
    for curve in curves {
        match *curve {
            OutlineCurve::Line(a, b) => rasterizer.draw_line(local(a), local(b)),
            OutlineCurve::Quad(a, b, c) => rasterizer.draw_quad(local(a), local(b), local(c)),
            OutlineCurve::Cubic(a, b, c, d) => rasterizer.draw_cubic(local(a), local(b), local(c), local(d)),
        }
    }
    let corner = low.as_ivec2();
    rasterizer.for_each_pixel_2d(|x, y, coverage| {
        blend(image, corner + UVec2::new(x, y).as_ivec2(), color, coverage)
    });
}

/// Gives each pixel of a rectangle the colour and the coverage that its middle has.
fn fill(image: &mut Image, corners: [Vec2; 2], at: impl Fn(Vec2) -> (Color, f32)) {
    let [low, high] =
        corners.map(|corner| corner.round().as_ivec2().clamp(IVec2::ZERO, image.size.as_ivec2()));
    for place in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y))) {
        let (color, coverage) = at(place.as_vec2() + 0.5);
        blend(image, place, color, coverage);
    }
}

fn blend(image: &mut Image, place: IVec2, color: Color, coverage: f32) {
    let (size, opacity) = (image.size.as_ivec2(), coverage.min(1.0) * f32::from(color.0[3]) / 255.0);
    if opacity > 0.002 && place.min_element() >= 0 && place.cmplt(size).all() {
        let pixel = &mut image.pixels[(place.y * size.x + place.x) as usize];
        *pixel = match opacity {
            1.0 => color,
            _ => Color::from_premultiplied(pixel.premultiplied().lerp(color.opaque().to_vec4(), opacity)),
        };
    }
}
