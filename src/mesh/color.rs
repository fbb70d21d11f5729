//! Colours of faces, cells and instances.

/// An sRGB colour with straight alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The colour of a cell that was given none. Cells with nearby numbers differ clearly.
    pub(crate) fn of_cell(cell: usize) -> Self {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let hue = std::f64::consts::TAU * (0.58 + cell as f64 * GOLDEN).fract();
        let channel = |third: f64| (172.0 + 72.0 * (hue - third * std::f64::consts::TAU / 3.0).cos()) as u8;
        Self::rgb(channel(0.0), channel(1.0), channel(2.0))
    }
}
