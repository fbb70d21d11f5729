//! What annotation is made of, in pixels from the top left. It is laid out once, and then painted or written as SVG.

use glam::{UVec2, Vec2};

use super::font;
use crate::image::ImageSpec;
use crate::mesh::Color;

/// Smaller text would not be legible.
const LEAST_EM_PX: f32 = 9.0;

/// All that a picture has besides geometry: colour bars, a legend, axes, a rosette and a caption.
///
/// The geometry stands at the top left of the whole picture. A host that draws its own frames lays the
/// [`overlay`](Self::overlay) over them.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub(crate) whole: ImageSpec,
    /// The corners of the part of the geometry that shows.
    pub(crate) window: [UVec2; 2],
    /// What the geometry hides.
    pub(crate) behind: Vec<Mark>,
    pub(crate) front: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    /// With round ends.
    Line {
        ends: [Vec2; 2],
        width: f32,
        color: Color,
    },
    Circle {
        center: Vec2,
        radius: f32,
        width: f32,
        color: Color,
    },
    Rect {
        corners: [Vec2; 2],
        color: Color,
    },
    Triangle {
        corners: [Vec2; 3],
        color: Color,
    },
    /// Its colours run from bottom to top.
    Ramp {
        corners: [Vec2; 2],
        colors: Vec<Color>,
    },
    Text(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub text: String,
    /// Halfway up the capitals.
    pub anchor: Vec2,
    pub align: Align,
    /// The unit vector that the text runs along.
    pub along: Vec2,
    pub em_px: f32,
    pub color: Color,
}

/// Which part of a text is at its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

/// Marks that take a rectangle of their own, from its top left.
#[derive(Default)]
pub(super) struct Panel {
    pub size: Vec2,
    pub marks: Vec<Mark>,
}

/// The size and the colour of annotation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub em: f32,
    pub ink: Color,
}

impl Annotation {
    /// None at all, on a picture that the geometry fills.
    pub(crate) fn none(whole: ImageSpec) -> Self {
        Self { whole, window: [UVec2::ZERO, whole.size], behind: Vec::new(), front: Vec::new() }
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.behind.is_empty() && self.front.is_empty()
    }

    /// The letters that the built-in font lacks, of its own texts and of some further ones.
    pub(crate) fn missing_letters<'a>(&self, further: impl Iterator<Item = &'a str>) -> String {
        let texts =
            self.front.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(text) } else { None });
        let letters = texts
            .flat_map(|text| text.text.chars())
            .chain(further.flat_map(str::chars))
            .filter(|&letter| !font::has(letter));
        letters.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

impl Align {
    /// The share of a text's width that comes before its anchor.
    pub fn share(self) -> f32 {
        0.5 * f32::from(self as u8)
    }
}

impl Text {
    /// The point of the baseline that is under the anchor.
    pub fn foot(&self) -> Vec2 {
        (self.anchor + self.along.perp() * 0.35 * self.em_px).round()
    }

    /// The corners of the room that it takes.
    pub(super) fn outline(&self) -> [Vec2; 4] {
        let (length, up) =
            (self.along * font::room(&self.text) * self.em_px, self.along.perp() * 0.58 * self.em_px);
        let start = self.anchor - length * self.align.share();
        [start + up, start + length + up, start + length - up, start - up]
    }

    /// Whether the two come within a gap of each other.
    pub(super) fn touches(&self, other: &Self, gap: f32) -> bool {
        let separates = |axis: Vec2| {
            let [a, b] = [self, other].map(|text| text.outline().map(|corner| corner.dot(axis)));
            let before = |a: [f32; 4], b: [f32; 4]| a.iter().all(|a| b.iter().all(|b| a + gap <= *b));
            before(a, b) || before(b, a)
        };
        ![self.along, self.along.perp(), other.along, other.along.perp()].into_iter().any(separates)
    }
}

impl Panel {
    pub fn placed_at(self, corner: Vec2) -> impl Iterator<Item = Mark> {
        let corner = corner.round();
        self.marks.into_iter().map(move |mut mark| {
            let points = match &mut mark {
                Mark::Line { ends: points, .. }
                | Mark::Rect { corners: points, .. }
                | Mark::Ramp { corners: points, .. } => &mut points[..],
                Mark::Triangle { corners, .. } => corners,
                Mark::Circle { center: point, .. } | Mark::Text(Text { anchor: point, .. }) => {
                    std::slice::from_mut(point)
                }
            };
            points.iter_mut().for_each(|point| *point += corner);
            mark
        })
    }
}

impl Pen {
    /// Light on dark and dark on light; grey where the picture may be laid over either.
    pub fn of(whole: ImageSpec) -> Self {
        let ink = match whole.background {
            Color([.., ..128]) => Color::rgb(118, 122, 132),
            background if background.is_light() => Color::rgb(16, 17, 22),
            _ => Color::rgb(232, 235, 242),
        };
        let size = whole.size.as_vec2();
        let em = (0.025 * size.element_product().sqrt()).min(0.034 * size.min_element());
        Self { em: em.max(11.0).round(), ink }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { em: (self.em * factor).max(LEAST_EM_PX).round(), ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { ink: Color::from_vec4(self.ink.to_vec4().with_w(opacity)), ..self }
    }

    /// In whole pixels.
    pub fn ems(self, count: f32) -> f32 {
        (count * self.em).round()
    }

    /// The room that a text needs, in pixels.
    pub fn room(self, text: &str) -> f32 {
        (font::room(text) * self.em).ceil()
    }

    pub fn line_width(self) -> f32 {
        self.ems(0.06).max(1.0)
    }

    /// A level or upright line is moved onto whole pixels, to be sharp.
    pub fn line(self, from: Vec2, to: Vec2) -> Mark {
        let width = self.line_width();
        let snapped = |point: Vec2| (point - 0.5 * width).round() + 0.5 * width;
        let level = (from - to).abs().cmplt(Vec2::splat(0.3));
        let ends =
            if level.any() { [snapped(from), snapped(Vec2::select(level, from, to))] } else { [from, to] };
        Mark::Line { ends, width, color: self.ink }
    }

    pub fn text(self, text: &str, anchor: Vec2, align: Align) -> Text {
        Text { text: text.into(), anchor, align, along: Vec2::X, em_px: self.em, color: self.ink }
    }

    /// Users' text on one line, cut short in the middle if it needs more room than there is.
    pub fn shortened(self, text: &str, room_px: f32) -> String {
        font::shortened(text, room_px / self.em)
    }
}
