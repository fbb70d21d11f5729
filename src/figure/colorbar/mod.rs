//! The labelled colour bar. It stands on a strip of its own to the right of the picture, so it never
//! covers geometry.

mod paint;
mod ticks;

use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2};

use crate::image::{Image, ImageSpec};
use crate::mesh::Color;
use crate::plan::value_color;

/// The width of a character of the monospaced font, in ems.
const ADVANCE: f32 = 0.602;
/// Smaller text would not be legible.
const LEAST_EM_PX: f32 = 11.0;

/// The key to a picture's values.
///
/// ```
/// use hyperslice::{Backend, ColorBar, Frame, Headless, ImageSpec, Scene};
///
/// let bar = ColorBar::new([0.0, 37.5], "pressure", ImageSpec::new(640, 360)).expect("there is room");
/// let picture = Headless::new(Backend::Cpu)?.render(&Scene::new(), &Frame::default(), bar.picture())?;
/// assert_eq!(bar.attach(&picture).size.x, 640);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ColorBar {
    picture: ImageSpec,
    /// Of the strip. The places below are in pixels from its top left corner.
    pub(crate) size: UVec2,
    pub(crate) em_px: f32,
    pub(crate) ink: Color,
    /// The corners of the ramp, whose greatest value is at the top.
    pub(crate) ramp: [Vec2; 2],
    /// The corners of each tick.
    pub(crate) ticks: Vec<[Vec2; 2]>,
    pub(crate) labels: Vec<Label>,
    /// Whether there is one value only.
    constant: bool,
    /// The strip's pixels, which every frame of a film shares.
    strip: Arc<OnceLock<Vec<Color>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub text: String,
    /// Where the baseline starts.
    pub start: Vec2,
    /// Whether the text runs from bottom to top.
    pub upward: bool,
}

impl ColorBar {
    /// For a [`Scene::value_range`](crate::Scene::value_range), on a picture whose size includes the bar.
    /// `None` if a legible bar would take more than half of it.
    pub fn new([least, most]: [f64; 2], name: &str, whole: ImageSpec) -> Option<Self> {
        let height = whole.size.y as f32;
        let em_px = (0.024 * whole.size.min_element() as f32).max(LEAST_EM_PX).round();
        let ems = |count: f32| (count * em_px).round();
        let (top, bottom) = ((0.14 * height).round(), (0.86 * height).round());
        let room = (bottom - top) / em_px;
        if room < 4.0 || !(least <= most && (most - least).is_finite()) {
            return None;
        }

        let mut labels = Vec::new();
        let name = shortened(name, (0.94 * height / (ADVANCE * em_px)) as usize);
        let left = ems(if name.is_empty() { 0.5 } else { 1.9 });
        if !name.is_empty() {
            let start = Vec2::new(ems(1.2), (0.5 * (height + ems(width_em(&name)))).round());
            labels.push(Label { text: name, start, upward: true });
        }
        let right = left + ems(1.1);
        let (thickness, mut ticks, mut widest) = (ems(0.07).max(1.0), Vec::new(), 0.0f32);
        for (share, text) in ticks::round_ticks(least, most, (room / 2.2).min(9.0) as usize) {
            let y = (bottom - thickness - share as f32 * (bottom - thickness - top)).round();
            ticks.push([Vec2::new(right, y), Vec2::new(right + ems(0.35), y + thickness)]);
            widest = widest.max(width_em(&text));
            labels.push(Label { text, start: Vec2::new(right + ems(0.7), y + ems(0.4)), upward: false });
        }

        let width = (right + ems(0.7 + widest + 1.2)) as u32;
        (width <= whole.size.x / 2).then(|| Self {
            picture: ImageSpec { size: whole.size - UVec2::new(width, 0), ..whole },
            size: whole.size.with_x(width),
            em_px,
            ink: ink_on(whole.background),
            ramp: [Vec2::new(left, top), Vec2::new(right, bottom)],
            ticks,
            labels,
            constant: least == most,
            strip: Arc::default(),
        })
    }

    /// What is left for the geometry: frame it and render it with this.
    pub fn picture(&self) -> ImageSpec {
        self.picture
    }

    /// A picture with the bar to its right.
    pub fn attach(&self, picture: &Image) -> Image {
        let strip = self.strip.get_or_init(|| paint::strip(self));
        let rows =
            picture.pixels.chunks(picture.size.x.max(1) as usize).zip(strip.chunks(self.size.x as usize));
        let size = UVec2::new(picture.size.x + self.size.x, rows.len() as u32);
        Image { size, pixels: rows.flat_map(|(left, right)| [left, right]).collect::<Vec<_>>().concat() }
    }

    /// The ramp's colour, from 0 at its bottom to 1 at its top.
    pub(crate) fn color(&self, place: f32) -> Color {
        value_color(if self.constant { 0.0 } else { place })
    }
}

fn width_em(text: &str) -> f32 {
    ADVANCE * text.chars().count() as f32
}

fn shortened(name: &str, most: usize) -> String {
    let mut letters: Vec<char> =
        name.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if letters.len() > most {
        letters.truncate(most.saturating_sub(1));
        letters.push('…');
    }
    letters.into_iter().collect()
}

/// Light on dark and dark on light; grey where the picture may be laid over either.
fn ink_on(background: Color) -> Color {
    match background {
        Color([.., ..128]) => Color::rgb(124, 128, 140),
        _ if background.is_light() => Color::rgb(24, 26, 34),
        _ => Color::rgb(226, 229, 238),
    }
}
