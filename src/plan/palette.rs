//! The palette: a row of colours for each colour map. The GPU path holds it as a texture.

use std::sync::LazyLock;

use glam::Vec3;

use crate::mesh::Color;
use crate::scene::{Colormap, Gradient};

/// A row has 256 colours, and then that for no data.
pub(crate) const ROW_LEN: usize = 257;
/// This many classes have colours of their own. Further ones take the same again.
pub(crate) const CLASS_COLORS: usize = 255;

/// No data is grey, unless the colour map has greys.
const GREY: Color = Color::rgb(160, 160, 160);
const ROSE: Color = Color::rgb(204, 84, 128);

/// Where density keeps values, the place of a count gives its opacity, which rises fast enough for faint hues
/// to be told apart.
pub(crate) fn hue_opacity(place: f32) -> f32 {
    1.0 - 0.65 * (1.0 - place.clamp(0.0, 1.0)).powi(2)
}

/// A row of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ramp(pub u32);

impl Ramp {
    pub const DEPTH: Self = Self(0);
    /// The colour for no data, and then those of the classes.
    pub const CLASSES: Self = Self(1);

    pub fn of_values(colormap: Colormap, on_light: bool) -> Self {
        Self(4 + 4 * colormap.gradient as u32 + 2 * u32::from(colormap.reversed) + u32::from(on_light))
    }

    pub fn of_counts(colormap: Colormap, on_light: bool) -> Self {
        match colormap.gradient {
            Gradient::Auto => Self(2 + u32::from(on_light != colormap.reversed)),
            _ => Self::of_values(colormap, on_light),
        }
    }

    #[inline]
    pub fn colors(self) -> &'static [Color; ROW_LEN] {
        &PALETTE[self.0 as usize]
    }

    /// From 0 to 1, and the same beyond.
    #[inline]
    pub fn at(self, place: f32) -> Color {
        self.colors()[usize::from((place * 255.0 + 0.5) as u8)]
    }

    #[inline]
    pub fn no_data(self) -> Color {
        self.colors()[ROW_LEN - 1]
    }
}

pub(crate) static PALETTE: LazyLock<Vec<[Color; ROW_LEN]>> = LazyLock::new(|| {
    let depth = [0x6070ff, 0x48baff, 0x7ef0d6, 0xffde80, 0xffa054];
    let density = |place: f64| color_of(Gradient::Magma, 0.15 + 0.85 * place);
    let mut rows = vec![
        row(GREY, |place| between_stops(&depth, place)),
        std::array::from_fn(
            |slot| if (1..=CLASS_COLORS).contains(&slot) { class_color(slot - 1) } else { GREY },
        ),
        row(GREY, density),
        row(GREY, |place| density((0.9 - place).max(0.0))),
    ];
    for (_, gradient) in Gradient::NAMED {
        let no_data = if matches!(gradient, Gradient::Grey | Gradient::Cividis) { ROSE } else { GREY };
        for (reversed, on_light) in [(false, false), (false, true), (true, false), (true, true)] {
            let [low, high] = visible_part(gradient, on_light);
            let [from, to] = if reversed { [high, low] } else { [low, high] };
            rows.push(row(no_data, |place| color_of(gradient, from + (to - from) * place)));
        }
    }
    rows
});

fn row(no_data: Color, color_at: impl Fn(f64) -> Color) -> [Color; ROW_LEN] {
    std::array::from_fn(|index| if index < 256 { color_at(index as f64 / 255.0) } else { no_data })
}

/// A gradient loses an end that would vanish in the background.
fn visible_part(gradient: Gradient, on_light: bool) -> [f64; 2] {
    match (gradient, on_light) {
        (Gradient::Auto, _) => [0.25, 1.0],
        (Gradient::Inferno | Gradient::Magma, false) => [0.15, 1.0],
        (Gradient::Grey, false) => [0.2, 1.0],
        (Gradient::Grey, true) => [0.0, 0.85],
        _ => [0.0, 1.0],
    }
}

fn color_of(gradient: Gradient, place: f64) -> Color {
    /// Kenneth Moreland's cool to warm.
    const DIVERGING: [u32; 9] =
        [0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426];
    let known = match gradient {
        Gradient::Auto | Gradient::Viridis => colorous::VIRIDIS,
        Gradient::Plasma => colorous::PLASMA,
        Gradient::Inferno => colorous::INFERNO,
        Gradient::Magma => colorous::MAGMA,
        Gradient::Cividis => colorous::CIVIDIS,
        Gradient::Turbo => colorous::TURBO,
        Gradient::Diverging => return between_stops(&DIVERGING, place),
        Gradient::Grey => return between_stops(&[0x000000, 0xffffff], place),
    };
    let colorous::Color { r, g, b } = known.eval_continuous(place);
    Color::rgb(r, g, b)
}

fn between_stops(stops: &[u32], place: f64) -> Color {
    let place = place as f32 * (stops.len() - 1) as f32;
    let stop = (place as usize).min(stops.len() - 2);
    let [from, to] = [stop, stop + 1].map(|stop| Color::from_hex(stops[stop]).to_vec4());
    Color::from_vec4(from.lerp(to, place - stop as f32))
}

/// The first six are Okabe and Ito's. Each of the next fourteen is the colour of middling lightness that lies
/// farthest in CIELAB from those before it and from grey, to the eye of any kind of dichromat. The rest are
/// spread evenly through the cube of colours.
fn class_color(class: usize) -> Color {
    const CHOSEN: [u32; 20] = [
        0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0xe8d080, 0x805028, 0x8870f8, 0xa0e0b0,
        0xa81870, 0x00e8f0, 0xf02860, 0x78b048, 0xc8d850, 0x8098f8, 0xa02898, 0xa04808, 0x306848, 0x5848b8,
    ];
    let spread = || (Vec3::new(0.819_173, 0.671_044, 0.549_700) * class as f32).fract() * 0.75 + 0.17;
    CHOSEN.get(class).map_or_else(|| Color::from_vec4(spread().extend(1.0)), |&rgb| Color::from_hex(rgb))
}
