//! Colours of faces, cells and instances.

use std::fmt;
use std::str::FromStr;

use glam::Vec4;

use crate::choice::choose;
use crate::error::{Error, Result};

/// An sRGB colour with straight alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Of what has no colour of its own.
    pub const PLAIN: Self = Self::rgb(168, 190, 222);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The same colour with full alpha.
    pub(crate) fn opaque(self) -> Self {
        Self::rgb(self.0[0], self.0[1], self.0[2])
    }

    /// Whether a background of this colour calls for dark ink.
    pub(crate) fn is_light(self) -> bool {
        let color = self.to_vec4();
        color.w * color.dot(Vec4::new(0.3, 0.6, 0.1, 0.0)) > 0.5
    }

    /// Channels from 0 to 1.
    #[inline]
    pub(crate) fn to_vec4(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    /// Red, green and blue as shares of linear light, and alpha.
    pub(crate) fn to_linear(self) -> Vec4 {
        let encoded = self.to_vec4();
        let curved = ((encoded + 0.055) / 1.055).powf(2.4);
        Vec4::select(encoded.cmple(Vec4::splat(0.04045)), encoded / 12.92, curved).with_w(encoded.w)
    }

    pub(crate) fn premultiplied(self) -> Vec4 {
        let color = self.to_vec4();
        color.with_w(1.0) * color.w
    }

    /// Undoes [`premultiplied`](Self::premultiplied).
    pub(crate) fn from_premultiplied(channels: Vec4) -> Self {
        Self::from_vec4((channels / channels.w).with_w(channels.w))
    }

    #[inline]
    pub(crate) fn from_vec4(channels: Vec4) -> Self {
        Self((channels * 255.0 + 0.5).to_array().map(|channel| channel as u8))
    }

    /// An opaque colour from `0xrrggbb`.
    pub(crate) fn from_hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// As WGSL's `unpack4x8unorm` reads it.
    pub(crate) fn to_bits(self) -> u32 {
        u32::from_le_bytes(self.0)
    }

    /// The colour of a cell that was given none. Cells with nearby numbers differ clearly.
    pub(crate) fn of_cell(cell: usize) -> Self {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let hue = std::f64::consts::TAU * (0.58 + cell as f64 * GOLDEN).fract();
        let channel = |third: f64| (172.0 + 72.0 * (hue - third * std::f64::consts::TAU / 3.0).cos()) as u8;
        Self::rgb(channel(0.0), channel(1.0), channel(2.0))
    }
}

/// Reads `#rrggbb`, `#rrggbbaa`, `black`, `white` or `transparent`. The `#` may be left out.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [("transparent", Self([0; 4])), ("black", Self::rgb(0, 0, 0)), ("white", Self([255; 4]))];
        if let Ok(color) = choose(text, &named) {
            return Ok(color);
        }
        let digits = text.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))) {
            (6, Some(rgb)) => Ok(Self::from_hex(rgb)),
            (8, Some(rgba)) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(Error::Invalid(message!("`{text}` is not a colour such as #ff8800 or #ff880080"))),
        }
    }
}

/// As `#rrggbb`, with alpha after it unless the colour is opaque.
impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("#{:08x}", u32::from_be_bytes(self.0));
        out.pad(if self.0[3] == u8::MAX { &digits[..7] } else { &digits })
    }
}
