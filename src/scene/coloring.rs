//! How values become colours.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, ensure};
use crate::math::MAX_COORDINATE;

/// The colours of a [`Colormap`], from its low end to its high end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gradient {
    /// Viridis without its darkest quarter; for counts, magma.
    #[default]
    Auto,
    /// Purple, teal, yellow.
    Viridis,
    /// Blue, magenta, yellow.
    Plasma,
    /// Black, red, yellow.
    Inferno,
    /// Black, magenta, cream.
    Magma,
    /// Blue, grey, yellow.
    Cividis,
    /// A rainbow.
    Turbo,
    /// Blue, light grey, red. Where values have both signs, zero is in its middle.
    Diverging,
    /// Black to white.
    Grey,
}

choices!(Gradient {
    Auto: "auto",
    Viridis: "viridis",
    Plasma: "plasma",
    Inferno: "inferno",
    Magma: "magma",
    Cividis: "cividis",
    Turbo: "turbo",
    Diverging: "diverging",
    Grey: "grey",
});

/// A gradient, one way or the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colormap {
    /// Its colours.
    pub gradient: Gradient,
    /// Whether they run from the high end to the low.
    pub reversed: bool,
}

/// Reads a gradient's name, with `_r` after it to reverse it. `gray` and `coolwarm` are names too.
impl FromStr for Colormap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let forward = text.strip_suffix("_r");
        let gradient = match forward.unwrap_or(&text) {
            "gray" => Gradient::Grey,
            "coolwarm" => Gradient::Diverging,
            name => name.parse()?,
        };
        Ok(Self { gradient, reversed: forward.is_some() })
    }
}

impl fmt::Display for Colormap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{}{}", self.gradient, if self.reversed { "_r" } else { "" }))
    }
}

/// How a quantity is coloured: the meshes' values or, where none are shown, density's counts. Classes have
/// colours of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coloring {
    /// The colours.
    pub colormap: Colormap,
    /// What lies at the two ends of the colour map. By default, the least and the greatest value.
    pub range: Option<[f64; 2]>,
    /// Whether equal ratios are equally far apart. Zero and negative values then count as no data.
    pub log: bool,
}

impl Coloring {
    /// The greatest ratio between the ends of a logarithmic range.
    pub(crate) const MAX_RATIO: f64 = 1e30;

    pub(crate) fn validate(&self) -> Result<()> {
        let Some([low, high]) = self.range else { return Ok(()) };
        let most = MAX_COORDINATE;
        ensure!(
            low.abs() <= most && high.abs() <= most,
            Invalid,
            "the range of the colours must be finite and within ±{most:e}"
        );
        ensure!(
            low < high,
            Invalid,
            "the range of the colours is {low:?},{high:?}, but must go from low to high; `_r` after a colour map's name reverses it"
        );
        let (least, ratio) = (most.recip(), Self::MAX_RATIO);
        ensure!(
            !self.log || (low >= 0.999 * least && high <= 1.001 * ratio * low),
            Invalid,
            "a logarithmic range cannot start at {low:?}: it must be positive, from {least:.0e} up, and span a ratio of at most {ratio:e}"
        );
        Ok(())
    }
}
