//! The built-in font. Lengths are in ems, with y downward from the baseline.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};
use glam::{Affine2, Vec2};

use super::unhinted::FONT_FILE;

/// An SVG's reader has a font of their own, which may be this much wider.
const SLACK: f32 = 1.12;
/// No label has room for more letters.
const MOST_LETTERS: usize = 400;

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(&FONT_FILE).expect("the built-in font is sound"));

/// A letter's outline, and the map from its units to ems from the start of its text.
pub(super) struct Glyph {
    pub curves: Vec<OutlineCurve>,
    pub placement: Affine2,
}

/// The letter of the font that is drawn for one, and its place. A raised minus is made of a plain one.
fn stand_in(letter: char) -> (char, Affine2) {
    let upright = Affine2::from_scale(Vec2::new(1.0, -1.0) / FONT.units_per_em().unwrap_or(1000.0));
    match letter {
        '⁻' => {
            ('−', Affine2::from_scale_angle_translation(Vec2::new(0.65, 0.9), 0.0, -0.27 * Vec2::Y) * upright)
        }
        _ => (letter, upright),
    }
}

pub(super) fn has(letter: char) -> bool {
    FONT.glyph_id(stand_in(letter).0).0 != 0
}

/// What the font lacks may be an ideograph, which is square.
fn advance(letter: char) -> f32 {
    let (drawn, placement) = stand_in(letter);
    if has(letter) { FONT.h_advance_unscaled(FONT.glyph_id(drawn)) * placement.x_axis.x } else { 1.0 }
}

/// The hyphen that starts a number is drawn as a minus.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.char_indices().map(|(place, letter)| {
        let starts_word = place == 0 || text[..place].ends_with([' ', '(', '[']);
        let is_sign =
            letter == '-' && starts_word && text[place + 1..].starts_with(|next: char| next.is_ascii_digit());
        if is_sign { '−' } else { letter }
    })
}

pub(super) fn width(text: &str) -> f32 {
    letters(text).map(advance).sum()
}

pub(super) fn room(text: &str) -> f32 {
    SLACK * width(text)
}

pub(super) fn glyphs(text: &str) -> impl Iterator<Item = Glyph> {
    letters(text).scan(0.0, |start, letter| {
        let (drawn, placement) = stand_in(letter);
        let placement = Affine2::from_translation(*start * Vec2::X) * placement;
        *start += advance(letter);
        let curves = FONT.outline(FONT.glyph_id(drawn)).map(|outline| outline.curves).unwrap_or_default();
        Some(Glyph { curves, placement })
    })
}

/// Names often differ only at one end, so it is the middle that goes.
pub(super) fn shortened(text: &str, most: f32) -> String {
    let plain = |letter: char| if letter.is_control() { ' ' } else { letter };
    let letters: Vec<char> = text.trim().chars().map(plain).collect();
    let keeping = |count: usize| -> String {
        let (head, tail) = (&letters[..count - count / 3], &letters[letters.len() - count / 3..]);
        head.iter().chain((count < letters.len()).then_some(&'…')).chain(tail).collect()
    };
    let mut shorter = (1..=letters.len().min(MOST_LETTERS)).rev().map(keeping);
    shorter.find(|text| room(text) <= most).unwrap_or_default()
}
