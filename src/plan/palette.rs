//! The colour maps.

use std::sync::LazyLock;

use glam::Vec4;

use crate::mesh::Color;

/// The rows of the palette.
#[derive(Clone, Copy)]
pub(crate) enum Ramp {
    Depth,
    Value,
    Density,
}

/// A missing value in the passes: a number that swamps any blend with it.
pub(crate) const NO_DATA: f32 = 1e20;
/// A grey, which the colour map of values comes nowhere near.
const NO_DATA_COLOR: Color = Color::rgb(160, 160, 160);

#[inline(always)]
pub(crate) fn is_no_data(value: f32) -> bool {
    value.is_nan() || value.abs() > 1e3
}

/// 256 colours for each [`Ramp`].
pub(crate) static PALETTE: LazyLock<[[Color; 256]; 3]> = LazyLock::new(|| {
    let depth = [(96, 112, 255), (72, 186, 255), (126, 240, 214), (255, 222, 128), (255, 160, 84)];
    let depth = depth.map(|(red, green, blue)| Color::rgb(red, green, blue).to_vec4());
    let from_stops = |place: f64| {
        let place = place as f32 * 4.0;
        let stop = (place as usize).min(3);
        Color::from_vec4(Vec4::lerp(depth[stop], depth[stop + 1], place - stop as f32))
    };
    // The dark ends are left out, so that the faintest mark shows on a dark background.
    let from_gradient = |gradient: colorous::Gradient, start: f64, place: f64| {
        let color = gradient.eval_continuous(start + (1.0 - start) * place);
        Color::rgb(color.r, color.g, color.b)
    };
    let row = |color_at: &dyn Fn(f64) -> Color| std::array::from_fn(|index| color_at(index as f64 / 255.0));
    [
        row(&from_stops),
        row(&|place| from_gradient(colorous::VIRIDIS, 0.25, place)),
        row(&|place| from_gradient(colorous::MAGMA, 0.15, place)),
    ]
});

impl Ramp {
    #[inline]
    pub fn at(self, place: f32) -> Color {
        if matches!(self, Self::Value) && is_no_data(place) {
            return NO_DATA_COLOR;
        }
        PALETTE[self as usize][usize::from((place * 255.0 + 0.5) as u8)]
    }
}

/// The colour of a value, from 0 at the scene's least to 1 at its greatest: for drawing a colour bar.
/// NaN gives the colour for no data.
pub fn value_color(place: f32) -> Color {
    Ramp::Value.at(place)
}
